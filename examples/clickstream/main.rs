//! A clickstream: JSON events are parsed, classified by regular expressions, cut into sessions by a
//! generic function from `library.rs`, and counted by local day.
//!
//! `cargo run --example clickstream -- [--spark]` needs Colure's features `regex` and `chrono-tz`,
//! which this package turns on.

mod job;
mod library;

use colure::chrono_tz::America::New_York;
use colure::prelude::*;

#[tokio::main]
async fn main() -> colure::Result<()> {
    let session = match std::env::args().any(|argument| argument == "--spark") {
        true => Session::builder().local_spark().await?,
        false => Session::local().await?,
    };
    let lines = session.from_rows(job::LOG.lines().map(String::from)).await?;
    job::days(&lines, New_York).show(10).await
}
