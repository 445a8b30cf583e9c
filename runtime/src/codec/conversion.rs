//! Fields of foreign types, which are stored through a conversion that their struct names.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use super::{CodecResult, NotOption, Reader, Row, Writer};
use crate::types::{Field, Struct, Type};

/// How a field of the foreign type `T` is stored, for `#[row(with = …)]`.
///
/// An `Option` of a conversion converts an `Option` of its type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no conversion for a field of type `{T}`",
    note = "implement `colure::Conversion<{T}>` for it; `AsText` needs `Display` and `FromStr`",
    note = "for an `Option`, write `with = Option<Conversion>`"
)]
pub trait Conversion<T>: 'static {
    /// The type of the column.
    type Stored: Row;

    /// What is written for the value.
    ///
    /// ```
    /// # use colure_runtime::codec::{AsText, Conversion};
    /// assert_eq!(AsText::store(&std::net::Ipv4Addr::LOCALHOST), "127.0.0.1");
    /// ```
    fn store(value: &T) -> Self::Stored;

    /// The value that was stored. An error fails the action that reads it, and names the column.
    ///
    /// ```
    /// # use colure_runtime::codec::{AsText, Conversion};
    /// let loaded: Result<std::net::Ipv4Addr, _> = AsText::load("localhost".to_owned());
    /// assert!(loaded.is_err());
    /// ```
    fn load(stored: Self::Stored) -> Result<T, String>;
}

/// Stores a value as its `Display` text, and reads it with `FromStr`.
#[derive(Debug)]
pub struct AsText;

#[diagnostic::do_not_recommend]
impl<T: Display + FromStr<Err: Display>> Conversion<T> for AsText {
    type Stored = String;

    fn store(value: &T) -> String {
        value.to_string()
    }

    fn load(text: String) -> Result<T, String> {
        text.parse().map_err(|error| format!("{text:?} does not parse: {error}"))
    }
}

#[diagnostic::do_not_recommend]
impl<T, C: Conversion<T, Stored: NotOption>> Conversion<Option<T>> for Option<C> {
    type Stored = Option<C::Stored>;

    fn store(value: &Option<T>) -> Self::Stored {
        value.as_ref().map(C::store)
    }

    fn load(stored: Self::Stored) -> Result<Option<T>, String> {
        stored.map(C::load).transpose()
    }
}

/// Reads a field through its conversion.
pub fn load<C: Conversion<T>, T>(reader: &Reader, index: usize) -> CodecResult<T> {
    C::load(Row::read(reader, index)?).map_err(|problem| reader.invalid(&problem))
}

/// Writes a field through its conversion.
pub fn store<C: Conversion<T>, T>(value: &T, writer: &mut Writer) -> CodecResult<()> {
    C::store(value).write(writer)
}

/// The type of a field that `C` stores as `stored`.
pub fn converted<C>(stored: Type) -> Type {
    let field = Field::new(Struct::CONVERTED, std::any::type_name::<C>(), stored);
    Type::Struct(Arc::new(Struct { transparent: true, ..Struct::new(vec![field]) }))
}
