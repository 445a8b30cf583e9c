//! One line for each kind of disagreement that generated closures and pipelines have shown.

use std::cmp::Ordering;

use colure_tests::edges::{Pair, pairs};
use colure_tests::{pipeline, specs};

specs! {
    constants_are_not_regrouped(pairs::<i64, i64>()) {
        #[Panics] |r: &Pair<i64>| r.a + i64::MAX + 1;
        #[Panics] |r: &Pair<i64>| r.a * i64::MAX * 2;
        #[Panics] |r: &Pair<i64>| (r.a + -7) + (r.b + -7);
        |r: &Pair<i64>| if r.a < 100 { r.a + 5 + -1 } else { 0 };
    }
    lists_have_the_methods_of_ord(pairs::<Vec<i32>, Vec<i32>>()) {
        |r: &Pair<Vec<i32>>| (r.a.cmp(&r.b).is_lt(), r.a.clone().min(r.b.clone()), r.a.clone().max(vec![1]), r.a.eq(&r.b));
    }
}

#[test]
fn a_batch_without_rows_raises_nothing() {
    pipeline!(Rows, [p = pairs::<i32, bool>()] p.semi_join(&p, |_| 0, |r| r.a).filter(|r| r.b).map(|r| r.a));
    pipeline!(Rows, [p = pairs::<i32, bool>()] p.semi_join(&p, |_| 0, |r| r.a).filter(|r| r.b).map(|_| true));
}

#[test]
fn a_join_condition_on_one_side_may_hold_a_lambda() {
    let rows = pairs::<Vec<i32>, bool>();
    pipeline!(Rows, [p = rows] p.left_join_if(&p, |l| l.b, |r| r.b, |_, r| r.a.iter().any(|n| *n > 0 && r.b)));
    pipeline!(Rows, [p = rows] p.semi_join_if(&p, |_| true, |r| r.b, |l, _| l.a.iter().any(|n| *n > 0 && l.b)));
    let rows =
        [("1", false), (" 2", true), ("7 ", true)].map(|(text, flag)| (text.to_owned(), flag));
    pipeline!(Rows, [t = rows] t.left_join_if(&t.map(|r| (r.0.trim().parse::<usize>().unwrap().wrapping_sub(r.1 as usize), false)), |l| l.0.len(), |r| r.0, |_, r| {
        match r.0.cmp(&1) { Ordering::Less => false, Ordering::Equal => r.1, Ordering::Greater => true }
    }));
}

#[test]
fn the_elements_of_tied_rows_stay_together() {
    colure_tests::pipeline!(Sorted, [n = [2, 1, 2, 1, 2]] n.sort_by_key(|n| *n).skip(1).flat_map(|n| [n, 0]).flat_map(|n| [n, -1]));
}

colure_tests::specs! {
    constants_in_the_days_that_the_julian_calendar_lacks([(1,)]) {
        |_r: &(i32,)| colure::chrono::NaiveDate::from_ymd_opt(1582, 10, 10).unwrap();
        |_r: &(i32,)| const { colure::chrono::DateTime::from_timestamp(-12_219_724_800, 0).unwrap() };
        |_r: &(i32,)| const { colure::chrono::DateTime::from_timestamp(-12_219_724_800, 0).unwrap().naive_utc() };
    }
}

#[test]
fn a_join_on_a_constant_key_checks_only_the_pairs_that_match() {
    let rows = [(1, 2), (0, 0), (1, 4)];
    colure_tests::pipeline!(Rows, [p = rows] p.full_join_if(&p, |a| a.0, |_| 1, |a, b| 8 / a.1 > b.1));
    colure_tests::pipeline!(Rows, [p = rows] p.anti_join_if(&p, |_| (), |_| (), |a, b| a.1 < b.1));
    colure_tests::pipeline!(Fails, [p = rows] p.left_join_if(&p, |_| (), |_| (), |a, b| 8 / a.1 > b.1));
}
