//! Rewrites a filter's condition into an equal one that a scan can use.

mod time;

use time::Span;

use crate::expr::{Comparison, Expr, Kind};
use crate::types::SqlType;

/// Larger conditions are left as they are, since a rewrite repeats their parts.
const MAX_SIZE: u64 = 200;
const MAX_ARMS: usize = 12;

/// The condition with choices turned into `AND` and `OR`, and with comparisons moved from
/// functions of a column to the column.
pub fn pushable(condition: &Expr) -> Expr {
    if condition.size() > MAX_SIZE || condition.has_lambda() {
        return condition.clone();
    }
    let rewritten = rewrite(condition);
    if rewritten.size() > 4 * MAX_SIZE {
        return condition.clone();
    }
    rewritten.replace_faults(condition.faults().clone())
}

fn rewrite(condition: &Expr) -> Expr {
    let rewritten = match (condition.kind(), condition.children()) {
        (Kind::And, all) => Some(Expr::all(all.iter().map(rewrite))),
        (Kind::Or, any) => Some(Expr::any_grouped(any.iter().map(rewrite))),
        (Kind::Not, [inner]) => Some(rewrite(inner).not()),
        (Kind::Case, _) => distribute(condition, &rewrite),
        (Kind::Compare(comparison), [subject, constant]) if constant.as_literal().is_some() => {
            distribute(subject, &|result| rewrite(&result.compare(*comparison, constant)))
                .or_else(|| invert(subject, *comparison, constant))
        }
        (Kind::In, [subject, constants @ ..]) if constants.len() <= MAX_ARMS => {
            let tests: Vec<_> =
                constants.iter().map(|constant| rewrite(&subject.equals(constant))).collect();
            Some(Expr::any_grouped(tests))
        }
        (Kind::Call(name), [subject, rest @ ..]) if matches!(&**name, "isnan" | "startswith") => {
            distribute(subject, &|result| match rest {
                [] => rewrite(&result.is_nan()),
                _ => Expr::call(name, [result].into_iter().chain(rest).cloned(), SqlType::Boolean),
            })
        }
        _ => None,
    };
    rewritten.unwrap_or_else(|| condition.clone())
}

/// Applies `test` to each result of a choice, in place of the choice.
fn distribute(choice: &Expr, test: &dyn Fn(&Expr) -> Expr) -> Option<Expr> {
    let (arms, otherwise) = choice.arms().filter(|_| choice.results().count() <= MAX_ARMS)?;
    let arms: Vec<_> = arms.collect();
    Some(arms.into_iter().rev().fold(test(otherwise), |rest, (when, then)| {
        let (when, then) = (rewrite(when), test(then));
        match (then.as_bool(), rest.as_bool()) {
            (None, None) => when.and(then).or(when.not().and(rest)),
            _ => Expr::choose(vec![(when, then)], rest),
        }
    }))
}

/// Compares a monotone function's argument, in place of its result.
fn invert(subject: &Expr, comparison: Comparison, constant: &Expr) -> Option<Expr> {
    if let (Kind::Cast, [inner]) = (subject.kind(), subject.children())
        && *inner.ty() != SqlType::TimestampNtz
    {
        return Some(rewrite(&uncast(inner, comparison, constant)?));
    }
    let value = constant.as_integer()?;
    let Span { argument, start, end, is_falling } = time::span(subject, value)?;
    let comparison = if is_falling { comparison.swapped() } else { comparison };
    let limit = |value| Expr::integer(value, argument.ty().clone());
    let (from, to) = (limit(start), limit(end));
    if end == start + 1 {
        return Some(rewrite(&argument.compare(comparison, &from)));
    }
    Some(rewrite(&match comparison {
        Comparison::Eq => argument.at_least(from).and(argument.below(to)),
        Comparison::Lt => argument.below(from),
        Comparison::Le => argument.below(to),
        Comparison::Gt => argument.at_least(to),
        Comparison::Ge => argument.at_least(from),
    }))
}

/// The comparison without a cast that keeps every value.
fn uncast(inner: &Expr, comparison: Comparison, constant: &Expr) -> Option<Expr> {
    match (inner.ty(), constant.ty()) {
        (SqlType::Float, SqlType::Double) => {
            let value = constant.as_float().filter(|value| f64::from(*value as f32) == *value)?;
            Some(inner.compare(comparison, &Expr::float(value, SqlType::Float)))
        }
        (_, SqlType::Double) if inner.ty().integer_range().is_some() => {
            // Below this size no integer rounds onto the constant or past it.
            let value = constant.as_float().filter(|value| value.abs() < 1e15)?;
            let floor = value.floor() as i128;
            let literal = match value.fract() == 0.0 {
                true => crate::expr::Literal::Integer(floor),
                false => crate::expr::Literal::Above(floor),
            };
            Some(inner.compare(comparison, &Expr::literal(literal, SqlType::Long)))
        }
        (from, to) if from.digits().is_some() && to.holds(from) => {
            let test = inner.compare(comparison, constant);
            // Comparing an integer with a decimal constant would bring the same cast back, so give
            // up in that case.
            test.children().first().is_none_or(|subject| subject.id() == inner.id()).then_some(test)
        }
        _ => None,
    }
}

/// Derives single-column filters from an `OR`. For each column that every alternative restricts,
/// returns the column and the `OR` of those restrictions.
pub fn implied_by_alternatives(condition: &Expr) -> Vec<(Expr, Expr)> {
    fn implied(condition: &Expr, column: &Expr) -> Expr {
        let parts = condition.children().iter().map(|part| implied(part, column));
        match condition.kind() {
            Kind::And => Expr::all(parts),
            Kind::Or => Expr::any_grouped(parts),
            _ if is_scannable(condition)
                && columns(condition).iter().all(|own| own.id() == column.id()) =>
            {
                condition.without_faults()
            }
            _ => true.into(),
        }
    }
    if *condition.kind() != Kind::Or || condition.size() > 4 * MAX_SIZE {
        return Vec::new();
    }
    let all =
        columns(condition).into_iter().map(|column| (column.clone(), implied(condition, column)));
    all.filter(|(_, test)| test.as_bool().is_none() && test.id() != condition.id()).collect()
}

/// Whether the condition does anything with `value` but compare it.
pub fn computes_with(condition: &Expr, value: &Expr) -> bool {
    let mut is_found = false;
    Expr::walk([condition], |part| {
        is_found |= !matches!(part.kind(), Kind::Compare(_) | Kind::In | Kind::IsNull)
            && part.children().iter().any(|operand| operand.id() == value.id());
    });
    is_found
}

/// The columns that the expression reads.
pub fn columns(expr: &Expr) -> Vec<&Expr> {
    let mut columns = Vec::new();
    Expr::walk([expr], |part| {
        columns.extend(matches!(part.kind(), Kind::Column(_)).then_some(part))
    });
    columns
}

/// Whether a scan can use the condition: it compares columns with constants, and does nothing else.
pub(crate) fn is_scannable(condition: &Expr) -> bool {
    fn is_column(expr: &Expr) -> bool {
        matches!(expr.kind(), Kind::Column(_))
            || matches!(expr.kind(), Kind::Field(_)) && expr.children().iter().all(is_column)
    }
    let tests_column = |operands: &[Expr]| matches!(operands, [subject, constants @ ..] if is_column(subject) && constants.iter().all(|constant| constant.as_literal().is_some()));
    match condition.kind() {
        _ if condition.depth() > MAX_SIZE as usize / 10 => false,
        Kind::And | Kind::Or | Kind::Not => condition.children().iter().all(is_scannable),
        Kind::Compare(_) | Kind::In | Kind::IsNull => tests_column(condition.children()),
        Kind::Call(name) => {
            matches!(&**name, "startswith" | "endswith" | "contains")
                && tests_column(condition.children())
        }
        _ => is_column(condition),
    }
}
