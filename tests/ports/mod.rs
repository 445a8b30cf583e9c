//! Published queries as closures, each beside its SQL. The specs and the benchmark share them.

pub mod h2o;
pub mod tpcds;

use tpch::queries::Query;

/// A query over tables of type `T`.
pub struct Port<T> {
    pub name: &'static str,
    pub closures: fn(&T) -> Box<dyn Query>,
    pub sql: &'static str,
}

/// A number below `limit` that depends only on the row and the column.
fn draw(row: i64, column: u64, limit: i64) -> i64 {
    let mixed = (row as u64 ^ column << 48).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as i64 % limit
}
