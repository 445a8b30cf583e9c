//! What each of Rust's operations means as columns, in a module for each Rust type.

pub mod engine;
pub mod general;
pub mod group;
pub mod iter;
pub mod json;
mod library;
pub(crate) mod list;
pub(crate) mod lookup;
mod map;
pub mod number;
mod option;
mod ordered;
mod range;
#[cfg(feature = "regex")]
pub mod regex;
pub(crate) mod result;
mod set;
pub mod spelled;
pub mod text;
pub mod time;
pub(crate) mod uuid;

pub use ordered::Ordered;

// The traits that the macros' output implements or calls.
pub use general::Converts;
pub use iter::Scans;
pub use list::Elements;
pub use number::TriesFrom;
pub use text::Debugged;
pub use text::display::Displayed;
pub use text::parse::Parses;
