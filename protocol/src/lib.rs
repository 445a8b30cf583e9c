//! The Spark Connect messages that Colure uses. Use them through the `colure` crate.
//!
//! They are declared in Rust, so that no build needs `protoc`. Names follow prost's rules for
//! Apache Spark's `.proto` files, which say what each field means. `tests/apache.rs` checks every
//! name, number and type against those files.
//!
//! A field or a variant that is left out is skipped when an answer is decoded. A oneof that
//! leaves some out is `non_exhaustive`.
#![allow(clippy::large_enum_variant, reason = "only a message that can hold itself is boxed")]

mod catalogs;
mod commands;
mod execution;
mod expressions;
mod relations;
mod sessions;
mod streams;
mod types;

pub use catalogs::*;
pub use commands::*;
pub use execution::*;
pub use expressions::*;
pub use relations::*;
pub use sessions::*;
pub use streams::*;
pub use types::*;
