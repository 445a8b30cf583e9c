//! `Display`, for `to_string`, `format!` and the messages of panics.

use std::error::Error;
use std::num::{ParseFloatError, ParseIntError};
use std::str::{FromStr, ParseBoolError};

use super::class::Property;
use crate::check::{grant, methods, requirement};
use crate::expr::Expr;
use crate::ops::iter::{InOrder, Iter};
use crate::ops::number::integer::Integer;
use crate::ops::result::OPAQUE_ERROR;
use crate::sql;
use crate::types::{SqlType, Struct, Type};
use crate::value::Value;

requirement! {
    /// A type that the engine can write as Rust's `Display` does.
    Displayed as IsDisplayed:
    "Colure cannot turn a value of type `{Self}` into text",
    "the engines write it differently from Rust",
    "a float would come out as `1.0E7`, so give it a precision, as in `{{:.2}}`, or format it after `collect`",
    "a decimal would come out with its column's digits, so give it a precision, as in `{{:.2}}`",
    "for a type of your own, mark its `impl Display` with `#[colure::function]`",
}
grant!(Displayed: @[T: Integer] T, bool, String, char, chrono::NaiveDate);
grant!(Displayed: ParseIntError, ParseFloatError, ParseBoolError);
// The only such iterators with a `Display` are those of a `char`'s case mapping.
grant!(Displayed: Iter<char, InOrder>);

methods! {
    arguments = crate::ops::time::in_range;
    impl[T] T {
        "to_string" where IsDisplayed<T> => |call, value| {
            display(&call.settled(value)).map_or_else(|| Value::invalid("a value with no text"), Value::text)
        };
    }
}

/// The `Display` text, where the engine can write it.
pub(super) fn display(value: &Value) -> Option<Expr> {
    match value {
        Value::Scalar(Type::Int(_) | Type::Bool | Type::String | Type::Char | Type::Date, expr) => {
            Some(expr.cast(SqlType::String))
        }
        Value::Scalar(Type::Transient(_), text) if *text.ty() == SqlType::String => {
            Some(text.clone())
        }
        Value::Scalar(Type::List(element), characters) if **element == Type::Char => {
            Some(characters.joined_by(""))
        }
        Value::Struct(shape, _) if shape.marker() == Some(OPAQUE_ERROR) => {
            let debug = value.pack();
            let arms =
                parse_errors().map(|(known, shown)| (debug.equals(&*known), Expr::from(&*shown)));
            Some(Expr::case(arms, "{…}".into()))
        }
        Value::Struct(shape, _) if matches!(shape.marker(), Some(Struct::UUID | Struct::JSON)) => {
            Some(value.pack())
        }
        _ => crate::ops::time::display(value),
    }
}

/// The `Debug` and `Display` texts of each error that parsing a primitive gives.
fn parse_errors() -> impl Iterator<Item = (String, String)> {
    fn texts<T: FromStr<Err: Error>>(text: &str) -> Option<(String, String)> {
        text.parse::<T>().err().map(|error| (format!("{error:?}"), error.to_string()))
    }
    let integers = ["", "x", "999", "-999"].map(texts::<i8>);
    integers.into_iter().chain(["", "x"].map(texts::<f64>)).chain([texts::<bool>("")]).flatten()
}

/// A text as `Debug` writes it.
pub(super) fn quoted(text: &Expr) -> Expr {
    let character = Expr::variable(SqlType::String);
    let short = ['\0', '\t', '\r', '\n', '\\', '"']
        .map(|c| (character.equals(&*c.to_string()), Expr::from(&*c.escape_debug().to_string())));
    let hex = sql!(hex(character.code_point().cast(SqlType::Long)) -> SqlType::String);
    let code = Expr::concat([r"\u{".into(), sql!(lower(hex) -> SqlType::String), "}".into()]);
    let long = (Property::Unprintable.class().holds(&character), code);
    let escape =
        Expr::lambda(&[&character], Expr::case(short.into_iter().chain([long]), character.clone()));
    let escaped = sql!(transform(text.chars(), escape) -> SqlType::array(SqlType::String));
    let is_plain = text.has_match(r"[^\x20\x21\x23-\x5b\x5d-\x7e]").not();
    let inside = Expr::usually([(is_plain, text.clone())], escaped.joined_by(""));
    Expr::concat(["\"".into(), inside, "\"".into()])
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
