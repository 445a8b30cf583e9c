//! `TypedDataset`, and the steps that take one dataset to another row by row.

mod actions;
mod cache;
mod combine;
mod group;
mod join;
mod order;
mod physical;
mod quality;
mod window;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use colure_runtime::check::{Describe, Lambda, Own, Ref, Token};
use colure_runtime::ops::iter::Collection;
use colure_runtime::program::{Context, Program};

pub(crate) use actions::{collect, table};
pub use cache::Cached;
pub use group::{Grouped, Subtotals};
pub use order::SortKey;
pub use quality::{Quarantined, Report, Rules, Threshold};
pub use window::Windowed;

use crate::plan::{Frame, Plan, Step};
use crate::{Error, ErrorKind, Result, Row, Session};

/// What [`query!`](crate::query) or [`expr!`](crate::expr) makes of a closure with the given
/// parameters and the result `R`.
///
/// It is a function of a token, which is how the parameters' types reach the closure.
#[diagnostic::on_unimplemented(
    message = "a dataset needs its closures translated",
    note = "wrap the method chain in `query!(…)`, or the closure in `expr!(…)`"
)]
pub trait Translated<Parameters, R>: FnOnce(Token<Parameters>) -> Lambda<R> {}

#[diagnostic::do_not_recommend]
impl<F: FnOnce(Token<Parameters>) -> Lambda<R>, Parameters, R> Translated<Parameters, R> for F {}

/// Rows of type `T` in an engine, and the steps that lead to them.
///
/// Nothing runs before an action such as [`collect`](Self::collect). A clone is cheap, and shares
/// the steps.
///
/// # How steps and actions fail
///
/// A step, such as `filter`, returns no error. A closure that has no exact translation does not
/// compile, and anything else shows when an action runs:
///
/// | [`ErrorKind`] | Cause |
/// |---|---|
/// | `Panic` | A closure panics on some row |
/// | `UnexpectedNull`, `Value` | A stored or computed value does not fit its field or its column |
/// | `Schema`, `Analysis` | The source has changed or is gone, or two inputs are of different sessions |
/// | `Limit` | The plan is too large, or a step's argument is out of range |
/// | `Conflict` | A write to the source is unfinished |
/// | `Execution`, `Connection`, `Cancelled` | The engine or the network fails, or the query is stopped |
pub struct TypedDataset<T> {
    session: Session,
    plan: Arc<Plan>,
    row: PhantomData<fn() -> T>,
}

impl<T: Row> TypedDataset<T> {
    /// A dataset that starts at a source. `open` builds the source's frame each time the plan is
    /// lowered.
    pub(crate) fn source(
        session: &Session,
        name: &'static str,
        open: impl Fn(&mut Context) -> Result<Frame> + Send + Sync + 'static,
    ) -> Self {
        Self::of_plan(session, Plan::source(name, Arc::new(open)))
    }

    pub(crate) fn of_plan(session: &Session, plan: Arc<Plan>) -> Self {
        Self { session: session.clone(), plan, row: PhantomData }
    }

    /// The dataset after one more step.
    pub(crate) fn then<U: Row>(&self, name: &'static str, step: Step) -> TypedDataset<U> {
        TypedDataset::of_plan(&self.session, Plan::new(name, step, vec![self.plan.clone()]))
    }

    /// The dataset after a step that combines it with another.
    fn with<R: Row, U>(
        &self,
        other: &TypedDataset<R>,
        name: &'static str,
        step: Step,
    ) -> TypedDataset<U> {
        let inputs = vec![self.plan.clone(), other.plan_for(&self.session, name)];
        TypedDataset {
            session: self.session.clone(),
            plan: Plan::new(name, step, inputs),
            row: PhantomData,
        }
    }

    /// This dataset's plan, for use as an input of the step `name` in `session`. If the dataset is
    /// of another session, the result is a plan that fails when an action runs.
    pub(crate) fn plan_for(&self, session: &Session, name: &'static str) -> Arc<Plan> {
        if self.session.id() == session.id() {
            return self.plan.clone();
        }
        let message = format!("`{name}` needs two datasets of the same session");
        Plan::new(name, Step::Refused(Error::new(ErrorKind::Analysis, message)), Vec::new())
    }

    /// Translates the steps, and gives the result to `finish`.
    pub(crate) fn translate<R>(
        &self,
        finish: impl FnOnce(&mut Context, Frame) -> Result<R>,
    ) -> Result<R> {
        let (frame, mut context) = self.plan.translate(self.session.capabilities())?;
        finish(&mut context, frame)
    }

    pub(crate) fn plan(&self) -> &Arc<Plan> {
        &self.plan
    }

    /// The session that runs it.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let more = sales.session().read().parquet::<Sale>("more").await?;
    /// # Ok(()) }
    /// ```
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The rows for which `predicate` is true.
    ///
    /// An action fails if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { amount: Decimal }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let large = query!(sales.filter(|s| s.amount > dec!(50)));
    /// # }
    /// ```
    #[must_use]
    pub fn filter(&self, predicate: impl Translated<(Ref<T>,), bool>) -> Self {
        self.keep("filter", Token::redeem(predicate), true)
    }

    /// The rows for which `predicate` is true, and the others.
    ///
    /// An action fails if the closure panics on a row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let (returns, rest) = query!(sales.partition(|s| s.units < 0));
    /// # }
    /// ```
    #[must_use]
    pub fn partition(&self, predicate: impl Translated<(Ref<T>,), bool>) -> (Self, Self) {
        let predicate = Token::redeem(predicate);
        (self.keep("partition", predicate.clone(), true), self.keep("partition", predicate, false))
    }

    fn keep(&self, name: &'static str, predicate: Program, wanted: bool) -> Self {
        self.then(name, Step::Filter { predicate, wanted })
    }

    /// Each row turned into another.
    ///
    /// An action fails if the closure panics in a value that the result needs.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { amount: Decimal, id: i64 }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let gross = query!(sales.map(|s| (s.id, s.amount * dec!(1.19))));
    /// # }
    /// ```
    #[must_use]
    pub fn map<U: Row>(&self, change: impl Translated<(Own<T>,), U>) -> TypedDataset<U> {
        self.then("map", Step::Map(Token::redeem(change)))
    }

    /// The results of `change` that are `Some`.
    ///
    /// An action fails if the closure panics in a value that the result needs.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { note: Option<String> }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let codes = query!(sales.filter_map(|s| s.note?.parse::<i32>().ok()));
    /// # }
    /// ```
    #[must_use]
    pub fn filter_map<U: Row>(
        &self,
        change: impl Translated<(Own<T>,), Option<U>>,
    ) -> TypedDataset<U> {
        self.flatten("filter_map", Token::redeem(change))
    }

    /// The elements of each row's collection or iterator, as rows.
    ///
    /// An action fails if the closure panics in a value that the result needs.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { tags: Vec<String> }
    /// # fn example(sales: TypedDataset<Sale>) {
    /// let tags = query!(sales.flat_map(|s| s.tags));
    /// # }
    /// ```
    #[must_use]
    pub fn flat_map<I: IntoIterator<Item: Row> + Describe<As: Collection>>(
        &self,
        elements: impl Translated<(Own<T>,), I>,
    ) -> TypedDataset<I::Item> {
        self.flatten("flat_map", Token::redeem(elements))
    }

    fn flatten<U: Row>(&self, name: &'static str, elements: Program) -> TypedDataset<U> {
        self.then(name, Step::Flatten { elements, item: U::row_type() })
    }
}

impl<T> Clone for TypedDataset<T> {
    fn clone(&self) -> Self {
        Self { session: self.session.clone(), plan: self.plan.clone(), row: PhantomData }
    }
}

impl<T> fmt::Debug for TypedDataset<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "TypedDataset<{}>", std::any::type_name::<T>())
    }
}
