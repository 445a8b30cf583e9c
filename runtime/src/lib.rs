//! What Rust operations mean as Spark Connect columns. Use it through the `colure` crate.

pub mod codec;
mod engine;
mod failure;
pub mod schema;
pub mod types;

pub use engine::Engine;
pub use failure::Failure;
pub use spark_connect_proto as proto;
