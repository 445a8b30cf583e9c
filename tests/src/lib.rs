//! The harness that the specs share.

pub mod edges;
mod engines;
mod files;
pub mod model;
pub mod oracle;
pub mod pipeline;
pub mod proxy;

pub use engines::{block_on, fresh_session, on_both, session, url};
pub use files::{Table, write_parquet};

#[cfg(doctest)]
#[doc = include_str!("../../docs/types.md")]
mod types_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/connecting.md")]
mod connecting_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/errors.md")]
mod errors_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/translates/engine-functions.md")]
mod engine_functions_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/reading.md")]
mod reading_page {}

#[cfg(doctest)]
#[doc = include_str!("../../docs/writing.md")]
mod writing_page {}
