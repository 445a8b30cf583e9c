//! Rust's types and the engines' types, as data.

mod datum;
mod integer;
mod rust;
mod shape;
mod sql;
mod widen;

pub use datum::{Datum, Handle};
pub use integer::Int;
pub use rust::{DefaultValue, Digits, Enum, Field, Flattened, Struct, Type, Variant};
pub use sql::{SqlField, SqlType};

/// The names under which a `Weekday` is stored.
pub(crate) const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
