use colure_tests::edges::{Pair, pairs, pairs_of};
use colure_tests::specs;

use super::random::Random;

macro_rules! floats {
    ($($module:ident: $ty:ident),*) => {$(mod $module {
        use super::*;

        /// The edges, and numbers that are everyday, near 1, halves, powers of two, or of any size.
        fn values() -> Vec<Pair<$ty>> {
            let mut random = Random(3);
            let mut next = || {
                let unit = (random.bits() as i64 as f64 / i64::MAX as f64) as $ty;
                match random.below(7) {
                    0 => unit,
                    1 => unit * 30.0,
                    2 => unit * 1000.0,
                    3 => 1.0 + unit / (1u64 << random.below(40)) as $ty,
                    4 => (unit * 20.0).round() / 2.0,
                    5 => (2.0 as $ty).powi(random.below(200) as i32 - 100),
                    // Multiplying makes a NaN quiet. Rust does not specify `powf` of a signalling
                    // NaN.
                    _ => $ty::from_bits(random.bits() as _) * 0.999,
                }
            };
            pairs().into_iter().chain((0..4000).map(|_| Pair { a: next(), b: next() })).collect()
        }

        fn powers() -> Vec<Pair<$ty, i32>> {
            let bases = [
                0.0,
                -0.0,
                1.0,
                -1.0,
                1.0001,
                1.05,
                -0.3,
                10.0,
                $ty::MAX,
                $ty::NEG_INFINITY,
                $ty::NAN,
            ];
            pairs_of(&bases, &[0, 1, 2, 3, 30, 365, 100_001, i32::MAX, -1, -2, -7, -310, i32::MIN])
        }

        specs! {
            exact(values()) {
                |r: &Pair<$ty>| {
                    (
                        r.a.floor(),
                        r.a.ceil(),
                        r.a.trunc(),
                        r.a.round(),
                        r.a.round_ties_even(),
                        r.a.fract(),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.abs(),
                        r.a.signum(),
                        r.a.sqrt(),
                        r.a.recip(),
                        r.a.to_radians(),
                        r.a.to_degrees(),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.rem_euclid(r.b),
                        r.a.div_euclid(r.b),
                        r.a.rem_euclid(360.0),
                        r.a.clamp(0.0, 1.0),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.is_finite(),
                        r.a.is_infinite(),
                        r.a.partial_cmp(&r.b).map(|order| order.is_lt()),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        (r.a * 100.0).round() / 100.0,
                        r.a.copysign(-0.0),
                        (r.a / r.b).floor(),
                        r.a.powi(2),
                        r.a.powi(-5),
                    )
                };
                #[Unheld] |r: &Pair<$ty>| r.a.copysign(r.b);
                #[Panics] |r: &Pair<$ty>| (0.5 as $ty).clamp(r.a, r.b);
            }
            signs_of_zero(pairs::<$ty, $ty>()) {
                |r: &Pair<$ty>| {
                    (
                        r.a.floor().signum(),
                        r.a.ceil().signum(),
                        r.a.trunc().signum(),
                        r.a.round().signum(),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.round_ties_even().signum(),
                        r.a.fract().signum(),
                        r.a.abs().signum(),
                        r.a.sqrt().signum(),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.rem_euclid(r.b).signum(),
                        r.a.div_euclid(r.b).signum(),
                        r.a.clamp(0.0, 1.0).signum(),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.cbrt().signum(),
                        r.a.exp_m1().signum(),
                        r.a.ln_1p().signum(),
                        r.a.sin().signum(),
                        r.a.tan().signum(),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.asin().signum(),
                        r.a.atan().signum(),
                        r.a.sinh().signum(),
                        r.a.tanh().signum(),
                        r.a.log2().signum(),
                    )
                };
                |r: &Pair<$ty>| {
                    (
                        r.a.atan2(r.b).signum(),
                        r.a.powf(r.b).signum(),
                        r.a.powf(3.0).signum(),
                        r.a.ln().signum(),
                    )
                };
                |r: &Pair<$ty>| r.a.abs() < 1.0;
                |r: &Pair<$ty>| r.a.is_finite();
            }
            integer_powers(powers()) {
                |r: &Pair<$ty, i32>| {
                    (
                        r.a.powi(r.b),
                        (10.0 as $ty).powi(r.b),
                        r.a.powi(0),
                        r.a.powi(13),
                        r.a.powi(r.b % 4),
                    )
                };
            }
            powers_of_a_computed_constant(powers()) {
                |r: &Pair<$ty, i32>| ((1.0 as $ty) + 0.05 / 12.0).sqrt().powi(r.b % 1_000_000);
            }
            transcendental(values()) {
                #[Ulps(2)] |r: &Pair<$ty>| (r.a.exp(), r.a.exp2(), r.a.exp_m1(), r.a.cbrt());
                #[Ulps(2)] |r: &Pair<$ty>| (r.a.ln(), r.a.log2(), r.a.log10(), r.a.ln_1p());
                #[Ulps(2)] |r: &Pair<$ty>| (r.a.log(10.0), r.a.log(r.b));
                #[Ulps(2)]
                |r: &Pair<$ty>| {
                    (
                        r.a.powf(r.b),
                        r.a.powf(2.5),
                        r.a.powf(-1.0),
                        r.a.powf(0.0),
                        (1.05 as $ty).powf(r.b),
                        (0.0 as $ty).powf(r.b),
                    )
                };
                #[Ulps(2)] |r: &Pair<$ty>| (r.a.sin(), r.a.cos(), r.a.tan(), r.b.sin_cos());
                #[Ulps(2)]
                |r: &Pair<$ty>| {
                    (r.a.asin(), r.a.acos(), r.a.atan(), r.a.atan2(r.b), r.a.hypot(r.b))
                };
                #[Ulps(2)] |r: &Pair<$ty>| (r.a.sinh(), r.a.cosh(), r.a.tanh());
                |r: &Pair<$ty>| {
                    (
                        r.a.floor().exp2().log2(),
                        (10.0 as $ty).powi((r.a % 10.0).abs() as i32).log10(),
                    )
                };
            }
        }
    })*};
}
floats!(of_f32: f32, of_f64: f64);
