//! Where Spark and Sail need different expressions.

mod case;
mod lists;
mod numbers;
mod placement;
mod stated_types;

pub use case::*;
pub use lists::*;
pub use numbers::*;
pub use placement::*;
pub use stated_types::*;
