//! The 22 queries of TPC-H as closures, with the data to run them on and the answers to check them by.

pub mod answer;
pub mod data;
pub mod helpers;
pub mod queries;
pub mod rows;
pub mod sql;
mod tables;

pub use tables::Tables;
