//! Decimal division. Rust keeps 28 digits of a quotient and the engines keep fewer. So a division
//! is translated only if its quotient always terminates, or is rounded straight away.

use rust_decimal::Decimal;

use super::decimal::{
    self, RUST_LIMIT, RUST_SCALE, digits, exact_remainder, exact_sum, magnitude, narrowed, zero,
};
use super::float::operate;
use super::float_methods::nearest;
use super::integer::as_double;
use super::rounding::Rule;
use crate::check::{methods, requirement};
use crate::dialect;
use crate::expr::Expr;
use crate::program::Context;
use crate::types::{Digits, SqlType};
use crate::value::Value;

requirement! {
    /// No type meets this requirement, so a division without a rounding never compiles.
    Rounded as IsRounded:
    "a decimal division needs an explicit rounding",
    "Rust keeps 28 digits of a quotient, and the engines keep fewer",
    "write `(a / b).round_dp(places)` or `a.checked_div(b).map(|q| q.round_dp(places))`",
    "a divisor such as `dec!(100)` or `dec!(4)`, by which every quotient ends, needs none if it is written in place",
}

const OVERFLOW: &str = "Division overflowed";

// The macros pick one of these forms from the code around the division. A `Rounded` form does not
// divide: it passes both operands on to the rounding method.
methods! {
    impl[] Decimal {
        "/" | "checked_div" where IsRounded<Self> => |_| Value::Never;
        "/"::Exact [](Self, Self) => |call, a, b| {
            let quotient = match reciprocal(&b.expr()) {
                Some(factor) => decimal::product(call, &a.expr(), &factor, OVERFLOW),
                None => a.expr().with_faults(&call.unheld(&true.into(), UNSURE)),
            };
            call.scalar(quotient)
        };
        "/"::Rounded [](Self, Self) => |call, a, b| {
            let by_zero = call.panic_if(&b.expr().equals(zero()), "Division by zero");
            let faults = by_zero.union(&call.panic_if(&overflows(&a.expr(), &b.expr()), OVERFLOW));
            Value::tuple([a, b]).with_faults(&faults)
        };
        "checked_div"::Rounded => |_, a, b| {
            let fails = b.expr().equals(zero()).or(overflows(&a.expr(), &b.expr()));
            Value::tuple([a, b]).some_if(fails.not())
        };
    }
}

/// Unpacks the pair of operands that one operation passes on to the next, or returns `None` if
/// `value` is not such a pair.
pub(super) fn operands(value: &Value) -> Option<(Expr, Expr)> {
    let Value::Struct(_, operands) = value else { return None };
    Some((operands.first()?.expr(), operands.get(1)?.expr()))
}

/// The reciprocal of a constant divisor, if it is a terminating decimal that Rust can hold.
fn reciprocal(divisor: &Expr) -> Option<Expr> {
    let (mantissa, scale) = (divisor.as_integer()?, digits(divisor).scale);
    let power = |exponent: u8| 10i128.pow(exponent.into());
    let places = (0..=RUST_SCALE).find(|places| power(*places).checked_rem(mantissa) == Some(0))?;
    let inverse = (power(places) / mantissa).checked_mul(power(scale.saturating_sub(places)))?;
    let places = places.saturating_sub(scale);
    (inverse.abs() < RUST_LIMIT)
        .then(|| Expr::decimal(inverse, places).with_faults(divisor.faults()))
}

/// Whether the quotient is clearly too large for Rust. The test is approximate, and a later check
/// gives a fault to a quotient near the limit.
fn overflows(a: &Expr, b: &Expr) -> Expr {
    if digits(a).whole() + digits(b).scale <= RUST_SCALE {
        return false.into();
    }
    let limit = operate("*", &as_double(&magnitude(b)), &(RUST_LIMIT as f64 * 1.000_001).into());
    as_double(&magnitude(a)).above(limit)
}

const UNSURE: &str = "a quotient depends on how Rust's `Decimal` rounds its 28th digit";
/// A quotient is computed to at most this many places, in steps of up to `STEP` places.
const MAX_PLACES: u8 = 18;
const STEP: u8 = 8;
/// The number of leading digits of Rust's quotient that its rounding cannot affect.
const SURE_DIGITS: u8 = 27;

/// The quotient rounded to `wanted` places, and whether it was negative before rounding.
pub(super) fn rounded(
    context: &mut Context,
    a: &Expr,
    b: &Expr,
    wanted: u8,
    rule: Rule,
) -> (Expr, Expr) {
    let places = wanted.min(MAX_PLACES);
    let scale = digits(a).scale.max(digits(b).scale).min(RUST_SCALE);
    let (dividend, first) = fitted_dividend(context, &magnitude(a), scale, places);
    let divisor = narrowed(context, &magnitude(b), scale);
    let divisor = divisor.only_if(&divisor.equals(zero()).not());
    let (units, rest) = divide(context, &dividend, &divisor, first, places);

    let lack = exact_sum("-", &divisor, &rest).try_cast(same_whole(&divisor, scale));
    let is_inexact = rest.above(zero());
    let is_negative = match decimal::is_count(b) {
        true => a.below(zero()),
        false => a.below(zero()).equals(b.below(zero())).not(),
    };
    let is_odd = exact_remainder(&units, &Expr::decimal(2, 0)).above(zero());
    let grows = match rule {
        Rule::HalfEven => rest.above(&lack).or(rest.equals(&lack).and(is_odd)),
        Rule::HalfUp => rest.at_least(&lack),
        Rule::HalfDown => rest.above(&lack),
        Rule::Down => false.into(),
        Rule::Up => is_inexact.clone(),
        Rule::Floor => is_inexact.and(&is_negative),
        Rule::Ceiling => is_inexact.and(is_negative.not()),
    };
    let size = exact_sum("+", &units, &grows.select(Expr::decimal(1, 0), zero()));
    let quotient = unshifted(&size, &is_negative, places);

    // Rust rounds to 28 digits first, which can tip a quotient that is very close to a rounding
    // boundary. `gap` is the distance to that boundary, and too small a gap is a fault.
    let gap = match rule.is_to_nearest() {
        true => magnitude(&exact_sum("-", &rest, &lack)),
        false => rest.below(&lack).select(&rest, &lack),
    };
    let widest = digits(&dividend).whole().max(digits(&divisor).whole()) + scale + places;
    let unsure = if places < wanted {
        is_inexact
    } else if widest < SURE_DIGITS {
        false.into()
    } else {
        let tolerance = 10f64.powi(i32::from(places) - i32::from(SURE_DIGITS));
        let both = operate("+", &as_double(&dividend), &as_double(&divisor));
        let is_near = as_double(&gap).below(operate("*", &both, &tolerance.into()));
        // Doubles are slow to make of decimals, and shorter operands never need them.
        let short = (SURE_DIGITS - 1).saturating_sub(scale + places);
        let long = Expr::decimal(10i128.pow(short.into()), 0);
        let is_long = dividend.at_least(&long).or(divisor.at_least(&long)).or(short == 0);
        is_long.and(gap.above(zero())).and(is_near)
    };
    (
        quotient.with_faults(&context.unheld(&unsure, UNSURE)),
        is_negative.and(a.equals(zero()).not()),
    )
}

/// Fits the dividend to a type for the division. Also returns how many places the first step
/// computes: all `places` if enough whole digits remain for an ordinary decimal, and otherwise
/// none.
fn fitted_dividend(context: &mut Context, size: &Expr, scale: u8, places: u8) -> (Expr, u8) {
    let (own, room) = (digits(size), dialect::dividend_digits(scale).saturating_sub(places));
    if places == 0 || room < own.whole().clamp(1, Digits::DEFAULT.whole()) {
        return (narrowed(context, size, scale), 0);
    }
    let ty = SqlType::Decimal(Digits::with(own.whole().min(room), own.scale));
    (context.conform(size, &ty), places)
}

/// Long division of two non-negative decimals. Returns the whole quotient and the remainder of
/// `dividend * 10^places / divisor`. The first step computes `first` of the places.
fn divide(
    context: &mut Context,
    dividend: &Expr,
    divisor: &Expr,
    first: u8,
    places: u8,
) -> (Expr, Expr) {
    let dividend = if first > 0 { shifted(context, dividend, first) } else { dividend.clone() };
    let (multiple, mut rest) = split(&dividend, divisor);
    let units = long_quotient(context, &multiple, divisor);
    let length =
        (digits(&dividend).whole() + digits(divisor).scale).clamp(1, SURE_DIGITS - places + first);
    let mut units = context.conform(&units, &SqlType::decimal(length, 0));
    for done in (first..places).step_by(STEP.into()) {
        let step = STEP.min(places - done);
        let (multiple, left) = split(&shifted(context, &rest, step), divisor);
        let next = short_quotient(&multiple, divisor).try_cast(SqlType::decimal(step, 0));
        let moved = shifted(context, &units, step);
        (units, rest) = (exact_sum("+", &moved, &next).try_cast(moved.ty().clone()), left);
    }
    (units, rest)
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

/// Divides a whole number by ten to the power of `places`, and gives it its sign.
fn unshifted(size: &Expr, is_negative: &Expr, places: u8) -> Expr {
    let precision = digits(size).precision;
    let mut value = size.clone();
    // Shift in several steps, so that no product's type is so wide that an engine rounds it.
    for done in (0..places.max(1)).step_by(STEP.into()) {
        let step = STEP.min(places - done);
        let factor =
            is_negative.and(done == 0).select(Expr::decimal(-1, step), Expr::decimal(1, step));
        let wide = digits(&value).precision + digits(&factor).precision + 1;
        value = Expr::call("*", [value, factor], SqlType::decimal(wide, done + step))
            .try_cast(SqlType::decimal(precision.max(done + step), done + step));
    }
    value
}

/// Splits a non-negative dividend into the greatest multiple of the divisor that it contains, and
/// the remainder.
fn split(dividend: &Expr, divisor: &Expr) -> (Expr, Expr) {
    let rest = exact_remainder(dividend, divisor);
    let ty = same_whole(dividend, digits(divisor).scale);
    (exact_sum("-", dividend, &rest).try_cast(ty), rest)
}

/// A division of doubles rounds to the exact whole quotient if that has at most this many digits.
const DOUBLE_DIGITS: u8 = 14;

/// Divides an exact multiple of the divisor using doubles, which is exact up to [`DOUBLE_DIGITS`].
fn short_quotient(multiple: &Expr, divisor: &Expr) -> Expr {
    nearest(&operate("/", &as_double(multiple), &as_double(divisor)))
}

/// Divides an exact multiple of the divisor, using decimals or doubles, whichever allows more
/// digits at this scale.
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
