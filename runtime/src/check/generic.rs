//! What generic code and marked traits need of their types.

use super::{Capture, Describe, Described};
use crate::codec::Row;

/// A type without references that closures can work with.
pub trait Plain: Describe<As = Self> + Described + Capture<Sent = Self> + Sized + 'static {}

impl<T: Describe<As = T> + Described + Capture<Sent = T> + 'static> Plain for T {}

/// A row type that closures can work with. Use it as the bound of a type parameter whose values
/// appear in a closure.
///
/// Every type that derives `Row` implements it, unless it holds a set or a map whose keys do not
/// implement `Key`.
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

/// A type that can be passed for a helper's slice parameter, if the helper only aggregates that
/// slice: a `Vec` or a group of rows.
pub trait Rows {
    /// The effect of the call.
    type Effect;
    /// What it requires.
    type Needs;
    /// The type of a row.
    type Element;
}

/// Compiles only if both arguments are the same function item. It is named so that rustc's type
/// error explains the problem.
pub fn another_function_hides_this_marked_one<F>(_: F, _: F) {}
