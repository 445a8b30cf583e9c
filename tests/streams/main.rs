//! Streams on a real Spark, with the same closures over a `Vec` as the oracle.

mod checkpoints;
mod failures;
mod harness;
mod nexmark;
mod outputs;
mod running;
mod sources;
mod steps;
mod windows;
