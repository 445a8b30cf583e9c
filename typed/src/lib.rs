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
//! | To | See |
//! |---|---|
//! | Write a first job | The [tutorial](manual::tutorial), or [the page for Spark's users](manual::from_spark) |
//! | Start or reach an engine | [`Session`]; [`Wait`] if the program has no async runtime |
//! | Describe rows | [`Row`](macro@Row) |
//! | Read, transform and write them | [`Reader`], [`query!`], [`TypedDataset`], [`Writer`] |
//! | Learn what a closure may do | [What translates](manual::translates), and [the promise](manual::promise) |
//! | Look up anything else | The [`manual`] |
//!
//! The features `regex`, `uuid` and `chrono-tz` add those types.
#![warn(missing_docs)]

// `#[derive(Row)]` names this crate as `colure`, also for the rows that are derived inside it.
extern crate self as colure;

mod blocking;
mod connection;
mod dataset;
mod error;
mod explain;
mod ignored;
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
mod text;
mod warehouse;
mod write;

pub use blocking::Wait;
/// Derives [`Row`](trait@Row).
///
/// ```
/// use colure::prelude::*;
///
/// #[derive(Row)]
/// #[row(rename_all = "camelCase")]
/// struct Sale {
///     shop_name: String,
///     #[row(decimal(18, 2))]
///     amount: Decimal,
///     note: Option<String>,
/// }
/// ```
///
/// A field whose type no column holds does not compile.
///
pub use colure_macros::Row;
/// Declares an engine's own function.
///
/// ```
/// colure::engine_function! {
///     fn soundex(text: &str) -> String;
/// }
/// ```
///
pub use colure_macros::engine_function;
/// Marks a helper for closures.
///
/// ```
/// # use colure::prelude::*;
/// #[colure::function]
/// fn gross(net: Decimal) -> Decimal {
///     (net * dec!(1.19)).round_dp(2)
/// }
///
/// # fn example(prices: TypedDataset<Decimal>) {
/// let with_tax = query!(prices.map(|net| gross(net)));
/// # }
/// ```
///
/// A body that has no exact translation does not compile.
///
pub use colure_macros::function;
pub use colure_runtime::Engine;
pub use colure_runtime::check::Function;
pub use colure_runtime::check::{
    ExactClone, ExactEq, ExactOrd, Key, Ordinal, Own, Ref, Translatable,
};
pub use colure_runtime::codec::{AsText, Columns, Conversion, NotOption, Row};
pub use colure_runtime::ops::Ordered;
pub use colure_runtime::ops::group::{Distance, FrameRows, Group, Statistics, Window};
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

/// The manual, with a module for each page. Start with the [tutorial](manual::tutorial).
// The workspace's tests compile the pages' examples, with the crates that those need.
#[cfg(all(doc, not(doctest)))]
pub mod manual {
    colure_macros::manual!();
}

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

    pub use crate::{
        Ordered, Row, SaveMode, Session, Statistics, TypedDataset, TypedTable, Wait, dec, expr,
        query,
    };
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
