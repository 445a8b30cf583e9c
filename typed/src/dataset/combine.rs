//! Set operations. Both sides have their columns in the row type's order, whatever their sources
//! have.

use colure_runtime::check::Key;

use crate::plan::{JoinKind, Keys, Step};
use crate::{Row, TypedDataset};

impl<T: Row> TypedDataset<T> {
    /// The rows of both datasets, duplicates included, in no particular order.
    ///
    /// An action fails with [`Analysis`](crate::ErrorKind::Analysis) if `other` is of another
    /// session.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(numbers: TypedDataset<i64>, others: TypedDataset<i64>) {
    /// let all = numbers.union(&others);
    /// # }
    /// ```
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.with(other, "union", Step::Union(T::row_type()))
    }

    /// The distinct rows that are in both datasets.
    ///
    /// An action fails with [`Analysis`](crate::ErrorKind::Analysis) if `other` is of another
    /// session.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(numbers: TypedDataset<i64>, others: TypedDataset<i64>) {
    /// let shared = numbers.intersect(&others);
    /// # }
    /// ```
    #[must_use]
    pub fn intersect(&self, other: &Self) -> Self
    where
        T: Key,
    {
        self.distinct().matched(other, "intersect", JoinKind::LeftSemi)
    }

    /// The distinct rows that are not in `other`.
    ///
    /// An action fails with [`Analysis`](crate::ErrorKind::Analysis) if `other` is of another
    /// session.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(numbers: TypedDataset<i64>, others: TypedDataset<i64>) {
    /// let own = numbers.except(&others);
    /// # }
    /// ```
    #[must_use]
    pub fn except(&self, other: &Self) -> Self
    where
        T: Key,
    {
        self.distinct().matched(other, "except", JoinKind::LeftAnti)
    }

    fn matched(&self, other: &Self, name: &'static str, kind: JoinKind) -> Self {
        self.with(other, name, Step::Join { kind, keys: Keys::Rows, condition: None })
    }
}
