//! Whole queries, other than joins, on which an engine has disagreed with Rust.

use std::collections::HashSet;

use colure::prelude::{Decimal, dec, query};
use colure_tests::pipeline;

#[test]
fn the_elements_of_tied_rows_stay_together() {
    colure_tests::pipeline!(
        Sorted,
        [n = [2, 1, 2, 1, 2]],
        n.sort_by_key(|n| *n).skip(1).flat_map(|n| [n, 0]).flat_map(|n| [n, -1])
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
