//! What each of Rust's operations means as columns, in a module for each Rust type.

pub mod general;
pub mod group;
pub mod iter;
mod list;
pub mod number;
mod option;
mod ordered;
mod range;
pub(crate) mod result;
pub mod text;
pub mod time;

pub use ordered::Ordered;
