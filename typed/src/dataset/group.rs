//! Groups and aggregates.

use std::marker::PhantomData;

use colure_runtime::check::{Key, Own, Ref, Token};
use colure_runtime::ops::iter::InWindow;
use colure_runtime::program::Program;

use super::Translated;
use crate::plan::{Grouping, Step};
use crate::{Group, Row, TypedDataset};

/// A dataset with a key for each row, from [`TypedDataset::group_by`].
#[derive(Debug)]
#[must_use]
pub struct Grouped<T, K> {
    pub(crate) dataset: TypedDataset<T>,
    pub(crate) key: Program,
    key_type: PhantomData<fn() -> K>,
}

/// A tuple whose parts can be left out of a key.
#[diagnostic::on_unimplemented(
    message = "subtotals need a key that is a tuple of up to 8 parts, not `{Self}`",
    note = "a key of one part is `(part,)`"
)]
pub trait Subtotals {
    /// The tuple with each part as an `Option`.
    type Key;
}

macro_rules! subtotals {
    () => {};
    ($first:ident $($rest:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$first, $($rest),*> Subtotals for ($first, $($rest,)*) {
            type Key = (Option<$first>, $(Option<$rest>,)*);
        }
        subtotals!($($rest)*);
    };
}
subtotals!(A B C D E F G H);

impl<T: Row> TypedDataset<T> {
    /// Puts the rows with equal keys into groups.
    ///
    /// An action fails if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { day: NaiveDate }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let counts = query!(sales.group_by(|s| s.day).map_groups(|day, rows| (day, rows.len())));
    /// # }
    /// ```
    pub fn group_by<K: Key>(&self, key: impl Translated<(Ref<T>,), K>) -> Grouped<T, K> {
        Grouped { dataset: self.clone(), key: Token::redeem(key), key_type: PhantomData }
    }

    /// One row that sums up all rows, even if there are none.
    ///
    /// Code that depends on the order of the rows does not compile. An action fails if the closure
    /// panics, as on a sum that overflows.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { amount: Decimal }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let total = query!(sales.aggregate(|rows| rows.iter().map(|s| s.amount).sum::<Decimal>()));
    /// # }
    /// ```
    #[must_use]
    pub fn aggregate<U: Row>(
        &self,
        summary: impl Translated<(Ref<Group<T>>,), U>,
    ) -> TypedDataset<U> {
        self.then("aggregate", Step::Aggregate(Token::redeem(summary)))
    }
}

impl<T: Row, K> Grouped<T, K> {
    /// One row for each group, from its key and its rows. Iterator code over the rows becomes the
    /// engine's own aggregates, so no group is held in memory.
    ///
    /// Code that depends on the order of the rows does not compile. An action fails if the closure
    /// panics, as on a sum that overflows.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, day: NaiveDate }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let latest = query!(sales
    ///     .group_by(|s| s.shop.clone())
    ///     .map_groups(|shop, rows| (shop, rows.iter().map(|s| s.day).max())));
    /// # }
    /// ```
    #[must_use]
    pub fn map_groups<U: Row>(
        &self,
        summary: impl Translated<(Own<K>, Ref<Group<T>>), U>,
    ) -> TypedDataset<U> {
        self.summarize("map_groups", Grouping::Plain, Token::redeem(summary))
    }

    /// As [`map_groups`](Self::map_groups), with subtotals: for the key `(a, b)` also the groups
    /// `(Some(a), None)` and `(None, None)`.
    ///
    /// It does not compile unless the key is a tuple of up to 8 parts. Otherwise it fails as
    /// `map_groups` does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, day: NaiveDate }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let counts = query!(sales
    ///     .group_by(|s| (s.shop.clone(), s.day))
    ///     .rollup(|(shop, day), rows| (shop, day, rows.len())));
    /// # }
    /// ```
    #[must_use]
    pub fn rollup<U: Row>(
        &self,
        summary: impl Translated<(Own<K::Key>, Ref<Group<T, InWindow>>), U>,
    ) -> TypedDataset<U>
    where
        K: Subtotals,
    {
        self.summarize("rollup", Grouping::Rollup, Token::redeem(summary))
    }

    /// As [`rollup`](Self::rollup), with a subtotal for every set of the key's parts.
    ///
    /// It fails as `rollup` does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, day: NaiveDate }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let counts = query!(sales
    ///     .group_by(|s| (s.shop.clone(), s.day))
    ///     .cube(|(shop, day), rows| (shop, day, rows.len())));
    /// # }
    /// ```
    #[must_use]
    pub fn cube<U: Row>(
        &self,
        summary: impl Translated<(Own<K::Key>, Ref<Group<T, InWindow>>), U>,
    ) -> TypedDataset<U>
    where
        K: Subtotals,
    {
        self.summarize("cube", Grouping::Cube, Token::redeem(summary))
    }

    fn summarize<U: Row>(
        &self,
        name: &'static str,
        grouping: Grouping,
        summary: Program,
    ) -> TypedDataset<U> {
        self.dataset.then(name, Step::Group { key: self.key.clone(), grouping, summary })
    }
}
