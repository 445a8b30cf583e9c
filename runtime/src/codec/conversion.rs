//! Fields of foreign types, which are stored through a conversion that their struct names.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;
use std::sync::Arc;

use super::{NotOption, Outcome, Reader, Row, Writer};
use crate::check::{Capture, Describe};
use crate::types::{DefaultValue, Field, Struct, Type};
use crate::value::Datum;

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
    fn store(value: &T) -> Self::Stored;

    /// The value that was stored. An error fails the action that reads it, and names the column.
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
pub fn load<C: Conversion<T>, T>(reader: &Reader, index: usize) -> Outcome<T> {
    C::load(Row::read(reader, index)?).map_err(|problem| reader.invalid(&problem))
}

/// Writes a field through its conversion.
pub fn store<C: Conversion<T>, T>(value: &T, writer: &mut Writer) -> Outcome<()> {
    C::store(value).write(writer)
}

/// The type of a field that `C` stores as `stored`.
pub fn converted<C>(stored: Type) -> Type {
    let field = Field::new(Struct::CONVERTED, std::any::type_name::<C>(), stored);
    Type::Struct(Arc::new(Struct { transparent: true, ..Struct::new(vec![field]) }))
}

/// A copy of a field with a conversion.
pub fn converted_datum<C: Conversion<T, Stored: Capture>, T>(value: &T) -> Datum {
    Datum::Many(vec![C::store(value).datum()])
}

/// What `#[row(default)]` gives a field with a conversion.
pub const fn converted_default<C, T>() -> Option<DefaultValue>
where
    C: Conversion<T, Stored: Capture>,
    T: Default,
{
    Some(DefaultValue(|| converted_datum::<C, T>(&T::default())))
}

/// Tells whether closures know `T`: an inherent constant comes before that of [`Foreign`].
#[derive(Debug)]
pub struct Probe<T>(PhantomData<T>);

impl<T: Describe> Probe<T> {
    /// Closures know this type.
    pub const IS_FOREIGN: bool = false;
}

/// The answer of a [`Probe`] for all other types.
pub trait Foreign {
    /// Closures do not know this type.
    const IS_FOREIGN: bool = true;
}

impl<T> Foreign for Probe<T> {}
