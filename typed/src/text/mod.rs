//! Values as the text of CSV cells, JSON and partition folders, in both directions.

pub mod cells;
pub mod format;
pub mod parse;
pub mod reshape;
