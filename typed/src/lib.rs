//! Rust closures as Spark Connect queries, on Apache Spark or Sail.
//!
//! **If it compiles, the engine returns what the closure returns in Rust**, with filters pushed
//! down and unused columns unread. What cannot be exact does not compile.
//!
//! ```no_run
//! use colure::prelude::*;
//!
//! #[derive(Row)]
//! struct Sale { branch: String, amount: Decimal }
//!
//! # async fn job() -> colure::Result<()> {
//! let session = Session::local().await?;
//! let sales = session.read().parquet::<Sale>("sales/").await?;
//! let branches = query!(sales.filter(|s| s.amount > dec!(50)).map(|s| s.branch)).collect().await?;
//! # Ok(())
//! # }
//! ```
//!
//! Start with [`Session`], [`Row`](macro@Row), [`query!`] and [`TypedDataset`]. The manual is the
//! repository's `docs` folder.
#![warn(missing_docs)]

// For the rows that are derived here.
extern crate self as colure;

mod connection;
mod dataset;
mod error;
mod explain;
#[doc(hidden)]
pub mod interop;
mod local;
mod macros;
mod plan;
mod read;
#[cfg(feature = "regex")]
pub mod regex;
mod session;
mod storage;
mod stream;
pub mod testing;
mod warehouse;
mod write;

pub use colure_macros::{Row, engine_function, function};
pub use colure_runtime::Engine;
pub use colure_runtime::check::{
    ExactClone, ExactEq, ExactOrd, Key, Ordinal, Own, Ref, Translatable,
};
pub use colure_runtime::codec::{AsText, Columns, Conversion, NotOption, Row};
pub use colure_runtime::ops::Ordered;
pub use colure_runtime::ops::group::{Distance, FrameRows, Group, Statistics, Window};
pub use colure_runtime::program::Function;
pub use connection::{Batches, Progress};
pub use dataset::*;
pub use error::{Error, ErrorKind, Result};
pub use explain::{Explain, Scan};
pub use json::Json;
pub use read::*;
#[cfg(feature = "regex")]
pub use regex::Regex;
pub use session::*;
pub use storage::Paths;
pub use stream::*;
pub use warehouse::*;
pub use write::*;
pub use {arrow, chrono, rust_decimal};

#[cfg(feature = "chrono-tz")]
pub use colure_runtime::chrono_tz;

/// JSON text as values, in closures and outside them.
pub mod json {
    pub use colure_runtime::ops::json::{Json, JsonKey, NotJson, parse};
}

/// What most programs need.
pub mod prelude {
    pub use chrono::{
        DateTime, Datelike, Days, Months, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound,
        TimeDelta, Timelike, Utc, Weekday,
    };
    pub use rust_decimal::{Decimal, RoundingStrategy};

    pub use crate::{Ordered, Row, SaveMode, Session, Statistics, TypedDataset, dec, expr, query};
}

/// What the macros' output refers to.
#[doc(hidden)]
pub mod __private {
    pub use crate::__provides_nothing as provides_nothing;
    #[cfg(feature = "regex")]
    pub use colure_macros::checked_pattern;
    pub use colure_macros::{expr, provided, query};
    pub use colure_runtime::*;
}
