//! A source's text as values.

use colure_runtime::expr::Expr;
pub use colure_runtime::ops::spelled::*;
use colure_runtime::types::SqlType;

use crate::storage::value_fault;

/// Parses `text` as `ty`. If it does not parse, the value has a fault whose message quotes
/// `original`.
pub fn checked(text: &Expr, original: &Expr, ty: &SqlType, column: &str) -> Expr {
    or_complaint(value(text, ty), text, original, column)
}

/// As [`checked`], for a CSV cell.
pub fn checked_cell(text: &Expr, original: &Expr, ty: &SqlType, column: &str) -> Expr {
    or_complaint(cell_value(text, ty), text, original, column)
}

fn or_complaint(value: Expr, text: &Expr, original: &Expr, column: &str) -> Expr {
    let ty = value.ty();
    if *ty == SqlType::String {
        return value;
    }
    let unfit = text.is_not_null().and(value.is_null());
    value.with_faults(&value_fault(&unfit, complaint(column, original, &expected(ty))))
}
