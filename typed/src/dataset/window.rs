//! Windows.

use std::marker::PhantomData;

use colure_runtime::check::{Key, Own, Ref, Token};
use colure_runtime::program::Program;

use super::Translated;
use super::order::SortKey;
use crate::plan::Step;
use crate::{Row, TypedDataset, Window};

/// A dataset in sorted partitions, from [`TypedDataset::window`].
#[derive(Debug)]
#[must_use]
pub struct Windowed<T, K> {
    dataset: TypedDataset<T>,
    partition: Program,
    order: Program,
    key_type: PhantomData<fn() -> K>,
}

impl<T: Row> TypedDataset<T> {
    /// Puts the rows with equal `partition` keys together, sorted by `order`. `|_| ()` gives one
    /// partition, or no order.
    ///
    /// An action fails if either closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, day: NaiveDate, id: i64 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let numbered = query!(sales
    ///     .window(|s| s.shop.clone(), |s| s.day)
    ///     .map(|s, w| (s.id, w.rank())));
    /// # }
    /// ```
    pub fn window<P: Key, K: SortKey>(
        &self,
        partition: impl Translated<(Ref<T>,), P>,
        order: impl Translated<(Ref<T>,), K>,
    ) -> Windowed<T, K> {
        Windowed {
            dataset: self.clone(),
            partition: Token::redeem(partition),
            order: Token::redeem(order),
            key_type: PhantomData,
        }
    }
}

impl<T: Row, K> Windowed<T, K> {
    /// Each row turned into another, with a view of its neighbours.
    ///
    /// An action fails if the closure panics in a value that the result needs.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: String, amount: Decimal, day: NaiveDate, id: i64 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let running = query!(sales
    ///     .window(|s| s.shop.clone(), |s| s.day)
    ///     .map(|s, w| (s.id, w.rows(..=0).iter().map(|s| s.amount).sum::<Decimal>())));
    /// # }
    /// ```
    #[must_use]
    pub fn map<U: Row>(
        &self,
        change: impl Translated<(Own<T>, Ref<Window<T, K>>), U>,
    ) -> TypedDataset<U> {
        let (partition, order) = (self.partition.clone(), self.order.clone());
        self.dataset
            .then("window", Step::Window { partition, order, change: Token::redeem(change) })
    }
}
