//! Type 2 slowly changing dimensions.

use chrono::{DateTime, Utc};
use colure_runtime::check::{ExactEq, Key, Ref, Token};
use futures::future::BoxFuture;

use crate::plan::{Changes, Plan, Step};
use crate::{Columns, Result, Row, Translated, TypedDataset, TypedTable};

/// A row as it was for a span of time. It is stored as the row's columns, `valid_from` and
/// `valid_to`.
#[derive(Row, Debug, Clone, PartialEq)]
pub struct Versioned<T> {
    /// The row.
    #[row(flatten)]
    pub row: T,
    /// The first instant at which it holds.
    pub valid_from: DateTime<Utc>,
    /// The first instant at which it no longer holds, or `None` for the current version.
    pub valid_to: Option<DateTime<Utc>>,
}

impl<T: Row + Columns + ExactEq> TypedTable<Versioned<T>> {
    /// Records that each row of `changes` holds from the time beside it, in one commit.
    ///
    /// - A change ends the version that held at its time, and holds until the next one begins. So a
    ///   late change takes its place in the past, and leaves later versions alone.
    /// - A change that equals the version at its time adds nothing, so a second run changes nothing.
    /// - A change at the very start of a version replaces that version.
    ///
    /// Two changes with one key and time are an [`ErrorKind::Value`](crate::ErrorKind) that names
    /// them. [Other errors](Self#errors).
    ///
    /// ```no_run
    /// # use colure::{Versioned, prelude::*};
    /// # #[derive(Row, PartialEq)] struct Customer { id: i64, city: String }
    /// # async fn job(session: Session, today: TypedDataset<Customer>, now: DateTime<Utc>) -> colure::Result<()> {
    /// let history = session.delta::<Versioned<Customer>>("customers").await?;
    /// query!(history.record(&today.map(|c| (c, now)), |c| c.id)).await?;
    /// # Ok(()) }
    /// ```
    pub fn record<K: Key>(
        &self,
        changes: &TypedDataset<(T, DateTime<Utc>)>,
        key: impl Translated<(Ref<T>,), K>,
    ) -> BoxFuture<'static, Result<()>> {
        let (key, changes) = (Token::redeem(key), changes.plan_for(self.session(), "record"));
        let step = Step::Timeline { key: key.clone(), row: T::row_type() };
        let plan = Plan::new("record", step, vec![self.plan().clone(), changes.clone(), changes]);
        self.upsert_all(Changes {
            plan,
            keys: [key.clone(), key],
            versions_of: Some(T::row_type()),
        })
    }
}
