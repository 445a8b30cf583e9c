//! Colure's closures and datasets for programs written on spark-connect-rs. Start at [`Bridge`].

#![warn(missing_docs)]

mod bridge;
mod columns;
mod error;
mod wire;

pub use bridge::Bridge;
pub use columns::Columns;
pub use error::to_error;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/spark-connect-rs.md")]
struct Manual;
