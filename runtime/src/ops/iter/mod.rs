//! Iterators.

mod describe;

pub use describe::{InGroup, InOrder, InWindow, Iter, Unordered};
