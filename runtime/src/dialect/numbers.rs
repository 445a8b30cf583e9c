//! Arithmetic that the engines do differently, or rewrite into something else.

use crate::expr::{Expr, Literal};
use crate::types::{Digits, SqlType};
use crate::{Capabilities, sql};

/// The product of two decimals whose type is too wide for a decimal, as `decimal(38, scale)`, or
/// NULL if it has more than 30 digits before the point. `scale` is the sum of their scales, and
/// 6 at most, since Spark rounds beyond that.
pub fn wide_product(engine: Capabilities, a: &Expr, b: &Expr, scale: u8) -> Expr {
    let ty = SqlType::decimal(Digits::MAX_PRECISION, scale);
    if !engine.lacks_decimal_try_multiply() {
        return sql!(try_multiply(a, b) -> ty);
    }
    let estimate =
        Expr::call("*", [a.cast(SqlType::Double), b.cast(SqlType::Double)], SqlType::Double);
    // The estimate in doubles is slow, so test first whether both factors are small. Sail skips the
    // estimate for a batch in which they all are.
    let whole = |factor: &Expr| factor.ty().digits().map_or(0, Digits::whole);
    let share = whole(a).min(30 - whole(b).min(15));
    let is_small = |factor: &Expr, digits: u8| {
        let [low, high] = [-1, 1].map(|sign| Expr::decimal(sign * 10i128.pow(digits.into()), 0));
        factor.above(low).and(factor.below(high))
    };
    let fits = is_small(a, share)
        .and(is_small(b, 30 - share))
        .or(sql!(abs(estimate) -> SqlType::Double).below(1e30));
    Expr::call("*", [a.clone(), b.only_if(&fits)], ty)
}

/// The 64-bit hash of the parts. For Sail it gets one more, which the engine computes for each row.
/// That part is always NULL, and so leaves the hash as it is.
pub fn hash_of_row(engine: Capabilities, parts: impl IntoIterator<Item = Expr>) -> Expr {
    let for_each_row = engine.cannot_hash_uniform_batches().then(|| {
        let always = Expr::call("rand", [], SqlType::Double).below(2.0);
        sql!(nullif(always, true) -> SqlType::Boolean)
    });
    Expr::call("xxhash64", parts.into_iter().chain(for_each_row), SqlType::Long)
}

/// The most digits before the point that [`whole_quotient`] takes in a dividend of this scale. Sail
/// multiplies it by ten to the power of the scale and 4, and Spark keeps 6 places of the result.
pub fn dividend_digits(scale: u8) -> u8 {
    34u8.saturating_sub(2 * scale).min(32u8.saturating_sub(scale))
}

/// The quotient of a decimal that is a whole multiple of a divisor of the same scale, which is
/// never zero.
pub fn whole_quotient(multiple: &Expr, divisor: &Expr) -> Expr {
    let own = multiple.ty().digits().unwrap_or(Digits::DEFAULT);
    // The engines give the quotient different types, and the cast gives it one.
    let widest = SqlType::decimal(Digits::MAX_PRECISION, 6);
    Expr::call("/", [multiple.clone(), divisor.clone()], widest)
        .try_cast(SqlType::decimal(own.precision, 0))
}

/// A replacement for a decimal `sum` that is computed together with a distinct count. Sail then
/// sums in two stages, which changes the result's type unless it has the maximum precision.
pub fn beside_distinct(engine: Capabilities, call: &Expr) -> Option<Expr> {
    let ([addend], SqlType::Decimal(own)) = (call.arguments_of("sum")?, call.ty()) else {
        return None;
    };
    let widest = SqlType::decimal(Digits::MAX_PRECISION, own.scale);
    (engine.sums_twice_beside_distinct() && *call.ty() != widest)
        .then(|| sql!(sum(addend.cast(widest.clone())) -> widest))
}

/// Whether such decimals are better summed by key as integers and fractions. Spark keeps a sum of
/// more than 18 digits as bytes, and out of its quick hash table.
pub fn decimal_sum_is_slow(engine: Capabilities, addend: Digits) -> bool {
    // A sum of fractions with up to 6 places holds 10^12 rows in 18 digits.
    engine.wide_decimal_sums_are_slow() && (9..=18).contains(&addend.precision) && addend.scale <= 6
}

/// A constant decimal as an integer, if a cast from that is quicker to compare. Spark holds the
/// cast's result in 64 bits, as it does a column's value, and a literal as a `BigDecimal`.
pub(crate) fn quick_to_compare(constant: &Expr) -> Option<Literal> {
    let (SqlType::Decimal(digits), Some(mantissa)) = (constant.ty(), constant.as_integer()) else {
        return None;
    };
    let unit = 10i128.pow(digits.scale.into());
    (digits.precision <= 18 && mantissa % unit == 0).then_some(Literal::Integer(mantissa / unit))
}

/// Whether an operand of `function` must be hidden behind `| 0`.
///
/// Spark gathers the constants of nested integer sums or products, as in `x + (MAX + 1)` for
/// `(x + MAX) + 1`, which changes what overflows.
pub fn must_not_regroup(function: &str, operand: &Expr) -> bool {
    let family = match function {
        "+" | "try_add" => ["+", "try_add"],
        "*" | "try_multiply" => ["*", "try_multiply"],
        _ => return false,
    };
    let is_constant = |part: &Expr| part.variables().is_empty() && part.reads_no_column();
    let has_constant = |inner: &Expr| {
        family.iter().filter_map(|name| inner.arguments_of(name)).flatten().any(is_constant)
    };
    *operand.ty() == SqlType::Long && (has_constant(operand) || operand.results().any(has_constant))
}

/// Converts an integer to the nearest `float`. Spark removes a cast to `float` that is followed by
/// one to `double`, losing its rounding, so multiplying by 1 keeps the two apart.
pub fn integer_as_float(integer: &Expr) -> Expr {
    let (float, (least, greatest)) = (integer.cast(SqlType::Float), integer.range());
    match greatest.max(-least) <= 1 << f32::MANTISSA_DIGITS {
        true => float,
        false => Expr::call("*", [float, Expr::float(1.0, SqlType::Float)], SqlType::Float),
    }
}
