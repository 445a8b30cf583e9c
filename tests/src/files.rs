//! Parquet files for specs, written without an engine.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow::array::RecordBatch;
use arrow::datatypes::Schema;
use colure::{Row, Session, TypedDataset};
use colure_runtime::codec::encode_rows;
use parquet::arrow::ArrowWriter;
use tempfile::TempDir;

/// A folder of Parquet files, removed on drop.
pub struct Table(TempDir);

impl Table {
    /// A folder without files.
    pub fn empty() -> Self {
        Self(TempDir::new().expect("a temporary folder"))
    }

    /// Writes the rows with every column declared nullable, as most writers do.
    pub fn of<T: Row>(rows: &[T]) -> Self {
        let table = Self::empty();
        write_parquet(&table.path().join("rows.parquet"), rows);
        table
    }

    /// Writes the batch with its own schema.
    pub fn of_batch(batch: &RecordBatch) -> Self {
        let table = Self::empty();
        write(&table.path().join("rows.parquet"), std::slice::from_ref(batch));
        table
    }

    /// Writes row groups of two rows, whose narrow statistics let a filtered scan skip most of
    /// them.
    pub fn in_pairs<T: Row>(rows: &[T]) -> Self {
        Self::batch_in_pairs(&nullable(rows))
    }

    /// Like [`Self::in_pairs`], but writes a batch with its own schema.
    pub fn batch_in_pairs(batch: &RecordBatch) -> Self {
        let (table, rows) = (Self::empty(), batch.num_rows());
        let groups = (0..rows).step_by(2).map(|start| batch.slice(start, 2.min(rows - start)));
        write(&table.path().join("rows.parquet"), &Vec::from_iter(groups));
        table
    }

    /// The rows in three files, whose columns are nullable only for an `Option`.
    pub fn scattered<T: Row>(rows: &[T]) -> Self {
        let table = Self::empty();
        let batch = encode_rows(rows).expect("rows that their columns hold");
        for part in 0..3 {
            let [start, end] = [part, part + 1].map(|part| rows.len() * part / 3);
            write(
                &table.path().join(format!("{part}.parquet")),
                &[batch.slice(start, end - start)],
            );
        }
        table
    }

    /// The folder.
    pub fn path(&self) -> PathBuf {
        self.0.path().to_owned()
    }

    /// The file as rows of type `T`, which need not be the type that was written.
    pub async fn read<T: Row>(&self, session: &Session) -> TypedDataset<T> {
        session.read().parquet(self.path()).await.expect("a file that fits its type")
    }
}

/// Writes one file, as [`Table::of`] does.
pub fn write_parquet<T: Row>(path: &Path, rows: &[T]) {
    write(path, &[nullable(rows)]);
}

fn nullable<T: Row>(rows: &[T]) -> RecordBatch {
    let batch = encode_rows(rows).expect("rows that their columns hold");
    let fields: Vec<_> = batch
        .schema()
        .fields()
        .iter()
        .map(|field| field.as_ref().clone().with_nullable(true))
        .collect();
    RecordBatch::try_new(Arc::new(Schema::new(fields)), batch.columns().to_vec())
        .expect("the same columns")
}

fn write(path: &Path, groups: &[RecordBatch]) {
    let mut writer =
        ArrowWriter::try_new(File::create(path).expect("a new file"), groups[0].schema(), None)
            .expect("a writer");
    for group in groups {
        writer.write(group).and_then(|()| writer.flush()).expect("a row group");
    }
    writer.close().expect("a written file");
}
