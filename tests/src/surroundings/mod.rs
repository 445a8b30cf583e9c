//! Engines in the configurations that users run, and the targets that they write to.
//!
//! `scripts/test-surroundings` starts the S3 store, the database and the Kafka broker, and passes
//! their addresses in environment variables.

mod actor;
pub mod relay;
mod server;
mod target;

pub use actor::Actor;
pub use server::{Host, Server};
pub use target::{Contents, Item, MODES, Target, contents_of, items};

/// What `scripts/test-surroundings` has set a variable to.
pub fn given(variable: &str) -> String {
    std::env::var(variable)
        .unwrap_or_else(|_| panic!("{variable} is not set: run `scripts/test-surroundings`"))
}

/// A random, unused name.
pub fn fresh_name() -> String {
    use std::hash::BuildHasher;
    format!("t{:016x}", std::hash::RandomState::new().hash_one(()))
}

/// A URL in the S3 store at which there is nothing yet.
pub fn in_s3(scheme: &str) -> String {
    format!("{scheme}://{}/{}/out", given("COLURE_TEST_BUCKET"), fresh_name())
}
