//! The Nexmark queries that Spark can stream, as closures. `docs/streams.md` lists the others.

use std::path::{Path, PathBuf};

use colure::prelude::*;
use colure::{Appends, RunningStream, StreamWriter, Trigger, TypedStream};
use futures::FutureExt;
use futures::future::LocalBoxFuture;

use super::events::{Bid, Events};

/// Starts a query with its checkpoint and its output in a folder.
pub type Start = Box<dyn Fn(&Path) -> LocalBoxFuture<'static, colure::Result<RunningStream>>>;

const WINDOW: TimeDelta = TimeDelta::seconds(10);
/// How far from its auction a bid is looked for. Auctions last a few seconds.
const AUCTION_TIME: TimeDelta = TimeDelta::seconds(10);
/// How far from an auction its seller is looked for.
const SELLER_TIME: TimeDelta = TimeDelta::seconds(60);

colure::engine_function! {
    fn current_timestamp() -> DateTime<Utc>;
}

#[derive(Row)]
struct Converted {
    auction: i64,
    bidder: i64,
    #[row(decimal(23, 3))]
    price: Decimal,
    at: DateTime<Utc>,
    extra: String,
}

#[colure::function]
fn in_euros(bid: Bid) -> Converted {
    let price = Decimal::from(bid.price) * dec!(0.908);
    Converted { auction: bid.auction, bidder: bid.bidder, price, at: bid.at, extra: bid.extra }
}

#[derive(Row)]
struct Logged {
    auction: i64,
    bidder: i64,
    price: i64,
    at: DateTime<Utc>,
    extra: String,
    day: String,
    minute: String,
}

#[derive(Row)]
struct Classified {
    #[row(flatten)]
    bid: Converted,
    time_of_day: String,
    letters: usize,
}

pub fn query(name: &str, events: &Events) -> Start {
    let Events { people, auctions, bids, side } = events;
    match name {
        "Q0" => files(query!(bids.plain.map(|b| (b.auction, b.bidder, b.price, b.at, b.extra)))),
        "Q1" => files(query!(bids.plain.map(|b| in_euros(b)))),
        "Q2" => {
            files(query!(bids.plain.filter(|b| b.auction % 123 == 0).map(|b| (b.auction, b.price))))
        }
        "Q3" => files(query!(
            auctions
                .timed
                .filter(|a| a.category == 10)
                .join_within(
                    &people.timed.filter(|p| matches!(p.state.as_str(), "or" | "id" | "ca")),
                    |a| a.seller,
                    |p| p.id,
                    -SELLER_TIME..=SELLER_TIME
                )
                .map(|(a, p)| (p.name, p.city, p.state, a.id))
        )),
        "Q5" => files(query!(
            bids.timed
                .group_by(|b| b.auction)
                .sliding(WINDOW, WINDOW / 5)
                .map_groups(|auction, _, bids| (auction, bids.len()))
                .group_by(|_| ())
                .tumbling(WINDOW / 5)
                .map_groups(|_, _, counts| (counts.iter().map(|c| c.1).max(), counts.to_vec()))
                .flat_map(|(most, counts)| counts
                    .into_iter()
                    .filter(|c| Some(c.1) == most)
                    .collect::<Vec<_>>())
        )),
        "Q7" => {
            let highest = query!(
                bids.timed.group_by(|_| ()).tumbling(WINDOW).map_groups(|_, _, bids| bids
                    .iter()
                    .map(|b| b.price)
                    .max()
                    .unwrap_or(0))
            );
            // A window's result has the time of its last microsecond.
            let same_window = TimeDelta::zero()..=WINDOW - TimeDelta::microseconds(1);
            files(query!(
                bids.timed
                    .join_within(&highest, |b| b.price, |price| *price, same_window)
                    .map(|(b, _)| (b.auction, b.price, b.bidder, b.at, b.extra))
            ))
        }
        "Q8" => {
            let sellers = query!(
                auctions
                    .timed
                    .group_by(|a| a.seller)
                    .tumbling(WINDOW)
                    .map_groups(|seller, _, _| seller)
            );
            files(query!(
                people
                    .timed
                    .group_by(|p| (p.id, p.name.clone()))
                    .tumbling(WINDOW)
                    .map_groups(|(id, name), window, _| (id, name, window.start))
                    .join_within(&sellers, |p| p.0, |id| *id, TimeDelta::zero()..=TimeDelta::zero())
                    .map(|(person, _)| person)
            ))
        }
        "Q9" => files(query!(
            auctions
                .timed
                .join_within(&bids.timed, |a| a.id, |b| b.auction, TimeDelta::zero()..=AUCTION_TIME)
                .filter(|(a, b)| b.at <= a.expires)
                .group_by(|(a, _)| (a.id, a.item.clone(), a.seller, a.category))
                .tumbling(WINDOW)
                .map_groups(|auction, _, pairs| {
                    let bids =
                        pairs.iter().map(|(_, b)| (b.price, -b.at.timestamp_micros(), b.bidder));
                    (auction, bids.max().unwrap_or((0, 0, 0)))
                })
                .map(|(a, (price, earliness, bidder))| (
                    a.0, a.1, a.2, a.3, price, -earliness, bidder
                ))
        )),
        "Q10" => {
            let logged = query!(bids.plain.map(|b| Logged {
                auction: b.auction,
                bidder: b.bidder,
                price: b.price,
                at: b.at,
                extra: b.extra,
                day: b.at.format("%Y-%m-%d").to_string(),
                minute: b.at.format("%H:%M").to_string(),
            }));
            Box::new(move |home| {
                let writer = query!(writer(&logged, home).partition_by(|b| (b.day, b.minute)));
                writer.parquet(output(home)).boxed_local()
            })
        }
        "Q11" => files(query!(
            bids.timed
                .group_by(|b| b.bidder)
                .sessions(WINDOW)
                .map_groups(|bidder, window, bids| (bidder, bids.len(), window.start, window.end))
        )),
        "Q12" => files(query!(
            bids.plain
                .watermark(|_| current_timestamp(), TimeDelta::zero())
                .group_by(|b| b.bidder)
                .tumbling(WINDOW)
                .map_groups(|bidder, window, bids| (bidder, bids.len(), window.start, window.end))
        )),
        "Q13" => files(query!(
            bids.plain
                .join(side, |b| b.auction % 10_000, |s| s.0)
                .map(|(b, s)| (b.auction, b.bidder, b.price, b.at, s.1))
        )),
        "Q14" => files(query!(
            bids.plain
                .map(|b| in_euros(b))
                .filter(|b| b.price > dec!(1000000) && b.price < dec!(50000000))
                .map(|bid| Classified {
                    time_of_day: match bid.at.hour() {
                        8..=18 => "dayTime".to_owned(),
                        0..=6 | 20.. => "nightTime".to_owned(),
                        _ => "otherTime".to_owned(),
                    },
                    letters: bid.extra.matches('c').count(),
                    bid,
                })
        )),
        "Q17" => files(query!(
            bids.timed.group_by(|b| b.auction).tumbling(TimeDelta::days(1)).map_groups(
                |auction, day, bids| {
                    let prices = || bids.iter().map(|b| b.price);
                    (
                        auction,
                        day.start,
                        bids.len(),
                        prices().filter(|price| *price < 10_000).count(),
                        prices().filter(|price| (10_000..1_000_000).contains(price)).count(),
                        prices().filter(|price| *price >= 1_000_000).count(),
                        prices().min(),
                        prices().max(),
                        prices().sum::<i64>() / bids.len() as i64,
                        prices().sum::<i64>(),
                    )
                }
            )
        )),
        "Q18" => {
            let last = query!(
                bids.plain
                    .group_by(|b| (b.bidder, b.auction))
                    .map_groups(|key, bids| (key, bids.iter().map(|b| (b.at, b.price)).max()))
                    .map(|(key, last)| (key.0, key.1, last.map(|it| it.0), last.map(|it| it.1)))
            );
            Box::new(move |home| writer(&last, home).complete().delta(output(home)).boxed_local())
        }
        "Q20" => files(query!(
            bids.timed
                .join_within(
                    &auctions.timed.filter(|a| a.category == 10),
                    |b| b.auction,
                    |a| a.id,
                    -AUCTION_TIME..=AUCTION_TIME
                )
                .map(|(b, a)| (
                    b.auction,
                    b.bidder,
                    b.price,
                    b.url,
                    b.at,
                    a.item,
                    a.description,
                    a.seller
                ))
        )),
        "Q21" => {
            let in_url = colure::regex!("(?:&|^)channel_id=([^&]*)");
            files(query!(bids.plain.filter_map(|b| {
                let id = match b.channel.to_lowercase().as_str() {
                    "apple" => "0".to_owned(),
                    "google" => "1".to_owned(),
                    "facebook" => "2".to_owned(),
                    "baidu" => "3".to_owned(),
                    _ => in_url.captures(&b.url)?[1].to_owned(),
                };
                Some((b.auction, b.bidder, b.price, b.channel, id))
            })))
        }
        "Q22" => files(query!(bids.plain.map(|b| {
            let folder = |depth: usize| b.url.split('/').nth(depth).map(|it| it.to_owned());
            (b.auction, b.bidder, b.price, b.channel.clone(), folder(3), folder(4), folder(5))
        }))),
        _ => panic!("there is no query {name}"),
    }
}

pub fn output(home: &Path) -> PathBuf {
    home.join("out")
}

fn writer<T: Row, S>(stream: &TypedStream<T, S>, home: &Path) -> StreamWriter<T, S> {
    stream.write(home.join("checkpoint")).trigger(Trigger::AvailableNow)
}

fn files<T: Row + 'static, S: Appends + 'static>(stream: TypedStream<T, S>) -> Start {
    Box::new(move |home| writer(&stream, home).parquet(output(home)).boxed_local())
}
