//! Tables that change, reshaping, statistics, views and lineage.

mod as_of;
mod describe;
mod history;
mod lineage;
mod merge;
mod reshape;
mod table;
mod versions;
mod view;

pub use as_of::{AsOf, Moment};
pub use colure_runtime::codec::Uniform;
pub use describe::ColumnSummary;
pub use history::Versioned;
pub use lineage::{ColumnLineage, Influence, Lineage, Role};
pub use merge::Merge;
pub use reshape::KeyParts;
pub use table::TypedTable;
pub(crate) use table::{Format, Place};
