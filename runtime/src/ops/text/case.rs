//! Upper and lower case.

use crate::check::methods;
use crate::expr::Expr;
use crate::sql;
use crate::types::SqlType;
use crate::value::Value;

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

methods! {
    impl[] String {
        "to_lowercase" => |_, text| Value::text(text.expr().lowercase());
        "to_uppercase" => |_, text| Value::text(text.expr().uppercase());
        "make_ascii_lowercase" as Mutates => |call, text| super::edit(call, ascii_lowercase(&text));
        "make_ascii_uppercase" as Mutates => |call, text| super::edit(call, ascii_uppercase(&text));
    }
    impl[] String | char {
        "to_ascii_lowercase" => |call, text| call.scalar(ascii_lowercase(&text));
        "to_ascii_uppercase" => |call, text| call.scalar(ascii_uppercase(&text));
        "eq_ignore_ascii_case" => |_, a, b| Value::bool(ascii_lowercase(&a).equals(ascii_lowercase(&b)));
    }
}

pub(super) fn ascii_lowercase(text: &Value) -> Expr {
    translate(&text.expr(), UPPER, LOWER, str::to_ascii_lowercase)
}

fn ascii_uppercase(text: &Value) -> Expr {
    translate(&text.expr(), LOWER, UPPER, str::to_ascii_uppercase)
}

fn translate(text: &Expr, from: &str, to: &str, fold: fn(&str) -> String) -> Expr {
    match text.as_text() {
        Some(constant) => Expr::from(&*fold(constant)).with_faults(text.faults()),
        None => sql!(translate(text, from, to) -> SqlType::String),
    }
}
