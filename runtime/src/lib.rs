//! What Rust operations mean as Spark Connect columns. Use it through the `colure` crate.
#![warn(missing_docs)]

mod capabilities;
pub mod check;
pub mod codec;
mod decimal_literal;
pub mod dialect;
pub mod expr;
mod failure;
pub mod lower;
pub mod ops;
pub mod program;
pub mod pushdown;
pub mod schema;
pub mod types;

pub use capabilities::{Capabilities, Engine};
#[cfg(feature = "chrono-tz")]
pub use chrono_tz;
pub use decimal_literal::decimal_literal;
pub use failure::Failure;
pub use program::value;
pub use spark_connect_proto as proto;
