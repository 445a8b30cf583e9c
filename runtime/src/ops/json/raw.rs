//! A value that stays JSON.

use std::fmt;
use std::str::FromStr;

use super::syntax::{self, MAX_DEPTH, Numbers, Object};
use super::{native, parse_node, typed};
use crate::check::{capture, grant, methods, plain, totally_ordered};
use crate::codec::{CodecResult, NotOption, Reader, Row, Writer};
use crate::expr::Expr;
use crate::ops::result::{OPAQUE_ERROR, result};
use crate::ops::text::display::Displayed;
use crate::ops::text::parse::Parses;
use crate::program::Lower;
use crate::types::{Datum, Struct, Type};
use crate::value::Value;

/// JSON of any shape, as a field or in a closure. It is stored as text.
///
/// It keeps what was written but for the spaces between tokens: each digit, each escape, and the
/// order of the keys. Values are equal and ordered as those texts are. The default is `null`.
///
/// ```
/// # use colure_runtime::ops::json::{self, Json};
/// let order: Json = json::parse(r#"{"lines": [{"price": 2.50}]}"#).unwrap();
/// let price = order.get("lines").and_then(|lines| lines.get(0)?.get("price")).unwrap();
/// assert_eq!((price.to_string(), price.parse::<f64>()), ("2.50".into(), Some(2.5)));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Json(String);

/// What [`Json::get`] takes: an object's key, or a position in an array.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a key nor a position in JSON",
    label = "this must be text or a `usize`",
    note = "convert a position with `as usize`, and a number that is a key with `to_string()`"
)]
pub trait JsonKey {
    #[doc(hidden)]
    fn find<'a>(&self, node: &'a str) -> Option<&'a str>;
}

#[diagnostic::do_not_recommend]
impl JsonKey for usize {
    fn find<'a>(&self, node: &'a str) -> Option<&'a str> {
        native::parts(node, '[')?.get(*self).copied()
    }
}

#[diagnostic::do_not_recommend]
impl JsonKey for str {
    fn find<'a>(&self, node: &'a str) -> Option<&'a str> {
        native::Object::of(node)?.get(self)
    }
}

#[diagnostic::do_not_recommend]
impl JsonKey for String {
    fn find<'a>(&self, node: &'a str) -> Option<&'a str> {
        JsonKey::find(self.as_str(), node)
    }
}

#[diagnostic::do_not_recommend]
impl<K: JsonKey + ?Sized> JsonKey for &K {
    fn find<'a>(&self, node: &'a str) -> Option<&'a str> {
        K::find(self, node)
    }
}

impl Json {
    /// An object's value under exactly this key, or an array's element at this position. Of a
    /// repeated key the last counts.
    ///
    /// ```
    /// # use colure_runtime::ops::json::{self, Json};
    /// let order: Json = json::parse(r#"{"id": 7, "note": null}"#).unwrap();
    /// assert!(order.get("id").is_some() && order.get("total").is_none());
    /// ```
    pub fn get(&self, key: impl JsonKey) -> Option<Self> {
        key.find(&self.0).map(|node| Self(node.into()))
    }

    /// The value as a `T`, if it fits, by the rules of [`parse`](super::parse()).
    ///
    /// ```
    /// # use colure_runtime::ops::json::{self, Json};
    /// let order: Json = json::parse(r#"{"id": 7, "note": null}"#).unwrap();
    /// assert_eq!(order.get("id").and_then(|id| id.parse()), Some(7));
    /// ```
    pub fn parse<T: Row>(&self) -> Option<T> {
        parse_node(&self.0)
    }

    /// Whether it is `null`.
    ///
    /// ```
    /// # use colure_runtime::ops::json::{self, Json};
    /// let order: Json = json::parse(r#"{"id": 7, "note": null}"#).unwrap();
    /// assert!(order.get("note").is_some_and(|note| note.is_null()));
    /// ```
    pub fn is_null(&self) -> bool {
        self.0 == "null"
    }
}

impl Default for Json {
    fn default() -> Self {
        Self("null".into())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The error for a text that is not JSON.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the text is not one JSON value, nested at most {MAX_DEPTH} deep")]
#[non_exhaustive]
pub struct NotJson;

impl FromStr for Json {
    type Err = NotJson;

    fn from_str(text: &str) -> Result<Self, NotJson> {
        native::compact(text).map(Self).ok_or(NotJson)
    }
}

#[diagnostic::do_not_recommend]
impl Row for Json {
    fn row_type() -> Type {
        Type::marked(Struct::JSON, Type::String)
    }

    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        reader.text(index)?.parse().map_err(|error| reader.invalid(&error))
    }

    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        writer.text(&self.0)
    }
}

plain! {
    Json = Json::row_type();
    NotJson = Type::marked(OPAQUE_ERROR, Type::String);
}
capture! { Json = |json| Datum::Many(vec![Datum::Text(json.0.clone())]); }
totally_ordered!(Json);
grant!(Displayed: Json);
grant!(NotOption: Json);

#[diagnostic::do_not_recommend]
impl Parses for Json {
    const OWN: Option<Lower> = Some(|call, text| {
        let text = text[0].expr();
        let json = Value::unpack(&Json::row_type(), &syntax::compact(&text));
        result(call, &syntax::is_valid(&text, Numbers::Strict), json, "NotJson".into())
    });
}

methods! {
    impl[] Json {
        "get" [](Json, String) => |call, json, key| found(&Object::new(&syntax::parts(call.engine, &json.pack(), "{")).get(&key.expr()));
        "get" [](Json, usize) => |call, json, position| found(&syntax::parts(call.engine, &json.pack(), "[").at(position.expr()));
        "parse" => |call, json| typed(call, &json.pack());
        "is_null" => |_, json| Value::bool(json.pack().equals("null"));
    }
}

fn found(node: &Expr) -> Value {
    Value::unpack(&Json::row_type(), node).some_if(node.is_not_null())
}
