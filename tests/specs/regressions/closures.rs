//! Closures on which an engine has disagreed with Rust.

use colure::chrono::DateTime;
use colure::prelude::{Decimal, dec};
use colure_tests::edges::{Pair, pairs};
use colure_tests::specs;
use rust_decimal::RoundingStrategy::MidpointAwayFromZero;
use rust_decimal::prelude::ToPrimitive;

specs! {
    constants_are_not_regrouped(pairs::<i64, i64>()) {
        #[Panics] |r: &Pair<i64>| r.a + i64::MAX + 1;
        #[Panics] |r: &Pair<i64>| r.a * i64::MAX * 2;
        #[Panics] |r: &Pair<i64>| (r.a + -7) + (r.b + -7);
        |r: &Pair<i64>| if r.a < 100 { r.a + 5 + -1 } else { 0 };
    }
    a_rounded_decimal_is_compared_as_rounded([
        dec!(-0.01),
        dec!(0.06),
        dec!(0.14),
        dec!(0.15),
        dec!(1.5),
    ]) {
        |d: &Decimal| d.round_dp_with_strategy(1, MidpointAwayFromZero) == dec!(0.1);
        |d: &Decimal| d.round_dp_with_strategy(1, MidpointAwayFromZero) < Decimal::ZERO;
        |d: &Decimal| {
            [dec!(0), dec!(2)].contains(&d.round_dp_with_strategy(0, MidpointAwayFromZero))
        };
        |d: &Decimal| format!("{:+.2}", d.round_dp_with_strategy(1, MidpointAwayFromZero));
        |d: &Decimal| {
            (
                d.round_dp(1) == dec!(0.1),
                d.trunc() == dec!(0),
                d.floor() >= dec!(0),
                d.ceil() == dec!(1),
                d.to_i64() == Some(0),
            )
        };
    }
    a_number_that_does_not_fit_is_not_compared([
        (i32::MAX, i64::MAX),
        (i32::MIN, i64::MIN),
        (7, 7),
        (0, 0),
    ]) {
        |r: &(i32, i64)| r.0.checked_add(1).is_some_and(|sum| sum > 5);
        |r: &(i32, i64)| r.0.checked_add(1).unwrap_or(0) > 5;
        |r: &(i32, i64)| r.0.checked_sub(1).unwrap_or(9) < 5;
        |r: &(i32, i64)| r.0.checked_add(1) > Some(5);
        |r: &(i32, i64)| r.0.checked_add(1).is_none_or(|sum| sum < 5);
        |r: &(i32, i64)| i32::try_from(r.1).is_ok_and(|n| n != 5);
        |r: &(i32, i64)| i32::try_from(r.1).unwrap_or(0) > 5;
        |r: &(i32, i64)| Decimal::from(r.1).to_i32().is_some_and(|n| n > 5);
        |r: &(i32, i64)| Decimal::from(r.1).to_i32().unwrap_or(0) > 5;
        |r: &(i32, i64)| Decimal::from(r.1).to_i32().unwrap_or(9) > 5;
        |r: &(i32, i64)| Decimal::from(r.1).to_i32().map_or(true, |n| n > 5);
        |r: &(i32, i64)| matches!(Decimal::from(r.1).to_i32(), Some(6..));
    }
    a_part_of_a_text_can_be_split(["a,b:c,d", ":", "e"].map(String::from)) {
        |s: &String| {
            s.split_once(':')
                .map(|(before, after)| (before.split(',').count(), after.split(before).count()))
        };
        |s: &String| {
            s.rsplit_once(':').map(|(_, after)| {
                (
                    after.trim().lines().count(),
                    after.chars().map(u32::from).sum::<u32>(),
                    after.parse::<i8>().is_ok(),
                )
            })
        };
    }
    an_integer_is_rounded_on_its_way_through_f32([
        (16_777_217, 3_037_000_500_i64),
        (-7, i64::MAX),
    ]) {
        |r: &(i32, i64)| {
            (
                r.0 as f32 as f64,
                r.1 as f32 as u32,
                r.0 as f32 / 3.0,
                (r.1 as f32).sqrt(),
                r.1 as f64 as f32 as f64,
            )
        };
        |r: &(i32, i64)| f64::from(r.0 as f32) > 16_777_216.0;
    }
    lists_of_lists_mix_constants_and_columns([((1, "b".to_owned()),)]) {
        |r: &((i32, String),)| {
            vec![
                vec![r.0.clone(), (1, "a".to_string())],
                vec![(0, String::new()), (0, String::new())],
            ]
            .into_iter()
            .enumerate()
            .map(|(_, pairs)| pairs)
            .take(5)
            .count()
        };
        |r: &((i32, String),)| {
            vec![vec![r.0.clone(), (1, "a".to_string())], vec![(0, String::new())]]
        };
    }
    a_choice_between_lists_with_and_without_a_panic(pairs::<Vec<String>, Option<i8>>()) {
        #[Panics]
        |r: &Pair<Vec<String>, Option<i8>>| {
            if r.b != Some(1) {
                [1, 2]
                    .into_iter()
                    .filter(|_| r.b != Some(0))
                    .flat_map(|_| {
                        assert!(r.b.is_some());
                        r.a.clone()
                    })
                    .min()
            } else {
                None
            }
        };
    }
    lists_of_floats_are_ordered(pairs::<Vec<f64>, Vec<f64>>()) {
        |r: &Pair<Vec<f64>>| {
            (r.a < r.b, r.a <= r.b, r.a >= r.b, [r.a.clone(), r.b.clone()].is_sorted())
        };
    }
    lists_have_the_methods_of_ord(pairs::<Vec<i32>, Vec<i32>>()) {
        |r: &Pair<Vec<i32>>| {
            (
                r.a.cmp(&r.b).is_lt(),
                r.a.clone().min(r.b.clone()),
                r.a.clone().max(vec![1]),
                r.a.eq(&r.b),
            )
        };
    }
    constants_in_the_days_that_the_julian_calendar_lacks([(1,)]) {
        |_r: &(i32,)| colure::chrono::NaiveDate::from_ymd_opt(1582, 10, 10).unwrap();
        |_r: &(i32,)| const { DateTime::from_timestamp(-12_219_724_800, 0).unwrap() };
        |_r: &(i32,)| {
            const { DateTime::from_timestamp(-12_219_724_800, 0).unwrap().naive_utc() }
        };
    }
}
