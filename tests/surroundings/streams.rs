//! Streams through Kafka, on a cluster with an object store, and under kills at random moments.
//!
//! `COLURE_TEST_STREAM_KILLS` sets the number of kills, and `COLURE_TEST_SEED` their moments.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use colure::{Appends, Trigger, TypedStream};
use colure_tests::surroundings::relay::{self, Event, PER_SECOND};
use colure_tests::write_parquet;

use super::*;

#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    id: i64,
    shop: Option<String>,
    #[row(decimal(20, 2))]
    amount: Decimal,
    items: Vec<(String, u32)>,
    at: DateTime<Utc>,
}

fn order(id: i64) -> Order {
    Order {
        id,
        shop: [None, Some("née \"x\"\n".to_owned())][id as usize % 2].clone(),
        amount: dec!(123456789012345678.91) + Decimal::from(id),
        items: vec![("tea".into(), u32::MAX); id as usize % 3],
        at: Event::of(id).at + TimeDelta::microseconds(1),
    }
}

/// A topic's message, as a program that is not Colure sees it.
#[derive(Row, Debug)]
struct Message {
    key: Option<Vec<u8>>,
    value: Vec<u8>,
    partition: i32,
}

async fn messages(session: &Session, topic: &str) -> Vec<Message> {
    let reader = session.read().option("kafka.bootstrap.servers", given("COLURE_TEST_KAFKA"));
    reader.option("subscribe", topic).source("kafka").await.unwrap().collect().await.unwrap()
}

async fn sorted<T: Row + Ord>(rows: Result<TypedDataset<T>>) -> Vec<T> {
    let mut rows = rows.unwrap().collect().await.unwrap();
    rows.sort();
    rows
}

/// Runs the stream on the available input into the folder `place`, and returns that folder's rows.
async fn drained<T: Row + Ord, S: Appends>(
    rows: &TypedStream<T, S>,
    place: &str,
) -> Result<Vec<T>> {
    let writer = rows.write(format!("{place}.checkpoint")).trigger(Trigger::AvailableNow);
    writer.parquet(place).await?.finished().await?;
    Ok(sorted(rows.session().read().parquet(place).await).await)
}

#[test]
fn kafka_gets_no_row_of_a_parquet_file_with_a_wrong_type() {
    on(Server::Streams, async |session| {
        let (home, topic) = (TempDir::new().unwrap(), fresh_name());
        let at = |name: &str| home.path().join(name);
        std::fs::create_dir(at("in")).unwrap();
        let time = Event::of(0).at;
        write_parquet(&at("in/0.parquet"), &[time]);
        let times = session.read_stream().parquet::<DateTime<Utc>>(at("in")).await.unwrap();
        let writer = times.write(at("checkpoint"));
        let running = writer.kafka(&given("COLURE_TEST_KAFKA"), &topic).await.unwrap();
        running.caught_up().await.unwrap();
        write_parquet(&at("next"), &[time.naive_utc()]);
        std::fs::rename(at("next"), at("in/1.parquet")).unwrap();
        assert_fails(running.finished().await, ErrorKind::Schema, &["1.parquet"]);
        assert_eq!(messages(session, &topic).await.len(), 1);
    });
}

#[test]
fn rows_pass_through_kafka_as_json_and_a_bad_message_is_set_apart() {
    on(Server::Streams, async |session| {
        let (home, broker, topic) =
            (TempDir::new().unwrap(), given("COLURE_TEST_KAFKA"), fresh_name());
        let at = |name: &str| home.path().join(name).display().to_string();
        let send = async |ids: std::ops::Range<i64>| {
            let rows = session.from_rows(ids.map(order)).await.unwrap();
            rows.write().mode(SaveMode::Append).parquet(at("in")).await.unwrap();
            let orders = session.read_stream().parquet::<Order>(at("in")).await.unwrap();
            let writer = orders.write(at("sending")).trigger(Trigger::AvailableNow);
            let running = query!(writer.partition_by(|o| o.id)).kafka(&broker, &topic).await;
            running.unwrap().finished().await.unwrap();
        };
        send(0..100).await;
        let sent = messages(session, &topic).await;
        assert!(sent.iter().any(|it| it.key.as_deref() == Some(br#"{"id":7}"#)), "{sent:?}");
        assert_eq!(BTreeSet::from_iter(sent.iter().map(|it| it.partition)).len(), 3);
        let reader = session.read_stream();
        let orders = reader.kafka::<Order>(&broker, &topic).await.unwrap();
        assert_eq!(
            drained(&orders, &at("out")).await.unwrap(),
            Vec::from_iter((0..100).map(order))
        );

        // The second is a message without a value, which is skipped.
        let bad = [Some(r#"{"id":"seven"}"#.to_owned()), None];
        let bad = session.from_rows(bad).await.unwrap().write();
        let bad = bad.option("kafka.bootstrap.servers", &broker).option("topic", &topic);
        bad.mode(SaveMode::Append).unguarded().sink("kafka").await.unwrap();
        send(100..200).await;
        assert_fails(drained(&orders, &at("out")).await, ErrorKind::Value, &["seven", &topic]);
        let (orders, rejects) =
            reader.kafka_records::<Order>(&broker, &topic).await.unwrap().split();
        assert_eq!(
            drained(&orders, &at("out")).await.unwrap(),
            Vec::from_iter((0..200).map(order))
        );
        let texts = drained(&query!(rejects.map(|reject| reject.text)), &at("rejects")).await;
        assert_eq!(texts.unwrap(), [r#"{"id":"seven"}"#]);
    });
}

#[test]
fn kafka_gets_each_total_that_a_batch_changes() {
    on(Server::Streams, async |session| {
        let (home, broker, topic) =
            (TempDir::new().unwrap(), given("COLURE_TEST_KAFKA"), fresh_name());
        let source = home.path().join("in");
        for ids in [vec![0, 1, 3], vec![6]] {
            let rows = session.from_rows(ids.into_iter().map(Event::of)).await.unwrap();
            rows.write().mode(SaveMode::Append).parquet(&source).await.unwrap();
            let events = session.read_stream().parquet::<Event>(&source).await.unwrap();
            let counts =
                query!(events.group_by(|e| e.part).map_groups(|part, rows| (part, rows.len())));
            let writer =
                counts.write(home.path().join("checkpoint")).trigger(Trigger::AvailableNow);
            writer.updates().kafka(&broker, &topic).await.unwrap().finished().await.unwrap();
        }
        let sent = messages(session, &topic).await.into_iter();
        let mut sent = Vec::from_iter(sent.map(|it| String::from_utf8(it.value).unwrap()));
        sent.sort();
        assert_eq!(sent, [r#"{"_1":0,"_2":2}"#, r#"{"_1":0,"_2":3}"#, r#"{"_1":1,"_2":1}"#]);
    });
}

#[test]
fn a_cluster_keeps_its_checkpoint_and_its_files_in_an_object_store() {
    let (source, sink) = (in_s3("s3a"), in_s3("s3a"));
    let (last, late) = (100 * PER_SECOND, 2 * PER_SECOND);
    on(Server::Cluster, async |session| {
        let mut progress = Vec::new();
        for ids in [Vec::from_iter(0..20 * PER_SECOND), vec![late, late, last]] {
            let rows = session.from_rows(ids.into_iter().map(Event::of)).await.unwrap();
            rows.write().mode(SaveMode::Append).parquet(&source).await.unwrap();
            let events = session.read_stream().parquet::<Event>(&source).await.unwrap();
            let counts = query!(
                events
                    .watermark(|e| e.at, TimeDelta::seconds(5))
                    .group_by(|_| ())
                    .tumbling(TimeDelta::seconds(10))
                    .map_groups(|_, _, rows| rows.len() as i64)
            );
            let writer = counts.write(format!("{sink}.checkpoint")).trigger(Trigger::AvailableNow);
            progress.push(writer.parquet(&sink).await.unwrap().finished().await.unwrap().late_rows);
            let unshared = counts.write("/proc/self/cwd/checkpoint").parquet(in_s3("s3a")).await;
            assert_fails(unshared, ErrorKind::Write, &["do not share"]);
        }
        assert_eq!(progress, [0, 2]);
        assert_eq!(sorted::<i64>(session.read().parquet(&sink).await).await, [10 * PER_SECOND; 2]);
    });
    on(Server::Sail, async |session| {
        let rows = session.read().parquet(sink.replace("s3a:", "s3:")).await;
        assert_eq!(sorted::<i64>(rows).await, [10 * PER_SECOND; 2]);
    });
}

#[derive(Debug, Clone, Copy)]
enum Victim {
    /// The program, together with its private engine.
    Both,
    /// Only the program. Its streams keep running in the server until the next program takes over.
    Program,
    Engine,
}

fn setting(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |it| it.parse().unwrap())
}

/// Adds the next second of events.
fn feed(home: &Path, seconds: &mut i64) {
    let ids = *seconds * PER_SECOND..(*seconds + 1) * PER_SECOND;
    write_parquet(&home.join("next"), &Vec::from_iter(ids.map(Event::of)));
    std::fs::rename(home.join("next"), home.join(format!("in/{seconds}.parquet"))).unwrap();
    *seconds += 1;
}

/// How many of the streams have begun a batch that is not done.
fn unfinished(home: &Path) -> usize {
    let last = |path: std::path::PathBuf| {
        let files = std::fs::read_dir(path).unwrap();
        files.filter_map(|it| it.unwrap().file_name().to_str()?.parse::<u64>().ok()).max()
    };
    let folders = ["files", "delta"].map(|name| home.join("checkpoints").join(name));
    folders.iter().filter(|it| last(it.join("offsets")) > last(it.join("commits"))).count()
}

#[test]
fn after_kills_files_and_delta_hold_each_row_once_and_kafka_at_least_once() {
    let folder = TempDir::new().unwrap();
    let home = &folder.path().join(fresh_name());
    std::fs::create_dir_all(home.join("in")).unwrap();
    let (kills, seed) = (setting("COLURE_TEST_STREAM_KILLS", 6), setting("COLURE_TEST_SEED", 0));
    let (mut server, mut seconds, mut cut_off) = (None::<Host>, 0, 0);
    let victims = [Victim::Both, Victim::Program, Victim::Engine].into_iter().cycle();
    for (round, victim) in (0..kills).zip(victims) {
        let engine = match victim {
            Victim::Both => "Streams",
            _ => &server.get_or_insert_with(|| Host::start(ACTOR, Server::Streams)).url,
        };
        let mut command = Command::new(ACTOR);
        let mut program = Actor::start(command.args(["stream", engine]).current_dir(home));
        let mut luck = DefaultHasher::new();
        (seed, round).hash(&mut luck);
        let is_over = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    feed(home, &mut seconds);
                    std::thread::sleep(Duration::from_millis(700));
                }
            });
            // The first kill may come before any batch is done.
            let heard = Vec::from_iter((0..=round.min(1)).map_while(|_| program.hear()));
            std::thread::sleep(Duration::from_millis(luck.finish() % 5000));
            if let Victim::Engine = victim {
                server = None;
            }
            program.kill();
            is_over.store(true, Ordering::Relaxed);
            assert_eq!(heard, ["started", "wrote"][..=round.min(1) as usize], "round {round}");
        });
        std::thread::sleep(Duration::from_secs(1));
        if !matches!(victim, Victim::Program) {
            cut_off += unfinished(home);
        }
    }
    drop(server);
    println!("{kills} kills cut off {cut_off} batches, in {} events", seconds * PER_SECOND);
    assert!(cut_off > 0, "no kill came during a batch");

    let expected = Vec::from_iter((0..seconds * PER_SECOND).map(Event::of));
    // Much later events close the last windows. Their own windows stay open.
    feed(home, &mut (seconds + 1000));
    let own = |mut events: Vec<Event>| {
        events.retain(|event| event.id < seconds * PER_SECOND);
        events
    };
    on(Server::Streams, async |session| {
        for running in relay::start(session, home, Trigger::AvailableNow).await.unwrap() {
            assert_eq!(running.finished().await.unwrap().late_rows, 0);
        }
        let sent =
            session.read_stream().kafka(&given("COLURE_TEST_KAFKA"), &relay::topic(home)).await;
        let mut sent =
            own(drained(&sent.unwrap(), home.join("sent").to_str().unwrap()).await.unwrap());
        println!("Kafka got {} events twice", sent.len().saturating_sub(expected.len()));
        sent.dedup();
        assert!(sent == expected);
    });
    for server in [Server::Streams, Server::Sail] {
        on(server, async |session| {
            for (format, name) in [("parquet", "files"), ("delta", "delta")] {
                let events =
                    own(sorted(session.read().format(format, home.join(name)).await).await);
                assert!(events == expected, "{name} on {server:?} has {} events", events.len());
            }
        });
    }
}
