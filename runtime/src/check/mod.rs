//! How rustc picks each lowering, and refuses what has none.
//!
//! A macro sees no types, so it wraps the closure's values in identity functions that tie each
//! type to a [`Slot`]. A [`Recorder`] then asks, by trait bounds on those slots, for each
//! operation's [`Method`]. An unmet bound is a refusal.

mod callee;
mod capture;
mod describe;
mod fields;
mod function;
mod generic;
mod method;
mod names;
mod properties;
mod recorder;
mod slot;
mod token;

pub use callee::{CallsFunction, CallsItem, Helper, callee, passed};
pub use capture::Capture;
pub(crate) use capture::capture;
pub use describe::{Closure, Combines, Computes, Describe, Described, Isolated, ReadsLocals};
pub(crate) use describe::{describe, described, for_tuples, plain};
pub use fields::*;
pub use function::{Function, Translation};
pub use generic::*;
pub use method::*;
pub use names::*;
pub use properties::*;
pub use recorder::*;
pub use slot::*;
pub use token::{Lambda, Own, Ref, Token, result};
