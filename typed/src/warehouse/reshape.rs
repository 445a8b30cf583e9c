//! Pivots, grouping sets, and the top rows of each group.

use std::collections::{BTreeMap, BTreeSet};

use colure_runtime::check::{Key, Own, Ref, Token};
use colure_runtime::program::Program;

use crate::plan::Step;
use crate::{
    Group, Grouped, NotOption, Row, SortKey, Subtotals, Translated, TypedDataset, Uniform,
};

/// A tuple, of whose parts a grouping set names some.
pub trait KeyParts: Subtotals {
    /// For each part, whether the set has it.
    type Set: Into<Vec<bool>>;
}

macro_rules! key_parts {
    ($($count:literal: $($part:ident)*;)*) => {$(
        impl<$($part),*> KeyParts for ($($part,)*) {
            type Set = [bool; $count];
        }
    )*};
}
key_parts!(1: A; 2: A B; 3: A B C; 4: A B C D; 5: A B C D E; 6: A B C D E F; 7: A B C D E F G; 8: A B C D E F G H;);

impl<T: Row, K> Grouped<T, K> {
    /// For each key a struct `P`, in which each field sums up the rows whose label is its column's
    /// name.
    ///
    /// A field without rows gets the summary of none.
    ///
    /// It does not compile unless all the fields of `P` have the summary's type. A label that names
    /// no field fails the action with an [`ErrorKind::Value`](crate::ErrorKind), so filter such
    /// rows out first. A closure's panic fails it too.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: i32, channel: String, amount: Decimal }
    /// #[derive(Row)]
    /// struct Channels { web: Decimal, store: Decimal }
    /// # fn job(sales: TypedDataset<Sale>) {
    /// let totals: TypedDataset<(i32, Channels)> = query!(sales
    ///     .group_by(|s| s.shop)
    ///     .pivot(|s| s.channel.clone(), |rows| rows.iter().map(|s| s.amount).sum::<Decimal>()));
    /// # }
    /// ```
    #[must_use]
    pub fn pivot<P: Row + Uniform<V>, V>(
        &self,
        label: impl Translated<(Ref<T>,), String>,
        summary: impl Translated<(Ref<Group<T>>,), V>,
    ) -> TypedDataset<(K, P)>
    where
        K: Row,
    {
        let closures = [self.key.clone(), Token::redeem(label), Token::redeem(summary)];
        self.dataset.then("pivot", Step::Pivot { closures, cells: P::row_type() })
    }

    /// For each key, a map from each of its labels to a summary of their rows. A closure's panic
    /// fails the action.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: i32, day: NaiveDate, amount: Decimal }
    /// # fn job(sales: TypedDataset<Sale>) {
    /// let by_year = query!(sales
    ///     .group_by(|s| s.shop)
    ///     .pivot_map(|s| s.day.year(), |rows| rows.iter().map(|s| s.amount).sum::<Decimal>()));
    /// # }
    /// ```
    #[must_use]
    pub fn pivot_map<L: Key + NotOption, V>(
        &self,
        label: impl Translated<(Ref<T>,), L>,
        summary: impl Translated<(Ref<Group<T>>,), V>,
    ) -> TypedDataset<(K, BTreeMap<L, V>)>
    where
        (K, BTreeMap<L, V>): Row,
    {
        let keys = [self.key.clone(), Token::redeem(label)];
        self.dataset
            .then("pivot_map", Step::PivotMap { keys, summary: Some(Token::redeem(summary)) })
    }

    /// As [`rollup`](Self::rollup), for these sets of the key's parts. A set that is given twice
    /// counts once.
    ///
    /// It does not compile unless the key is a tuple of up to 8 parts. Otherwise it fails as
    /// [`map_groups`](Self::map_groups) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: i32, item: i64 }
    /// # fn job(sales: TypedDataset<Sale>) {
    /// let by_shop_and_by_item = query!(sales
    ///     .group_by(|s| (s.shop, s.item))
    ///     .grouping_sets([[true, false], [false, true]], |(shop, item), rows| (shop, item, rows.len())));
    /// # }
    /// ```
    #[must_use]
    pub fn grouping_sets<U: Row>(
        &self,
        sets: impl IntoIterator<Item = K::Set>,
        summary: impl Translated<(Own<K::Key>, Ref<Group<T>>), U>,
    ) -> TypedDataset<U>
    where
        K: KeyParts,
    {
        let sets = BTreeSet::from_iter(sets.into_iter().map(Into::into)).into_iter().collect();
        let closures = [self.key.clone(), Token::redeem(summary)];
        self.dataset.then("grouping_sets", Step::GroupingSets { closures, sets })
    }

    /// The `count` rows of each group whose keys are greatest. Among rows that tie, their contents
    /// decide.
    ///
    /// A key that is no [`SortKey`], such as a bare float, does not compile. A closure's panic
    /// fails the action.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: i32, amount: Decimal }
    /// # fn job(sales: TypedDataset<Sale>) {
    /// let best_three = query!(sales.group_by(|s| s.shop).top_by_key(3, |s| s.amount));
    /// # }
    /// ```
    #[must_use]
    pub fn top_by_key<O: SortKey>(
        &self,
        count: usize,
        key: impl Translated<(Ref<T>,), O>,
    ) -> TypedDataset<T> {
        self.dataset
            .then("top_by_key", Step::Top { keys: [self.key.clone(), Token::redeem(key)], count })
    }
}

impl<T: Row> TypedDataset<T> {
    /// For each `key`, how many of its rows have each `label`. A closure's panic fails the action.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { shop: i32, channel: String }
    /// # fn job(sales: TypedDataset<Sale>) {
    /// let counts = query!(sales.crosstab(|s| s.shop, |s| s.channel.clone()));
    /// # }
    /// ```
    #[must_use]
    pub fn crosstab<K: Key, L: Key + NotOption>(
        &self,
        key: impl Translated<(Ref<T>,), K>,
        label: impl Translated<(Ref<T>,), L>,
    ) -> TypedDataset<(K, BTreeMap<L, usize>)>
    where
        (K, BTreeMap<L, usize>): Row,
    {
        self.then(
            "crosstab",
            Step::PivotMap { keys: [Token::redeem(key), Token::redeem(label)], summary: None },
        )
    }

    /// A row for each field of the struct that `split` gives: the id beside it, its column's name
    /// and its value.
    ///
    /// It does not compile unless the struct's fields all have one type. A closure's panic fails
    /// the action.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Channels { web: Decimal, store: Decimal }
    /// # #[derive(Row)] struct Shop { id: i32, #[row(flatten)] sales: Channels }
    /// # fn job(shops: TypedDataset<Shop>) {
    /// let long: TypedDataset<(i32, String, Decimal)> = query!(shops.unpivot(|s| (s.id, s.sales)));
    /// # }
    /// ```
    #[must_use]
    pub fn unpivot<I: Row, P: Row + Uniform<V>, V: Row>(
        &self,
        split: impl Translated<(Own<T>,), (I, P)>,
    ) -> TypedDataset<(I, String, V)> {
        self.split::<(I, P)>(Token::redeem(split)).then("unpivot", Step::Unpivot(V::row_type()))
    }

    /// A row for each field of the struct that `split` gives: its column's name, and its value
    /// under each label.
    ///
    /// It does not compile unless the struct's fields all have one type. More than 10,000 rows, or
    /// two with one label, fail the action with an [`ErrorKind::Value`](crate::ErrorKind). A
    /// closure's panic fails it too.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Channels { web: Decimal, store: Decimal }
    /// # fn job(by_year: TypedDataset<(i32, Channels)>) {
    /// let by_channel = query!(by_year.transpose(|(year, channels)| (year, channels)));
    /// # }
    /// ```
    #[must_use]
    pub fn transpose<L: Row + Key + NotOption, P: Row + Uniform<V>, V: Row>(
        &self,
        split: impl Translated<(Own<T>,), (L, P)>,
    ) -> TypedDataset<(String, BTreeMap<L, V>)>
    where
        BTreeMap<L, V>: Row,
    {
        self.split::<(L, P)>(Token::redeem(split)).then("transpose", Step::Transpose(V::row_type()))
    }

    fn split<U: Row>(&self, split: Program) -> TypedDataset<U> {
        self.then("map", Step::Map(split))
    }
}
