//! Rows that the engine holds.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use arrow::array::RecordBatch;
use arrow::compute::concat_batches;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use futures::TryStreamExt;
use futures::future::BoxFuture;

use crate::connection::Checkpoint;
use crate::plan::{Boundary, Held, Holder, Plan, Step, relation};
use crate::storage::{Checks, View, marks};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

/// The setting that tells Sail where to store checkpoints. Without it, Sail cannot make one.
const CHECKPOINTS: &str = "execution.checkpoint.path";
/// The most data that is downloaded and sent back to a server that cannot make checkpoints.
const MAX_BYTES_IN_MEMORY: usize = 512 << 20;

/// A dataset whose rows the engine holds, from [`TypedDataset::cache`].
#[derive(Clone)]
pub struct Cached<T> {
    dataset: TypedDataset<T>,
    holder: Arc<Holder>,
}

impl<T: Row> TypedDataset<T> {
    /// Has the engine hold the rows until [`Cached::release`] or the session's end. Later actions
    /// read those, whatever happens to the source. Sail computes them now, and Spark at the first
    /// action, from the files that the source has now.
    ///
    /// It fails as an action does. On a Sail server without `execution.checkpoint.path`, more than
    /// [`from_rows`](Session::from_rows) takes is an [`ErrorKind::Limit`].
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let held = sales.cache().await?;
    /// let (rows, first) = (held.count().await?, held.first().await?);
    /// # Ok(()) }
    /// ```
    pub async fn cache(&self) -> Result<Cached<T>> {
        let holder = self.hold(!self.session.capabilities().ignores_persist()).await?;
        // The earlier steps stay in the plan: `explain` shows them, and they run again after
        // `release`.
        Ok(Cached { dataset: self.then("cache", Step::Held(holder.clone())), holder })
    }

    /// Computes the rows now, and gives a dataset that starts from them and has none of the steps
    /// before. In a loop, that keeps the plan from growing. The rows last as long as any dataset
    /// that reads them.
    ///
    /// It fails as [`cache`](Self::cache) does on Sail, whose limit holds for Spark 3.5 too. A row
    /// on which a closure panics fails the action that uses it, as it would without a checkpoint.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # async fn settle(mut values: TypedDataset<i64>) -> colure::Result<()> {
    /// for _ in 0..50 {
    ///     let (even, odd) = query!(values.partition(|n| n % 2 == 0));
    ///     values = query!(even.map(|n| n / 2).union(&odd.map(|n| 3 * n + 1))).checkpoint().await?;
    /// }
    /// # Ok(()) }
    /// ```
    pub async fn checkpoint(&self) -> Result<Self> {
        let message = "a checkpoint has lost which decimal zeros were negative, and the query \
                       formats a decimal: format it before `checkpoint()`";
        let forgotten = Step::Refused(Error::new(ErrorKind::Value, message));
        let inputs = vec![Plan::new("earlier steps", forgotten, Vec::new())];
        let plan = Plan::new("checkpoint", Step::Held(self.hold(false).await?), inputs);
        Ok(Self::of_plan(&self.session, plan))
    }

    async fn hold(&self, persists: bool) -> Result<Arc<Holder>> {
        self.plan.run(|| self.hold_prepared(persists)).await
    }

    async fn hold_prepared(&self, persists: bool) -> Result<Arc<Holder>> {
        let checks = self.plan.checks();
        let (rows, has_negative_zeros) = self.translate(|context, mut frame| {
            if !persists && self.plan.has_union() {
                frame.rebalance(context)?;
            }
            Ok((frame.into_boundary(context)?, context.negative_zeros.are_made))
        })?;
        let held = hold(&self.session, rows, persists, checks).await?;
        Ok(Arc::new(Holder::new(held, T::row_type(), has_negative_zeros)))
    }
}

fn hold(
    session: &Session,
    mut rows: Boundary,
    persists: bool,
    checks: Checks,
) -> BoxFuture<'_, Result<Held>> {
    Box::pin(async move {
        let mut keeper: Box<dyn Any + Send + Sync> = Box::new(checks.clone());
        if persists {
            let view = View::create(session, rows.relation).await?;
            rows.relation = out_of_sight(&view);
            session.set_cached(rows.relation.clone(), true).await?;
            // Spark may list a table's files only when it first reads them.
            if checks.0.iter().any(|checked| checked.table.is_some()) {
                marks::has_any(session, rows.relation.clone()).await?;
            }
            keeper = Box::new((checks, view));
        } else if let Some(checkpoint) =
            Checkpoint::create(session.connection(), rows.relation.clone()).await?
        {
            (rows.relation, keeper) = (checkpoint.relation(), Box::new(checkpoint));
        } else {
            let batch = download(session, rows.relation.clone()).await?;
            (rows.relation, keeper) = match batch {
                Some(batch) => session.hold(batch).await?,
                None => (crate::storage::limit(rows.relation, 0), keeper),
            };
        }
        Ok(Held { rows, _keeper: keeper })
    })
}

/// The view's rows, from inside a subquery. After a write, Spark computes again each cached plan in
/// which it finds the target, and it does not search subqueries. The random number keeps the plan
/// from matching an earlier cache of the same query.
fn out_of_sight(view: &View) -> Relation {
    let (name, number) = (&view.name, uuid::Uuid::new_v4().as_u64_pair().1 >> 2);
    let end = number + 1;
    let query = format!(
        "SELECT held.* FROM range({number}, {end}, 1, 1), LATERAL (SELECT * FROM {name}) held"
    );
    relation(RelType::Sql(proto::Sql { query, ..Default::default() }))
}

async fn download(session: &Session, rows: Relation) -> Result<Option<RecordBatch>> {
    let (mut stream, mut batches, mut bytes) = (session.batches(rows), Vec::new(), 0);
    while let Some(batch) = stream.try_next().await? {
        let sizes = batch.columns().iter().map(|column| column.to_data().get_slice_memory_size());
        bytes += sizes.flatten().sum::<usize>();
        if bytes > MAX_BYTES_IN_MEMORY {
            let message = format!(
                "this server can hold {} MiB of rows at most: write them to a table, or start Sail with `{CHECKPOINTS}` set",
                MAX_BYTES_IN_MEMORY >> 20
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        batches.push(batch);
    }
    let all = batches.first().map(|first| concat_batches(&first.schema(), &batches));
    all.transpose().map_err(|error| Error::caused_by(ErrorKind::Internal, error))
}

impl<T> Cached<T> {
    /// Lets the engine drop the rows. The dataset still works, by computing them again.
    ///
    /// It fails with [`Connection`](crate::ErrorKind::Connection) if the server or the session is
    /// gone.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let held = sales.cache().await?;
    /// held.release().await?;
    /// # Ok(()) }
    /// ```
    pub async fn release(&self) -> Result<()> {
        let (session, held) = (&self.dataset.session, self.holder.release());
        match held.filter(|_| !session.capabilities().ignores_persist()) {
            Some(held) => session.set_cached(held.rows.relation, false).await,
            None => Ok(()),
        }
    }
}

impl<T> Deref for Cached<T> {
    type Target = TypedDataset<T>;

    fn deref(&self) -> &TypedDataset<T> {
        &self.dataset
    }
}

impl<T> std::fmt::Debug for Cached<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Cached").field(&self.dataset).finish()
    }
}
