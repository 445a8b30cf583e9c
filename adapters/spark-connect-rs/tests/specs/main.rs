//! The adapter on real Sail and real Spark, with the Rust closure as the oracle.

mod columns;
mod conversions;
mod harness;
mod pushdown;
mod sessions;
