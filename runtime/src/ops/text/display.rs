//! `Display`, for `to_string`, `format!` and the messages of panics.

use crate::check::{grant, methods, requirement};
use crate::expr::Expr;
use crate::ops::number::integer::Integer;
use crate::ops::result::OPAQUE_ERROR;
use crate::types::{SqlType, Type};
use crate::value::Value;

requirement! {
    /// A type that the engine can write as Rust's `Display` does.
    Displayed as IsDisplayed:
    "Colure cannot turn a value of type `{Self}` into text",
    "the engines write it differently from Rust",
    "a float would come out as `1.0E7`, and a decimal with its column's digits: keep it a number and format it after `collect`",
    "for a type of your own, write a `match` or format its fields",
}
grant!(Displayed: @[T: Integer] T, bool, String, char, chrono::NaiveDate);

methods! {
    impl[T] T {
        "to_string" where IsDisplayed<T> => |_, value| Value::text(display(&value).unwrap_or("".into()));
        // A placeholder of `format!`. Its second argument is the text between the colon and the brace.
        "{:}" where IsDisplayed<T> => |_, value| Value::text(display(&value).unwrap_or("".into()));
        // A panic is never refused for its message: what has no exact text stays a placeholder.
        "{panic}" => |_, value| Value::text(display(&value).unwrap_or("{…}".into()));
    }
}

fn display(value: &Value) -> Option<Expr> {
    let is_shown =
        matches!(value.ty(), Type::Int(_) | Type::Bool | Type::String | Type::Char | Type::Date);
    is_shown.then(|| value.expr().cast(SqlType::String))
}

/// The `Debug` text, where the engine can write it.
pub(crate) fn debug(value: &Value) -> Option<Expr> {
    match value {
        Value::Struct(shape, _) if shape.marker() == Some(OPAQUE_ERROR) => Some(value.pack()),
        Value::Scalar(Type::Int(_) | Type::Bool | Type::Date, _) => display(value),
        Value::Option(present, content) => {
            let some = Expr::concat(["Some(".into(), debug(content)?, ")".into()]);
            Some(present.select(some, "None"))
        }
        _ => None,
    }
}
