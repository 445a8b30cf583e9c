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
    ///
    /// An action fails if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { day: NaiveDate, id: i64 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let newest = query!(sales.sort_by_key(|s| (std::cmp::Reverse(s.day), s.id)));
    /// # }
    /// ```
    #[must_use]
    pub fn sort_by_key<K: SortKey>(&self, key: impl Translated<(Ref<T>,), K>) -> Self {
        self.then("sort_by_key", Step::Sort(Token::redeem(key)))
    }

    /// The first `count` rows. Among rows that tie, or if the dataset is not sorted, their contents
    /// decide, so each use gets the same rows. [`show`](Self::show) is the quick way to see a few.
    ///
    /// An action fails with [`Limit`](crate::ErrorKind::Limit) if `count` is above `i32::MAX`.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { amount: Decimal }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let cheapest = query!(sales.sort_by_key(|s| s.amount).take(10));
    /// # }
    /// ```
    #[must_use]
    pub fn take(&self, count: usize) -> Self {
        self.then("take", Step::Take(count))
    }

    /// Like [`Self::take`], but cheaper: it may pick different rows each time, so it suits one
    /// action only.
    pub(crate) fn peek(&self, count: usize) -> Self {
        self.then("take", Step::Peek(count))
    }

    /// All but the first `count` rows.
    ///
    /// An action fails with [`Limit`](crate::ErrorKind::Limit) if `count` is above `i32::MAX`.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let third_page = query!(sales.sort_by_key(|s| s.id).skip(40).take(20));
    /// # }
    /// ```
    #[must_use]
    pub fn skip(&self, count: usize) -> Self {
        self.then("skip", Step::Skip(count))
    }

    /// Each distinct row once.
    ///
    /// It does not compile for rows that the engines compare otherwise than Rust, such as floats.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { day: NaiveDate }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let days = query!(sales.map(|s| s.day).distinct());
    /// # }
    /// ```
    #[must_use]
    pub fn distinct(&self) -> Self
    where
        T: Key,
    {
        self.then("distinct", Step::Distinct)
    }

    /// One row for each distinct key: the first, as [`take`](Self::take) counts them.
    ///
    /// An action fails if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, day: NaiveDate }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let first_of_each = query!(sales.sort_by_key(|s| s.day).distinct_by_key(|s| s.shop.clone()));
    /// # }
    /// ```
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
