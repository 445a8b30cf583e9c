//! Nexmark's events as three folders of Parquet files.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use colure::prelude::*;
use colure::{TypedStream, Watermarked};
use nexmark::EventGenerator;
use nexmark::config::NexmarkConfig;
use nexmark::event::Event;

/// The benchmark's own.
pub const DELAY: TimeDelta = TimeDelta::seconds(4);
pub const FILES: usize = 10;
pub const FILES_PER_BATCH: u32 = 5;
const EVENTS_PER_SECOND: usize = 1000;
/// Ten seconds before 08:00 UTC, at which Q14's night ends.
const START_MILLIS: u64 = 1_704_095_990_000;

#[derive(Row, Clone)]
pub struct Person {
    pub id: i64,
    pub name: String,
    pub email: String,
    pub card: String,
    pub city: String,
    pub state: String,
    pub at: DateTime<Utc>,
    pub extra: String,
}

#[derive(Row, Clone)]
pub struct Auction {
    pub id: i64,
    pub item: String,
    pub description: String,
    pub initial_bid: i64,
    pub reserve: i64,
    pub at: DateTime<Utc>,
    pub expires: DateTime<Utc>,
    pub seller: i64,
    pub category: i64,
    pub extra: String,
}

#[derive(Row, Clone)]
pub struct Bid {
    pub auction: i64,
    pub bidder: i64,
    pub price: i64,
    pub channel: String,
    pub url: String,
    pub at: DateTime<Utc>,
    pub extra: String,
}

/// A source, without a watermark and with one.
pub struct Source<T> {
    pub plain: TypedStream<T>,
    pub timed: TypedStream<T, Watermarked>,
}

pub struct Events {
    pub people: Source<Person>,
    pub auctions: Source<Auction>,
    pub bids: Source<Bid>,
    /// Q13's side input.
    pub side: TypedDataset<(i64, String)>,
}

impl Events {
    pub async fn open(session: &Session, home: &Path) -> colure::Result<Self> {
        let reader = session.read_stream().files_per_batch(FILES_PER_BATCH);
        macro_rules! source {
            ($ty:ty, $folder:literal) => {{
                let plain = reader.parquet::<$ty>(home.join($folder)).await?;
                Source { timed: query!(plain.watermark(|event| event.at, DELAY)), plain }
            }};
        }
        Ok(Self {
            people: source!(Person, "person"),
            auctions: source!(Auction, "auction"),
            bids: source!(Bid, "bid"),
            side: session.sql(super::sql::SIDE_INPUT).await?,
        })
    }
}

/// Writes the first `files` files of `per_file` events each.
pub fn write(home: &Path, files: usize, per_file: usize) {
    let mut events = generator(START_MILLIS);
    (0..files).for_each(|number| write_file(home, number, events.by_ref().take(per_file)));
}

/// Adds one event of each kind, so much later that it closes every window. They match nothing.
pub fn write_end(home: &Path) {
    let later = generator(START_MILLIS + 30 * 86_400_000);
    let events = [(0, 1_000_000_000), (1, 2_000_000_000), (4, 3_000_000_000)]
        .map(|(kind, offset)| later.clone().with_offset(offset + kind).next().unwrap());
    // In SQL only the rows that pass a later filter move the watermark.
    let events = events.map(|event| match event {
        Event::Person(it) => Event::Person(nexmark::event::Person { state: "or".into(), ..it }),
        Event::Auction(it) => Event::Auction(nexmark::event::Auction { category: 10, ..it }),
        bid => bid,
    });
    write_file(home, FILES, events.into_iter());
}

fn generator(base_time: u64) -> EventGenerator {
    let (first_rate, next_rate) = (EVENTS_PER_SECOND, EVENTS_PER_SECOND);
    EventGenerator::new(NexmarkConfig { base_time, first_rate, next_rate, ..Default::default() })
}

fn write_file(home: &Path, number: usize, events: impl Iterator<Item = Event>) {
    let time = |millis: u64| DateTime::from_timestamp_millis(millis as i64).unwrap();
    let (mut people, mut auctions, mut bids) = (Vec::new(), Vec::new(), Vec::new());
    for event in events {
        match event {
            Event::Person(it) => people.push(Person {
                id: it.id as i64,
                name: it.name,
                email: it.email_address,
                card: it.credit_card,
                city: it.city,
                state: it.state,
                at: time(it.date_time),
                extra: it.extra,
            }),
            Event::Auction(it) => auctions.push(Auction {
                id: it.id as i64,
                item: it.item_name,
                description: it.description,
                initial_bid: it.initial_bid as i64,
                reserve: it.reserve as i64,
                at: time(it.date_time),
                expires: time(it.expires),
                seller: it.seller as i64,
                category: it.category as i64,
                extra: it.extra,
            }),
            Event::Bid(it) => bids.push(Bid {
                auction: it.auction as i64,
                bidder: it.bidder as i64,
                price: it.price as i64,
                channel: it.channel,
                url: it.url,
                at: time(it.date_time),
                extra: it.extra,
            }),
        }
    }
    save(&home.join("person"), number, &people);
    save(&home.join("auction"), number, &auctions);
    save(&home.join("bid"), number, &bids);
}

/// A stream takes files by their age.
fn save<T: Row>(folder: &Path, number: usize, rows: &[T]) {
    let path = folder.join(format!("{number}.parquet"));
    fs::create_dir_all(folder).unwrap();
    colure_tests::write_parquet(&path, rows);
    let time = SystemTime::UNIX_EPOCH + Duration::from_secs(START_MILLIS / 1000 + number as u64);
    fs::File::open(path).unwrap().set_modified(time).unwrap();
}
