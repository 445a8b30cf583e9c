use colure_tests::edges::{Edges, Pair, pairs, pairs_of};
use colure_tests::specs;

use super::random::Random;

/// Each edge value with each exponent or shift count.
fn counts<T: Edges>() -> Vec<Pair<T, u32>> {
    pairs_of(&T::edges(), &[0, 1, 2, 3, 7, 8, 19, 31, 32, 62, 63, 64, 65, u32::MAX])
}

macro_rules! any_integer {
    ($($name:ident, $powers:ident: $ty:ty [$($unheld:tt)*]),*) => { specs! {$(
        $name(pairs::<$ty, $ty>()) {
            $($unheld)*
            |r: &Pair<$ty>| (r.a.checked_add(r.b), r.a.saturating_add(r.b), r.a.wrapping_add(r.b));
            $($unheld)* |r: &Pair<$ty>| r.a.checked_mul(r.b);
            $($unheld)* |r: &Pair<$ty>| r.a.saturating_mul(r.b);
            $($unheld)* |r: &Pair<$ty>| r.a.wrapping_mul(r.b);
            $($unheld)*
            |r: &Pair<$ty>| (r.a.wrapping_sub(r.b), r.a.wrapping_neg(), r.a.wrapping_add(1));
            |r: &Pair<$ty>| {
                (
                    r.a.checked_sub(r.b),
                    r.a.saturating_sub(r.b),
                    r.a.checked_neg(),
                    r.a.midpoint(r.b),
                )
            };
            |r: &Pair<$ty>| {
                (
                    r.a.checked_div(r.b),
                    r.a.checked_rem(r.b),
                    r.a.checked_div_euclid(r.b),
                    r.a.checked_rem_euclid(r.b),
                )
            };
            #[Panics] |r: &Pair<$ty>| (r.a.wrapping_div(r.b), r.a.saturating_div(r.b));
            #[Panics] |r: &Pair<$ty>| r.a.wrapping_rem(r.b);
            |r: &Pair<$ty>| {
                (
                    r.a & r.b,
                    r.a | r.b,
                    r.a ^ r.b,
                    r.a & 15,
                    r.a >> 3,
                    r.a.rem_euclid(7),
                    r.a.div_euclid(7),
                )
            };
            |r: &Pair<$ty>| {
                (r.a.count_ones(), r.a.count_zeros(), r.a.leading_zeros(), r.a.trailing_zeros())
            };
            |r: &Pair<$ty>| (r.a.checked_ilog2(), r.a.checked_ilog10());
        }
        $powers(counts::<$ty>()) {
            #[Panics] $($unheld)* |r: &Pair<$ty, u32>| r.a.pow(r.b);
            $($unheld)* |r: &Pair<$ty, u32>| r.a.checked_pow(r.b);
            $($unheld)* |r: &Pair<$ty, u32>| (r.a.saturating_pow(3), r.a.wrapping_pow(5));
            #[Panics] $($unheld)* |r: &Pair<$ty, u32>| r.a << r.b;
            #[Panics] |r: &Pair<$ty, u32>| r.a >> r.b;
        }
    )*}};
}
any_integer!(
    of_i8, powers_of_i8: i8 [], of_i32, powers_of_i32: i32 [], of_i64, powers_of_i64: i64 [],
    of_u32, powers_of_u32: u32 [], of_u64, powers_of_u64: u64 [#[Unheld]]
);

macro_rules! signed {
    ($($name:ident: $ty:ty [$($unheld:tt)*]),*) => { specs! {$(
        $name(pairs::<$ty, $ty>()) {
            #[Panics] |r: &Pair<$ty>| r.a.abs();
            #[Panics] |r: &Pair<$ty>| r.a.div_euclid(r.b);
            #[Panics] |r: &Pair<$ty>| r.a.rem_euclid(r.b);
            #[Panics] |r: &Pair<$ty>| r.a.isqrt();
            #[Panics] |r: &Pair<$ty>| (r.a.ilog2(), r.a.ilog10());
            #[Panics] |r: &Pair<$ty>| (r.a << 2, r.a >> r.b);
            $($unheld)* |r: &Pair<$ty>| (r.a.unsigned_abs(), r.a.abs_diff(r.b));
            |r: &Pair<$ty>| {
                (r.a.checked_abs(), r.a.saturating_abs(), r.a.wrapping_abs(), r.a.saturating_neg())
            };
            |r: &Pair<$ty>| {
                (
                    r.a.signum(),
                    r.a.is_positive(),
                    r.a.is_negative(),
                    !r.a,
                    r.a.checked_rem_euclid(-3),
                )
            };
        }
    )*}};
}
signed!(signs_of_i16: i16 [], signs_of_i64: i64 [#[Unheld]]);

macro_rules! unsigned {
    ($($name:ident: $ty:ty [$($unheld:tt)*]),*) => { specs! {$(
        $name(pairs::<$ty, $ty>()) {
            #[Panics] |r: &Pair<$ty>| r.a.div_ceil(r.b);
            #[Panics] $($unheld)* |r: &Pair<$ty>| r.a.next_multiple_of(r.b);
            |r: &Pair<$ty>| {
                (
                    r.a.is_multiple_of(r.b),
                    r.a.is_power_of_two(),
                    r.a.abs_diff(r.b),
                    r.a.isqrt(),
                    r.a.div_ceil(12),
                )
            };
            $($unheld)* |r: &Pair<$ty>| r.a.next_power_of_two();
            |r: &Pair<$ty>| r.a.is_multiple_of(2);
        }
    )*}};
}
unsigned!(multiples_of_u8: u8 [], multiples_of_usize: usize [#[Unheld]]);

/// Numbers of every length, beside squares and their predecessors.
fn scattered() -> Vec<Pair<i64>> {
    let mut random = Random(2);
    let row = |index: i64| {
        let root = i64::from(random.below(3_037_000_499) + 1);
        Pair { a: random.bits() as i64 >> random.below(64), b: root * root - index % 2 }
    };
    (0..500).map(row).collect()
}

specs! {
    of_scattered_values(scattered()) {
        |r: &Pair<i64>| {
            (
                r.b.isqrt(),
                r.a.wrapping_mul(r.b),
                r.a.wrapping_add(r.b),
                r.a.midpoint(r.b),
                r.a.trailing_zeros(),
            )
        };
        |r: &Pair<i64>| (r.a.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1) >> 33) ^ r.b;
        |r: &Pair<i64>| {
            (!(r.a as u8), !(r.a as u32), (r.a as u16) << 9, (r.a as i32).wrapping_mul(31))
        };
    }
    with_constants(counts::<i32>()) {
        #[Panics] |r: &Pair<i32, u32>| 10i64.pow(r.b);
        #[Panics] |r: &Pair<i32, u32>| r.a.pow(2);
        #[Panics] |r: &Pair<i32, u32>| 1i32 << r.b;
        |r: &Pair<i32, u32>| {
            (
                (-2i64).checked_pow(r.b),
                (-1i32).pow(r.b),
                r.a.pow(0),
                r.a.saturating_pow(r.b),
                2i32.pow(10),
            )
        };
        |r: &Pair<i32, u32>| {
            (
                r.a.checked_add(1),
                r.a.wrapping_add(1),
                r.a.checked_div(0),
                r.a.checked_pow(101),
                i32::MAX.wrapping_mul(3),
            )
        };
        |r: &Pair<i32, u32>| { let mut flags = r.a; flags |= 4; flags &= !1; flags >>= 1; flags };
        |r: &Pair<i32, u32>| r.a & 1 == 1;
    }
    conversions(pairs::<i64, u32>()) {
        |r: &Pair<i64, u32>| {
            (
                i32::try_from(r.a).ok(),
                u8::try_from(r.a).ok(),
                usize::try_from(r.a).unwrap_or(0),
                i64::try_from(r.b).ok(),
            )
        };
        |r: &Pair<i64, u32>| { let narrow: Option<i16> = r.b.try_into().ok(); narrow };
        #[Panics] |r: &Pair<i64, u32>| u32::try_from(r.a).unwrap();
        |r: &Pair<i64, u32>| i8::try_from(r.a).is_ok();
    }
}
