//! Float functions that agree with Rust's to 2 ulp, and exactly at their special values. An `f32`
//! is computed as a double.

use std::f64::consts::{LN_2, PI};

use super::float::{divide, has_minus, holds, in_doubles, is_negative_zero, magnitude, operate};
use super::float_methods::{is_infinite, nearest, sign};
use crate::check::methods;
use crate::expr::Comparison::{Eq, Gt, Lt};
use crate::expr::Expr;
use crate::program::Call;
use crate::types::SqlType;
use crate::value::Value;

methods! {
    impl[] f32 | f64 {
        "cbrt" => |call, x| unary(call, &x, |x| apply("cbrt", x));
        "exp" => |call, x| unary(call, &x, |x| apply("exp", x));
        "exp_m1" => |call, x| unary(call, &x, |x| apply("expm1", x));
        "exp2" => |call, x| unary(call, &x, power_of_two);
        "powf" => |call, x, y| binary(call, &x, &y, power);
        "ln" => |call, x| unary(call, &x, ln);
        "ln_1p" => |call, x| unary(call, &x, ln_1p);
        "log2" => |call, x| unary(call, &x, log2);
        "log10" => |call, x| unary(call, &x, |x| logarithm(x, apply("log10", x)));
        "log" => |call, x, base| call.scalar(divide(&in_doubles(&x.expr(), ln), &in_doubles(&base.expr(), ln)));
        "sin" => |call, x| unary(call, &x, |x| apply("sin", x));
        "cos" => |call, x| unary(call, &x, |x| apply("cos", x));
        "tan" => |call, x| unary(call, &x, |x| apply("tan", x));
        "sin_cos" => |_, x| {
            Value::tuple(["sin", "cos"].map(|name| Value::Scalar(x.ty(), in_doubles(&x.expr(), |x| apply(name, x)))))
        };
        "asin" => |call, x| unary(call, &x, |x| apply("asin", x));
        "acos" => |call, x| unary(call, &x, |x| apply("acos", x));
        "atan" => |call, x| unary(call, &x, |x| apply("atan", x));
        "sinh" => |call, x| unary(call, &x, |x| apply("sinh", x));
        "cosh" => |call, x| unary(call, &x, |x| apply("cosh", x));
        "tanh" => |call, x| unary(call, &x, |x| apply("tanh", x));
        "atan2" => |call, y, x| binary(call, &y, &x, atan2);
        "hypot" => |call, x, y| binary(call, &x, &y, hypot);
    }
}

fn unary(call: &Call<'_>, x: &Value, function: impl FnOnce(&Expr) -> Expr) -> Value {
    call.scalar(in_doubles(&x.expr(), function))
}

fn binary(call: &Call<'_>, x: &Value, y: &Value, function: fn(&Expr, &Expr) -> Expr) -> Value {
    unary(call, x, |x| function(x, &y.expr().cast(SqlType::Double)))
}

fn apply(name: &str, x: &Expr) -> Expr {
    Expr::call(name, [x.clone()], SqlType::Double)
}

fn is(x: &Expr, value: f64) -> Expr {
    holds(x, Eq, &value.into())
}

fn power_of_two(exponent: &Expr) -> Expr {
    operate("pow", &2.0.into(), exponent)
}

/// Sail fails on a negative power of zero, and Spark gives NaN for some powers of 1 and -1.
fn power(x: &Expr, y: &Expr) -> Expr {
    if y.as_float().is_some_and(|y| y.is_finite() && y > 0.0) {
        return operate("pow", x, y);
    }
    let raised = operate("pow", x, &is(x, 0.0).select(magnitude(y), y));
    let arms = [
        (is(x, 1.0).or(is(x, -1.0).and(is_infinite(y))), 1.0.into()),
        (
            is(x, 0.0).and(holds(y, Lt, &0.0.into())),
            is_negative_zero(&raised).select(f64::NEG_INFINITY, f64::INFINITY),
        ),
    ];
    Expr::case(arms, raised)
}

/// The engines' logarithm is NULL unless its argument is positive.
fn logarithm(x: &Expr, engines: Expr) -> Expr {
    engines.or_else(is(x, 0.0).select(f64::NEG_INFINITY, f64::NAN))
}

fn ln(x: &Expr) -> Expr {
    match x.as_float() {
        Some(known) => Expr::from(known.ln()).with_faults(x.faults()),
        None => logarithm(x, apply("ln", x)),
    }
}

/// Spark's `log2` divides two logarithms, and so is inexact for powers of two. Taking out the whole
/// part of the result first makes those exact.
fn log2(x: &Expr) -> Expr {
    let rough = |x: &Expr| operate("/", &apply("ln", x), &LN_2.into());
    let whole = operate("least", &nearest(&rough(x)), &1023.0.into());
    let mantissa = operate("/", x, &power_of_two(&whole));
    logarithm(x, operate("+", &whole, &rough(&mantissa)))
}

/// Sail's `log1p` loses the digits that `1 + x` rounds away, so this corrects for them.
fn ln_1p(x: &Expr) -> Expr {
    let sum = operate("+", x, &1.0.into());
    let excess = operate("-", &operate("-", &sum, &1.0.into()), x);
    let is_regular = holds(&sum, Gt, &0.0.into()).and(is_infinite(x).not());
    let corrected = operate("-", &ln(&sum), &operate("/", &excess, &sum.only_if(&is_regular)));
    Expr::case([(is(&sum, 1.0), x.clone()), (is_regular, corrected)], ln(&sum))
}

/// Spark's `atan2` ignores the sign of a zero, so the case `y == 0` is handled here.
fn atan2(y: &Expr, x: &Expr) -> Expr {
    let on_axis = operate("*", &sign(y), &has_minus(x).select(PI, 0.0));
    is(y, 0.0).and(x.is_nan().not()).select(on_axis, operate("atan2", y, x))
}

/// Sail's `hypot` overflows or underflows when it squares, so extreme operands are scaled by a
/// power of two first.
fn hypot(x: &Expr, y: &Expr) -> Expr {
    let size = operate("+", &magnitude(x), &magnitude(y));
    let arms =
        [(size.above(1e150), 2f64.powi(-600).into()), (size.below(1e-140), 2f64.powi(600).into())];
    let scale = Expr::case(arms, 1.0.into());
    let scaled = operate("hypot", &operate("*", x, &scale), &operate("*", y, &scale));
    is_infinite(x).or(is_infinite(y)).select(f64::INFINITY, operate("/", &scaled, &scale))
}
