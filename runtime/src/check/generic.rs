//! What generic code and marked traits need of their types.

use super::{Capture, Describe, Described};
use crate::codec::Row;

/// A type without references that closures can work with.
pub trait Plain: Describe<As = Self> + Described + Capture<Sent = Self> + Sized + 'static {}

impl<T: Describe<As = T> + Described + Capture<Sent = T> + 'static> Plain for T {}

/// A row type that closures can work with: the bound for a type parameter that a closure meets.
///
/// Every type that derives `Row` has it, unless it holds a set or a map whose keys are no `Key`.
pub trait Translatable: Row + Plain {}

impl<T: Row + Plain> Translatable for T {}

/// Stands for a helper's parameter of type `impl AsRef<str>` or `impl Into<String>`.
#[derive(Debug)]
pub struct AnyText(String);

super::describe! { AnyText as String; }

impl AsRef<str> for AnyText {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl From<AnyText> for String {
    fn from(text: AnyText) -> Self {
        text.0
    }
}

/// What a helper takes for a slice of which it only computes totals.
pub trait Rows {
    /// The effect of the call.
    type Effect;
    /// What it requires.
    type Needs;
    /// The type of a row.
    type Element;
}

/// Compiles only for two names of one function. Its own name then shows in rustc's error.
pub fn another_function_hides_this_marked_one<F>(_: F, _: F) {}
