//! Actions: the methods that run a query.

use arrow::array::RecordBatch;
use colure_runtime::codec::{CodecError, decode_rows};
use colure_runtime::program::Context;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::Type;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt, stream};

use crate::explain::Explain;
use crate::plan::{Frame, Plan, relation};
use crate::{Error, Result, Row, Session, TypedDataset};

impl<T: Row> TypedDataset<T> {
    /// The relation whose batches decode as `T`.
    #[doc(hidden)]
    pub fn rows_relation(&self) -> Result<Relation> {
        self.translate(|context, frame| frame.into_rows(context, &T::row_type()))
    }

    /// All the rows.
    ///
    /// It fails as [any action](TypedDataset#how-steps-and-actions-fail) does, and never returns a
    /// part of the rows.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let all: Vec<Sale> = sales.collect().await?;
    /// # Ok(()) }
    /// ```
    pub async fn collect(&self) -> Result<Vec<T>> {
        self.plan.run(|| async { collect(&self.session, self.rows_relation()?).await }).await
    }

    /// The rows as they arrive, with a bounded number in memory. Dropping the stream cancels the
    /// query.
    ///
    /// An error can follow some rows, and ends the stream.
    ///
    /// Its errors are those of [any action](TypedDataset#how-steps-and-actions-fail).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// use futures::TryStreamExt;
    ///
    /// let mut rows = sales.stream();
    /// while let Some(s) = rows.try_next().await? {
    ///     println!("{}", s.id);
    /// }
    /// # Ok(()) }
    /// ```
    pub fn stream(&self) -> impl Stream<Item = Result<T>> + Send + Unpin + use<T> {
        let batches = self.batches(Frame::into_rows);
        let decoded = stream::try_unfold(batches, |mut batches| async {
            let mut rows = Vec::new();
            let Some(batch) = batches.try_next().await? else { return Ok::<_, Error>(None) };
            decode_rows(&batch, &mut rows)?;
            Ok(Some((stream::iter(rows.into_iter().map(Ok)), batches)))
        });
        Box::pin(decoded.try_flatten())
    }

    /// As [`stream`](Self::stream), in Arrow batches of the types that store the rows.
    ///
    /// It fails as `stream` does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// use futures::TryStreamExt;
    ///
    /// let batches: Vec<_> = sales.to_arrow().try_collect().await?;
    /// # Ok(()) }
    /// ```
    pub fn to_arrow(&self) -> impl Stream<Item = Result<RecordBatch>> + Send + Unpin + use<T> {
        self.batches(Frame::into_stored)
    }

    /// Runs the query. The returned stream keeps the plan alive, because the plan may own temporary
    /// views that the query reads.
    fn batches(
        &self,
        finish: fn(Frame, &Context, &Type) -> Result<Relation>,
    ) -> BoxStream<'static, Result<RecordBatch>> {
        let (session, plan, ty) = (self.session.clone(), self.plan.clone(), T::row_type());
        let start = async move {
            // The engine has listed its files by the time of the first batch.
            let begin = || async {
                let batches = {
                    let (frame, context) = plan.translate(session.capabilities())?;
                    session.batches(finish(frame, &context, &ty)?)
                };
                let mut batches = batches.fuse();
                Ok((batches.try_next().await?, batches))
            };
            let (first, others) = plan.run(begin).await?;
            let batches = stream::iter(first.map(Ok)).chain(others);
            Ok::<_, Error>(batches.inspect_ok(move |_| _ = &plan))
        };
        Box::pin(stream::once(start).try_flatten())
    }

    /// The number of rows.
    ///
    /// It fails as [any action](TypedDataset#how-steps-and-actions-fail) does, but not on a value
    /// that the count does not need.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let large = query!(sales.filter(|s| s.units > 10)).count().await?;
    /// # Ok(()) }
    /// ```
    pub async fn count(&self) -> Result<usize> {
        let count = || async {
            let relation = self.translate(|context, frame| frame.into_count(context))?;
            Ok(collect::<usize>(&self.session, relation).await?.into_iter().sum())
        };
        self.plan.run(count).await
    }

    /// The first row, or any row if the dataset is not sorted.
    ///
    /// It fails as [any action](TypedDataset#how-steps-and-actions-fail) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { day: NaiveDate }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let earliest = query!(sales.sort_by_key(|s| s.day)).first().await?;
    /// # Ok(()) }
    /// ```
    pub async fn first(&self) -> Result<Option<T>> {
        Ok(self.peek(1).collect().await?.pop())
    }

    /// Prints up to `count` rows as a table. Times appear in the session's zone.
    ///
    /// It fails as [any action](TypedDataset#how-steps-and-actions-fail) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.show(20).await?;
    /// # Ok(()) }
    /// ```
    pub async fn show(&self, count: usize) -> Result<()> {
        println!("{}", self.to_table(count).await?.trim_end());
        Ok(())
    }

    /// The text that [`show`](Self::show) prints.
    ///
    /// It fails as [any action](TypedDataset#how-steps-and-actions-fail) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let preview = sales.to_table(5).await?;
    /// # Ok(()) }
    /// ```
    pub async fn to_table(&self, count: usize) -> Result<String> {
        table(&self.session, &self.plan, &T::row_type(), count).await
    }

    /// How the engine would run the query. No row is read.
    ///
    /// It fails as [any action](TypedDataset#how-steps-and-actions-fail) does before it reads a
    /// row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// println!("{}", query!(sales.filter(|s| s.units > 10)).explain().await?);
    /// # Ok(()) }
    /// ```
    pub async fn explain(&self) -> Result<Explain> {
        self.plan.prepare().await?;
        let plan = self.session.physical_plan(self.rows_relation()?).await?;
        Ok(Explain::new(self.session.engine(), &self.plan, plan))
    }
}

/// Up to `count` of the plan's rows, which are of type `ty`, as a table.
pub(crate) async fn table(
    session: &Session,
    plan: &Plan,
    ty: &Type,
    count: usize,
) -> Result<String> {
    let num_rows = i32::try_from(count).unwrap_or(i32::MAX).min(i32::MAX - 32);
    plan.run(|| async {
        let input = {
            let (mut frame, context) = plan.translate(session.capabilities())?;
            // Fetch one extra row, so that the engine can note under the table that there are more.
            frame.peek(&context, num_rows as usize + 1)?;
            let columns = frame.named_columns(ty);
            Some(frame.into_columns(&context, columns)?.into())
        };
        let table = proto::ShowString { input, num_rows, truncate: 0, vertical: false };
        Ok(collect::<String>(session, relation(RelType::ShowString(table.into()))).await?.concat())
    })
    .await
}

pub(crate) async fn collect<T: Row>(session: &Session, relation: Relation) -> Result<Vec<T>> {
    let (mut batches, mut rows) = (session.batches(relation), Vec::new());
    while let Some(batch) = batches.try_next().await? {
        decode_rows(&batch, &mut rows)?;
    }
    Ok(rows)
}

impl From<CodecError> for Error {
    fn from(error: CodecError) -> Self {
        Self::new(error.failure.into(), error.message)
    }
}
