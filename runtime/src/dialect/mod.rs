//! Where Spark and Sail need different expressions.

mod lists;
mod numbers;
mod placement;
mod stated_types;

pub use lists::*;
pub use numbers::*;
pub use placement::*;
pub use stated_types::*;
