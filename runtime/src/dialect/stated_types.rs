//! Types that Sail must be told, since it infers them in two ways.

use crate::Capabilities;
use crate::expr::{Expr, Kind};
use crate::types::SqlType;

/// The value as a key or an argument of an aggregate.
///
/// Sail works out twice whether a choice can be NULL, and fails if only the second time it can. It
/// takes a `try_cast` to be nullable both times.
pub fn aggregated(value: &Expr) -> Expr {
    // Sail computes `max` of a cast by casting the maximum from the files' statistics. That is
    // wrong for a cast to text, which changes the order, so it is wrapped too.
    let mut has_choice = *value.kind() == Kind::Cast && *value.ty() == SqlType::String;
    Expr::walk([value], |part| {
        has_choice |= part.arms().is_some() || part.arguments_of("coalesce").is_some()
    });
    let is_scalar = !matches!(
        value.ty(),
        SqlType::Array(_) | SqlType::Map(..) | SqlType::Struct(_) | SqlType::Null
    );
    if has_choice && is_scalar && !super::raises(value) {
        value.maybe_null()
    } else {
        value.clone()
    }
}

/// Prepares a column for a union. Sail requires both sides to agree on which nested parts are
/// nullable, so all of them are made so. Choices and tests are made nullable as in [`aggregated`].
pub fn united(engine: Capabilities, value: Expr) -> Expr {
    let is_nested = matches!(value.ty(), SqlType::Array(_) | SqlType::Map(..) | SqlType::Struct(_));
    let is_stated = engine.unites_only_equal_nullability() && is_nested && value.ty().is_nameable();
    let is_test = *value.ty() == SqlType::Boolean && !value.children().is_empty();
    match engine.misjudges_nullability() {
        _ if is_stated => value.nullable(),
        true if is_test => value.maybe_null(),
        true => aggregated(&value),
        false => value,
    }
}

/// Whether an operand of `function` must be cast to its own type, which allows NULL throughout.
///
/// Sail infers the nullability inside an array differently before and after optimising, and fails
/// where a lambda or a second array meets the difference. It also has two string types, and some
/// functions reject the one that others return.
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
