//! One server and one Parquet table for each engine, shared by the whole run.

use std::fmt::Debug;
use std::sync::{LazyLock, OnceLock};

use colure::prelude::*;
use colure::{Engine, ErrorKind};
use colure_spark_connect_rs::{Bridge, to_error};
use spark_connect_rs::{DataFrame, SparkSessionBuilder};
use tempfile::TempDir;
use tokio::runtime::Runtime;

#[derive(Row, Debug, Clone, PartialEq)]
pub struct Sale {
    pub id: i32,
    pub branch: String,
    #[row(decimal(18, 2))]
    pub amount: Decimal,
    pub units: i32,
    pub boxes: i32,
    pub weight: f64,
    pub note: Option<String>,
    pub sizes: Vec<i64>,
    pub day: NaiveDate,
}

/// Only sale 3 has no boxes, and only sale 4 has too many units to double.
pub fn sales() -> Vec<Sale> {
    let sale =
        |id, branch: &str, amount, units, boxes, weight, note: Option<&str>, sizes: &[i64]| {
            let day = NaiveDate::from_ymd_opt(2022 + id, 2, 28).unwrap();
            let (branch, note, sizes) = (branch.into(), note.map(String::from), sizes.into());
            Sale { id, branch, amount, units, boxes, weight, note, sizes, day }
        };
    vec![
        sale(1, "Berlin", dec!(120.50), 7, 2, 1.5, Some("42"), &[1, 2]),
        sale(2, "it's `x` \\", dec!(-0.05), -7, 2, f64::NAN, Some("3000000000"), &[]),
        sale(3, "Köln", dec!(75), 5, 0, 1e300, None, &[i64::MAX]),
        sale(4, "", dec!(9999999999999999.99), i32::MAX, -1, -3e9, Some("x"), &[-5, 300]),
    ]
}

pub struct Fixture {
    pub bridge: Bridge,
    pub url: String,
    /// The [`sales`], read by spark-connect-rs.
    frame: DataFrame,
    folder: TempDir,
}

impl Fixture {
    async fn start(engine: Engine) -> Self {
        let (bridge, url) = match std::env::var(format!("COLURE_TEST_{engine:?}").to_uppercase()) {
            Ok(url) => (join(&url).await, url),
            Err(_) => {
                let session = match engine {
                    Engine::Sail => Session::local().await.unwrap(),
                    _ => Session::local_spark().await.unwrap(),
                };
                let url = session.local_url().unwrap();
                (Bridge::local(session).await.unwrap(), url)
            }
        };
        assert_eq!(bridge.session().engine(), engine);
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let frame = store(&bridge, &folder, "sales", sales()).await;
        Self { bridge, url, frame, folder }
    }

    pub fn frame(&self) -> DataFrame {
        self.frame.clone()
    }

    pub async fn store<T: Row>(&self, name: &str, rows: Vec<T>) -> DataFrame {
        store(&self.bridge, &self.folder, name, rows).await
    }

    /// Asserts that the frame has these rows, in any order.
    pub async fn assert_rows<T: Row + Debug + PartialEq>(&self, frame: DataFrame, rows: Vec<T>) {
        let found = self.bridge.dataset::<T>(&frame).await.unwrap().collect().await.unwrap();
        assert_eq!(sorted(found), sorted(rows));
    }
}

async fn store<T: Row>(bridge: &Bridge, folder: &TempDir, name: &str, rows: Vec<T>) -> DataFrame {
    let path = format!("{}/{name}", folder.path().display());
    bridge.session().from_rows(rows).await.unwrap().write().parquet(&path).await.unwrap();
    bridge.spark().read().format("parquet").load([path.as_str()]).unwrap()
}

/// A bridge in a new session.
pub async fn join(url: &str) -> Bridge {
    Bridge::join(SparkSessionBuilder::remote(url).build().await.unwrap(), url).await.unwrap()
}

fn sorted<T: Debug>(rows: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|row| format!("{row:?}"));
    rows
}

/// The ids in a frame, as spark-connect-rs itself fetches them.
pub async fn ids(frame: DataFrame) -> Vec<i32> {
    let json = frame.select(["id"]).to_json().await.unwrap();
    sorted(json.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()))
}

/// Asserts that spark-connect-rs fails to fetch the frame, and returns the message.
pub async fn failure(frame: DataFrame, kind: ErrorKind) -> String {
    let error = to_error(frame.collect().await.expect_err("a failing row"));
    assert_eq!(error.kind(), kind, "{error}");
    error.to_string()
}

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// Runs `body` on Sail, then on Spark.
pub fn on_both(body: impl AsyncFn(&Fixture)) {
    static FIXTURES: [OnceLock<Fixture>; 2] = [const { OnceLock::new() }; 2];
    for (engine, fixture) in [Engine::Sail, Engine::Spark].into_iter().zip(&FIXTURES) {
        println!("on {engine:?}");
        RUNTIME.block_on(body(fixture.get_or_init(|| RUNTIME.block_on(Fixture::start(engine)))));
    }
}
