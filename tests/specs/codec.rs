//! Rows to and from Arrow, and the check of a source's columns. None of it needs an engine.

mod decoding;
mod encoding;
mod format;
mod schema;

use std::fmt::Debug;

use arrow::array::{Array, ArrayRef, RecordBatch};
use colure::Row;
use colure_runtime::codec::{CodecError, decode_rows, encode_rows};

fn decode<T: Row>(batch: &RecordBatch) -> Result<Vec<T>, CodecError> {
    let mut rows = Vec::new();
    decode_rows(batch, &mut rows).map(|()| rows)
}

fn decode_column<T: Row>(column: impl Array + 'static) -> Result<Vec<T>, CodecError> {
    let column: ArrayRef = std::sync::Arc::new(column);
    decode(&RecordBatch::try_from_iter([("c", column)]).unwrap())
}

/// Also through IPC, which validates the arrays, and from every offset.
#[track_caller]
fn round_trip<T: Row + PartialEq + Debug>(rows: &[T]) {
    let batch = encode_rows(rows).unwrap();
    let mut writer =
        arrow::ipc::writer::StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(&batch).unwrap();
    let bytes = writer.into_inner().unwrap();
    let mut reader = arrow::ipc::reader::StreamReader::try_new(&bytes[..], None).unwrap();
    assert_eq!(decode::<T>(&reader.next().unwrap().unwrap()).unwrap(), rows);
    for start in 0..=rows.len() {
        assert_eq!(decode::<T>(&batch.slice(start, rows.len() - start)).unwrap(), rows[start..]);
    }
    let columns = colure_runtime::schema::columns_from_arrow(&batch.schema());
    colure_runtime::schema::check(&T::row_type(), &columns, true).unwrap();
}
