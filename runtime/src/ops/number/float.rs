//! Float operators, as IEEE 754 has them. The engines fail on a zero divisor.

use crate::check::methods;
use crate::expr::{Comparison, Expr, Faults};
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

methods! {
    impl[] f32 | f64 {
        "+" [](Self, Self) => |call, a, b| call.scalar(operate("+", &a.expr(), &b.expr()));
        "-" [](Self, Self) => |call, a, b| call.scalar(operate("-", &a.expr(), &b.expr()));
        "*" [](Self, Self) => |call, a, b| call.scalar(operate("*", &a.expr(), &b.expr()));
        "/" | "/"::Rounded [](Self, Self) => |call, a, b| call.scalar(divide(&a.expr(), &b.expr()));
        "%" [](Self, Self) => |call, a, b| call.scalar(remainder(&a.expr(), &b.expr()));
        "neg" => |call, a| call.scalar(negate(&a.expr()));
        "is_nan" => |_, a| Value::bool(a.expr().is_nan());
        "min" => |call, a, b| call.scalar(least(&a.expr(), &b.expr()));
        "max" => |call, a, b| call.scalar(greatest(&a.expr(), &b.expr()));
    }
}

/// An operator that the engines compute as Rust does.
pub(crate) fn operate(operator: &str, a: &Expr, b: &Expr) -> Expr {
    let known = match (operator, a.as_float(), b.as_float()) {
        ("+", Some(x), Some(y)) => x + y,
        ("-", Some(x), Some(y)) => x - y,
        ("*", Some(x), Some(y)) => x * y,
        _ => return Expr::call(operator, [a.clone(), b.clone()], a.ty().clone()),
    };
    constant(known, a).with_faults(&Faults::of([a, b]))
}

/// A constant of the same type as `like`.
pub(crate) fn constant(value: f64, like: &Expr) -> Expr {
    let held = if *like.ty() == SqlType::Float { (value as f32).into() } else { value };
    Expr::float(held, like.ty().clone())
}

pub(crate) fn negate(value: &Expr) -> Expr {
    match value.as_float() {
        Some(known) => constant(-known, value).with_faults(value.faults()),
        None => sql!(negative(value) -> value.ty().clone()),
    }
}

pub(super) fn magnitude(value: &Expr) -> Expr {
    match value.as_float() {
        Some(known) => constant(known.abs(), value).with_faults(value.faults()),
        None => sql!(abs(value) -> value.ty().clone()),
    }
}

/// A function of doubles, on either type.
pub(super) fn in_doubles(value: &Expr, function: impl FnOnce(&Expr) -> Expr) -> Expr {
    let result = function(&value.cast(SqlType::Double));
    match result.as_float() {
        Some(known) => constant(known, value).with_faults(result.faults()),
        None => result.cast(value.ty().clone()),
    }
}

/// Compares as Rust does: the result is false if either side is NaN.
pub(super) fn holds(a: &Expr, comparison: Comparison, b: &Expr) -> Expr {
    if let (Some(x), Some(y)) = (a.as_float(), b.as_float()) {
        let holds = x.partial_cmp(&y).is_some_and(|order| comparison.accepts(order));
        return Expr::from(holds).with_faults(&Faults::of([a, b]));
    }
    Value::Scalar(Type::F64, a.clone()).compare(comparison, &Value::Scalar(Type::F64, b.clone()))
}

/// Whether a number is below zero or is the negative zero.
pub(super) fn has_minus(number: &Expr) -> Expr {
    let below = holds(number, Comparison::Lt, &constant(0.0, number));
    is_zero(number).select(is_negative_zero(number), below)
}

fn is_zero(value: &Expr) -> Expr {
    value
        .as_float()
        .map_or_else(|| value.equals(constant(0.0, value)), |known| (known == 0.0).into())
}

/// Whether a zero is the negative one. Only its text shows that on both engines.
pub(crate) fn is_negative_zero(zero: &Expr) -> Expr {
    match zero.as_float() {
        Some(known) => known.is_sign_negative().into(),
        None => sql!(startswith(zero.cast(SqlType::String), "-") -> SqlType::Boolean),
    }
}

pub(crate) fn divide(a: &Expr, b: &Expr) -> Expr {
    let by_zero = is_zero(b);
    // The engines divide in doubles. For `f32` operands, rounding that quotient gives Rust's
    // result.
    let operands = [a, &b.only_if(&by_zero.not())].map(|operand| operand.cast(SqlType::Double));
    let quotient = Expr::call("/", operands, SqlType::Double).cast(a.ty().clone());
    let infinity =
        is_negative_zero(b).select(constant(f64::NEG_INFINITY, a), constant(f64::INFINITY, a));
    by_zero.select(operate("*", a, &infinity), quotient)
}

pub(crate) fn remainder(a: &Expr, b: &Expr) -> Expr {
    let by_zero = is_zero(b);
    by_zero.select(constant(f64::NAN, a), operate("%", a, &b.only_if(&by_zero.not())))
}

/// `f64::min`, which passes over a NaN.
pub(crate) fn least(a: &Expr, b: &Expr) -> Expr {
    a.is_nan().or(b.below(a).and(b.is_nan().not())).select(b, a)
}

/// `f64::max`, which passes over a NaN.
pub(crate) fn greatest(a: &Expr, b: &Expr) -> Expr {
    a.is_nan().or(b.above(a).and(b.is_nan().not())).select(b, a)
}
