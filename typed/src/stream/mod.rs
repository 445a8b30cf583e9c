//! `TypedStream`, and the steps that take one stream to another row by row.

mod checkpoint;
mod combine;
mod group;
mod kinds;
mod progress;
mod quality;
mod read;
mod refused;
mod running;
mod starter;
mod time;
mod watch;
mod write;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use colure_runtime::check::{Describe, Own, Ref, Token};
use colure_runtime::ops::iter::Collection;
use colure_runtime::program::{Context, Program};
use colure_runtime::types::{SqlField, Type};
use colure_runtime::value;

pub use group::{GroupedStream, StreamWindows};
pub use kinds::{Append, Appends, Complete, NoWatermark, Totals, Updates, Watermarked};
pub use progress::StreamProgress;
pub use quality::StreamRules;
pub use read::{StreamReader, StreamRecords, Tick};
pub use running::RunningStream;
pub use write::{StreamWriter, Trigger};

use crate::plan::{Frame, Plan, Step};
use crate::read::arriving::Arriving;
use crate::storage::{Options, named_table};
use crate::{Error, ErrorKind, Row, Session, Translated};

/// Rows of type `T` that keep arriving in Spark, and the steps that lead to them.
///
/// `S` says what is known of them, and so which steps compile: [`NoWatermark`], [`Watermarked`] or
/// [`Totals`]. Nothing runs before [`write`](Self::write). A step never fails by itself: a wrong
/// argument fails the start of the stream, and a closure that panics stops it. A clone is cheap.
///
/// ```no_run
/// # use colure::prelude::*;
/// #[derive(Row)]
/// struct Click { user: i64, at: DateTime<Utc> }
///
/// # async fn job(session: Session) -> colure::Result<()> {
/// let clicks = session.read_stream().parquet::<Click>("clicks").await?;
/// let totals = query!(clicks
///     .watermark(|c| c.at, TimeDelta::minutes(10))
///     .group_by(|c| c.user)
///     .tumbling(TimeDelta::minutes(1))
///     .map_groups(|user, window, rows| (user, window.start, rows.len())));
/// totals.write("checkpoint").parquet("totals").await?.finished().await?;
/// # Ok(()) }
/// ```
pub struct TypedStream<T, S = NoWatermark> {
    session: Session,
    steps: Steps,
    row: PhantomData<fn() -> (T, S)>,
}

/// A stream's plan and sources, without the type parameters.
#[derive(Clone)]
struct Steps {
    plan: Arc<Plan>,
    /// The same plan without the parts that may change between runs on one checkpoint: how sources
    /// are parsed, the rows of joined datasets, and quality rules. It never runs, and only serves
    /// to compute the fingerprints that the checkpoint stores.
    meaning: Arc<Plan>,
    /// The sources, in the order in which Spark's checkpoint stores their positions.
    sources: Vec<Arriving>,
}

impl Steps {
    /// Starts from `plan`, whose rows have the type `ty`. In `meaning` a placeholder stands for it,
    /// so a checkpoint records only the names of `sources`.
    fn of_source(plan: Arc<Plan>, ty: Type, sources: Vec<Arriving>) -> Self {
        let open = move |context: &mut Context| {
            let fields = ty.columns().into_iter();
            let stored = Vec::from_iter(fields.map(|it| SqlField::new(it.column, it.ty.stored())));
            let (table, columns) = Frame::rename(named_table("", &Options::default()), &stored)?;
            let columns = Vec::from_iter(stored.into_iter().zip(columns));
            let row = value::read_row(context.engine, &ty, &columns);
            Ok(Frame::new(table, row, Default::default()))
        };
        Self { plan, meaning: Plan::source("source", Arc::new(open)), sources }
    }

    fn after(name: &'static str, step: impl Fn() -> Step, inputs: &[&Self]) -> Self {
        let plan = |of: fn(&Self) -> &Arc<Plan>| {
            Plan::new(name, step(), inputs.iter().map(|input| of(input).clone()).collect())
        };
        Self {
            plan: plan(|it| &it.plan),
            meaning: plan(|it| &it.meaning),
            sources: inputs.iter().flat_map(|input| input.sources.clone()).collect(),
        }
    }

    fn refused(name: &'static str, kind: ErrorKind, message: String) -> Self {
        Self::after(name, || Step::Refused(Error::new(kind, message.clone())), &[])
    }
}

impl<T, S> TypedStream<T, S> {
    fn of_steps(session: &Session, steps: Steps) -> Self {
        Self { session: session.clone(), steps, row: PhantomData }
    }
}

impl<T: Row, S> TypedStream<T, S> {
    fn then<U: Row, Z>(&self, name: &'static str, step: impl Fn() -> Step) -> TypedStream<U, Z> {
        TypedStream::of_steps(&self.session, Steps::after(name, step, &[&self.steps]))
    }

    /// The session that runs it.
    ///
    /// ```no_run
    /// # fn job(numbers: colure::TypedStream<i64>) {
    /// println!("Spark {}", numbers.session().version());
    /// # }
    /// ```
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The rows for which `predicate` is true.
    ///
    /// A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(numbers: colure::TypedStream<i64>) {
    /// let even = colure::query!(numbers.filter(|n| n % 2 == 0));
    /// # }
    /// ```
    #[must_use]
    pub fn filter(&self, predicate: impl Translated<(Ref<T>,), bool>) -> Self {
        self.keep("filter", &Token::redeem(predicate), true)
    }

    /// The rows for which `predicate` is true, and the others. Each is written by itself.
    ///
    /// A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(numbers: colure::TypedStream<i64>) {
    /// let (even, odd) = colure::query!(numbers.partition(|n| n % 2 == 0));
    /// # }
    /// ```
    #[must_use]
    pub fn partition(&self, predicate: impl Translated<(Ref<T>,), bool>) -> (Self, Self) {
        let predicate = Token::redeem(predicate);
        (self.keep("partition", &predicate, true), self.keep("partition", &predicate, false))
    }

    fn keep(&self, name: &'static str, predicate: &Program, wanted: bool) -> Self {
        self.then(name, || Step::Filter { predicate: predicate.clone(), wanted })
    }

    /// Each row turned into another, which keeps its time.
    ///
    /// A closure that panics in a value that the result needs stops the stream.
    ///
    /// ```no_run
    /// # fn job(numbers: colure::TypedStream<i64>) {
    /// let texts = colure::query!(numbers.map(|n| n.to_string()));
    /// # }
    /// ```
    #[must_use]
    pub fn map<U: Row>(&self, change: impl Translated<(Own<T>,), U>) -> TypedStream<U, S> {
        let change = Token::redeem(change);
        self.then("map", || Step::Map(change.clone()))
    }

    /// The results of `change` that are `Some`.
    ///
    /// A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(texts: colure::TypedStream<String>) {
    /// let numbers = colure::query!(texts.filter_map(|text| text.parse::<i64>().ok()));
    /// # }
    /// ```
    #[must_use]
    pub fn filter_map<U: Row>(
        &self,
        change: impl Translated<(Own<T>,), Option<U>>,
    ) -> TypedStream<U, S> {
        self.flatten("filter_map", &Token::redeem(change))
    }

    /// The elements of each row's collection or iterator, as rows with its time.
    ///
    /// A closure that panics stops the stream.
    ///
    /// ```no_run
    /// # fn job(lists: colure::TypedStream<Vec<i64>>) {
    /// let numbers = colure::query!(lists.flat_map(|list| list));
    /// # }
    /// ```
    #[must_use]
    pub fn flat_map<I: IntoIterator<Item: Row> + Describe<As: Collection>>(
        &self,
        elements: impl Translated<(Own<T>,), I>,
    ) -> TypedStream<I::Item, S> {
        self.flatten("flat_map", &Token::redeem(elements))
    }

    fn flatten<U: Row>(&self, name: &'static str, elements: &Program) -> TypedStream<U, S> {
        self.then(name, || Step::Flatten { elements: elements.clone(), item: U::row_type() })
    }
}

impl<T, S> Clone for TypedStream<T, S> {
    fn clone(&self) -> Self {
        Self { session: self.session.clone(), steps: self.steps.clone(), row: PhantomData }
    }
}

impl<T, S> fmt::Debug for TypedStream<T, S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "TypedStream<{}>", std::any::type_name::<T>())
    }
}
