//! Rust closures as Spark Connect queries.
