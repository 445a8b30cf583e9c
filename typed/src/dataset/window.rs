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
