//! The reshaping methods over a `Vec`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hash;

use colure_tests::model::{Groups, Model};

/// Converts between a struct and the list of its fields, which all have the type `V`.
pub trait Cells<V>: Sized {
    const NAMES: &[&str];
    fn from_cells(cells: Vec<V>) -> Self;
    fn into_cells(self) -> Vec<V>;
}

pub trait Reshape<T> {
    fn crosstab<K: Eq + Hash, L: Ord>(
        &self,
        key: impl Fn(&T) -> K,
        label: impl Fn(&T) -> L,
    ) -> Model<(K, BTreeMap<L, usize>)>;
    fn unpivot<I: Clone, P: Cells<V>, V>(
        &self,
        split: impl Fn(T) -> (I, P),
    ) -> Model<(I, String, V)>;
    fn transpose<L: Clone + Ord, P: Cells<V>, V: Clone>(
        &self,
        split: impl Fn(T) -> (L, P),
    ) -> Model<(String, BTreeMap<L, V>)>;
    fn group_join<R: Clone, K: Eq>(
        &self,
        other: &Model<R>,
        key: impl Fn(&T) -> K,
        other_key: impl Fn(&R) -> K,
    ) -> Model<(T, Vec<R>)>;
}

impl<T: Clone> Reshape<T> for Model<T> {
    fn crosstab<K: Eq + Hash, L: Ord>(
        &self,
        key: impl Fn(&T) -> K,
        label: impl Fn(&T) -> L,
    ) -> Model<(K, BTreeMap<L, usize>)> {
        self.group_by(key).pivot_map(label, |rows| rows.len())
    }

    fn unpivot<I: Clone, P: Cells<V>, V>(
        &self,
        split: impl Fn(T) -> (I, P),
    ) -> Model<(I, String, V)> {
        self.flat_map(|row| {
            let (id, cells) = split(row);
            P::NAMES
                .iter()
                .zip(cells.into_cells())
                .map(move |(name, value)| (id.clone(), name.to_string(), value))
        })
    }

    fn transpose<L: Clone + Ord, P: Cells<V>, V: Clone>(
        &self,
        split: impl Fn(T) -> (L, P),
    ) -> Model<(String, BTreeMap<L, V>)> {
        self.unpivot(split)
            .group_by(|cell| cell.1.clone())
            .pivot_map(|cell| cell.0.clone(), |cells| cells[0].2.clone())
    }

    fn group_join<R: Clone, K: Eq>(
        &self,
        other: &Model<R>,
        key: impl Fn(&T) -> K,
        other_key: impl Fn(&R) -> K,
    ) -> Model<(T, Vec<R>)> {
        self.map(|row| {
            let matches = other.filter(|it| other_key(it) == key(&row)).0;
            (row, matches)
        })
    }
}

pub trait Regroup<T, K> {
    fn pivot<P: Cells<V>, V>(
        self,
        label: impl Fn(&T) -> String,
        summary: impl Fn(&[T]) -> V,
    ) -> Model<(K, P)>;
    fn pivot_map<L: Ord, V>(
        self,
        label: impl Fn(&T) -> L,
        summary: impl Fn(&[T]) -> V,
    ) -> Model<(K, BTreeMap<L, V>)>;
    fn top_by_key<O: Ord>(self, count: usize, key: impl Fn(&T) -> O) -> Model<T>;
}

impl<T: Clone, K> Regroup<T, K> for Groups<T, K> {
    fn pivot<P: Cells<V>, V>(
        self,
        label: impl Fn(&T) -> String,
        summary: impl Fn(&[T]) -> V,
    ) -> Model<(K, P)> {
        self.map_groups(|key, rows| {
            let cell =
                |name: &&str| summary(&Model(rows.to_vec()).filter(|row| label(row) == *name).0);
            (key, P::from_cells(P::NAMES.iter().map(cell).collect()))
        })
    }

    fn pivot_map<L: Ord, V>(
        self,
        label: impl Fn(&T) -> L,
        summary: impl Fn(&[T]) -> V,
    ) -> Model<(K, BTreeMap<L, V>)> {
        self.map_groups(|key, rows| {
            let mut cells = BTreeMap::<L, Vec<T>>::new();
            rows.iter().for_each(|row| cells.entry(label(row)).or_default().push(row.clone()));
            (key, cells.into_iter().map(|(label, rows)| (label, summary(&rows))).collect())
        })
    }

    fn top_by_key<O: Ord>(self, count: usize, key: impl Fn(&T) -> O) -> Model<T> {
        let tops = self.map_groups(|_, rows| {
            Model(rows.to_vec()).sort_by_key(|row| Reverse(key(row))).take(count).0
        });
        Model(tops.0.concat())
    }
}

pub trait Sets<T, A, B> {
    fn grouping_sets<U>(
        self,
        sets: impl IntoIterator<Item = [bool; 2]>,
        summary: impl Fn((Option<A>, Option<B>), &[T]) -> U,
    ) -> Model<U>;
}

impl<T: Clone, A: Clone + Eq + Hash, B: Clone + Eq + Hash> Sets<T, A, B> for Groups<T, (A, B)> {
    fn grouping_sets<U>(
        self,
        sets: impl IntoIterator<Item = [bool; 2]>,
        summary: impl Fn((Option<A>, Option<B>), &[T]) -> U,
    ) -> Model<U> {
        let sets = Vec::from_iter(sets);
        let cube = self.cube(|key, rows| {
            sets.contains(&[key.0.is_some(), key.1.is_some()]).then(|| summary(key, rows))
        });
        Model(cube.0.into_iter().flatten().collect())
    }
}
