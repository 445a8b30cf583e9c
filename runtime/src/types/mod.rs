//! Rust's types and the engines' types, as data.

mod integer;
mod rust;
mod sql;

pub use integer::Int;
pub use rust::{Digits, Enum, Field, Struct, Type, Variant};
pub use sql::{SqlField, SqlType};
