//! Tables in which one row has NULLs in fields that are not `Option`s.

use arrow::array::{RecordBatch, UInt32Array};
use arrow::compute::take;
use colure_runtime::codec::{decode_rows, encode_rows};

use super::row::Wide;
use crate::Table;

/// How many ways there are to choose the columns with a NULL.
pub const CHOICES: usize = 4;

/// A table of the tame rows plus one row with NULLs. Also returns several versions of its rows,
/// each with those NULLs filled in from a different tame row.
pub fn with_holes(choice: usize) -> (Table, Vec<Vec<Wide>>) {
    let tame = encode_rows(&Wide::tame()).expect("rows that their columns hold");
    let count = tame.num_rows() as u32;
    let extended = |filler: Option<u32>| {
        let fields = tame.schema_ref().fields().iter().zip(tame.columns()).enumerate();
        let columns = fields.map(|(index, (field, column))| {
            let is_hole = index % CHOICES == choice && !field.is_nullable();
            let last = if is_hole { filler } else { Some(0) };
            let rows = UInt32Array::from_iter((0..count).map(Some).chain([last]));
            (field.name(), take(column, &rows, None).expect("rows that exist"), true)
        });
        RecordBatch::try_from_iter_with_nullable(columns).expect("columns of one length")
    };
    let filled = |filler| {
        let mut rows = Vec::new();
        decode_rows(&extended(Some(filler)), &mut rows).expect("rows without a NULL");
        rows
    };
    (Table::of_batch(&extended(None)), (0..count).map(filled).collect())
}
