//! Each Nexmark query, as a stream, against its SQL over the same events as a dataset.

#[path = "../bench/nexmark/events.rs"]
mod events;
#[path = "../bench/nexmark/queries.rs"]
mod queries;
#[path = "../bench/nexmark/sql.rs"]
mod sql;

use std::time::Duration;

use crate::harness::*;
use events::Events;

/// Forty seconds of events, in two batches.
const FILES: usize = 8;
const PER_FILE: usize = 5000;

/// Checks the queries that `is_chosen` picks against their SQL. If `needs_end`, later events are
/// added to close their windows.
async fn check(flow: &Flow, needs_end: bool, is_chosen: impl Fn(&str, &str) -> bool) {
    let session = remote_spark().await;
    session.set_config("spark.sql.session.timeZone", "UTC").await.unwrap();
    events::write(&flow.at("dataset"), FILES, PER_FILE);
    sql::create_views(&session, &flow.at("dataset"), false).await.unwrap();
    events::write(&flow.at("stream"), FILES, PER_FILE);
    needs_end.then(|| events::write_end(&flow.at("stream")));
    let events = Events::open(&flow.session, &flow.at("stream")).await.unwrap();
    for (name, text) in sql::QUERIES.into_iter().filter(|(name, text)| is_chosen(name, text)) {
        let running = queries::query(name, &events)(&flow.at(name)).await;
        let progress = async { running?.finished().await }.await;
        assert_eq!(progress.unwrap_or_else(|error| panic!("{name}: {error}")).late_rows, 0);
        let checked = sql::check_equal(&session, &sql::written(name, &flow.at(name)), text).await;
        checked.unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn queries_without_windows_give_what_their_sql_gives() {
    spec(async |flow| check(flow, false, |_, text| !text.contains("window(")).await);
}

#[test]
fn queries_with_windows_give_what_their_sql_gives() {
    spec(async |flow| {
        check(flow, true, |name, text| name != "Q12" && text.contains("window(")).await
    });
}

#[test]
fn windows_by_the_clock_count_each_bid_once() {
    spec(async |flow| {
        events::write(&flow.at("events"), 1, PER_FILE);
        let bids = flow.session.read().parquet::<events::Bid>(flow.at("events/bid")).await.unwrap();
        let counts =
            colure::query!(bids.group_by(|b| b.bidder).map_groups(|id, rows| (id, rows.len())));
        let expected = counts.collect().await.unwrap();

        let events = Events::open(&flow.session, &flow.at("events")).await.unwrap();
        let run = async || queries::query("Q12", &events)(&flow.at("")).await?.finished().await;
        run().await.unwrap();
        // A batch after the window's end closes it.
        tokio::time::sleep(Duration::from_secs(10)).await;
        events::write_end(&flow.at("events"));
        run().await.unwrap();
        type Time = colure::chrono::DateTime<colure::chrono::Utc>;
        let written = flow.rows::<(i64, usize, Time, Time)>("out").await;
        assert_rows(written.into_iter().map(|row| (row.0, row.1)).collect(), expected);
    });
}
