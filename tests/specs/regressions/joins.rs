//! Joins on which an engine has disagreed with Rust.

use std::cmp::Ordering;

use colure::prelude::{dec, query};
use colure_tests::edges::pairs;
use colure_tests::pipeline;

#[test]
fn a_batch_without_rows_raises_nothing() {
    pipeline!(
        Rows,
        [p = pairs::<i32, bool>()],
        p.semi_join(&p, |_| 0, |r| r.a).filter(|r| r.b).map(|r| r.a)
    );
    pipeline!(
        Rows,
        [p = pairs::<i32, bool>()],
        p.semi_join(&p, |_| 0, |r| r.a).filter(|r| r.b).map(|_| true)
    );
}

#[test]
fn a_join_condition_on_one_side_may_hold_a_lambda() {
    let rows = pairs::<Vec<i32>, bool>();
    pipeline!(
        Rows,
        [p = rows],
        p.left_join_if(&p, |l| l.b, |r| r.b, |_, r| r.a.iter().any(|n| *n > 0 && r.b))
    );
    pipeline!(
        Rows,
        [p = rows],
        p.semi_join_if(&p, |_| true, |r| r.b, |l, _| l.a.iter().any(|n| *n > 0 && l.b))
    );
    let rows =
        [("1", false), (" 2", true), ("7 ", true)].map(|(text, flag)| (text.to_owned(), flag));
    pipeline!(
        Rows,
        [t = rows],
        t.left_join_if(
            &t.map(|r| (r.0.trim().parse::<usize>().unwrap().wrapping_sub(r.1 as usize), false)),
            |l| l.0.len(),
            |r| r.0,
            |_, r| {
                match r.0.cmp(&1) {
                    Ordering::Less => false,
                    Ordering::Equal => r.1,
                    Ordering::Greater => true,
                }
            }
        )
    );
}

#[test]
fn a_join_on_a_constant_key_checks_only_the_pairs_that_match() {
    let rows = [(1, 2), (0, 0), (1, 4)];
    colure_tests::pipeline!(
        Rows,
        [p = rows],
        p.full_join_if(&p, |a| a.0, |_| 1, |a, b| 8 / a.1 > b.1)
    );
    colure_tests::pipeline!(Rows, [p = rows], p.anti_join_if(&p, |_| (), |_| (), |a, b| a.1 < b.1));
    colure_tests::pipeline!(
        Rows,
        [p = rows],
        p.left_join_if(
            &p.semi_join(&p.filter(|r| r.0 > 0), |b| b.0, |r| r.0),
            |_| (),
            |_| (),
            |_, b| 8 / b.1 > 2
        )
    );
    colure_tests::pipeline!(
        Fails,
        [p = rows],
        p.left_join_if(&p, |_| (), |_| (), |a, b| 8 / a.1 > b.1)
    );
}

#[test]
fn a_list_may_be_joined_to_a_constant_one() {
    let rows = [(1, vec![0, 7]), (2, vec![7]), (3, vec![])];
    pipeline!(Rows, [p = rows], p.left_join(&p, |_| vec![7], |b| b.1.clone()));
    pipeline!(Rows, [p = rows], p.join(&p, |a| a.1.iter().filter(|n| **n > 0).count(), |_| 1));
    pipeline!(Rows, [p = rows], p.semi_join(&p, |a| (a.0, vec![7]), |b| (b.0, b.1.clone())));
    pipeline!(
        Fails,
        [p = rows],
        p.left_join(&p.map(|b| b.1[1..].to_vec()), |_| vec![7], |b| b.clone())
    );
}

#[test]
fn a_part_of_a_key_fails_where_another_part_is_none() {
    let rows = [(1, Some(2)), (2, None)];
    pipeline!(
        Fails,
        [p = rows],
        p.group_by(|r| (r.1.unwrap() > 0, r.1)).map_groups(|key, _| key.1)
    );
    pipeline!(Fails, [p = rows], p.map(|r| (None::<i32>.unwrap(), None::<i32>, r.0)).distinct());
}

#[test]
fn a_division_after_a_join_without_a_key_raises_nothing() {
    let rows = [(0, 4), (1, 6), (2, 8)];
    pipeline!(
        Rows,
        [p = rows],
        p.semi_join(&p, |_| 0, |r| r.0).filter(|r| r.0 > 0).map(|r| (r.1 / r.0, r.1 % r.0))
    );
    pipeline!(
        Empty,
        [p = rows],
        p.anti_join(&p, |_| (), |_| ()).filter(|r| r.1 > 0).map(|r| r.1 / r.0)
    );
    pipeline!(
        Rows,
        [p = rows],
        p.filter(|r| r.0 > 0)
            .cross_join(&p.aggregate(|all| all.len()))
            .filter(|(r, n)| r.0 < *n as i32)
            .map(|(r, _)| r.1 / r.0)
    );
}

#[test]
fn the_parts_of_a_join_key_may_differ_only_in_type() {
    let rows = [(dec!(1.5), dec!(1.500001)), (dec!(2), dec!(2))];
    pipeline!(Rows, [p = rows], p.semi_join(&p, |a| *a, |b| (b.0, b.0)));
    pipeline!(Rows, [p = rows], p.semi_join(&p, |a| (a.0, a.0, a.1), |b| (b.0, b.0, b.0)));
}

#[test]
fn a_join_key_may_nest_lists() {
    let rows = [(1, vec![0, 7]), (2, vec![7]), (1, vec![])];
    pipeline!(Rows, [p = rows], p.join(&p, |a| vec![a.clone()], |b| vec![b.clone()]));
    pipeline!(
        Rows,
        [p = rows],
        p.semi_join(&p, |a| Some(a.clone()), |b| (b.0 == 1).then(|| b.clone()))
    );
}

#[test]
fn a_filter_after_a_join_drops_no_row_whose_key_panics() {
    pipeline!(
        Fails,
        [n = [0, 5, 10], m = [1, 2]],
        n.map(|n| 10 / n).join(&m, |q| *q, |m| *m).filter(|(q, _)| *q < 5)
    );
    pipeline!(
        Fails,
        [n = [0, 5, 10], m = [1, 2]],
        n.map(|n| 10 / n).semi_join(&m, |q| *q, |m| *m).join(&m, |q| *q, |m| *m)
    );
}

#[test]
fn a_long_condition_on_groups_keeps_its_values_and_its_panics() {
    let (rows, zero) = ([(1, 10), (1, 50), (2, 7), (2, -7), (3, 4)], [(1, 9), (2, 1), (4, 0)]);
    // The second group's total is zero, so only a row that meets it may panic.
    pipeline!(
        Rows,
        [a = rows, b = zero],
        b.filter(|b| b.0 != 2).left_join_if(
            &a.group_by(|a| a.0)
                .map_groups(|key, rows| (key, rows.iter().map(|a| a.1).sum::<i32>())),
            |b| b.0,
            |total| total.0,
            |b, total| b.1 < 600 / total.1 * 3 - total.1 % 7
        )
    );
    pipeline!(
        Fails,
        [a = rows, b = zero],
        b.anti_join_if(
            &a.group_by(|a| a.0)
                .map_groups(|key, rows| (key, rows.iter().map(|a| a.1).sum::<i32>())),
            |b| b.0,
            |total| total.0,
            |b, total| b.1 < 600 / total.1 * 3 - total.1 % 7
        )
    );
}

#[test]
fn none_matches_none_in_a_join_below_another() {
    let table = colure_tests::Table::in_pairs(&[(1, Some(1)), (1, None), (1, Some(1)), (1, None)]);
    colure_tests::on_both(async |session| {
        let rows = session.read().parquet::<(i32, Option<i32>)>(table.path()).await.unwrap();
        let pairs = query!(rows.join(&rows, |r| r.1, |o| o.1));
        assert_eq!(pairs.cross_join(&rows).count().await.unwrap(), 32);
        assert_eq!(rows.cross_join(&pairs).count().await.unwrap(), 32);
        assert_eq!(query!(pairs.join(&rows, |(r, _)| r.0, |o| o.0)).count().await.unwrap(), 32);
    });
}

#[test]
fn a_join_condition_that_an_engine_folds_keeps_its_lambda_out_of_the_scan() {
    pipeline!(
        Rows,
        [p = [(1, 2), (3, 4)]],
        p.left_join_if(
            &p.map(|r| (r.1, i32::rem_euclid(r.0, r.1))),
            |l| l.1,
            |r| r.0,
            |_, r| {
                let limit = String::from("a").parse::<i32>().ok();
                limit.is_none() || limit.unwrap() > vec![r.1, 3].into_iter().sum::<i32>()
            }
        )
    );
}

#[test]
fn no_division_fails_after_a_join_that_is_switched_off() {
    let (rows, is_on) = ([(vec![1], 2_i64), (vec![3], 4)], false);
    pipeline!(
        Empty,
        [p = rows],
        p.semi_join_if(&p, |_| vec![7], |r| r.0.clone(), |_, _| is_on)
            .group_by(|r| (r.1.div_euclid(r.1), 1))
            .cube(|key, all| (key, all.len()))
    );
}

#[test]
fn a_guard_in_a_join_condition_protects_what_follows_it() {
    let rows = [(1, 0, None), (1, 2, Some(4)), (2, 0, Some(1))];
    pipeline!(
        Rows,
        [p = rows],
        p.full_join_if(&p, |l| l.0, |r| r.0, |l, r| l.1 != 0 && r.0 % l.1 == 1)
    );
    pipeline!(
        Rows,
        [p = rows],
        p.anti_join_if(&p, |l| l.0, |r| r.0, |l, r| r.2.is_some() && r.2.unwrap() > l.1 + 2)
    );
    pipeline!(
        Fails,
        [p = rows],
        p.left_join_if(&p, |l| l.0, |r| r.0, |l, r| r.1 != 0 && r.0 / l.1 > 0)
    );
}
