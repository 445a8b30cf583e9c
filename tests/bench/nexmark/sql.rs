//! The same queries as Spark's streaming SQL, in a session whose zone is UTC.

use std::path::Path;

use colure::Session;
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::read::{DataSource, ReadType};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};

use super::events::{DELAY, FILES_PER_BATCH};

pub const SIDE_INPUT: &str = "SELECT id AS _1, CAST(id AS STRING) AS _2 FROM range(10000)";

/// The views that start with `timed_` have a watermark.
pub const QUERIES: [(&str, &str); 18] = [
    ("Q0", "SELECT auction, bidder, price, at, extra FROM bid"),
    ("Q1", "SELECT auction, bidder, CAST(0.908 * price AS DECIMAL(23, 3)) AS price, at, extra FROM bid"),
    ("Q2", "SELECT auction, price FROM bid WHERE auction % 123 = 0"),
    ("Q3", "SELECT p.name, p.city, p.state, a.id FROM timed_auction a JOIN timed_person p
            ON a.seller = p.id AND p.at BETWEEN a.at - INTERVAL 60 SECONDS AND a.at + INTERVAL 60 SECONDS
            WHERE a.category = 10 AND p.state IN ('or', 'id', 'ca')"),
    ("Q5", "SELECT inline(filter(counts, it -> it.bids = most)) FROM (
                SELECT max(bids) AS most, collect_list(struct(auction, bids)) AS counts FROM (
                    SELECT auction, count(*) AS bids, window AS hop FROM timed_bid
                    GROUP BY auction, window(at, '10 seconds', '2 seconds'))
                GROUP BY hop)"),
    ("Q7", "SELECT b.auction, b.price, b.bidder, b.at, b.extra FROM timed_bid b JOIN (
                SELECT price, window_time(window) AS last FROM (
                    SELECT max(price) AS price, window FROM timed_bid GROUP BY window(at, '10 seconds'))) m
            ON b.price = m.price AND m.last >= b.at AND m.last < b.at + INTERVAL 10 SECONDS"),
    ("Q8", "SELECT p.id, p.name, p.window.start
            FROM (SELECT id, name, window FROM timed_person GROUP BY id, name, window(at, '10 seconds')) p
            JOIN (SELECT seller, window FROM timed_auction GROUP BY seller, window(at, '10 seconds')) a
            ON p.id = a.seller AND p.window = a.window"),
    ("Q9", "SELECT id, item, seller, category, best.price, -best.earliness AS micros, best.bidder FROM (
                SELECT a.id, a.item, a.seller, a.category,
                    max(struct(b.price, -unix_micros(b.at) AS earliness, b.bidder)) AS best
                FROM timed_auction a JOIN timed_bid b
                ON a.id = b.auction AND b.at BETWEEN a.at AND a.at + INTERVAL 10 SECONDS
                WHERE unix_micros(b.at) <= unix_micros(a.expires)
                GROUP BY a.id, a.item, a.seller, a.category, window(a.at, '10 seconds'))"),
    ("Q10", "SELECT auction, bidder, price, at, extra,
                date_format(at, 'yyyy-MM-dd') AS day, date_format(at, 'HH:mm') AS minute FROM bid"),
    ("Q11", "SELECT bidder, count(*) AS bids, session_window.start, session_window.end FROM timed_bid
             GROUP BY bidder, session_window(at, '10 seconds')"),
    ("Q12", "SELECT bidder, count(*) AS bids, window.start, window.end FROM arrived_bid
             GROUP BY bidder, window(arrived, '10 seconds')"),
    ("Q13", "SELECT auction, bidder, price, at, _2 FROM bid JOIN side ON auction % 10000 = _1"),
    ("Q14", "SELECT auction, bidder, CAST(0.908 * price AS DECIMAL(23, 3)) AS price, at, extra,
                CASE WHEN hour(at) BETWEEN 8 AND 18 THEN 'dayTime'
                     WHEN hour(at) <= 6 OR hour(at) >= 20 THEN 'nightTime' \
                     ELSE 'otherTime' END AS time_of_day,
                length(extra) - length(replace(extra, 'c', '')) AS letters
             FROM bid WHERE 0.908 * price > 1000000 AND 0.908 * price < 50000000"),
    ("Q17", "SELECT auction, window.start, count(*) AS bids, count_if(price < 10000) AS low,
                count_if(price >= 10000 AND price < 1000000) AS middle, count_if(price >= 1000000) AS high,
                min(price) AS least, max(price) AS most, sum(price) DIV count(*) AS mean, sum(price) AS total
             FROM timed_bid GROUP BY auction, window(at, '1 day')"),
    ("Q18", "SELECT bidder, auction, last.at, last.price FROM (
                SELECT bidder, auction, max(struct(at, price)) AS last FROM bid GROUP BY bidder, auction)"),
    ("Q20", "SELECT b.auction, b.bidder, b.price, b.url, b.at, a.item, a.description, a.seller
             FROM timed_bid b JOIN timed_auction a
             ON b.auction = a.id AND a.at BETWEEN b.at - INTERVAL 10 SECONDS AND b.at + INTERVAL 10 SECONDS
             WHERE a.category = 10"),
    ("Q21", "SELECT auction, bidder, price, channel,
                CASE lower(channel) WHEN 'apple' THEN '0' WHEN 'google' THEN '1' WHEN 'facebook' THEN '2'
                    WHEN 'baidu' THEN '3' ELSE regexp_extract(url, '(?:&|^)channel_id=([^&]*)', 1) END AS id
             FROM bid
             WHERE lower(channel) IN ('apple', 'google', 'facebook', 'baidu') \
                OR url RLIKE '(?:&|^)channel_id='"),
    ("Q22", "SELECT auction, bidder, price, channel, get(split(url, '/'), 3) AS first,
                get(split(url, '/'), 4) AS second, get(split(url, '/'), 5) AS third FROM bid"),
];

/// The format of a query's sink, its output mode and its partition columns.
pub fn sink(name: &str) -> (&'static str, &'static str, &'static [&'static str]) {
    match name {
        "Q10" => ("parquet", "append", &["day", "minute"]),
        "Q18" => ("delta", "complete", &[]),
        _ => ("parquet", "append", &[]),
    }
}

/// Makes the views over the events in `home`, as streams or as datasets.
pub async fn create_views(
    session: &Session,
    home: &Path,
    is_streaming: bool,
) -> colure::Result<()> {
    let relation = |kind| Relation { rel_type: Some(kind), ..Default::default() };
    let timed = |rows: Relation, time: &str, delay: i64| {
        let (event_time, delay_threshold) = (time.to_owned(), format!("{delay} seconds"));
        let input = Some(rows.into());
        relation(RelType::WithWatermark(
            proto::WithWatermark { input, event_time, delay_threshold }.into(),
        ))
    };
    for name in ["person", "auction", "bid"] {
        let path = home.join(name).display().to_string();
        let described = format!("DESCRIBE QUERY SELECT * FROM parquet.`{path}`");
        let columns = session.sql::<Column>(described).await?.collect().await?;
        let columns = columns.iter().map(|it| format!("`{}` {}", it.col_name, it.data_type));
        let source = DataSource {
            format: Some("parquet".into()),
            schema: Some(Vec::from_iter(columns).join(", ")),
            options: [("maxFilesPerTrigger".into(), FILES_PER_BATCH.to_string())].into(),
            paths: vec![path],
            ..Default::default()
        };
        let read_type = Some(ReadType::DataSource(source));
        let rows = relation(RelType::Read(proto::Read { is_streaming, read_type }));
        create_view(session, name, rows.clone()).await?;
        create_view(session, &format!("timed_{name}"), timed(rows, "at", DELAY.num_seconds()))
            .await?;
    }
    let arrived = colure_tests::sql::relation("SELECT *, current_timestamp() AS arrived FROM bid");
    create_view(session, "arrived_bid", timed(arrived, "arrived", 0)).await?;
    create_view(session, "side", colure_tests::sql::relation(SIDE_INPUT)).await
}

#[derive(colure::Row)]
struct Column {
    col_name: String,
    data_type: String,
}

async fn create_view(session: &Session, name: &str, rows: Relation) -> colure::Result<()> {
    let (input, name) = (Some(rows), name.to_owned());
    let view =
        proto::CreateDataFrameViewCommand { input, name, replace: true, ..Default::default() };
    session
        .command(proto::Command { command_type: Some(CommandType::CreateDataframeView(view)) })
        .await
}

/// The rows that a query has written in `home`, as SQL.
pub fn written(name: &str, home: &Path) -> String {
    let columns = match name {
        // Spark guesses the types of partitions.
        "Q10" => {
            "* EXCEPT (day, minute), date_format(day, 'yyyy-MM-dd'), left(CAST(minute AS STRING), 5)"
        }
        _ => "*",
    };
    format!("SELECT {columns} FROM {}.`{}`", sink(name).0, super::queries::output(home).display())
}

/// Fails unless the two queries have rows, and the same ones.
pub async fn check_equal(session: &Session, ours: &str, theirs: &str) -> Result<(), String> {
    let counts = format!(
        "SELECT count(*) AS _1, count_if(surplus != 0) AS _2 FROM (
            SELECT sum(side) AS surplus FROM (
                SELECT struct(*) AS row, 1 AS side FROM ({ours}) \
                UNION ALL SELECT struct(*), -1 FROM ({theirs}))
            GROUP BY row)"
    );
    let counts = async { session.sql::<(i64, i64)>(counts).await?.collect().await };
    match counts.await.map_err(|error| error.to_string())?[..] {
        [(1.., 0)] => Ok(()),
        ref counts => Err(format!("of the distinct rows, so many differ: {counts:?}")),
    }
}
