//! Float methods whose result is exact, down to the sign of a zero.

use super::float::{
    constant, divide, has_minus, holds, in_doubles, magnitude, negate, operate, remainder,
};
use crate::check::{methods, requirement};
use crate::expr::Comparison::{Gt, Le, Lt};
use crate::expr::Expr;
use crate::ops::general::ordering;
use crate::sql;
use crate::types::SqlType;
use crate::value::Value;

requirement! {
    /// No type implements this, so methods that read the sign of a NaN are always refused.
    SignedNan as KeepsSignOfNan:
    "this method tells a negative NaN from a positive one",
    "the engines do not keep the sign of a NaN",
    "for a sign, write `x < 0.0`, or `x.signum() < 0.0` to count `-0.0`",
}

requirement! {
    /// No type implements this, so `mul_add` is always refused.
    Fused as IsFused:
    "`mul_add` rounds once",
    "the engines round the product and then the sum",
    "write `a * b + c`",
}

methods! {
    impl[] f32 | f64 {
        "abs" => |call, x| call.scalar(magnitude(&x.expr()));
        "signum" => |call, x| {
            let x = x.expr();
            call.scalar(x.is_nan().select(&x, sign(&x)))
        };
        "copysign" => |call, x, other| {
            let (x, other) = (x.expr(), other.expr());
            let unknown = other.is_nan().and(x.is_nan().not());
            let faults = call.unheld(&unknown, "`copysign` needs the sign of a NaN, which no column keeps");
            call.scalar(operate("*", &magnitude(&x), &sign(&other)).with_faults(&faults))
        };
        "floor" => |call, x| call.scalar(in_doubles(&x.expr(), floor));
        "ceil" => |call, x| call.scalar(in_doubles(&x.expr(), ceil));
        "trunc" => |call, x| call.scalar(in_doubles(&x.expr(), trunc));
        "round" => |call, x| call.scalar(in_doubles(&x.expr(), round));
        "round_ties_even" => |call, x| call.scalar(in_doubles(&x.expr(), round_ties_even));
        "fract" => |call, x| {
            // For a negative whole number, `%` gives `-0.0` where Rust's `fract` gives `0.0`.
            let x = x.expr();
            let rest = remainder(&x, &constant(1.0, &x));
            call.scalar(rest.equals(constant(0.0, &x)).select(constant(0.0, &x), &rest))
        };
        "sqrt" => |call, x| call.scalar(in_doubles(&x.expr(), |x| sql!(sqrt(x) -> SqlType::Double)));
        "recip" => |call, x| call.scalar(divide(&constant(1.0, &x.expr()), &x.expr()));
        "powi" => |call, x, exponent| call.scalar(integer_power(&x.expr(), &exponent.expr()));
        "to_radians" => |call, x| call.scalar(scaled(&x.expr(), 1f32.to_radians(), 1f64.to_radians()));
        "to_degrees" => |call, x| call.scalar(scaled(&x.expr(), 1f32.to_degrees(), 1f64.to_degrees()));
        "clamp" => |call, x, low, high| {
            let (x, low, high) = (x.expr(), low.expr(), high.expr());
            let faults = call.panic_if(&holds(&low, Le, &high).not(), "min > max, or either was NaN");
            let arms = [(holds(&x, Lt, &low), low), (holds(&x, Gt, &high), high)];
            call.scalar(Expr::case(arms, x).with_faults(&faults))
        };
        "rem_euclid" => |call, a, b| {
            let rest = remainder(&a.expr(), &b.expr());
            let lifted = operate("+", &rest, &magnitude(&b.expr()));
            call.scalar(is_below_zero(&rest).select(lifted, &rest))
        };
        "div_euclid" => |call, a, b| {
            let (a, b) = (a.expr(), b.expr());
            let quotient = in_doubles(&divide(&a, &b), trunc);
            let lowered = operate("-", &quotient, &sign(&b));
            call.scalar(is_below_zero(&remainder(&a, &b)).select(lowered, &quotient))
        };
        "is_finite" => |_, x| Value::bool(holds(&magnitude(&x.expr()), Lt, &constant(f64::INFINITY, &x.expr())));
        "is_infinite" => |_, x| Value::bool(is_infinite(&x.expr()));
        "partial_cmp" => |_, a, b| ordering(&a, &b).some_if(a.expr().is_nan().or(b.expr().is_nan()).not());
        "total_cmp" => |call, a, b| {
            let (x, y) = (a.expr(), b.expr());
            let faults = call.unheld(&x.is_nan().or(y.is_nan()), "`total_cmp` needs the sign of a NaN, which no column keeps");
            let side = |x: &Expr| has_minus(x).select(0, 1);
            let is_less = |x: &Expr, y: &Expr| holds(x, Lt, y).or(holds(x, crate::expr::Comparison::Eq, y).and(side(x).below(side(y))));
            crate::ops::general::ordering_of(&is_less(&x, &y), &is_less(&y, &x)).with_faults(&faults)
        };
        "is_sign_negative" | "is_sign_positive" where KeepsSignOfNan<Self> => |_| Value::Never;
        "mul_add" where IsFused<Self> => |_| Value::Never;
    }
}

pub(super) fn is_infinite(x: &Expr) -> Expr {
    magnitude(x).equals(constant(f64::INFINITY, x))
}

fn is_below_zero(x: &Expr) -> Expr {
    holds(x, Lt, &constant(0.0, x))
}

/// `1.0` or `-1.0`, with the sign of `x`.
pub(super) fn sign(x: &Expr) -> Expr {
    has_minus(x).select(constant(-1.0, x), constant(1.0, x))
}

fn scaled(x: &Expr, single: f32, double: f64) -> Expr {
    let factor = if *x.ty() == SqlType::Float { single.into() } else { double };
    operate("*", x, &constant(factor, x))
}

/// Rounds to the nearest whole double, in either direction on a tie since the engines differ. The
/// other roundings build on this, because the engines' `floor` returns an integer type.
pub(super) fn nearest(x: &Expr) -> Expr {
    sql!(rint(x) -> SqlType::Double)
}

pub(super) fn floor(x: &Expr) -> Expr {
    operate("-", &nearest(x), &nearest(x).above(x).select(1.0, 0.0))
}

fn ceil(x: &Expr) -> Expr {
    negate(&floor(&negate(x)))
}

fn trunc(x: &Expr) -> Expr {
    x.below(0.0).select(ceil(x), floor(x))
}

fn is_tie(x: &Expr) -> Expr {
    magnitude(&operate("-", x, &nearest(x))).equals(0.5)
}

fn round(x: &Expr) -> Expr {
    is_tie(x).select(operate("+", x, &x.below(0.0).select(-0.5, 0.5)), nearest(x))
}

fn round_ties_even(x: &Expr) -> Expr {
    let even = operate("*", &nearest(&operate("*", x, &0.5.into())), &2.0.into());
    is_tie(x).select(even, nearest(x))
}

/// `powi`, by the same multiplications as in Rust. The engine's `pow` would give a different
/// result, since it does not accumulate the same rounding errors.
fn integer_power(base: &Expr, exponent: &Expr) -> Expr {
    let (count, one) = (super::overflow::absolute(exponent).value, constant(1.0, base));
    let mut square = base.clone();
    let mut product: Option<Expr> = None;
    for bit in 0..=count.range().1.max(1).ilog2().min(31) {
        let is_set = match count.as_integer() {
            Some(count) => (count >> bit & 1 == 1).into(),
            None => super::bits::is_set(&count, bit),
        };
        if is_set.as_bool() != Some(false) {
            let factor = is_set.select(&square, &one);
            product = Some(product.map_or(factor.clone(), |so_far| operate("*", &so_far, &factor)));
        }
        square = operate("*", &square, &square);
    }
    let product = product.unwrap_or(one.clone()).with_faults(base.faults());
    exponent.below(0).select(divide(&one, &product), &product)
}
