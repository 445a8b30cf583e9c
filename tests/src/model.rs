//! A dataset's methods over a `Vec`.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use colure::Window;

/// Rows with the methods of `TypedDataset`, each of which runs at once.
#[derive(Debug, Clone)]
pub struct Model<T>(pub Vec<T>);

/// The groups of a [`Model`].
pub struct Groups<T, K>(HashMap<K, Vec<T>>);

/// A [`Model`] with a window's keys.
pub struct Windows<T, P, O>(Vec<T>, P, O);

macro_rules! joins {
    ($($plain:ident, $conditional:ident -> $row:ty = $shape:expr;)*) => {$(
        pub fn $plain<R: Clone, K: Eq>(
            &self,
            other: &Model<R>,
            key: impl Fn(&T) -> K,
            other_key: impl Fn(&R) -> K,
        ) -> Model<$row> {
            self.$conditional(other, key, other_key, |_, _| true)
        }

        pub fn $conditional<R: Clone, K: Eq>(
            &self,
            other: &Model<R>,
            key: impl Fn(&T) -> K,
            other_key: impl Fn(&R) -> K,
            condition: impl Fn(&T, &R) -> bool,
        ) -> Model<$row> {
            let (left, right): (Vec<_>, Vec<_>) =
                (self.0.iter().map(key).collect(), other.0.iter().map(other_key).collect());
            let pairs = self.pairs(other, |l, r| left[l] == right[r] && condition(&self.0[l], &other.0[r]));
            Model(pairs.into_iter().filter_map($shape).collect())
        }
    )*};
}

#[allow(missing_docs)]
impl<T: Clone> Model<T> {
    fn rows(&self) -> impl Iterator<Item = T> {
        self.0.iter().cloned()
    }

    pub fn filter(&self, predicate: impl Fn(&T) -> bool) -> Self {
        Self(self.rows().filter(predicate).collect())
    }

    pub fn partition(&self, predicate: impl Fn(&T) -> bool) -> (Self, Self) {
        let (passing, others) = self.rows().partition(predicate);
        (Self(passing), Self(others))
    }

    pub fn map<U>(&self, change: impl Fn(T) -> U) -> Model<U> {
        Model(self.rows().map(change).collect())
    }

    pub fn filter_map<U>(&self, change: impl Fn(T) -> Option<U>) -> Model<U> {
        self.flat_map(change)
    }

    pub fn flat_map<I: IntoIterator>(&self, elements: impl Fn(T) -> I) -> Model<I::Item> {
        Model(self.rows().flat_map(elements).collect())
    }

    pub fn sort_by_key<K: Ord>(&self, key: impl Fn(&T) -> K) -> Self {
        let mut rows: Vec<_> = self.rows().map(|row| (key(&row), row)).collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        Self(rows.into_iter().map(|(_, row)| row).collect())
    }

    pub fn take(&self, count: usize) -> Self {
        Self(self.rows().take(count).collect())
    }

    pub fn skip(&self, count: usize) -> Self {
        Self(self.rows().skip(count).collect())
    }

    /// Keeps every other row. An engine draws different rows, so a spec must not depend on which.
    pub fn sample(&self, _: f64, _: i64) -> Self {
        Self(self.rows().step_by(2).collect())
    }

    pub fn repartition(&self, _: usize) -> Self {
        self.clone()
    }

    pub fn coalesce(&self, _: usize) -> Self {
        self.clone()
    }

    pub fn broadcast(&self) -> Self {
        self.clone()
    }

    pub fn distinct_by_key<K: Eq + Hash>(&self, key: impl Fn(&T) -> K) -> Self {
        let mut seen = HashSet::new();
        Self(self.rows().filter(|row| seen.insert(key(row))).collect())
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(self.rows().chain(other.rows()).collect())
    }

    pub fn aggregate<U>(&self, summary: impl Fn(&[T]) -> U) -> Model<U> {
        Model(vec![summary(&self.0)])
    }

    pub fn group_by<K: Eq + Hash>(&self, key: impl Fn(&T) -> K) -> Groups<T, K> {
        let mut groups: HashMap<K, Vec<T>> = HashMap::new();
        self.rows().for_each(|row| groups.entry(key(&row)).or_default().push(row));
        Groups(groups)
    }

    pub fn window<P, K, F: Fn(&T) -> P, O: Fn(&T) -> K>(
        &self,
        partition: F,
        order: O,
    ) -> Windows<T, F, O> {
        Windows(self.0.clone(), partition, order)
    }

    pub fn cross_join<R: Clone>(&self, other: &Model<R>) -> Model<(T, R)> {
        self.join(other, |_| (), |_| ())
    }

    joins! {
        join, join_if -> (T, R) = |(left, right, _)| left.zip(right);
        left_join, left_join_if -> (T, Option<R>) = |(left, right, _)| Some((left?, right));
        right_join, right_join_if -> (Option<T>, R) = |(left, right, _)| Some((left, right?));
        full_join, full_join_if -> (Option<T>, Option<R>) = |(left, right, _)| Some((left, right));
        semi_join, semi_join_if -> T = |(left, right, is_first)| left.filter(|_| right.is_some() && is_first);
        anti_join, anti_join_if -> T = |(left, right, _)| left.filter(|_| right.is_none());
    }

    /// The rows of a full join, and whether each is the first for its left row.
    fn pairs<R: Clone>(
        &self,
        other: &Model<R>,
        matches: impl Fn(usize, usize) -> bool,
    ) -> Vec<(Option<T>, Option<R>, bool)> {
        let (mut pairs, mut unmatched) = (Vec::new(), other.rows().map(Some).collect::<Vec<_>>());
        for (index, left) in self.0.iter().enumerate() {
            let start = pairs.len();
            for right in (0..other.0.len()).filter(|right| matches(index, *right)) {
                unmatched[right] = None;
                pairs.push((
                    Some(left.clone()),
                    Some(other.0[right].clone()),
                    pairs.len() == start,
                ));
            }
            if pairs.len() == start {
                pairs.push((Some(left.clone()), None, true));
            }
        }
        pairs.extend(unmatched.into_iter().flatten().map(|right| (None, Some(right), false)));
        pairs
    }
}

#[allow(missing_docs)]
impl<T: Clone + Eq + Hash> Model<T> {
    pub fn distinct(&self) -> Self {
        self.distinct_by_key(T::clone)
    }

    pub fn intersect(&self, other: &Self) -> Self {
        self.distinct().filter(|row| other.0.contains(row))
    }

    pub fn except(&self, other: &Self) -> Self {
        self.distinct().filter(|row| !other.0.contains(row))
    }
}

#[allow(missing_docs)]
impl<T, K> Groups<T, K> {
    pub fn map_groups<U>(self, summary: impl Fn(K, &[T]) -> U) -> Model<U> {
        Model(self.0.into_iter().map(|(key, rows)| summary(key, &rows)).collect())
    }
}

#[allow(missing_docs)]
impl<T: Clone, A: Clone + Eq + Hash, B: Clone + Eq + Hash> Groups<T, (A, B)> {
    pub fn rollup<U>(self, summary: impl Fn((Option<A>, Option<B>), &[T]) -> U) -> Model<U> {
        self.subtotals(&[(true, true), (true, false), (false, false)]).map_groups(summary)
    }

    pub fn cube<U>(self, summary: impl Fn((Option<A>, Option<B>), &[T]) -> U) -> Model<U> {
        self.subtotals(&[(true, true), (true, false), (false, true), (false, false)])
            .map_groups(summary)
    }

    fn subtotals(self, sets: &[(bool, bool)]) -> Groups<T, (Option<A>, Option<B>)> {
        let mut groups: HashMap<_, Vec<T>> = HashMap::new();
        for (((a, b), rows), (has_a, has_b)) in
            self.0.iter().flat_map(|group| sets.iter().map(move |set| (group, set)))
        {
            groups
                .entry((has_a.then(|| a.clone()), has_b.then(|| b.clone())))
                .or_default()
                .extend_from_slice(rows);
        }
        Groups(groups)
    }
}

#[allow(missing_docs)]
impl<T: Clone, P: Eq + Hash, K: Ord, F: Fn(&T) -> P, O: Fn(&T) -> K> Windows<T, F, O> {
    pub fn map<U>(self, change: impl Fn(T, &Window<T, K>) -> U) -> Model<U> {
        Model(Window::map_each(self.0, self.1, self.2, change))
    }
}
