//! Sources and sinks.

mod csv;
mod folders;
mod infer;
mod json;
mod memory;
mod opening;
mod options;
mod parquet;
mod races;
mod rejects;
mod round_trips;
mod sql;
mod tables;
mod writes;

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use colure::prelude::*;
use colure::{ErrorKind, Result};
use tempfile::TempDir;

#[derive(Row, Debug, Clone, PartialEq)]
struct Sale {
    id: i32,
    shop: String,
    #[row(decimal(9, 2))]
    amount: Decimal,
    day: NaiveDate,
    note: Option<String>,
}

fn sale(id: i32, shop: &str, day: u32) -> Sale {
    let day = NaiveDate::from_ymd_opt(2024, 1, day).unwrap();
    Sale { id, shop: shop.into(), amount: dec!(1.50), day, note: None }
}

/// A temporary folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.at(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}

/// Runs `body` on each engine twice: in a local session that shares the engine's disk, and as a
/// remote client that sees files only through queries.
fn near_and_far(body: impl AsyncFn(Session)) {
    colure_tests::on_both(async |session| {
        let (engine, is_near) = (session.engine(), session.local_url().is_some());
        body(session).await;
        if is_near {
            println!("now as a client of {engine:?}");
            body(colure_tests::fresh_session(engine).await).await;
        }
    });
}

/// Writes a Parquet file of these columns. Those without a NULL are declared to have none.
fn parquet_file<const N: usize>(
    folder: &Folder,
    name: &str,
    columns: [(&str, arrow::array::ArrayRef); N],
) -> PathBuf {
    let columns =
        columns.map(|(name, column)| (name, column.clone(), column.logical_null_count() > 0));
    let batch = arrow::array::RecordBatch::try_from_iter_with_nullable(columns).unwrap();
    let mut writer =
        ::parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    folder.put(name, writer.into_inner().unwrap())
}

/// The names in a folder, sorted.
fn names(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

async fn rows<T: Row>(dataset: impl Future<Output = Result<TypedDataset<T>>>) -> Result<Vec<T>> {
    dataset.await?.collect().await
}

/// The same rows in any order.
#[track_caller]
fn assert_rows<T: PartialEq + Debug>(found: Result<Vec<T>>, expected: &[T]) {
    let mut found = found.unwrap_or_else(|error| panic!("{error}"));
    for row in expected {
        let position = found.iter().position(|other| other == row);
        found.swap_remove(position.unwrap_or_else(|| panic!("{row:?} is not among {found:?}")));
    }
    assert!(found.is_empty(), "unexpected rows: {found:?}");
}

#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T>, kind: ErrorKind, phrases: &[&str]) {
    let error = outcome.expect_err(&format!("an error with {phrases:?}"));
    let text = error.to_string();
    assert!(
        error.kind() == kind && phrases.iter().all(|it| text.contains(it)),
        "not {kind:?} {phrases:?}: {error:?}"
    );
}
