//! Compares results cell by cell, in order.

use std::error::Error;

use arrow::array::RecordBatch;
use arrow::error::ArrowError;
use arrow::util::display::array_value_to_string;
use colure::prelude::*;
use tpchgen::q_and_a::answers_sf1;

/// The rows that a query returned.
#[derive(Debug)]
pub struct Answer(Vec<RecordBatch>);

type Cells = Vec<Vec<String>>;

impl Answer {
    pub fn new(batches: Vec<RecordBatch>) -> Self {
        Self(batches)
    }

    /// The rows as text.
    pub fn cells(&self) -> Result<Cells, ArrowError> {
        let rows = self.0.iter().flat_map(|batch| {
            (0..batch.num_rows()).map(|row| {
                let cells = batch.columns().iter().map(|column| array_value_to_string(column, row));
                cells.map(|cell| Ok(cell?.trim().to_owned())).collect()
            })
        });
        rows.collect()
    }

    /// Fails unless `other` has the same rows. A quotient's sixth place may differ by one, since
    /// SQL rounds it otherwise than Rust.
    pub fn check_against(&self, other: &Self) -> Result<(), Box<dyn Error>> {
        compare(&self.cells()?, &other.cells()?, dec!(0.000001))
    }

    /// As [`Self::check_against`], for rows that are not sorted and start with their keys.
    pub fn check_in_any_order(&self, other: &Self) -> Result<(), Box<dyn Error>> {
        let (mut found, mut expected) = (self.cells()?, other.cells()?);
        found.sort();
        expected.sort();
        compare(&found, &expected, dec!(0.000001))
    }

    /// Fails unless this is the published answer to a query at scale factor 1, which has two places.
    pub fn check_published(&self, number: i32) -> Result<(), Box<dyn Error>> {
        let text = answers_sf1::answer(number).ok_or("TPC-H has queries 1 to 22")?;
        let lines = text.trim().lines().skip(1);
        let mut published: Cells = lines
            .map(|line| line.split('|').map(|cell| cell.trim().to_owned()).collect())
            .collect();
        let mut found = self.cells()?;
        match number {
            // This copy of the answer lacks the last two digits of each key.
            11 => found.iter_mut().for_each(|row| _ = (row[0].pop(), row[0].pop())),
            // The published quotient is 348406.02, and the exact one is 2438842.38 / 7.
            17 => published[0][0] = "348406.05".to_owned(),
            _ => {}
        }
        compare(&found, &published, dec!(0.005))
    }
}

fn compare(found: &Cells, expected: &Cells, tolerance: Decimal) -> Result<(), Box<dyn Error>> {
    let agree = |(a, b): (&String, &String)| match (a.parse::<Decimal>(), b.parse::<Decimal>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= tolerance,
        // A float can be too small for a `Decimal`.
        _ => a == b || [a, b].iter().all(|it| it.parse::<f64>().is_ok_and(|it| it.abs() < 1e-12)),
    };
    for (row, (found, expected)) in (1..).zip(found.iter().zip(expected)) {
        if found.len() != expected.len() || !found.iter().zip(expected).all(agree) {
            return Err(format!("row {row} is {found:?}, not {expected:?}").into());
        }
    }
    if found.len() != expected.len() {
        return Err(format!("there are {} rows, not {}", found.len(), expected.len()).into());
    }
    Ok(())
}
