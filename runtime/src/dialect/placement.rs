//! Where the engines' optimisers may move an expression, and how often they compute it.

use crate::expr::{Expr, Faults, IdSet, Kind, MOVABLE_DEPTH};
use crate::types::SqlType;
use crate::{Capabilities, pushdown, sql};

/// 15 October 1582, in days since 1970.
pub(crate) const FIRST_GREGORIAN_DAY: i128 = -141_427;

/// A subexpression of up to this many nodes is repeated: that costs less than a lambda.
pub(crate) const SMALL: u64 = 40;

/// Whether a condition must be computed before its filter, where the optimiser cannot move it.
///
/// Both engines substitute columns into a filter that they push down, which undoes all sharing.
/// Sail also fails on a lambda that it has pushed into a scan.
pub fn needs_barrier(engine: Capabilities, condition: &Expr) -> bool {
    let mut distinct = 0;
    Expr::walk([condition], |expr| distinct += expr.children().len() as u64 + 1);
    (engine.fails_on_lambdas_in_scans() && condition.has_lambda())
        || condition.size() > 300.max(4 * distinct)
        || condition.depth() > MOVABLE_DEPTH
}

/// Whether a join's clause must not be pushed into one side. Sail fails on a lambda in a scan, and
/// a large clause may be lowered with lambdas that bind its shared parts.
pub fn must_stay_in_join(engine: Capabilities, clause: &Expr) -> bool {
    engine.fails_on_lambdas_in_scans() && (clause.has_lambda() || clause.size() > SMALL)
}

/// Whether a part of a join's key must be computed where the optimiser cannot see into it.
///
/// A comparison with a constant is a filter to both engines, which they push under earlier steps.
/// Sail also makes filters for its scans from any key, and those fail on lambdas, lists and
/// structs. And it refuses a part that differs from an `earlier` one only in casts.
pub fn key_needs_barrier(engine: Capabilities, part: &Expr, earlier: &[Expr]) -> bool {
    let is_nested = matches!(part.ty(), SqlType::Array(_) | SqlType::Struct(_));
    let read = |expr| pushdown::columns(expr).into_iter().map(Expr::id).collect::<IdSet>();
    let is_alike = earlier.iter().any(|other| read(other) == read(part));
    part.reads_no_column()
        || engine.fails_on_complex_join_keys() && (is_nested || part.has_lambda() || is_alike)
}

/// Whether an expression of `size` nodes that is used twice should become a column. Copies are slow
/// to plan, and for decimals slow to compute. The limit is lower if `is_checked`, because Spark
/// shares nothing between a fault's test and the value that it guards.
pub(crate) fn is_worth_a_column(expr: &Expr, size: u64, is_checked: bool) -> bool {
    let is_decimal = |expr: &Expr| matches!(expr.ty(), SqlType::Decimal(_));
    let is_slow = match (expr.kind(), expr.children()) {
        (Kind::Call(name), _)
            if ["rlike", "regexp_extract", "substring_index", "split_part"].contains(&&**name) =>
        {
            true
        }
        (Kind::TryCast, [operand]) => *operand.ty() == SqlType::String,
        (Kind::Call(name), _) => {
            is_decimal(expr) && ["*", "try_multiply", "/", "%", "coalesce"].contains(&&**name)
        }
        (Kind::Cast, [operand]) => is_decimal(operand) && *expr.ty() == SqlType::Long,
        _ => false,
    };
    is_slow || size > if is_checked { 3 } else { 20 }
}

/// Makes the operand of a slow function NULL unless `condition` holds. Spark computes repeated
/// subexpressions before the `AND` that would skip them, but is quick on a NULL.
pub fn needed_where(engine: Capabilities, operand: &Expr, condition: &Expr) -> Expr {
    if engine.hoists_common_subexpressions() { operand.only_if(condition) } else { operand.clone() }
}

/// Keeps Spark from inlining a shared constant column. Spark copies such an expression into each
/// use before folding it, which is exponential on a chain of them. Wrapping it in a lambda makes it
/// look non-constant.
pub fn computed_once(shared: &Expr) -> Expr {
    match shared.reads_no_column() && !shared.has_lambda() {
        true => Expr::array([shared.clone()], shared.ty().clone()).keep(Expr::is_not_null).at(0),
        false => shared.clone(),
    }
}

/// A filter's condition that also keeps the rows on which it is `spoiled` by a fault.
///
/// Spark turns `(a OR f) AND (b OR f)` into `(a AND b) OR f`, which cannot be pushed down if `b`
/// cannot. In a filter, `greatest` means the same as `OR`, and Spark does not rewrite it.
pub fn or_spoiled(engine: Capabilities, condition: &Expr, spoiled: &Expr) -> Expr {
    let is_constant = condition.as_bool().or(spoiled.as_bool()).is_some();
    if engine.factors_out_common_disjuncts() && !is_constant && !pushdown::is_scannable(condition) {
        return sql!(greatest(condition, spoiled) -> SqlType::Boolean);
    }
    condition.or(spoiled)
}

/// If a comparison with this constant must stay out of Spark's scans, the function that turns both
/// sides into plain counts. A pushed constant goes through the Julian calendar, which lacks ten
/// days of 1582, and an instant through JVM zones, which lack changes before 1900.
pub(crate) fn compared_as_count(constant: &Expr) -> Option<&'static str> {
    const LEFT_OUT: std::ops::Range<i128> = FIRST_GREGORIAN_DAY - 10..FIRST_GREGORIAN_DAY;
    const SECOND_DAY_OF_1900: i128 = -25_566;
    match (constant.ty(), constant.as_integer()?) {
        (SqlType::Date, days) if LEFT_OUT.contains(&days) => Some("unix_date"),
        (SqlType::Timestamp, micros) if micros < SECOND_DAY_OF_1900 * Expr::DAY_MICROS => {
            Some("unix_micros")
        }
        _ => None,
    }
}

/// The value, or an error with `message` where `occurs` is true.
///
/// The value is the first branch, because Sail evaluates that one even on an empty batch. A boolean
/// goes through an integer, because Sail rewrites a boolean `CASE` as an `OR`, which would no
/// longer guard the error.
pub(crate) fn raise_where(occurs: &Expr, message: Expr, value: Expr) -> Expr {
    if *value.ty() == SqlType::Boolean && occurs.as_bool() != Some(false) {
        let checked = raise_where(occurs, message, value.cast(SqlType::Int));
        return Expr::call("==", [checked, 1.into()], SqlType::Boolean);
    }
    let raise = sql!(raise_error(message) -> value.ty().clone());
    occurs.is_true().not().select(value, raise)
}

/// Whether the expression can raise an error, and so must not be moved.
pub(crate) fn raises(expr: &Expr) -> bool {
    // For a `bool`, `raise_where` puts the raising `CASE` inside a comparison.
    let expr = expr.arguments_of("==").and_then(<[_]>::first).unwrap_or(expr);
    std::iter::once(expr)
        .chain(expr.results())
        .any(|result| result.arguments_of("raise_error").is_some())
}

impl Expr {
    /// The value, or an error on a row with one of `faults`. The one expression that can raise: it
    /// belongs only where no engine evaluates it on rows that an earlier step drops.
    pub fn raising(&self, faults: &Faults) -> Expr {
        // Sail turns a boolean `CASE` into `AND` and `OR`, and then raises on rows without a fault.
        if *self.ty() == SqlType::Boolean && !faults.is_empty() {
            return self.cast(SqlType::Int).raising(faults).equals(1);
        }
        if let Some((occurs, message)) = faults.by_number() {
            return raise_where(&occurs, message, self.without_faults());
        }
        let occurs = match faults.occurs() {
            // A bare `raise_error` would have no type.
            always if always.as_bool() == Some(true) => {
                Expr::call("not", [false.into()], SqlType::Boolean)
            }
            sometimes => sometimes,
        };
        raise_where(&occurs, faults.known_message(), self.without_faults())
    }

    /// [`Self::raising`] for the value's own faults.
    pub fn checked(&self) -> Expr {
        self.raising(self.faults())
    }
}
