//! One Spark for all the specs, and the folders of one stream.

use std::fmt::Debug;
use std::fs;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use colure::prelude::*;
use colure::{
    Appends, ErrorKind, NoWatermark, Result, StreamProgress, Trigger, TypedStream, Watermarked,
};
use colure_tests::surroundings::Server;
use colure_tests::{block_on, write_parquet};
use tempfile::TempDir;

/// A zone that changes to daylight saving time during the specs' events.
const TIME_ZONE: (&str, &str) = ("spark.sql.session.timeZone", "America/New_York");
/// How far out of order [`clicks`] are.
pub const DELAY: TimeDelta = TimeDelta::minutes(10);

/// A private Spark with Delta, which shares the program's disk.
pub fn spark() -> Session {
    static SPARK: OnceLock<Session> = OnceLock::new();
    let start = async {
        let builder = Server::quick_spark().config(TIME_ZONE.0, TIME_ZONE.1);
        builder.with_delta().local_spark().await.unwrap()
    };
    // On a thread of its own, since the caller may be inside `block_on` already.
    SPARK.get_or_init(|| std::thread::spawn(|| block_on(start)).join().unwrap()).clone()
}

/// A session that connects to the same Spark as to a remote server.
pub async fn remote_spark() -> Session {
    Session::connect(spark().local_url().unwrap()).await.unwrap()
}

/// Runs a spec in new folders.
pub fn spec(body: impl AsyncFnOnce(&Flow)) {
    block_on(body(&Flow::new(spark())));
}

#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Click {
    pub id: i64,
    pub user: Option<i32>,
    pub page: String,
    pub cents: i64,
    pub at: DateTime<Utc>,
}

/// The time this many seconds after a fixed start, which is an hour before the clocks change.
pub fn second(seconds: i64) -> DateTime<Utc> {
    "2024-03-10T06:00:00Z".parse::<DateTime<Utc>>().unwrap() + TimeDelta::seconds(seconds)
}

pub fn click(id: i64, seconds: i64) -> Click {
    Click { id, user: Some(1), page: "home".into(), cents: 1, at: second(seconds) }
}

/// Three hours of clicks, out of order by less than [`DELAY`].
pub fn clicks() -> Vec<Click> {
    let make = |id: i64| {
        let random = (id * 2_654_435_761) >> 7;
        Click {
            id,
            user: Some((random % 7) as i32).filter(|user| *user != 0),
            page: ["home", "cart", "a b", "née"][random as usize / 7 % 4].into(),
            cents: random % 2001 - 1000,
            at: second(id * 18 - random % 590) + TimeDelta::microseconds(random % 3 * 499_999),
        }
    };
    (0..600).map(make).collect()
}

/// A click so much later than the others that it closes their windows.
pub fn last_click() -> Click {
    Click { user: Some(-1), ..click(-1, 30 * 86_400) }
}

/// A source's folder `in`, and beside it the checkpoints and sinks.
pub struct Flow {
    pub session: Session,
    home: TempDir,
    files: AtomicU64,
}

impl Flow {
    pub fn new(session: Session) -> Self {
        let flow = Self { session, home: TempDir::new().unwrap(), files: 0.into() };
        fs::create_dir(flow.at("in")).unwrap();
        flow
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Adds a Parquet file to `in`.
    pub fn feed<T: Row>(&self, rows: &[T]) {
        self.feed_to("in", rows);
    }

    pub fn feed_to<T: Row>(&self, folder: &str, rows: &[T]) {
        write_parquet(&self.at("next"), rows);
        self.deliver(&format!("{folder}/{}.parquet", self.files.load(Ordering::Relaxed)));
    }

    pub fn put(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.at("next"), text).unwrap();
        self.deliver(name);
    }

    /// Moves the file `next` to `name` atomically, with a later modification time than all the
    /// files before it.
    fn deliver(&self, name: &str) {
        let age = Duration::from_secs(10_000 - self.files.fetch_add(1, Ordering::Relaxed));
        let file = fs::File::open(self.at("next")).unwrap();
        file.set_modified(SystemTime::now() - age).unwrap();
        fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        fs::rename(self.at("next"), self.at(name)).unwrap();
    }

    /// Feeds [`clicks`] and [`last_click`] in eight files, and returns only [`clicks`].
    pub fn feed_clicks(&self) -> Vec<Click> {
        let all = clicks();
        all.chunks(86).for_each(|rows| self.feed(rows));
        self.feed(&[last_click()]);
        all
    }

    /// A stream of the files in `in`, which reads four files in each batch.
    pub async fn source<T: Row>(&self) -> TypedStream<T, NoWatermark> {
        self.session.read_stream().files_per_batch(4).parquet(self.at("in")).await.unwrap()
    }

    pub async fn timed(&self) -> TypedStream<Click, Watermarked> {
        query!(self.source::<Click>().await.watermark(|c| c.at, DELAY))
    }

    /// Runs the stream on the available input, into the folder `name` with its own checkpoint.
    pub async fn run<T: Row, S: Appends>(
        &self,
        name: &str,
        stream: &TypedStream<T, S>,
    ) -> Result<StreamProgress> {
        let writer = stream.write(self.at(&format!("{name}.checkpoint")));
        writer.trigger(Trigger::AvailableNow).parquet(self.at(name)).await?.finished().await
    }

    /// The rows in the folder `name`, sorted.
    pub async fn rows<T: Row + Ord>(&self, name: &str) -> Vec<T> {
        sorted(self.session.read().parquet(self.at(name)).await.unwrap().collect().await.unwrap())
    }

    /// Runs the stream, asserts that no row was late, and returns all the rows in its folder.
    pub async fn output<T: Row + Ord, S: Appends>(
        &self,
        name: &str,
        stream: &TypedStream<T, S>,
    ) -> Vec<T> {
        assert_eq!(self.run(name, stream).await.unwrap().late_rows, 0);
        self.rows(name).await
    }
}

pub fn sorted<T: Ord>(rows: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut rows = Vec::from_iter(rows);
    rows.sort();
    rows
}

#[track_caller]
pub fn assert_fails<T: Debug>(outcome: Result<T>, kind: ErrorKind, phrases: &[&str]) {
    let error = outcome.expect_err(&format!("an error with {phrases:?}"));
    let is_said = phrases.iter().all(|it| error.to_string().contains(it));
    assert!(error.kind() == kind && is_said, "not {kind:?} {phrases:?}: {error:?}");
}

/// Asserts that the sorted rows `found` equal `expected`, which must not be empty.
#[track_caller]
pub fn assert_rows<T: Ord + Debug>(found: Vec<T>, expected: impl IntoIterator<Item = T>) {
    let expected = sorted(expected);
    assert!(!expected.is_empty());
    let first = found.iter().zip(&expected).find(|(a, b)| a != b);
    assert!(found == expected, "{} rows for {}, from {first:?}", found.len(), expected.len());
}
