//! From a function of a date or a time back to its column, for a filter that a scan can use.

use chrono::NaiveDate;

use crate::expr::{Expr, Kind};
use crate::types::SqlType;

/// The values of `argument`, from `start` up to `end`, at which a monotone function has one result.
pub(super) struct Span {
    pub argument: Expr,
    pub start: i128,
    pub end: i128,
    pub is_falling: bool,
}

/// Inverts the outermost function of `subject`: the range of its argument that gives `value`.
pub(super) fn span(subject: &Expr, value: i128) -> Option<Span> {
    let rising = |argument: Expr, start, end| Span { argument, start, end, is_falling: false };
    let only = |argument: Expr, value| rising(argument, value, value + 1);
    let span = if let Some([date]) = subject.arguments_of("year") {
        rising(date.unclamped(), new_year(value)?, new_year(value + 1)?)
    } else if let Some(micros) = subject.micros_of_date() {
        rising(micros, value * Expr::DAY_MICROS, (value + 1) * Expr::DAY_MICROS)
    } else if let Some(time) = subject.time_counted() {
        only(time, value)
    } else if let Some(count) = count_of(subject) {
        only(count, value)
    } else {
        let (Kind::Call(name), [a, b]) = (subject.kind(), subject.children()) else { return None };
        match (&**name, a.as_integer(), b.as_integer()) {
            ("+" | "try_add", _, Some(step)) => only(counted(a)?, value - step),
            ("-" | "try_subtract", _, Some(step)) => only(counted(a)?, value + step),
            ("-" | "try_subtract", Some(end), _) => {
                Span { is_falling: true, ..only(counted(b)?, end - value) }
            }
            ("try_multiply", _, Some(Expr::DAY_MICROS)) if value % Expr::DAY_MICROS == 0 => {
                only(counted(a)?, value / Expr::DAY_MICROS)
            }
            _ => return None,
        }
    };
    let (least, greatest) = match span.argument.ty() {
        SqlType::Date => Expr::DATES,
        _ => Expr::TIMES,
    };
    (least <= span.start && span.end <= greatest).then_some(span)
}

/// The count that a date or a time was built from.
fn count_of(time: &Expr) -> Option<Expr> {
    let count = match time.ty() {
        SqlType::Date => time.days(),
        SqlType::Timestamp | SqlType::TimestampNtz => time.micros(),
        _ => return None,
    };
    (count.depth() < time.depth()).then(|| uncast(&count))
}

/// The number, if it is the count of a date or a time, moved by constants at most. Other sums are
/// left alone, since their overflow may be a result.
fn counted(number: &Expr) -> Option<Expr> {
    let number = uncast(number);
    let is_sum = ["+", "try_add", "-", "try_subtract"].map(|name| number.arguments_of(name));
    let is_count = match is_sum.into_iter().flatten().next() {
        _ if number.time_counted().is_some() => true,
        Some([a, b]) if b.as_integer().is_some() => counted(a).is_some(),
        Some([a, b]) if a.as_integer().is_some() => counted(b).is_some(),
        _ => false,
    };
    is_count.then_some(number)
}

fn uncast(number: &Expr) -> Expr {
    match (number.kind(), number.children()) {
        (Kind::Cast | Kind::TryCast, [inner]) if inner.ty().integer_range().is_some() => {
            inner.clone()
        }
        _ => number.clone(),
    }
}

fn new_year(year: i128) -> Option<i128> {
    let first = NaiveDate::from_ymd_opt(year.try_into().ok()?, 1, 1)?;
    Some((first - NaiveDate::default()).num_days().into())
}
