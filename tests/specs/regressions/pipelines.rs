//! Whole queries on which an engine has disagreed with Rust.

use std::cmp::Ordering;
use std::collections::HashSet;

use colure::prelude::{Decimal, dec, query};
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
fn the_elements_of_tied_rows_stay_together() {
    colure_tests::pipeline!(
        Sorted,
        [n = [2, 1, 2, 1, 2]],
        n.sort_by_key(|n| *n).skip(1).flat_map(|n| [n, 0]).flat_map(|n| [n, -1])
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
fn a_choice_that_is_never_null_can_be_a_key() {
    let rows = [(dec!(1.25), dec!(2.123456)), (dec!(0.5), dec!(3))];
    pipeline!(
        Rows,
        [p = rows],
        p.group_by(|r| r.0)
            .map_groups(|key, all| (key, all.iter().map(|r| r.1 * r.0).sum::<Decimal>()))
            .group_by(|r| dec!(1.19).clamp(r.0, r.1))
            .map_groups(|key, all| (key, all.iter().map(|r| dec!(1.19).clamp(r.0, r.1)).max()))
    );
}

#[test]
fn a_union_is_sorted_beside_constants() {
    let rows = [(1, dec!(2.5), dec!(0.125)), (2, dec!(1.5), dec!(7))];
    pipeline!(
        Sorted,
        [p = rows],
        p.map(|r| (r.0, r.1))
            .union(&p.map(|r| (1, r.2)))
            .map(|r| (0, 1i8, r.1))
            .sort_by_key(|r| *r)
    );
    pipeline!(
        Fails,
        [p = rows],
        p.map(|r| (r.0, r.1))
            .union(&p.map(|r| (1, r.2)))
            .map(|r| (None::<i32>.expect("wanted"), 1i8, r.1))
            .sort_by_key(|r| *r)
    );
}

#[test]
fn a_column_that_a_lambda_computes_can_be_filtered() {
    let rows = [(1, vec![0, 7], 'a'), (2, vec![7], 'é'), (3, vec![], 'b')];
    let nan = f64::NAN;
    pipeline!(
        Rows,
        [p = rows],
        p.map(|r| r.1.iter().filter(|n| **n > r.0).count())
            .union(&p.map(|r| r.1.len()))
            .filter(|n| *n > 0)
    );
    pipeline!(
        Rows,
        [p = rows],
        p.map(|r| r.1.len()).union(&p.map(|r| r.1.iter().filter(|n| **n > r.0).count())).semi_join(
            &p,
            |n| *n,
            |_| 1
        )
    );
    pipeline!(
        Empty,
        [p = rows],
        p.flat_map(|r| r.1.iter().map(|n| (f64::from(*n), r.2.len_utf8())).collect::<Vec<_>>())
            .filter(|r| r.0 >= nan)
    );
    pipeline!(
        Rows,
        [p = rows],
        p.map(|r| (r.0, "ab".replacen(r.2, "a", r.1.len())))
            .intersect(&p.map(|r| (r.0, "ab".to_owned())))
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
fn a_filter_on_a_constant_drops_a_total() {
    let rows = [(1, 2), (3, 4)];
    pipeline!(
        Rows,
        [p = rows],
        p.aggregate(|all| (all.len(), 1))
            .union(&p.aggregate(|all| (all.len(), 2)))
            .filter(|r| r.1 == 2)
    );
    pipeline!(
        Empty,
        [p = rows],
        p.aggregate(|all| all.len()).semi_join_if(&p, |_| 1, |r| r.0, |_, _| ".".ends_with("x"))
    );
}

#[test]
fn the_sides_of_a_union_may_differ_in_what_can_be_null() {
    let rows = [((1, "b".to_owned()),)];
    pipeline!(Rows, [p = rows], p.map(|r| vec![r.0]).union(&p.map(|_| vec![(2, "a".to_owned())])));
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
fn sums_of_no_rows_may_differ_in_type_only() {
    pipeline!(
        Rows,
        [p = [(1, dec!(2.5))]],
        p.group_by(|r| r.0).map_groups(|_, all| {
            (
                all.iter().filter(|_| false).map(|r| r.0).sum::<i32>(),
                all.iter().filter(|_| false).map(|r| r.1).sum::<Decimal>(),
            )
        })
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
fn a_constant_list_of_structs_can_lie_under_a_filter() {
    pipeline!(
        Rows,
        [p = [1, 2]],
        p.group_by(|_| vec![(1, 2)]).map_groups(|key, all| (key, all.len())).filter(|r| r.1 > 1)
    );
}

#[test]
fn a_window_can_be_ordered_by_bytes() {
    pipeline!(
        Rows,
        [p = [vec![2_u8], vec![], vec![1, 3], vec![2]]],
        p.window(|_| (), |r| r.clone()).map(|r, w| (r, w.rank()))
    );
}

#[test]
fn a_decimal_sum_keeps_its_type_beside_a_distinct_count() {
    let rows = [(1, 5, dec!(2.50)), (1, 5, dec!(1.25)), (2, 6, dec!(7))];
    pipeline!(
        Rows,
        [p = rows],
        p.group_by(|r| r.0)
            .map_groups(|_, all| {
                (
                    all.iter().map(|r| r.1).collect::<HashSet<_>>().len(),
                    all.iter().map(|r| r.2).sum::<Decimal>(),
                )
            })
            .map(|r| (r.0, r.1, r.1 > dec!(5)))
    );
}

#[test]
fn a_total_of_a_total_is_not_taken_from_statistics() {
    pipeline!(
        Rows,
        [p = [Some(3), Some(1)]],
        p.aggregate(|all| all.len())
            .aggregate(|all| all.iter().map(|n| (*n, 7)).min_by_key(|r| r.0))
    );
    pipeline!(
        Rows,
        [p = [Some(3), Some(1)]],
        p.aggregate(|all| all.len())
            .filter(|n| *n > 5)
            .aggregate(|all| (all.len(), all.iter().map(|n| 6 / n).max_by_key(|n| *n)))
    );
}

#[test]
fn the_greatest_text_of_a_number_is_not_that_of_the_greatest_number() {
    let rows = [9, 10, 1000];
    pipeline!(
        Rows,
        [n = rows],
        n.aggregate(|all| (
            all.iter().map(|n| n.to_string()).max(),
            all.iter().map(|n| n.to_string()).min()
        ))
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
fn a_null_is_looked_for_unless_every_file_rules_it_out() {
    let files = colure_tests::Table::scattered(&[1, 2, 3]);
    colure_tests::on_both(async |session| {
        let large = files.read::<i32>(&session).await.filter(colure::expr!(|n| *n > 1));
        let pushed = large.explain().await.unwrap().pushed_filters().concat().to_lowercase();
        assert!(pushed.contains('1') && !pushed.replace(' ', "").contains("isnull"), "{pushed}");
        let late = files.path().join("late.parquet");
        colure_tests::write_parquet(&late, &[None::<i32>]);
        assert_eq!(large.count().await.unwrap_err().kind(), colure::ErrorKind::UnexpectedNull);
        std::fs::remove_file(late).unwrap();
    });
}

#[test]
fn a_constant_key_of_a_group_panics_only_for_a_row() {
    pipeline!(
        Empty,
        [n = [1, 2], m = [(7, true)]],
        n.map(|n| (n, None::<i16>.is_some_and(|_| true))).intersect(&m).semi_join(
            &m,
            |r| if r.1 { 0 } else { panic!("no {}", r.1) },
            |m| m.0
        )
    );
}

#[test]
fn choices_and_tests_in_a_union_can_be_keys() {
    use colure_tests::generated::prelude::Status::{Closed, Held, Open};
    pipeline!(
        Rows,
        [a = [(Some(1), Open), (None, Closed), (Some(3), Held)]],
        a.map(|r| (Ord::max(r.1, Open), r.0.is_some_and(|n| n > 1), r.0 > Some(1)))
            .union(&a.map(|r| (Ord::max(r.1, Open), true, false)))
            .distinct()
    );
}

#[test]
fn a_key_with_a_list_is_compared_across_partitions() {
    let rows = Vec::from_iter((0..40).map(|n| (n % 3, vec![n * 7 % 11, n])));
    pipeline!(
        Rows,
        [a = rows],
        a.repartition(4)
            .group_by(|r| r.0)
            .map_groups(|_, rows| rows.iter().max_by_key(|r| r.1.clone()).cloned())
    );
    pipeline!(
        Rows,
        [a = rows],
        a.repartition(4).group_by(|r| (r.0 > 0, r.0)).rollup(|key, rows| {
            (key, rows.iter().filter(|r| r.1[1] > 5).map(|r| r.1.clone()).min())
        })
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
fn rows_that_are_all_alike_can_be_hashed() {
    let rows = [1, 2, 3, 4];
    pipeline!(Rows, [n = rows], n.map(|n| if n > 9 { n } else { 0 }).take(3));
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("day=7")).unwrap();
    colure_tests::write_parquet(&folder.path().join("day=7/a.parquet"), &rows);
    #[derive(colure::Row)]
    struct Day {
        day: String,
    }
    colure_tests::on_both(async |session| {
        let days = session.read().parquet::<Day>(folder.path()).await.unwrap();
        assert_eq!(query!(days.map(|r| r.day)).take(2).collect().await.unwrap(), ["7", "7"]);
        assert_eq!(days.sample(1.0, 1).count().await.unwrap(), 4);
    });
}

#[test]
fn a_null_struct_is_an_error_even_if_its_fields_are_declared_free_of_null() {
    #[derive(colure::Row)]
    struct Stored {
        outer: Option<(i32, (String,))>,
        list: Vec<Option<(i32,)>>,
    }
    #[derive(colure::Row)]
    struct Read {
        outer: (i32, (String,)),
        list: Vec<(i32,)>,
    }
    let table = colure_tests::Table::of(&[Stored { outer: None, list: vec![None] }]);
    colure_tests::on_both(async |session| {
        let rows = table.read::<Read>(&session).await;
        let outcomes = [
            query!(rows.filter(|r| r.outer.0 == 0)).count().await,
            query!(rows.filter(|r| r.outer.1.0.is_empty())).count().await,
            query!(rows.filter(|r| r.list[0].0 == 0)).count().await,
        ];
        for outcome in outcomes {
            assert_eq!(outcome.unwrap_err().kind(), colure::ErrorKind::UnexpectedNull);
        }
    });
}

#[test]
fn a_filter_may_leave_any_one_side_of_a_union() {
    for tag in 0..4 {
        pipeline!(
            Rows,
            [n = [1, 2]],
            n.map(|n| (0, n))
                .union(&n.map(|n| (1, n)))
                .union(&n.map(|n| (2, n)))
                .union(&n.map(|n| (3, n)))
                .filter(|r| r.0 == tag)
        );
    }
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
