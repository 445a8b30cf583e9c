//! Rust closures as Spark Connect queries.

mod connection;
mod error;
mod local;
mod session;

pub use colure_runtime::Engine;
pub use connection::{Batches, Progress};
pub use error::{Error, ErrorKind, Result};
pub use session::{Session, SessionBuilder};
