//! Sorting, limits and duplicates.

use colure_runtime::check::{ExactOrd, Key, Ref, Token};

use super::Translated;
use crate::plan::Step;
use crate::{Row, TypedDataset};

impl<T: Row> TypedDataset<T> {
    /// The rows in the order of their keys, with `None` first. A tuple sorts by each part in turn,
    /// `Reverse` turns an order around, and [`Ordered`](crate::Ordered) gives floats one.
    ///
    /// The order lasts through later maps, filters and limits. An earlier order breaks ties.
    #[must_use]
    pub fn sort_by_key<K: SortKey>(&self, key: impl Translated<(Ref<T>,), K>) -> Self {
        self.then("sort_by_key", Step::Sort(Token::redeem(key)))
    }

    /// The first `count` rows. Among rows that tie, or if the dataset is not sorted, their contents
    /// decide, so each use gets the same rows. [`show`](Self::show) is the quick way to see a few.
    #[must_use]
    pub fn take(&self, count: usize) -> Self {
        self.then("take", Step::Take(count))
    }

    /// As [`Self::take`], for one action, which need not get the rows that another gets.
    pub(crate) fn peek(&self, count: usize) -> Self {
        self.then("take", Step::Peek(count))
    }

    /// All but the first `count` rows.
    #[must_use]
    pub fn skip(&self, count: usize) -> Self {
        self.then("skip", Step::Skip(count))
    }

    /// Each distinct row once.
    #[must_use]
    pub fn distinct(&self) -> Self
    where
        T: Key,
    {
        self.then("distinct", Step::Distinct)
    }

    /// One row for each distinct key: the first, as [`take`](Self::take) counts them.
    #[must_use]
    pub fn distinct_by_key<K: Key>(&self, key: impl Translated<(Ref<T>,), K>) -> Self {
        self.then("distinct_by_key", Step::DistinctByKey(Token::redeem(key)))
    }
}

/// A type that the engines order as Rust's `Ord` does.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a sort key",
    label = "the engine may not order it as Rust does",
    note = "a float has no total order: wrap it as `Ordered(x)`",
    note = "a struct or an enum must derive `PartialEq`, `PartialOrd` and `Ord`"
)]
pub trait SortKey: Ord {}

#[diagnostic::do_not_recommend]
impl<K: Key + ExactOrd + Ord> SortKey for K {}
