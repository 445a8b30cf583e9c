//! `TypedTable`, and the changes that take one call.

use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use colure_runtime::check::{Key, Own, Ref, Token};
use colure_runtime::program::Program;
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::plan::{Change, Changes, Merging};
use crate::storage::Location;
use crate::{ErrorKind, Result, Row, Session, Translated, TypedDataset};

/// A Delta or Iceberg table whose rows closures can change, from [`Session::delta`] or
/// [`Session::table`].
///
/// It reads as the [`TypedDataset`] of its current rows.
///
/// # Errors
///
/// Each change is one commit. After an error the table is as it was, unless
/// [`is_outcome_unknown`](crate::Error::is_outcome_unknown) says otherwise. A change fails with
/// [`ErrorKind::Panic`] where a closure panics, [`ErrorKind::Conflict`] if another writer came
/// first, [`ErrorKind::Schema`] if `T` does not fit a column that it writes, and
/// [`ErrorKind::Write`] on Spark 3.5.
///
/// ```no_run
/// # use colure::prelude::*;
/// # #[derive(Row)] struct Account { id: i64, fee: i32, is_open: bool }
/// # async fn job(session: Session, news: TypedDataset<Account>) -> colure::Result<()> {
/// let table = session.delta::<Account>("accounts").await?;
/// query!(table.upsert(&news, |a| a.id)).await?;
/// let open = query!(table.filter(|a| a.is_open)).count().await?;
/// # Ok(()) }
/// ```
pub struct TypedTable<T> {
    rows: TypedDataset<T>,
    pub(super) place: Arc<Place>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Delta,
    Iceberg,
}

/// Where a table is.
pub(crate) struct Place {
    pub format: Format,
    /// The name to use in SQL, with the user's text quoted in backticks.
    pub name: String,
    /// The name to show in error messages.
    pub shown: String,
    pub folder: Option<Location>,
    /// The folder as the engine spells it, if the table was opened by its path and not by a name.
    pub path: Option<String>,
    /// The partition columns whose values must be checked, because some, such as the empty string,
    /// would read back changed.
    pub guarded_keys: Vec<String>,
}

impl Session {
    /// The Delta table in a folder. `write().format("delta", path)` creates one.
    ///
    /// It fails with [`ErrorKind::Analysis`] if there is none, with [`ErrorKind::Schema`] if `T`
    /// does not fit it, and with [`ErrorKind::Write`] for a relative path on an engine that is not
    /// local.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64 }
    /// # async fn job(session: Session) -> colure::Result<()> {
    /// let table = session.delta::<Account>("s3://lake/accounts").await?;
    /// # Ok(()) }
    /// ```
    pub async fn delta<T: Row>(&self, path: impl AsRef<Path>) -> Result<TypedTable<T>> {
        let folder = Location::new(self, path.as_ref(), ErrorKind::Analysis)?;
        let rows = self.read().format("delta", path.as_ref()).await?;
        Ok(TypedTable { place: Place::of_delta(&rows, folder).boxed().await?.into(), rows })
    }

    /// The catalog's Delta or Iceberg table of this name.
    ///
    /// It fails as [`delta`](Self::delta) does, and with [`ErrorKind::Write`] for a view or another
    /// format.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64 }
    /// # async fn job(session: Session) -> colure::Result<()> {
    /// let table = session.table::<Account>("bank.accounts").await?;
    /// # Ok(()) }
    /// ```
    pub async fn table<T: Row>(&self, name: impl AsRef<str>) -> Result<TypedTable<T>> {
        let place = Place::named(self, name.as_ref()).boxed().await?;
        Ok(TypedTable { rows: self.read().table(&place.name).await?, place: place.into() })
    }
}

impl<T: Row> TypedTable<T> {
    /// Replaces the rows whose keys `rows` has, and adds its others.
    ///
    /// A key that `rows` has twice is an [`ErrorKind::Value`] that names it.
    /// [Other errors](Self#errors).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64, fee: i32 }
    /// # async fn job(table: TypedTable<Account>, news: TypedDataset<Account>) -> colure::Result<()> {
    /// query!(table.upsert(&news, |a| a.id)).await?;
    /// # Ok(()) }
    /// ```
    pub fn upsert<K: Key>(
        &self,
        rows: &TypedDataset<T>,
        key: impl Translated<(Ref<T>,), K>,
    ) -> BoxFuture<'static, Result<()>> {
        let key = Token::redeem(key);
        self.upsert_all(self.changes("upsert", rows, [key.clone(), key]))
    }

    /// Replaces each row for which `predicate` is true by what `change` makes of it. Columns that
    /// `T` lacks stay.
    ///
    /// It fails as [every change](Self#errors) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64, fee: i32, is_open: bool }
    /// # async fn job(table: TypedTable<Account>) -> colure::Result<()> {
    /// query!(table.update(|a| a.is_open, |a| Account { fee: 0, ..a })).await?;
    /// # Ok(()) }
    /// ```
    pub fn update(
        &self,
        predicate: impl Translated<(Ref<T>,), bool>,
        change: impl Translated<(Own<T>,), T>,
    ) -> BoxFuture<'static, Result<()>> {
        let (scope, matched) = (Token::redeem(predicate), Change::Row(Token::redeem(change)));
        self.change(Merging { scope: Some(scope), matched: Some(matched), ..Merging::default() })
    }

    /// Removes the rows for which `predicate` is true. Earlier versions keep them until the table
    /// is vacuumed.
    ///
    /// It fails as [every change](Self#errors) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64, closed: NaiveDate }
    /// # async fn job(table: TypedTable<Account>, cutoff: NaiveDate) -> colure::Result<()> {
    /// query!(table.delete(|a| a.closed < cutoff)).await?;
    /// # Ok(()) }
    /// ```
    pub fn delete(
        &self,
        predicate: impl Translated<(Ref<T>,), bool>,
    ) -> BoxFuture<'static, Result<()>> {
        let scope = Some(Token::redeem(predicate));
        self.change(Merging { scope, matched: Some(Change::Nothing), ..Merging::default() })
    }

    pub(super) fn changes<S: Row>(
        &self,
        name: &'static str,
        rows: &TypedDataset<S>,
        keys: [Program; 2],
    ) -> Changes {
        Changes { plan: rows.plan_for(self.session(), name), keys, versions_of: None }
    }

    pub(super) fn upsert_all(&self, changes: Changes) -> BoxFuture<'static, Result<()>> {
        let (matched, new) = (Some(Change::Source), Some(Change::Source));
        self.change(Merging { source: Some(changes), matched, new, ..Merging::default() })
    }

    pub(super) fn change(&self, merging: Merging) -> BoxFuture<'static, Result<()>> {
        self.place.clone().commit(self.session().clone(), T::row_type(), merging)
    }
}

impl Place {
    /// Not generic, so that it is compiled once and not for each row type.
    fn commit(
        self: Arc<Self>,
        session: Session,
        ty: colure_runtime::types::Type,
        merging: Merging,
    ) -> BoxFuture<'static, Result<()>> {
        async move { self.change(&session, ty, merging).await }.boxed()
    }
}

impl<T> Deref for TypedTable<T> {
    type Target = TypedDataset<T>;

    fn deref(&self) -> &TypedDataset<T> {
        &self.rows
    }
}

impl<T> Clone for TypedTable<T> {
    fn clone(&self) -> Self {
        Self { rows: self.rows.clone(), place: self.place.clone() }
    }
}

impl<T> std::fmt::Debug for TypedTable<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "TypedTable<{}>", std::any::type_name::<T>())
    }
}
