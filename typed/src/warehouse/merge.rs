//! The general change to a table.

use std::marker::PhantomData;

use colure_runtime::check::{Key, Own, Ref, Token};
use futures::future::BoxFuture;

use crate::plan::{Change, Merging};
use crate::{Result, Row, Translated, TypedDataset, TypedTable};

/// A merge of rows of type `S` into a table, from [`TypedTable::merge`]. Awaiting it commits it.
///
/// A kind of row that has no closure is left alone. It fails as [`TypedTable::merge`] says.
#[must_use = "a merge does nothing until it is awaited"]
pub struct Merge<T, S> {
    table: TypedTable<T>,
    merging: Merging,
    source: PhantomData<fn() -> S>,
}

impl<T: Row> TypedTable<T> {
    /// Starts a merge, in which a row of the table and one of `source` match if their keys are
    /// equal.
    ///
    /// A key that `source` has twice is an [`ErrorKind::Value`](crate::ErrorKind) that names it.
    /// [Other errors](Self#errors).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Stock { item: i64, shop: i32, count: i32 }
    /// # #[derive(Row)] struct Delivery { item: i64, count: i32 }
    /// # async fn job(stock: TypedTable<Stock>, deliveries: TypedDataset<Delivery>) -> colure::Result<()> {
    /// query!(stock
    ///     .merge(&deliveries, |s| s.item, |d| d.item)
    ///     .within(|s| s.shop == 7)
    ///     .when_matched(|s, d| Some(Stock { count: s.count + d.count, ..s }))
    ///     .when_new(|d| Some(Stock { item: d.item, shop: 7, count: d.count }))
    ///     .when_missing(|s| (s.count > 0).then_some(s)))
    /// .await?;
    /// # Ok(()) }
    /// ```
    pub fn merge<S: Row, K: Key>(
        &self,
        source: &TypedDataset<S>,
        key: impl Translated<(Ref<T>,), K>,
        source_key: impl Translated<(Ref<S>,), K>,
    ) -> Merge<T, S> {
        let source =
            Some(self.changes("merge", source, [Token::redeem(key), Token::redeem(source_key)]));
        Merge {
            table: self.clone(),
            merging: Merging { source, ..Merging::default() },
            source: PhantomData,
        }
    }
}

impl<T: Row, S: Row> Merge<T, S> {
    /// Merges into only the rows for which `predicate` is true. The others stay, and match
    /// nothing. Their files are skipped, unless there is a closure for missing rows.
    ///
    /// The merge fails with [`Panic`](crate::ErrorKind::Panic) if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Stock { item: i64, shop: i32, count: i32 }
    /// # async fn job(stock: TypedTable<Stock>, banned: TypedDataset<i64>) -> colure::Result<()> {
    /// let merge = query!(stock.merge(&banned, |s| s.item, |item| *item));
    /// query!(merge.within(|s| s.shop == 7).when_matched(|_, _| None)).await?;
    /// # Ok(()) }
    /// ```
    pub fn within(mut self, predicate: impl Translated<(Ref<T>,), bool>) -> Self {
        self.merging.scope = Some(Token::redeem(predicate));
        self
    }

    /// Sets what becomes of a table's row that has a match: `Some` replaces it, and `None` deletes
    /// it.
    ///
    /// The merge fails with [`Panic`](crate::ErrorKind::Panic) if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Stock { item: i64, count: i32 }
    /// # async fn job(stock: TypedTable<Stock>, added: TypedDataset<Stock>) -> colure::Result<()> {
    /// let merge = query!(stock.merge(&added, |s| s.item, |d| d.item));
    /// query!(merge.when_matched(|s, d| Some(Stock { count: s.count + d.count, ..s }))).await?;
    /// # Ok(()) }
    /// ```
    pub fn when_matched(mut self, change: impl Translated<(Own<T>, Ref<S>), Option<T>>) -> Self {
        self.merging.matched = Some(Change::Optional(Token::redeem(change)));
        self
    }

    /// Sets what becomes of a source's row that has no match: `Some` is added.
    ///
    /// The merge fails with [`Panic`](crate::ErrorKind::Panic) if the closure panics on a row, and
    /// with [`Schema`](crate::ErrorKind::Schema) unless `T` has every column of the table.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Stock { item: i64, count: i32 }
    /// # async fn job(stock: TypedTable<Stock>, listed: TypedDataset<i64>) -> colure::Result<()> {
    /// let merge = query!(stock.merge(&listed, |s| s.item, |item| *item));
    /// query!(merge.when_new(|item| Some(Stock { item, count: 0 }))).await?;
    /// # Ok(()) }
    /// ```
    pub fn when_new(mut self, change: impl Translated<(Own<S>,), Option<T>>) -> Self {
        self.merging.new = Some(Change::Optional(Token::redeem(change)));
        self
    }

    /// Sets what becomes of a table's row that has no match: `Some` replaces it, and `None` deletes
    /// it.
    ///
    /// The merge fails with [`Panic`](crate::ErrorKind::Panic) if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Stock { item: i64, count: i32 }
    /// # async fn job(stock: TypedTable<Stock>, listed: TypedDataset<i64>) -> colure::Result<()> {
    /// let merge = query!(stock.merge(&listed, |s| s.item, |item| *item));
    /// query!(merge.when_missing(|s| (s.count > 0).then_some(s))).await?;
    /// # Ok(()) }
    /// ```
    pub fn when_missing(mut self, change: impl Translated<(Own<T>,), Option<T>>) -> Self {
        self.merging.missing = Some(Change::Optional(Token::redeem(change)));
        self
    }
}

impl<T: Row, S> IntoFuture for Merge<T, S> {
    type Output = Result<()>;
    type IntoFuture = BoxFuture<'static, Result<()>>;

    fn into_future(self) -> Self::IntoFuture {
        self.table.change(self.merging)
    }
}

impl<T, S> std::fmt::Debug for Merge<T, S> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Merge").field("table", &self.table).finish_non_exhaustive()
    }
}
