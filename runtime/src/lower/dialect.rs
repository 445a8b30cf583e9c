//! Where Spark and Sail need different expressions. `None` for the engine asks for one that suits
//! both.

use crate::expr::{Expr, Kind};
use crate::types::{Digits, SqlType};
use crate::{Engine, sql};

/// The product of two decimals whose type is too wide for a decimal, as `decimal(38, scale)`, or
/// NULL if it has more than 30 digits before the point. `scale` is the sum of their scales, and
/// 6 at most, since Spark rounds beyond that.
pub fn wide_product(engine: Option<Engine>, a: &Expr, b: &Expr, scale: u8) -> Expr {
    let ty = SqlType::decimal(Digits::MAX_PRECISION, scale);
    if engine == Some(Engine::Spark) {
        return sql!(try_multiply(a, b) -> ty);
    }
    // Sail has no `try_multiply` for decimals.
    let estimate =
        Expr::call("*", [a.cast(SqlType::Double), b.cast(SqlType::Double)], SqlType::Double);
    // Converting is slow, and Sail skips it for a batch in which all the factors are small.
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

/// Whether the engine's sum of wide decimals wraps around on overflow, and so needs an estimate
/// beside it. Spark's `try_sum` gives NULL.
pub fn decimal_sum_wraps(engine: Option<Engine>) -> bool {
    engine != Some(Engine::Spark)
}

/// Whether `test` holds with the variable `element` bound to some element of the array.
///
/// Spark generates no code for a step with a lambda, which makes it several times slower. Its
/// search for a missing value gives NULL if the array holds one.
pub fn any_element(engine: Option<Engine>, array: &Expr, element: &Expr, test: Expr) -> Expr {
    let is_plain = element.ty().digits().is_some()
        || matches!(
            element.ty(),
            SqlType::String | SqlType::Double | SqlType::Float | SqlType::Date
        );
    match engine == Some(Engine::Spark) && is_plain && test.id() == element.is_null().id() {
        true => searches_for_null(array),
        false => array.exists_as(element, test),
    }
}

fn searches_for_null(array: &Expr) -> Expr {
    let absent = Expr::zero(&array.ty().element());
    let others = sql!(array_remove(array, &absent) -> array.ty().clone());
    array.is_not_null().and(sql!(array_contains(others, absent) -> SqlType::Boolean).is_null())
}

/// For a `condition` that [`any_element`] made of `array`: its test, on `element`.
pub fn element_test(condition: &Expr, array: &Expr, element: &Expr) -> Option<Expr> {
    if condition.id() == searches_for_null(array).id() {
        return Some(element.is_null());
    }
    let [searched, lambda] = condition.arguments_of("exists")? else { return None };
    let (Kind::Lambda(parameters), [test]) = (lambda.kind(), lambda.children()) else {
        return None;
    };
    // Replacing the variable copies whatever the test shares.
    let variable =
        parameters.first().filter(|_| searched.id() == array.id() && test.size() < 100)?;
    Some(test.with_variable(*variable, element))
}

/// Whether a condition must be computed before its filter, where the optimiser cannot move it.
///
/// Both engines substitute columns into a filter that they push down, which undoes all sharing.
/// Sail also fails on a lambda that it has pushed into a scan.
pub fn needs_barrier(engine: Engine, condition: &Expr) -> bool {
    let mut distinct = 0;
    Expr::walk([condition], |expr| distinct += expr.children().len() as u64 + 1);
    (engine == Engine::Sail && condition.has_lambda())
        || condition.size() > 300.max(4 * distinct)
        || condition.depth() > 30
}

/// Whether a join's clause must not be pushed into one side: Sail fails on a lambda in a scan, and
/// what a large clause repeats is bound by one.
pub fn must_stay_in_join(engine: Option<Engine>, clause: &Expr) -> bool {
    engine != Some(Engine::Spark) && (clause.has_lambda() || clause.size() > super::sharing::SMALL)
}

/// Whether an expression of `size` nodes is worth a column if it is used twice. The engines take
/// long to plan the copies, and to compute them for decimals.
pub(super) fn is_worth_a_column(expr: &Expr, size: u64) -> bool {
    let is_slow =
        || ["*", "try_multiply", "/", "%"].iter().any(|name| expr.arguments_of(name).is_some());
    size > 20 || matches!(expr.ty(), SqlType::Decimal(_)) && is_slow()
}

/// The same value, in a form that stays in its own column. Spark copies an expression of constants
/// into each of its uses before it folds it, which takes exponential time on a chain of them. It
/// does not count a lambda as a constant.
pub fn computed_once(shared: &Expr) -> Expr {
    match shared.reads_no_column() && !shared.has_lambda() {
        true => Expr::array([shared.clone()], shared.ty().clone()).keep(Expr::is_not_null).at(0),
        false => shared.clone(),
    }
}

/// The value as a key or an argument of an aggregate.
///
/// Sail works out twice whether a choice can be NULL, and fails if only the second time it can. It
/// takes a `try_cast` to be nullable both times.
pub fn aggregated(value: &Expr) -> Expr {
    let mut has_choice = false;
    Expr::walk([value], |part| {
        has_choice |= part.arms().is_some() || part.arguments_of("coalesce").is_some()
    });
    let is_scalar = !matches!(
        value.ty(),
        SqlType::Array(_) | SqlType::Map(..) | SqlType::Struct(_) | SqlType::Null
    );
    if has_choice && is_scalar && !super::sharing::raises(value) {
        value.maybe_null()
    } else {
        value.clone()
    }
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

/// The nearest `float`. Spark drops a plain cast that one to `double` follows, and its rounding with it.
pub fn integer_as_float(integer: &Expr) -> Expr {
    let (float, (least, greatest)) = (integer.cast(SqlType::Float), integer.range());
    match greatest.max(-least) <= 1 << f32::MANTISSA_DIGITS {
        true => float,
        false => Expr::call("*", [float, Expr::float(1.0, SqlType::Float)], SqlType::Float),
    }
}

/// Whether an operand of `function` must be cast to its own type, which allows NULL throughout.
///
/// Sail infers what may be NULL in an array, infers otherwise once it has optimised, and fails
/// where a lambda or a second array meets the difference. It also has two forms of text, and some
/// functions fail on the one that others give.
pub fn needs_stated_type(function: &str, operand: &Expr) -> bool {
    const OF_ARRAYS: [&str; 10] = [
        "transform",
        "filter",
        "exists",
        "aggregate",
        "array_sort",
        "concat",
        "slice",
        "array",
        "when",
        "coalesce",
    ];
    const OF_TEXT: [&str; 5] = ["split", "regexp_extract", "regexp_extract_all", "conv", "unhex"];
    match (operand.kind(), operand.ty()) {
        (Kind::Literal(_), SqlType::String) | (Kind::Lambda(_), _) => false,
        (_, SqlType::String) => OF_TEXT.contains(&function),
        (_, array @ SqlType::Array(_)) => OF_ARRAYS.contains(&function) && array.is_nameable(),
        _ => false,
    }
}

/// A filter's condition that also keeps the rows on which it is `spoiled` by a fault.
///
/// Spark turns `(a OR f) AND (b OR f)` into `(a AND b) OR f`, which no scan can use if it cannot
/// use `b`. It does not see through `greatest`, which is the same `OR` to a filter.
pub fn or_spoiled(engine: Engine, condition: &Expr, spoiled: &Expr) -> Expr {
    let is_constant = condition.as_bool().or(spoiled.as_bool()).is_some();
    if engine == Engine::Spark && !is_constant && !super::pushdown::is_scannable(condition) {
        return sql!(greatest(condition, spoiled) -> SqlType::Boolean);
    }
    condition.or(spoiled)
}

/// The value, or an error with `message` where `occurs` is true.
///
/// On a batch without rows, Sail evaluates the first result of a `CASE`, so the value comes first.
/// It would make a `CASE` of `bool`s an `OR`, which guards nothing, so those pass as integers.
pub(super) fn raise_where(occurs: &Expr, message: Expr, value: Expr) -> Expr {
    if *value.ty() == SqlType::Boolean && occurs.as_bool() != Some(false) {
        let checked = raise_where(occurs, message, value.cast(SqlType::Int));
        return Expr::call("==", [checked, 1.into()], SqlType::Boolean);
    }
    let raise = sql!(raise_error(message) -> value.ty().clone());
    occurs.is_true().not().select(value, raise)
}
