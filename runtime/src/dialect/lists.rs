//! Lists: tests on their elements, and where Sail cannot compare or collect them.

use crate::expr::{Expr, Kind};
use crate::types::SqlType;
use crate::{Capabilities, sql};

/// Whether `test` holds with the variable `element` bound to some element of the array.
///
/// A NULL test avoids the lambda where it can, because Spark generates no code for a step with one
/// and runs several times slower. It uses `array_contains` instead, which gives NULL if the value
/// is absent and the array holds a NULL.
pub fn any_element(engine: Capabilities, array: &Expr, element: &Expr, test: Expr) -> Expr {
    let is_plain = element.ty().digits().is_some()
        || matches!(
            element.ty(),
            SqlType::String | SqlType::Double | SqlType::Float | SqlType::Date
        );
    match engine.lambdas_are_slow() && is_plain && test.id() == element.is_null().id() {
        true => searches_for_null(array),
        false => array.exists_as(element, test),
    }
}

fn searches_for_null(array: &Expr) -> Expr {
    let absent = Expr::zero(&array.ty().element());
    let others = sql!(array_remove(array, &absent) -> array.ty().clone());
    array.is_not_null().and(sql!(array_contains(others, absent) -> SqlType::Boolean).is_null())
}

/// Inverts [`any_element`]: if `condition` tests the elements of `array`, returns that test applied
/// to `element`.
pub fn element_test(condition: &Expr, array: &Expr, element: &Expr) -> Option<Expr> {
    if condition.id() == searches_for_null(array).id() {
        return Some(element.is_null());
    }
    let [searched, lambda] = condition.arguments_of("exists")? else { return None };
    let (Kind::Lambda(parameters), [test]) = (lambda.kind(), lambda.children()) else {
        return None;
    };
    // Replacing the variable makes a copy of each shared subexpression, so only a small test is
    // taken.
    let variable =
        parameters.first().filter(|_| searched.id() == array.id() && test.size() < 100)?;
    Some(test.with_variable(*variable, element))
}

/// Whether `function`, run over a window, picks the wrong row for this type of key. There Sail
/// compares only lists of plain values, and treats other lists as equal.
pub fn window_misorders(function: &str, key: &SqlType) -> bool {
    matches!(function, "min_by" | "max_by") && has_list(key)
}

/// What `collect_list` gave, without the NULLs that Sail leaves in if it runs as a window function.
pub fn collected(engine: Capabilities, list: &Expr) -> Expr {
    if engine.collects_nulls_in_windows() { list.keep(Expr::is_not_null) } else { list.clone() }
}

/// Whether a column with this value must come from a generator, which hides that it is constant.
/// Sail uses a constant as its column's bounds, and a later filter fails if Sail cannot compare
/// values of that type.
pub(crate) fn needs_generator(value: &Expr) -> bool {
    let is_nested = match value.ty() {
        SqlType::Array(element) => has_list(element) || !element.fields().is_empty(),
        other => has_list(other),
    };
    is_nested && value.reads_no_column() && !super::raises(value)
}

fn has_list(ty: &SqlType) -> bool {
    matches!(ty, SqlType::Array(_)) || ty.fields().iter().any(|field| has_list(&field.ty))
}
