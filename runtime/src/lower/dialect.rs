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
    let fits = sql!(abs(estimate) -> SqlType::Double).below(1e30);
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

/// The same value, in a form that stays in its own column. Spark copies an expression of constants
/// into each of its uses before it folds it, which takes exponential time on a chain of them. It
/// does not count a lambda as a constant.
pub fn computed_once(shared: &Expr) -> Expr {
    match reads_no_column(shared) && !shared.has_lambda() {
        true => Expr::array([shared.clone()], shared.ty().clone()).keep(Expr::is_not_null).at(0),
        false => shared.clone(),
    }
}

fn reads_no_column(expr: &Expr) -> bool {
    let mut reads = false;
    Expr::walk([expr], |part| reads |= matches!(part.kind(), Kind::Column(_)));
    !reads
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
    let is_constant = |part: &Expr| part.variables().is_empty() && reads_no_column(part);
    let has_constant = |inner: &Expr| {
        family.iter().filter_map(|name| inner.arguments_of(name)).flatten().any(is_constant)
    };
    *operand.ty() == SqlType::Long && (has_constant(operand) || operand.results().any(has_constant))
}

/// Whether an operand of `function` must be cast to its own type, which allows NULL throughout.
///
/// Sail infers what may be NULL in an array, infers otherwise once it has optimised, and fails
/// where a lambda or a second array meets the difference.
pub fn needs_stated_type(function: &str, operand: &Expr) -> bool {
    let takes_elements = matches!(
        function,
        "transform" | "filter" | "exists" | "aggregate" | "array_sort" | "concat" | "slice"
    );
    takes_elements
        && matches!(operand.ty(), SqlType::Array(_))
        && !matches!(operand.kind(), crate::expr::Kind::Lambda(_))
        && operand.ty().is_nameable()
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
