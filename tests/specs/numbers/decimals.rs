use colure::prelude::*;
use colure_tests::edges::{Pair, pairs, pairs_of};
use colure_tests::specs;
use rust_decimal::prelude::*;

use super::rounding::{Amounts, amounts};

#[derive(Row, Debug)]
struct Whole {
    #[row(decimal(38, 0))]
    a: Decimal,
    #[row(decimal(38, 0))]
    b: Decimal,
}

fn limits() -> Vec<Whole> {
    let i64_limit = Decimal::from(i64::MAX) + Decimal::ONE;
    let values =
        [Decimal::MIN, -i64_limit, dec!(-1), dec!(0), dec!(1), dec!(2), i64_limit, Decimal::MAX];
    pairs_of(&values, &values).into_iter().map(|Pair { a, b }| Whole { a, b }).collect()
}

specs! {
    of_edges(pairs::<Decimal, Decimal>()) {
        #[Panics] |r: &Pair<Decimal>| r.a % r.b;
        |r: &Pair<Decimal>| {
            (
                r.a.abs(),
                r.a.fract(),
                r.a.signum(),
                r.a.normalize(),
                r.a % dec!(0.05),
                r.a.checked_rem(r.b),
            )
        };
        |r: &Pair<Decimal>| {
            (
                r.a.is_zero(),
                r.a.is_integer(),
                r.a.checked_add(r.b),
                r.a.checked_sub(r.b),
                r.a.checked_mul(r.b),
            )
        };
        |r: &Pair<Decimal>| {
            (r.a.saturating_add(r.b), r.a.saturating_sub(dec!(1)), r.a.checked_mul(dec!(1.19)))
        };
        |r: &Pair<Decimal>| (r.a.to_i8(), r.a.to_i16(), r.a.to_i32(), r.a.to_i64(), r.a.to_isize());
        #[Unheld] |r: &Pair<Decimal>| r.a.round_dp(2).to_f64();
        |r: &Pair<Decimal>| (r.a - r.b).abs() > dec!(0.01);
        |r: &Pair<Decimal>| !r.a.is_zero();
    }
    of_values_that_are_never_null([None, Some(dec!(711.56)), Some(dec!(-2.5))].map(|a| (a,))) {
        |r: &(Option<Decimal>,)| {
            let a = r.0.unwrap_or(dec!(0.75));
            (a.fract(), a.is_integer(), a % dec!(1), a.trunc(), a.floor(), a.round(), a.to_i64())
        };
    }
    of_wide_columns(amounts()) {
        |r: &Amounts| {
            (r.a % r.b, r.sum % r.other, r.a % r.other, r.a.abs(), r.a.fract(), r.a.is_integer())
        };
        |r: &Amounts| {
            (r.a.to_i32(), r.sum.to_i64(), r.a.checked_add(r.b), r.small.saturating_mul(r.sum))
        };
        |r: &Amounts| {
            (
                r.a.round_dp(6).to_f64(),
                r.small.round_dp(12).to_f64(),
                (r.small / r.b).round_dp(4).to_f64(),
            )
        };
        |r: &Amounts| {
            r.b.round_dp_with_strategy(2, RoundingStrategy::ToZero).to_f64().unwrap_or(0.0)
        };
    }
    at_the_limits(limits()) {
        |r: &Whole| {
            (r.a.checked_add(r.b), r.a.checked_sub(r.b), r.a.checked_mul(r.b), r.a.to_i64())
        };
        |r: &Whole| {
            (r.a.saturating_add(r.b), r.a.saturating_sub(r.b), r.a.saturating_mul(r.b), r.a.abs())
        };
    }
    from_integers(pairs::<i64, u8>()) {
        |r: &Pair<i64, u8>| {
            (
                Decimal::new(r.a, 2),
                Decimal::new(r.a, 0),
                Decimal::new(r.a, 18),
                Decimal::new(r.b.into(), 28),
                Decimal::new(119, 2),
            )
        };
        |r: &Pair<i64, u8>| {
            (
                Decimal::from_i64(r.a),
                Decimal::from_i32(r.a as i32),
                Decimal::from_i16(r.a as i16),
                Decimal::from_i8(r.a as i8),
                Decimal::from_isize(r.a as isize),
            )
        };
        |r: &Pair<i64, u8>| {
            (
                Decimal::from_u8(r.b),
                Decimal::from_u16(r.b.into()),
                Decimal::from_u32(r.b.into()),
                Decimal::from_u64(r.b.into()),
                Decimal::from_usize(r.b.into()),
            )
        };
        |r: &Pair<i64, u8>| {
            (
                Decimal::new((f64::from(r.b) * 1.5).round() as i64, 2) / Decimal::new(25, 1),
                r.a.signum(),
            )
        };
        #[Panics] |r: &Pair<i64, u8>| Decimal::new(r.a, 29);
    }
    a_division_by_a_count(pairs::<Decimal, String>()) {
        |r: &Pair<Decimal, String>| {
            r.a.checked_div(Decimal::from(r.b.len())).map(|q| q.round_dp(6))
        };
        #[Panics] |r: &Pair<Decimal, String>| (r.a / Decimal::from(r.b.len())).floor();
    }
}
