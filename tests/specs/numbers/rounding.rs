use colure::Engine;
use colure::prelude::*;
use colure_tests::edges::{Pair, pairs, pairs_of};
use colure_tests::{Table, block_on, session, specs};

use super::random::Random;

#[derive(Row, Debug)]
pub struct Amounts {
    #[row(decimal(38, 18))]
    pub a: Decimal,
    #[row(decimal(38, 18))]
    pub b: Decimal,
    #[row(decimal(38, 4))]
    pub sum: Decimal,
    #[row(decimal(38, 4))]
    pub other: Decimal,
    #[row(decimal(5, 3))]
    pub small: Decimal,
    pub count: usize,
}

pub fn amounts() -> Vec<Amounts> {
    let mut random = Random(1);
    let mut rows = Vec::new();
    while rows.len() < 600 {
        let places = [3, 18][rows.len() % 2];
        let row = Amounts {
            a: random.decimal(9, places),
            b: random.decimal(6, places),
            sum: random.decimal(14, 4),
            other: random.decimal(12, 4),
            small: [random.decimal(2, 3), dec!(99.995), dec!(-0.005), dec!(2.5)][rows.len() % 4],
            count: 1 + random.below(40) as usize,
        };
        if row.b.abs() > dec!(0.001) && !row.other.is_zero() {
            rows.push(row);
        }
    }
    rows
}

#[derive(Row, Debug)]
struct Extreme {
    #[row(decimal(38, 18))]
    fine: Decimal,
    #[row(decimal(38, 0))]
    large: Decimal,
    #[row(decimal(38, 0))]
    divisor: Decimal,
}

/// Extreme operands, including quotients that Rust's division rounds onto a tie or a whole number.
fn extremes() -> Vec<Extreme> {
    let large = [dec!(0), dec!(7), dec!(-3e28) + dec!(1), dec!(3e28) - dec!(1), Decimal::MAX];
    let divisors = [dec!(3), dec!(2e28), dec!(-3e28), dec!(6e28)];
    let fine = [dec!(1e-18), dec!(0), dec!(-0.5), dec!(99999999999999999999.5), dec!(3)];
    let rows = pairs_of(&large, &divisors).into_iter().zip(fine.into_iter().cycle());
    rows.map(|(Pair { a, b }, fine)| Extreme { fine, large: a, divisor: b }).collect()
}

const PLACES: u32 = 1;

macro_rules! strategies {
    ($($name:ident: $strategy:ident),*) => { specs! {$(
        $name(amounts()) {
            |r: &Amounts| (
                r.a.round_dp_with_strategy(2, RoundingStrategy::$strategy),
                r.a.round_dp_with_strategy(17, RoundingStrategy::$strategy),
                r.small.round_dp_with_strategy(2, RoundingStrategy::$strategy),
                r.small.round_dp_with_strategy(0, RoundingStrategy::$strategy),
                (r.small / Decimal::from(r.count))
                    .round_dp_with_strategy(3, RoundingStrategy::$strategy),
                (r.a / r.b).round_dp_with_strategy(PLACES, RoundingStrategy::$strategy),
            );
        }
    )*}};
}
strategies!(
    half_even: MidpointNearestEven, half_up: MidpointAwayFromZero, half_down: MidpointTowardZero,
    down: ToZero, up: AwayFromZero, floor: ToNegativeInfinity, ceiling: ToPositiveInfinity
);

specs! {
    of_edges(pairs::<Decimal, Decimal>()) {
        |r: &Pair<Decimal>| {
            (
                r.a.round(),
                r.a.trunc(),
                r.a.floor(),
                r.a.ceil(),
                r.a.round_dp(PLACES),
                r.a.round_dp(40),
            )
        };
        |r: &Pair<Decimal>| {
            ((r.a * dec!(1.19)).round_dp(2), r.a.trunc_with_scale(1), dec!(2.5).round())
        };
        |r: &Pair<Decimal>| {
            (
                r.a / dec!(100),
                r.a / Decimal::TEN,
                r.a / Decimal::from(1000),
                r.a / dec!(-0.25),
                r.a / Decimal::TWO,
            )
        };
        |r: &Pair<Decimal>| { let mut share = r.a; share /= Decimal::ONE_HUNDRED; share };
        #[Panics] |r: &Pair<Decimal>| (r.a / r.b).round_dp(2);
        #[Panics] |r: &Pair<Decimal>| ((r.a / r.b).floor(), (dec!(1) / r.b).ceil());
        #[Panics] |r: &Pair<Decimal>| (r.a / dec!(0)).round();
        |r: &Pair<Decimal>| {
            (
                (r.a / dec!(3)).trunc(),
                (r.a / dec!(1.19)).round_dp(4),
                (dec!(1) / dec!(3)).round_dp(18),
            )
        };
        |r: &Pair<Decimal>| r.a.checked_div(r.b).map(|q| q.round_dp(6));
        |r: &Pair<Decimal>| r.a.checked_div(r.b).map_or(Decimal::ZERO, |q| q.round_dp(2));
        |r: &Pair<Decimal>| r.b != dec!(0) && (r.a / r.b).round() > dec!(1);
    }
    of_sums_and_wide_columns(amounts()) {
        |r: &Amounts| {
            (
                (r.sum * dec!(100) / r.other).round_dp(2),
                (r.sum / Decimal::from(r.count)).round_dp(6),
            )
        };
        |r: &Amounts| {
            (
                (r.a / r.b).round_dp(6),
                (r.a / Decimal::from(r.count)).round_dp(10),
                (r.small / r.b).round_dp(10),
            )
        };
        |r: &Amounts| (r.sum / dec!(100), r.a.round_dp(4) / dec!(100), r.a.floor(), r.sum.ceil());
    }
    past_the_digits(extremes()) {
        |r: &Extreme| (r.fine.round(), r.fine.floor(), r.fine.ceil(), r.large.round());
        #[Unheld] |r: &Extreme| (r.large / r.divisor).round();
        #[Unheld] |r: &Extreme| (r.large / r.divisor).trunc();
        #[Unheld] |r: &Extreme| (r.fine / r.divisor).ceil();
        #[Unheld] |r: &Extreme| (r.fine / dec!(3)).round_dp(28);
        #[Unheld] |r: &Extreme| r.fine / dec!(100);
        #[Panics] #[Unheld] |r: &Extreme| (r.large / r.fine).round_dp(2);
        #[Unheld] |r: &Extreme| r.large.checked_div(r.fine).map(|q| q.round());
        #[Panics] |r: &Extreme| r.large / dec!(0.01);
    }
}

#[test]
fn shares_and_averages_of_groups() {
    let rows = amounts();
    let mean = rows.iter().map(|r| r.a.round_dp(4)).sum::<Decimal>() / Decimal::from(rows.len());
    let (part, all): (Decimal, Decimal) =
        (rows.iter().map(|r| r.sum).sum(), rows.iter().map(|r| r.other).sum());
    let expected = [(mean.round_dp(6), (part * dec!(100) / all).round_dp(2))];
    let table = Table::of(&rows);
    for engine in [Engine::Sail, Engine::Spark] {
        let amounts = block_on(table.read::<Amounts>(&session(engine)));
        let totals = query!(amounts.aggregate(|rows| {
            let total: Decimal = rows.iter().map(|r| r.a.round_dp(4)).sum();
            let part: Decimal = rows.iter().map(|r| r.sum).sum();
            let all: Decimal = rows.iter().map(|r| r.other).sum();
            ((total / Decimal::from(rows.len())).round_dp(6), (part * dec!(100) / all).round_dp(2))
        }));
        assert_eq!(block_on(totals.collect()).unwrap(), expected, "on {engine:?}");
    }
}
