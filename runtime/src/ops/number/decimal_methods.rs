//! The methods of `Decimal` other than its operators and its rounding.

use rust_decimal::Decimal;

use super::decimal::{
    self, ROOMY, RUST_LIMIT, below_unit, digits, exact_remainder, magnitude, narrowed, zero,
};
use super::float::{self, operate};
use super::integer::as_double;
use super::negative_zero::passing_zero;
use crate::check::{ArgumentsAreFixed, methods, requirement};
use crate::expr::{Expr, Faults};
use crate::program::{Call, Context};
use crate::types::{Digits, SqlType};
use crate::value::Value;

requirement! {
    /// No type implements this, so `scale` and `mantissa` are always refused.
    Scaled as KeepsScale:
    "a `Decimal` in the engine has a value, and no scale of its own",
    "Rust tells 1.5 from 1.50, and a column gives all its values the same places",
    "for the cents of an amount, write `(x * dec!(100)).to_i64()`; to test its places, `x == x.round_dp(2)`",
}

requirement! {
    /// No type implements this, so methods that can detect a negative zero are always refused.
    SignedZero as KeepsSignOfZero:
    "this method tells a negative zero `Decimal` from a positive one",
    "Rust gives one for `-Decimal::ZERO` and `dec!(-0.5).trunc()`, and the engines have none",
    "for a sign, write `x < Decimal::ZERO` or `x >= Decimal::ZERO`",
    "for an unsigned integer, write `x.to_i64().and_then(|n| u32::try_from(n).ok())`",
}

methods! {
    impl[] Decimal {
        "%" [](Self, Self) => |call, a, b| {
            let faults = call.panic_if(&b.expr().equals(zero()), "Division by zero");
            let rest = remainder(call, &a.expr(), &b.expr());
            call.scalar(rest.with_faults(&faults))
        };
        "checked_rem" => |call, a, b| {
            let present = b.expr().equals(zero()).not();
            Value::Scalar(a.ty(), call.under(&present, |cx| remainder(cx, &a.expr(), &b.expr()))).some_if(present)
        };
        "abs" => |call, x| call.scalar(magnitude(&x.expr()));
        "normalize" => |call, x| call.scalar(x.expr().signed_as(&zero()));
        "fract" => |call, x| call.scalar(passing_zero(below_unit(&x.expr(), 0), &x.expr()));
        "signum" => |call, x| {
            let arms = [(x.expr().above(zero()), 1), (x.expr().below(zero()), -1)];
            call.scalar(Expr::case(arms.map(|(when, sign)| (when, Expr::decimal(sign, 0))), zero()))
        };
        "is_zero" => |_, x| Value::bool(x.expr().equals(zero()));
        "is_integer" => |_, x| Value::bool(below_unit(&x.expr(), 0).equals(zero()));
        "checked_add" => |call, a, b| Attempt::of(call, "+", decimal::add, &a, &b).checked();
        "checked_sub" => |call, a, b| Attempt::of(call, "-", decimal::subtract, &a, &b).checked();
        "checked_mul" => |call, a, b| Attempt::of(call, "*", decimal::multiply, &a, &b).checked();
        "saturating_add" => |call, a, b| Attempt::of(call, "+", decimal::add, &a, &b).saturated(call);
        "saturating_sub" => |call, a, b| Attempt::of(call, "-", decimal::subtract, &a, &b).saturated(call);
        "saturating_mul" => |call, a, b| Attempt::of(call, "*", decimal::multiply, &a, &b).saturated(call);
        "new" where ArgumentsAreFixed => |call, mantissa, scale| {
            let made = new(call, &mantissa.expr(), scale.expr().as_integer().unwrap_or(0) as u32);
            call.scalar(made)
        };
        "scale" | "mantissa" where KeepsScale<Self> => |_| Value::Never;
        "is_sign_negative" | "is_sign_positive" | "is_negative" | "is_positive"
            | "to_u8" | "to_u16" | "to_u32" | "to_u64" | "to_usize" where KeepsSignOfZero<Self> => |_| Value::Never;
    }
}

fn remainder(context: &mut Context, a: &Expr, b: &Expr) -> Expr {
    let scale = digits(a).scale.max(digits(b).scale);
    let [a, b] = [a, b].map(|operand| narrowed(context, operand, scale));
    exact_remainder(&a, &b.only_if(&b.equals(zero()).not()))
}

fn new(context: &mut Context, mantissa: &Expr, scale: u32) -> Expr {
    if let Err(error) = Decimal::try_new(0, scale) {
        let faults = context.panic_if(&true.into(), error.to_string().as_str());
        return zero().with_faults(&faults.union(mantissa.faults()));
    }
    let scale = scale as u8;
    if let Some(known) = mantissa.as_integer() {
        return Expr::decimal(known, scale).with_faults(mantissa.faults());
    }
    let whole = super::cast::to_decimal(mantissa);
    let precision = digits(&whole).precision.min(ROOMY - scale);
    let whole = context.conform(&whole, &SqlType::decimal(precision, 0));
    decimal::multiply(context, &whole, &Expr::decimal(1, scale))
        .try_cast(SqlType::Decimal(Digits::with(precision.saturating_sub(scale), scale)))
}

/// An operator's result where it does not overflow.
struct Attempt {
    value: Value,
    overflows: Expr,
    estimate: Expr,
}

impl Attempt {
    fn of(
        context: &mut Context,
        operator: &str,
        exact: fn(&mut Context, &Expr, &Expr) -> Expr,
        a: &Value,
        b: &Value,
    ) -> Self {
        let (ty, a, b) = (a.ty(), a.expr(), b.expr());
        let estimate = operate(operator, &as_double(&a), &as_double(&b));
        let (x, y) = (digits(&a).whole(), digits(&b).whole());
        let whole = if operator == "*" { x + y } else { x.max(y) + 1 };
        // Near Rust's limit, the exact result shows whether it overflows. Far beyond the limit that
        // result is NULL, so the estimate decides.
        let trial = exact(&mut Context::new(context.engine), &a, &b);
        let overflows = match whole > decimal::RUST_SCALE {
            true => (decimal::is_within_rust(&trial, 0).not().is_true())
                .or(float::magnitude(&estimate).above(RUST_LIMIT as f64 * 1.000_001)),
            false => false.into(),
        };
        let overflows = overflows.replace_faults(Faults::of([&a, &b]));
        let value = context.under(&overflows.not(), |cx| exact(cx, &a, &b));
        Self { value: Value::Scalar(ty, value), overflows, estimate }
    }

    fn checked(self) -> Value {
        self.value.some_if(self.overflows.not())
    }

    fn saturated(self, call: &mut Call<'_>) -> Value {
        if self.overflows.as_bool() == Some(false) {
            return self.value;
        }
        let [least, greatest] = [-1, 1].map(|sign| Expr::decimal(sign * (RUST_LIMIT - 1), 0));
        let limit = call.scalar(self.estimate.below(0.0).select(least, greatest));
        call.select(&self.overflows, limit, self.value)
    }
}
