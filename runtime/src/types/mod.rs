//! Rust's types and the engines' types, as data.

mod integer;
mod rust;
mod shape;
mod sql;
mod widen;

pub use integer::Int;
pub use rust::{DefaultValue, Digits, Enum, Field, Flattened, Struct, Type, Variant};
pub use sql::{SqlField, SqlType};
