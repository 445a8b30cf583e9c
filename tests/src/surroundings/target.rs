//! Any kind of target behind one interface, and rows that show who wrote them.

use std::collections::BTreeMap;

use colure::prelude::*;
use colure::{Result, Writer};

use super::given;

/// Every mode.
pub const MODES: [SaveMode; 4] =
    [SaveMode::ErrorIfExists, SaveMode::Append, SaveMode::Overwrite, SaveMode::OverwritePartitions];

const ROWS: i64 = 600;

/// A row.
#[derive(Row, Debug, Clone, PartialEq)]
pub struct Item {
    /// Who wrote it.
    pub writer: i32,
    /// Its number among that writer's rows.
    pub id: i64,
    /// Its partition.
    pub part: i32,
}

/// The sorted ids of each writer in each partition.
pub type Contents = BTreeMap<(i32, i32), Vec<i64>>;

/// The rows for one writer, produced by two tasks. Their partitions overlap with those of the
/// writers before it.
pub async fn items(session: &Session, writer: i32, partitions: i32) -> Result<TypedDataset<Item>> {
    let ids = session.sql::<i64>(format!("SELECT id FROM range(0, {ROWS}, 1, 2)")).await?;
    Ok(query!(ids.map(|id| Item { writer, id, part: writer + id as i32 % partitions })))
}

/// What [`items`] holds.
pub fn contents_of(writer: i32, partitions: i32) -> Contents {
    grouped((0..ROWS).map(|id| Item { writer, id, part: writer + id as i32 % partitions }))
}

fn grouped(items: impl IntoIterator<Item = Item>) -> Contents {
    let mut contents = Contents::new();
    for item in items {
        contents.entry((item.part, item.writer)).or_default().push(item.id);
    }
    contents.values_mut().for_each(|ids| ids.sort());
    contents
}

/// Where rows are stored.
#[derive(Debug, Clone)]
pub struct Target {
    /// A format, `table:` and a format, or `jdbc`.
    pub kind: String,
    /// A path, or a table's name.
    pub place: String,
}

impl Target {
    /// The target at a path, or with a name.
    pub fn new(kind: &str, place: impl ToString) -> Self {
        Self { kind: kind.into(), place: place.to_string() }
    }

    /// Writes the rows, partitioned where the target can be.
    pub async fn write(&self, rows: &TypedDataset<Item>, mode: SaveMode) -> Result<()> {
        match &*self.kind {
            "jdbc" => self.send(rows.write().mode(mode)).await,
            _ => self.send(query!(rows.write().partition_by(|item| item.part)).mode(mode)).await,
        }
    }

    /// Runs `writer` with this target as its destination.
    pub async fn send<T: Row, R>(&self, writer: Writer<T, R>) -> Result<R> {
        match (&*self.kind, self.kind.strip_prefix("table:")) {
            ("jdbc", _) => {
                writer
                    .option("url", given("COLURE_TEST_JDBC"))
                    .option("dbtable", &self.place)
                    .sink("jdbc")
                    .await
            }
            (_, Some(format)) => writer.table_format(format).table(&self.place).await,
            (format, None) => writer.format(format, &self.place).await,
        }
    }

    /// The rows.
    pub async fn rows<T: Row>(&self, session: &Session) -> Result<Vec<T>> {
        let reader = session.read();
        let rows = match &*self.kind {
            "jdbc" => {
                reader
                    .option("url", given("COLURE_TEST_JDBC"))
                    .option("dbtable", &self.place)
                    .source("jdbc")
                    .await
            }
            table if table.starts_with("table:") => reader.table(&self.place).await,
            format => reader.format(format, &self.place).await,
        };
        rows?.collect().await
    }

    /// Who has written what.
    pub async fn contents(&self, session: &Session) -> Result<Contents> {
        self.rows(session).await.map(grouped)
    }
}
