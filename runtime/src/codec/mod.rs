//! Rows to and from Arrow record batches.
//!
//! A batch is opened once, as a tree of [`Reader`]s or [`Writer`]s that follows the row's
//! [`Type`]. [`Row::read`] and [`Row::write`] then inline to direct accesses of typed buffers.

mod collections;
mod columns;
mod conversion;
mod datum;
mod decimal;
mod error;
mod finish;
mod open;
mod reader;
mod row;
mod scalars;
mod time;
mod tuples;
mod writer;

use arrow::array::RecordBatch;

pub use columns::{Columns, Uniform};
#[doc(hidden)]
pub use columns::{Names, Same, are_distinct, has_columns, structure};
pub use conversion::{AsText, Conversion};
#[doc(hidden)]
pub use conversion::{converted, load, store};
pub(crate) use datum::row_of;
pub use error::CodecError;
#[doc(hidden)]
pub use error::CodecResult;
#[doc(hidden)]
pub use reader::Reader;
#[doc(hidden)]
pub use row::{Decimals, depth, fields};
pub use row::{NotOption, Row};
#[doc(hidden)]
pub use writer::Writer;

#[cfg(doc)]
use crate::types::Type;

/// Appends the rows of `batch` to `rows`, or on an error leaves `rows` as it was.
///
/// Columns bind by position, in the order of [`Type::columns`], and so do the fields of structs.
pub fn decode_rows<T: Row>(batch: &RecordBatch, rows: &mut Vec<T>) -> Result<(), CodecError> {
    let reader = Reader::open_batch(&T::row_type(), batch).map_err(|error| *error)?;
    let before = rows.len();
    rows.reserve(batch.num_rows());
    for index in 0..batch.num_rows() {
        match T::read(&reader, index) {
            Ok(row) => rows.push(row),
            Err(error) => {
                rows.truncate(before);
                return Err(*error);
            }
        }
    }
    Ok(())
}

/// The rows as one batch, in which only `Option` fields are nullable.
///
/// A `Decimal` without declared digits gets the narrowest that hold all of its values, so batches
/// that must share a schema are slices of one result.
pub fn encode_rows<T: Row>(rows: &[T]) -> Result<RecordBatch, CodecError> {
    let ty = T::row_type();
    let mut writer = Writer::for_batch(&ty, rows.len());
    (rows.iter().try_for_each(|row| row.write(&mut writer)))
        .and_then(|()| writer.finish_batch(&ty))
        .map_err(|error| *error)
}
