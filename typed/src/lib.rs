//! Rust closures as Spark Connect queries.

mod connection;
mod error;
mod local;
mod session;

pub use colure_macros::Row;
pub use colure_runtime::Engine;
pub use colure_runtime::codec::Row;
pub use connection::{Batches, Progress};
pub use error::{Error, ErrorKind, Result};
pub use session::{Session, SessionBuilder};

/// What the macros' output refers to.
#[doc(hidden)]
pub mod __private {
    pub use colure_runtime::*;
}
