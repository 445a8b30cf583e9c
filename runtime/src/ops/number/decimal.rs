//! Decimal operators. A result is either exact or a fault, even where Spark and Rust would round
//! it.

use rust_decimal::Decimal;

use crate::check::methods;
use crate::expr::{Expr, Fault, Kind};
use crate::program::Context;
use crate::types::{Digits, SqlType};
use crate::{Failure, dialect, sql};

methods! {
    impl[] Decimal {
        "+" [](Self, Self) => |call, a, b| {
            let sum = add(call, &a.expr(), &b.expr());
            call.scalar(sum)
        };
        "-" [](Self, Self) => |call, a, b| {
            let difference = subtract(call, &a.expr(), &b.expr());
            call.scalar(difference)
        };
        "*" [](Self, Self) => |call, a, b| {
            let product = multiply(call, &a.expr(), &b.expr());
            call.scalar(product)
        };
        "neg" => |call, a| {
            let negated = call.negated_decimal(&a.expr());
            call.scalar(negated)
        };
    }
}

/// The mantissa of a Rust `Decimal` is below this limit, and its scale is at most [`RUST_SCALE`].
pub(super) const RUST_LIMIT: i128 = 1 << 96;
pub(super) const RUST_SCALE: u8 = 28;
/// The greatest precision of an operand that leaves one digit free for a carry.
pub(super) const ROOMY: u8 = Digits::MAX_PRECISION - 1;
/// Spark keeps this many digits after the point in a result that is too wide for a decimal.
const KEPT_SCALE: u8 = 6;

pub(crate) fn digits(decimal: &Expr) -> Digits {
    decimal.ty().digits().unwrap_or(Digits::DEFAULT)
}

pub(crate) fn negate(value: &Expr) -> Expr {
    match value.as_integer() {
        Some(mantissa) => Expr::integer(-mantissa, value.ty().clone()).with_faults(value.faults()),
        None => sql!(negative(value) -> value.ty().clone()),
    }
}

pub(crate) fn add(context: &mut Context, a: &Expr, b: &Expr) -> Expr {
    sum_or_difference(context, "+", a, b, "Addition overflowed")
}

pub(super) fn subtract(context: &mut Context, a: &Expr, b: &Expr) -> Expr {
    sum_or_difference(context, "-", a, b, "Subtraction overflowed")
}

fn sum_or_difference(
    context: &mut Context,
    operator: &str,
    a: &Expr,
    b: &Expr,
    overflow: &str,
) -> Expr {
    let scale = digits(a).scale.max(digits(b).scale);
    let [a, b] = [a, b].map(|operand| narrowed(context, operand, scale));
    let result = exact_sum(operator, &a, &b);
    held_by_rust(context, &result, overflow)
}

/// Narrows the operand's type so that it can be aligned to `scale` places with a digit left for a
/// carry. A value that does not fit is a fault.
pub(super) fn narrowed(context: &mut Context, operand: &Expr, scale: u8) -> Expr {
    let own = digits(operand);
    let whole = own.whole().min(ROOMY.saturating_sub(scale));
    context.conform(operand, &SqlType::Decimal(Digits::with(whole, own.scale.min(scale))))
}

pub(crate) fn exact_sum(operator: &str, a: &Expr, b: &Expr) -> Expr {
    let (x, y) = (digits(a), digits(b));
    let ty = SqlType::Decimal(Digits::with(x.whole().max(y.whole()) + 1, x.scale.max(y.scale)));
    Expr::call(operator, [a.clone(), b.clone()], ty)
}

/// The remainder of `a / b`. `b` must never be zero, and both must fit a decimal at the greater of
/// their scales.
pub(super) fn exact_remainder(a: &Expr, b: &Expr) -> Expr {
    let (x, y) = (digits(a), digits(b));
    let ty = SqlType::Decimal(Digits::with(x.whole().min(y.whole()), x.scale.max(y.scale)));
    Expr::call("%", [a.clone(), never_one(b)], ty)
}

/// Makes a constant divisor negative, which gives the same remainder. Sail simplifies `x % 1` to
/// zero if `x` cannot be NULL, even for a decimal, but leaves `x % -1` alone.
fn never_one(divisor: &Expr) -> Expr {
    if divisor.reads_no_column() { negate(&magnitude(divisor)) } else { divisor.clone() }
}

pub(super) fn zero() -> Expr {
    Expr::decimal(0, 0)
}

pub(crate) fn magnitude(value: &Expr) -> Expr {
    match value.as_integer() {
        Some(0..) => value.clone(),
        Some(_) => negate(value),
        None if is_count(value) => value.clone(),
        None => sql!(abs(value) -> value.ty().clone()),
    }
}

/// Whether the decimal is made of an integer that is never negative.
pub(super) fn is_count(value: &Expr) -> bool {
    matches!((value.kind(), value.children()), (Kind::Cast, [integer])
        if integer.ty().integer_range().is_some() && integer.range().0 >= 0)
}

/// The exact product, or `None` if an engine might round it. The expression is NULL where the
/// product is too large for Rust.
pub(super) fn exact_product(context: &Context, a: &Expr, b: &Expr) -> Option<Expr> {
    let (x, y) = (digits(a), digits(b));
    let (precision, scale) = (x.precision + y.precision + 1, x.scale + y.scale);
    if precision <= Digits::MAX_PRECISION {
        return Some(Expr::call("*", [a.clone(), b.clone()], SqlType::decimal(precision, scale)));
    }
    (scale <= KEPT_SCALE).then(|| dialect::wide_product(context.engine, a, b, scale))
}

pub(crate) fn multiply(context: &mut Context, a: &Expr, b: &Expr) -> Expr {
    product(context, a, b, "Multiplication overflowed")
}

pub(super) fn product(context: &mut Context, a: &Expr, b: &Expr, overflow: &str) -> Expr {
    let product = match exact_product(context, a, b) {
        // This product always fits Rust. Test the operands' digits, since the engines give the
        // product's type one digit more than it can use.
        Some(product) if digits(a).precision + digits(b).precision <= RUST_SCALE => return product,
        Some(product) if digits(a).precision + digits(b).precision < Digits::MAX_PRECISION => {
            product
        }
        Some(product) => product.with_faults(&context.panic_if(&product.is_null(), overflow)),
        None => long_multiplication(context, a, b),
    };
    held_by_rust(context, &product, overflow)
}

/// Splits each operand into its whole part and its fraction, and adds up the products of those
/// parts, each of which is exact.
fn long_multiplication(context: &mut Context, a: &Expr, b: &Expr) -> Expr {
    let scale = (digits(a).scale + digits(b).scale).min(Digits::DEFAULT.scale);
    let ty = SqlType::decimal(ROOMY, scale);
    let [a, b] = [a, b].map(|operand| parts(&narrowed(context, operand, scale)));
    let mut total: Option<Expr> = None;
    for (x, y) in a.iter().flat_map(|x| b.iter().map(move |y| (x, y))) {
        let term = exact_product(context, x, y)
            .unwrap_or_else(|| Expr::invalid("a decimal part too wide"));
        let lost =
            context.unheld(&term.is_null(), &format!("a decimal has more digits than {ty} holds"));
        let term = context.conform(&term, &ty).with_faults(&lost);
        total = Some(match total {
            Some(total) => context.conform(&exact_sum("+", &total, &term), &ty),
            None => term,
        });
    }
    total.unwrap_or_else(|| Expr::decimal(0, 0))
}

/// Splits a decimal into its whole part and its fraction, which both have its sign. If the type has
/// only one of the two, the value is returned alone.
fn parts(value: &Expr) -> Vec<Expr> {
    let own = digits(value);
    if own.scale == 0 || own.whole() == 0 {
        return vec![value.clone()];
    }
    let fraction = below_unit(value, 0).try_cast(SqlType::decimal(own.scale, own.scale));
    let whole = exact_sum("-", value, &fraction).try_cast(SqlType::decimal(own.whole(), 0));
    vec![whole, fraction]
}

/// The part of the value that lies beyond `places` digits after the point. For 1.234 and one place,
/// that is 0.034.
pub(crate) fn below_unit(value: &Expr, places: u8) -> Expr {
    let own = digits(value);
    let unit = Digits::with(u8::from(places == 0), own.scale);
    let divisor =
        Expr::integer(10i128.pow(own.scale.saturating_sub(places).into()), SqlType::Decimal(unit));
    let ty = SqlType::Decimal(Digits::with(own.whole().min(unit.whole()), own.scale));
    Expr::call("%", [value.clone(), never_one(&divisor)], ty)
}

/// Whether the value's digits, down to `places` after the point, fit Rust's mantissa.
pub(super) fn is_within_rust(value: &Expr, places: u8) -> Expr {
    let [limit, negative] = [RUST_LIMIT, -RUST_LIMIT].map(|limit| Expr::decimal(limit, places));
    value.below(limit).and(value.above(negative))
}

/// The exact result, with a fault where Rust's `Decimal` would overflow or round.
pub(crate) fn held_by_rust(context: &mut Context, result: &Expr, overflow: &str) -> Expr {
    let scale = digits(result).scale;
    let overflows = is_within_rust(result, 0).not();
    // A result that is too long may still fit once Rust drops its trailing zeros. That test is
    // slow, so it runs only on the few rows that are too long.
    let is_long = is_within_rust(result, scale).not();
    let mut misfits = match (scale, is_long.as_bool()) {
        (0, _) | (_, Some(false)) => is_long,
        _ => {
            let mantissa = least_mantissa(&dialect::needed_where(context.engine, result, &is_long));
            is_long.is_true().and(mantissa.at_least(Expr::decimal(RUST_LIMIT, 0)))
        }
    };
    if scale > RUST_SCALE {
        misfits = misfits.or(below_unit(result, RUST_SCALE).equals(zero()).not());
    }
    let rounds = "a decimal has more digits than Rust's `Decimal` holds, which would round it";
    let message = |failure, text: &str| Fault::message(failure, [text.into(), context.location()]);
    let message =
        overflows.select(message(Failure::Panic, overflow), message(Failure::Value, rounds));
    result.with_faults(&context.record(&misfits, &message))
}

/// The mantissa of a decimal without its sign and its trailing zeros. The scale must be above zero,
/// so that the point protects the zeros of the whole part.
fn least_mantissa(value: &Expr) -> Expr {
    let trimmed = sql!(rtrim("0", value.try_cast(SqlType::String)) -> SqlType::String);
    sql!(translate(trimmed, "-.", "") -> SqlType::String)
        .try_cast(SqlType::decimal(Digits::MAX_PRECISION, 0))
}
