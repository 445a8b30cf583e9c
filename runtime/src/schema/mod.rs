//! The engines' schemas: their wire forms, and whether a row type can read one.

mod arrow_types;
mod check;
mod display;
pub(crate) mod layout;
mod mismatch;
mod proto_types;

pub use arrow_types::columns_from_arrow;
pub use check::{bind, check, find};
pub use layout::{RustName, fields};
pub use mismatch::{Mismatches, reader_of};
pub use proto_types::columns_from_proto;
