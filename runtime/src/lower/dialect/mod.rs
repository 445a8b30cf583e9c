//! Where Spark and Sail need different expressions. `None` for the engine asks for one that suits
//! both.

mod lists;
mod numbers;
mod placement;
mod stated_types;

pub use lists::*;
pub use numbers::*;
pub use placement::*;
pub use stated_types::*;
