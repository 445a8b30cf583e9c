//! Set operations. Both sides have the row type's columns, whatever their sources' order was.

use colure_runtime::check::Key;

use crate::plan::JoinKind;
use crate::{Row, TypedDataset};

impl<T: Row> TypedDataset<T> {
    /// The rows of both datasets, duplicates included, in no particular order.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        self.step_with(other, "union", None, |context, left, right| {
            left.union(context, right, &T::row_type())
        })
    }

    /// The distinct rows that are in both datasets.
    #[must_use]
    pub fn intersect(&self, other: &Self) -> Self
    where
        T: Key,
    {
        self.distinct().matched(other, "intersect", JoinKind::LeftSemi)
    }

    /// The distinct rows that are not in `other`.
    #[must_use]
    pub fn except(&self, other: &Self) -> Self
    where
        T: Key,
    {
        self.distinct().matched(other, "except", JoinKind::LeftAnti)
    }

    fn matched(&self, other: &Self, name: &'static str, kind: JoinKind) -> Self {
        self.step_with(other, name, None, move |context, left, right| {
            let keys = (left.row.clone(), right.row.clone());
            left.join(context, right, kind, Some(keys), None)
        })
    }
}
