//! The identity of an expression.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, DefaultHasher, Hash, Hasher};

use super::{Expr, Kind};
use crate::types::SqlType;

/// A structural hash that identifies an expression. Comparing the trees themselves would take
/// exponential time on shared subexpressions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64, u64);

/// A map from expressions.
pub type IdMap<V> = HashMap<Id, V, BuildHasherDefault<IdHasher>>;
/// A set whose members are made of [`Id`]s.
pub type IdSet<K = Id> = HashSet<K, BuildHasherDefault<IdHasher>>;

impl Id {
    pub(super) fn of(kind: &Kind, ty: &SqlType, children: &[Expr]) -> Self {
        let mut hasher = DefaultHasher::new();
        (kind, ty).hash(&mut hasher);
        children.iter().for_each(|child| child.id().hash(&mut hasher));
        let first = hasher.finish();
        hasher.write_u8(1);
        Self(first, hasher.finish())
    }

    /// Combines two ids into a new one.
    pub(super) fn with(self, other: Self) -> Self {
        Self(self.0.rotate_left(1) ^ other.0, self.1.rotate_left(1) ^ other.1)
    }
}

/// A trivial hasher, which is enough because an [`Id`] is already a hash.
#[derive(Debug, Default)]
pub struct IdHasher(u64);

impl Hasher for IdHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64((*byte).into()));
    }

    fn write_u64(&mut self, part: u64) {
        self.0 = self.0.rotate_left(5) ^ part;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
