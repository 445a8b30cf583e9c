//! Decimal division. Rust keeps 28 digits of a quotient and the engines fewer, so one is translated
//! only where it ends by itself or is rounded at once.

use rust_decimal::Decimal;

use super::decimal::{
    self, RUST_LIMIT, RUST_SCALE, digits, exact_remainder, exact_sum, magnitude, narrowed, zero,
};
use super::float::operate;
use super::float_methods::nearest;
use super::integer::as_double;
use super::rounding::Rule;
use crate::check::{methods, requirement};
use crate::expr::Expr;
use crate::lower::dialect;
use crate::program::Context;
use crate::types::{Digits, SqlType};
use crate::value::Value;

requirement! {
    /// Never met.
    Rounded as IsRounded:
    "a decimal division needs an explicit rounding",
    "Rust keeps 28 digits of a quotient, and the engines keep fewer",
    "write `(a / b).round_dp(places)` or `a.checked_div(b).map(|q| q.round_dp(places))`",
    "a divisor such as `dec!(100)` or `dec!(4)`, by which every quotient ends, needs none if it is written in place",
}

const OVERFLOW: &str = "Division overflowed";

// The macros choose among these names. A rounded division hands its operands to the rounding.
methods! {
    impl[] Decimal {
        "/" | "checked_div" where IsRounded<Self> => |_| Value::Never;
        "/ exactly" [](Self, Self) => |call, a, b| {
            let quotient = match reciprocal(&b.expr()) {
                Some(factor) => decimal::product(call, &a.expr(), &factor, OVERFLOW),
                None => a.expr().with_faults(&call.unheld(&true.into(), UNSURE)),
            };
            call.scalar(quotient)
        };
        "/ rounded" [](Self, Self) => |call, a, b| {
            let by_zero = call.panic_if(&b.expr().equals(zero()), "Division by zero");
            let faults = by_zero.union(&call.panic_if(&overflows(&a.expr(), &b.expr()), OVERFLOW));
            Value::tuple([a, b]).with_faults(&faults)
        };
        "checked_div rounded" => |_, a, b| {
            let fails = b.expr().equals(zero()).or(overflows(&a.expr(), &b.expr()));
            Value::tuple([a, b]).some_if(fails.not())
        };
    }
}

/// The two operands that an operation has handed on to the next, if the value is such a pair.
pub(super) fn operands(value: &Value) -> Option<(Expr, Expr)> {
    let Value::Struct(_, operands) = value else { return None };
    Some((operands.first()?.expr(), operands.get(1)?.expr()))
}

/// One over a constant, if that ends.
fn reciprocal(divisor: &Expr) -> Option<Expr> {
    let (mantissa, scale) = (divisor.as_integer()?, digits(divisor).scale);
    let power = |exponent: u8| 10i128.pow(exponent.into());
    let places = (0..=RUST_SCALE).find(|places| power(*places).checked_rem(mantissa) == Some(0))?;
    let inverse = (power(places) / mantissa).checked_mul(power(scale.saturating_sub(places)))?;
    let places = places.saturating_sub(scale);
    (inverse.abs() < RUST_LIMIT)
        .then(|| Expr::decimal(inverse, places).with_faults(divisor.faults()))
}

/// Whether the quotient is clearly too large for Rust. One near that limit is a fault later on.
fn overflows(a: &Expr, b: &Expr) -> Expr {
    if digits(a).whole() + digits(b).scale <= RUST_SCALE {
        return false.into();
    }
    let limit = operate("*", &as_double(&magnitude(b)), &(RUST_LIMIT as f64 * 1.000_001).into());
    as_double(&magnitude(a)).above(limit)
}

const UNSURE: &str = "a quotient depends on how Rust's `Decimal` rounds its 28th digit";
/// The most places of a quotient that are computed, and the most in one step.
const MAX_PLACES: u8 = 18;
const STEP: u8 = 8;
/// Rust's quotient is right to more digits than these.
const SURE_DIGITS: u8 = 27;

/// A decimal that rounds as the quotient does: its first `places` places, and one more digit that
/// says whether the rest is nothing, less than half, half, or more.
pub(super) fn for_rounding(
    context: &mut Context,
    a: &Expr,
    b: &Expr,
    wanted: u8,
    rule: Rule,
) -> Expr {
    let places = wanted.min(MAX_PLACES);
    let scale = digits(a).scale.max(digits(b).scale).min(RUST_SCALE);
    let [dividend, divisor] = [a, b].map(|operand| narrowed(context, &magnitude(operand), scale));
    let divisor = divisor.only_if(&divisor.equals(zero()).not());

    let whole_digits = (digits(&dividend).whole() + digits(&divisor).scale).max(1);
    let (multiple, mut rest) = split(&dividend, &divisor);
    let whole = long_quotient(context, &multiple, &divisor);
    let whole_digits = whole_digits.min(SURE_DIGITS - places);
    let mut total = context.conform(&whole, &SqlType::decimal(whole_digits, 0));
    for done in (0..places).step_by(STEP.into()) {
        let step = STEP.min(places - done);
        let (multiple, left) = split(&shifted(context, &rest, step), &divisor);
        let next = short_quotient(&multiple, &divisor);
        let factors = [next.try_cast(SqlType::decimal(step, 0)), Expr::decimal(1, done + step)];
        let part = Expr::call("*", factors, SqlType::decimal(done + 2 * step + 1, done + step));
        let part = part.try_cast(SqlType::decimal(done + step, done + step));
        (total, rest) = (exact_sum("+", &total, &part), left);
    }

    let lack = exact_sum("-", &divisor, &rest).try_cast(same_whole(&divisor, scale));
    let is_exact = rest.equals(zero());
    let digit = |digit| Expr::integer(digit, SqlType::decimal(places + 1, places + 1));
    let arms = [(is_exact.clone(), 0), (rest.below(&lack), 1), (rest.equals(&lack), 5)];
    let last = Expr::case(arms.map(|(when, then)| (when, digit(then))), digit(9));
    let size = exact_sum("+", &total, &last);
    let size = size.try_cast(SqlType::Decimal(Digits::with(whole_digits, places + 1)));

    // How far the rest is from where the rounding turns, against Rust's error in the same unit.
    let gap = match rule.is_to_nearest() {
        true => magnitude(&exact_sum("-", &rest, &lack)),
        false => rest.below(&lack).select(&rest, &lack),
    };
    let widest = digits(&dividend).whole().max(digits(&divisor).whole()) + scale + places;
    let unsure = if places < wanted {
        is_exact.not()
    } else if widest < SURE_DIGITS {
        false.into()
    } else {
        let tolerance = 10f64.powi(i32::from(places) - i32::from(SURE_DIGITS));
        let both = operate("+", &as_double(&dividend), &as_double(&divisor));
        gap.above(zero()).and(as_double(&gap).below(operate("*", &both, &tolerance.into())))
    };
    let same_sign = a.below(zero()).equals(b.below(zero()));
    same_sign.select(&size, decimal::negate(&size)).with_faults(&context.unheld(&unsure, UNSURE))
}

fn same_whole(value: &Expr, scale: u8) -> SqlType {
    SqlType::Decimal(Digits::with(digits(value).whole(), scale))
}

/// The value times ten to the power of `step`.
fn shifted(context: &mut Context, value: &Expr, step: u8) -> Expr {
    let own = digits(value);
    let precision = own.precision.min(Digits::MAX_PRECISION - step - 2);
    let value = context.conform(value, &SqlType::decimal(precision, own.scale));
    let factors = [value, Expr::decimal(10i128.pow(step.into()), 0)];
    Expr::call("*", factors, SqlType::decimal(precision + step + 2, own.scale))
        .try_cast(SqlType::decimal(precision + step, own.scale))
}

/// Two magnitudes as the greatest multiple of the divisor in the dividend, and the remainder.
fn split(dividend: &Expr, divisor: &Expr) -> (Expr, Expr) {
    let rest = exact_remainder(dividend, divisor);
    let ty = same_whole(dividend, digits(divisor).scale);
    (exact_sum("-", dividend, &rest).try_cast(ty), rest)
}

/// Doubles tell whole quotients of this many digits apart.
const DOUBLE_DIGITS: u8 = 14;

/// The quotient of a multiple, as a double, which is exact up to [`DOUBLE_DIGITS`].
fn short_quotient(multiple: &Expr, divisor: &Expr) -> Expr {
    nearest(&operate("/", &as_double(multiple), &as_double(divisor)))
}

/// The quotient of a multiple, by whichever way leaves it more digits.
fn long_quotient(context: &mut Context, multiple: &Expr, divisor: &Expr) -> Expr {
    let scale = digits(divisor).scale;
    let room = dialect::dividend_digits(scale);
    if room <= DOUBLE_DIGITS {
        return context
            .conform(&short_quotient(multiple, divisor), &SqlType::decimal(DOUBLE_DIGITS, 0));
    }
    let ty = SqlType::Decimal(Digits::with(room.min(digits(multiple).whole()), scale));
    dialect::whole_quotient(&context.conform(multiple, &ty), divisor)
}
