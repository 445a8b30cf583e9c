//! What Rust operations mean as Spark Connect columns. Use it through the `colure` crate.

mod engine;
mod failure;
pub mod types;

pub use engine::Engine;
pub use failure::Failure;
pub use spark_connect_proto as proto;
