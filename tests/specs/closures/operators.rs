use colure::prelude::*;
use colure_tests::edges::{Pair, pairs, pairs_of};
use colure_tests::specs;

macro_rules! integer_operators {
    ($($name:ident: $ty:ty [$($unheld:tt)*]),*) => { specs! {$(
        $name(pairs::<$ty, $ty>()) {
            $($unheld)* |r: &Pair<$ty>| r.a + r.b;
            #[Panics] |r: &Pair<$ty>| r.a - r.b;
            #[Panics] $($unheld)* |r: &Pair<$ty>| r.a * r.b;
            #[Panics] |r: &Pair<$ty>| r.a / r.b;
            #[Panics] |r: &Pair<$ty>| r.a % r.b;
            |r: &Pair<$ty>| {
                (r.a / 2, r.a % 7, r.a == r.b, r.a < r.b, r.a >= 3, r.a.min(r.b), r.a.max(2))
            };
            |r: &Pair<$ty>| {
                (r.a as i8, r.a as i16, r.a as i32, r.a as i64, r.a as u8, r.a as u16, r.a as u32)
            };
            |r: &Pair<$ty>| (r.a as f32, r.a as f64, Decimal::from(r.a), r.a.to_string());
        }
    )*}};
}
integer_operators!(of_i8: i8 [], of_i16: i16 [], of_i32: i32 [], of_i64: i64 []);
integer_operators!(of_u8: u8 [], of_u16: u16 [], of_u32: u32 []);
integer_operators!(of_u64: u64 [#[Unheld]], of_usize: usize [#[Unheld]]);

macro_rules! float_operators {
    ($($name:ident: $ty:ty),*) => { specs! {$(
        $name(pairs::<$ty, $ty>()) {
            |r: &Pair<$ty>| (r.a + r.b, r.a - r.b, r.a * r.b, -r.a);
            |r: &Pair<$ty>| {
                (
                    r.a / r.b,
                    r.a % r.b,
                    r.a / 0.0,
                    r.a / -0.0,
                    r.a / 3.0,
                    1.0 / -r.a,
                    1.0 / (r.a * r.b),
                )
            };
            |r: &Pair<$ty>| {
                (r.a == r.b, r.a != r.b, r.a < r.b, r.a <= r.b, r.a > r.b, r.a >= r.b, r.a == r.a)
            };
            |r: &Pair<$ty>| (r.a.min(r.b), r.a.max(r.b), r.a.is_nan(), r.a == const { <$ty>::NAN });
            |r: &Pair<$ty>| {
                (r.a as i8, r.a as i32, r.a as i64, r.a as u8, r.a as u32, r.a as f32, r.a as f64)
            };
            #[Unheld] |r: &Pair<$ty>| r.a as u64;
            |r: &Pair<$ty>| r.a > 1.0;
            |r: &Pair<$ty>| !(r.a <= 1.0);
            |r: &Pair<$ty>| r.a < 50.0;
            |r: &Pair<$ty>| r.a == 0.0;
            |r: &Pair<$ty>| r.a >= 0.0;
            |r: &Pair<$ty>| r.a != 2.5;
            |r: &Pair<$ty>| f64::from(r.a) > 0.5;
            |r: &Pair<$ty>| (Ordered(r.a) < Ordered(r.b), Ordered(r.a) == Ordered(r.b));
        }
    )*}};
}
float_operators!(of_f32: f32, of_f64: f64);

#[derive(Row, Debug)]
struct Wide {
    #[row(decimal(38, 18))]
    a: Decimal,
    #[row(decimal(38, 18))]
    b: Decimal,
    #[row(decimal(38, 0))]
    whole: Decimal,
}

fn wide() -> Vec<Wide> {
    let values = [
        dec!(0),
        dec!(1e-18),
        dec!(-0.5),
        dec!(3),
        dec!(12345.678),
        dec!(-123456789.123456789),
        dec!(1e12),
    ];
    let whole = |a: Decimal| if a.is_zero() { Decimal::MAX } else { a.trunc() };
    pairs_of(&values, &values)
        .into_iter()
        .map(|Pair { a, b }| Wide { a, b, whole: whole(a) })
        .collect()
}

const LIMIT: i32 = 10;

specs! {
    of_decimals(pairs::<Decimal, Decimal>()) {
        |r: &Pair<Decimal>| (r.a + r.b, r.a - r.b, -r.a, r.a * dec!(1.19), r.a.min(r.b));
        #[Panics] |r: &Pair<Decimal>| r.a * r.b;
        #[Panics] #[Unheld] |r: &Pair<Decimal>| r.a * (dec!(1) - r.b) * (dec!(1) + r.b);
        |r: &Pair<Decimal>| {
            (r.a == r.b, r.a < r.b, r.a >= dec!(2.499), r.a == dec!(2.501), r.a < Decimal::MAX)
        };
        |r: &Pair<Decimal>| r.a > dec!(50);
        |r: &Pair<Decimal>| r.a <= dec!(-0.005);
        |r: &Pair<Decimal>| if r.a > r.b { r.a * dec!(0.001) } else { Decimal::ONE_HUNDRED };
    }
    of_wide_decimals(wide()) {
        |r: &Wide| (r.a * dec!(2), r.a + dec!(1), r.a == r.b, r.a < r.whole, r.whole > r.b);
        #[Unheld] |r: &Wide| r.a + r.b;
        #[Unheld] |r: &Wide| r.a * r.b;
        #[Unheld] |r: &Wide| r.a * dec!(1.19);
        #[Unheld] |r: &Wide| r.a + r.whole;
        #[Panics] |r: &Wide| r.whole * dec!(2);
        #[Unheld] |r: &Wide| if r.b > r.a { r.a } else { r.whole };
    }
    guarded_division(pairs::<i32, i32>()) {
        |r: &Pair<i32>| r.b != 0 && 10 / r.b > 0 && 10 / r.b < 9;
        |r: &Pair<i32>| r.b == 0 || 10 / r.b > 1;
        |r: &Pair<i32>| if r.b > 0 { r.a / r.b } else { 0 };
        |r: &Pair<i32>| if r.a > i32::MAX - 1 && r.a < 0 { 1 / (r.b - r.b) } else { 1 };
        #[Panics] |r: &Pair<i32>| r.a / r.b > 1 && r.b != 0;
        #[Panics] |r: &Pair<i32>| -r.a;
        #[Panics] |r: &Pair<i32>| (r.a + 1) / r.b;
        #[Panics] |r: &Pair<i32>| { let _unused = r.a / r.b; 1 };
    }
    mixed_widths(pairs::<i32, i64>()) {
        |r: &Pair<i32, i64>| {
            (i64::from(r.a) * 1000, r.a as i64 == r.b, r.b as i32, (r.a > 0) as i32)
        };
        |r: &Pair<i32, i64>| r.a as i64 > 3_000_000_000;
        |r: &Pair<i32, i64>| r.a as f64 >= 2.5;
        |r: &Pair<i32, i64>| (r.a as u32 as u64) < u64::MAX;
        |r: &Pair<i32, i64>| (r.a > LIMIT) ^ (r.b < 0) | (r.a == 1) & !(r.b == 2);
        |r: &Pair<i32, i64>| {
            (
                r.a.cmp(&LIMIT).is_lt(),
                r.a.clamp(-1, 5),
                std::cmp::max(r.b, 0),
                (1..=9).contains(&r.a),
            )
        };
        |r: &Pair<i32, i64>| {
            let o = r.a.cmp(&1).then_with(|| r.b.cmp(&0));
            (o.is_eq(), o.is_ne(), o.is_le(), o.is_gt(), o.reverse().is_ge(), r.a.ne(&2))
        };
        #[Unheld] |r: &Pair<i32, i64>| r.b as usize;
        #[Panics] |r: &Pair<i32, i64>| r.b.clamp(i64::from(r.a), 2);
    }
    of_strings(pairs::<String, String>()) {
        |r: &Pair<String>| {
            (r.a == r.b, r.a < r.b, r.a >= r.b, r.a.clone() + &r.b, r.a.clone() + "'`" + &r.b)
        };
        |r: &Pair<String>| r.a == "a";
        |r: &Pair<String>| r.a.as_str() > "\u{ffff}";
        |r: &Pair<String>| format!("{}{{{}}}{0}", r.a, r.b.is_empty());
    }
    of_dates(pairs::<NaiveDate, NaiveDate>()) {
        |r: &Pair<NaiveDate>| {
            (r.a == r.b, r.a < r.b, r.a.max(r.b), r.a > NaiveDate::MIN, NaiveDate::MAX)
        };
    }
    of_times(pairs::<DateTime<Utc>, DateTime<Utc>>()) {
        |r: &Pair<DateTime<Utc>>| (r.a == r.b, r.a < r.b, r.a.min(r.b), DateTime::UNIX_EPOCH);
        |r: &Pair<DateTime<Utc>>| r.a >= DateTime::UNIX_EPOCH;
        |r: &Pair<DateTime<Utc>>| r.a >= const { DateTime::from_timestamp_nanos(1) };
        |r: &Pair<DateTime<Utc>>| r.a == const { DateTime::from_timestamp_nanos(1) };
        #[Unheld] |r: &Pair<DateTime<Utc>>| r.a.max(const { DateTime::from_timestamp_nanos(1) });
    }
}
