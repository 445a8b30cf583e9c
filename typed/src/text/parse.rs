//! A source's text as values.

use colure_runtime::expr::Expr;
pub use colure_runtime::ops::spelled::*;
use colure_runtime::types::SqlType;

use crate::storage::value_fault;

/// The value that `text` spells, with a fault that shows `original` if there is none.
pub fn checked(text: &Expr, original: &Expr, ty: &SqlType, column: &str) -> Expr {
    or_complaint(value(text, ty), text, original, column)
}

/// The same for a cell of a file.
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
