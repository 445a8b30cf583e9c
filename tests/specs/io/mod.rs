//! Sources and sinks.

mod csv;
mod json;
mod memory;
mod parquet;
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
