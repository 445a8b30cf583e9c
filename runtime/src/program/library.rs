//! What the interpreter needs from `ops`, which is built on top of it.
//!
//! A `for` loop needs iterators, and a branch may choose between two iterators or two groups. The
//! interpreter states those needs here, and `ops/library.rs` meets them.

use std::fmt::Debug;

use super::{Context, Lower};
use crate::expr::Expr;
use crate::types::Type;
use crate::value::Value;

/// The one implementation of [`Library`].
#[derive(Debug)]
pub struct Operations;

/// The operations on iterators, groups and stored text that Rust's own syntax can call for.
pub trait Library {
    /// An iterator that has not been run.
    type Lazy: Debug + Clone;
    /// An iterator that is being run, in terms of one item.
    type Pass: Clone;
    /// The rows of a group, or an iterator over them.
    type Rows: Debug;
    /// The aggregates that closures have asked for.
    type Aggregates: Debug + Default;

    /// The type of an iterator's items.
    fn item_type(iterator: &Self::Lazy) -> Type;

    /// The iterator of the first arm whose condition holds.
    fn choose_iterator(arms: Vec<(Expr, Value)>, otherwise: Value) -> Value;

    /// Starts a pass over anything that can be iterated.
    fn open(context: &mut Context, items: &Value) -> Self::Pass;

    /// Runs `step` on one symbolic item as a trial, and discards the faults that it records.
    fn try_item(context: &mut Context, pass: Self::Pass, step: impl FnOnce(&mut Context, Value));

    /// Folds `step` over the items, starting from `start` and stopping once `done` holds.
    fn fold(
        context: &mut Context,
        pass: Self::Pass,
        start: Vec<Value>,
        done: impl Fn(&[Value]) -> Expr,
        step: impl FnMut(&mut Context, Vec<Value>, Value) -> Vec<Value>,
    ) -> Vec<Value>;

    /// An iterator's items as a list.
    fn collect(context: &mut Context, items: &Value) -> Value;

    /// The rows of the first arm whose condition holds.
    fn choose_rows(context: &mut Context, arms: Vec<(Expr, Value)>, otherwise: Value) -> Value;

    /// A group as a list of its rows, and any other value as it is.
    fn rows_as_list(context: &mut Context, value: Value) -> Value;

    /// The translation to use when a helper applies this list operation to a group, if any.
    fn in_place_of_list(operation: u64) -> Option<Lower>;

    /// The decimal zero with its sign set.
    fn negative_zero(context: &mut Context) -> Expr;

    /// The text that stores a `NaiveTime`.
    fn pack_time_of_day(time: &Value) -> Expr;

    /// The `NaiveTime` that a text stores.
    fn unpack_time_of_day(text: &Expr) -> Value;

    /// For a type that is stored as text, returns whether `text` is a valid value, its canonical
    /// spelling, and the type's name for error messages.
    fn respell(ty: &Type, text: &Expr) -> (Expr, Expr, &'static str);
}
