//! Rows that the engine holds.

use std::any::Any;
use std::ops::Deref;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use arrow::array::RecordBatch;
use arrow::compute::concat_batches;
use colure_runtime::proto::Relation;
use futures::TryStreamExt;
use futures::future::BoxFuture;

use crate::connection::Checkpoint;
use crate::plan::{Boundary, Plan, Stored};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

/// The setting without which Sail has no place for rows.
const CHECKPOINTS: &str = "execution.checkpoint.path";
/// How much a server without that setting is given to keep in its memory.
const MAX_BYTES_IN_MEMORY: usize = 512 << 20;

/// A dataset whose rows the engine holds, from [`TypedDataset::cache`].
#[derive(Clone)]
pub struct Cached<T> {
    dataset: TypedDataset<T>,
    cache: Arc<Cache>,
}

/// The rows, until they are released.
struct Cache(Mutex<Option<Held>>);

struct Held {
    rows: Boundary,
    /// Whatever must live for the rows to stay.
    _keeper: Box<dyn Any + Send + Sync>,
}

impl<T: Row> TypedDataset<T> {
    /// Has the engine hold the rows until [`Cached::release`] or the session's end. Later actions
    /// read those, whatever happens to the source. Sail computes them now, and Spark at the first action.
    ///
    /// It fails as an action does. On a Sail server without `execution.checkpoint.path`, more than
    /// [`from_rows`](Session::from_rows) takes is an [`ErrorKind::Limit`].
    pub async fn cache(&self) -> Result<Cached<T>> {
        self.plan.prepare().await?;
        let (rows, has_negative_zeros) = self.translate(|context, frame| {
            Ok((frame.into_boundary(context)?, context.negative_zeros.are_made))
        })?;
        let cache = Arc::new(Cache(Mutex::new(Some(hold(&self.session, rows).await?))));
        let (shared, ty) = (cache.clone(), T::row_type());
        // The steps before stay in the plan, for `explain` and for use after a release.
        let inputs = vec![self.plan.clone()];
        let plan = Plan::stored("cache", cache.clone(), inputs, move |context, inputs| {
            // The kept rows no longer show which zeros were negative.
            let needs_signs = has_negative_zeros && context.negative_zeros.are_faults;
            if let Some(held) = shared.held().as_ref().filter(|_| !needs_signs) {
                context.negative_zeros.are_made |= has_negative_zeros;
                return held.rows.open(&ty);
            }
            inputs[0].build(context)
        });
        Ok(Cached { dataset: Self::of_plan(&self.session, plan), cache })
    }
}

fn hold(session: &Session, mut rows: Boundary) -> BoxFuture<'_, Result<Held>> {
    Box::pin(async move {
        let mut keeper: Box<dyn Any + Send + Sync> = Box::new(());
        if !session.capabilities().ignores_persist() {
            session.set_cached(rows.relation.clone(), true).await?;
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

async fn download(session: &Session, rows: Relation) -> Result<Option<RecordBatch>> {
    let (mut stream, mut batches, mut bytes) = (session.batches(rows), Vec::new(), 0);
    while let Some(batch) = stream.try_next().await? {
        let sizes = batch.columns().iter().map(|column| column.to_data().get_slice_memory_size());
        bytes += sizes.flatten().sum::<usize>();
        if bytes > MAX_BYTES_IN_MEMORY {
            let message = format!(
                "this Sail server can cache {} MiB at most: start it with `{CHECKPOINTS}` set",
                MAX_BYTES_IN_MEMORY >> 20
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        batches.push(batch);
    }
    let all = batches.first().map(|first| concat_batches(&first.schema(), &batches));
    all.transpose().map_err(|error| Error::new(ErrorKind::Internal, error.to_string()))
}

impl Cache {
    fn held(&self) -> MutexGuard<'_, Option<Held>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stored for Cache {
    fn refresh(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(std::future::ready(Ok(())))
    }

    fn replaces_inputs(&self) -> bool {
        self.held().is_some()
    }
}

impl<T> Cached<T> {
    /// Lets the engine drop the rows. The dataset still works, by computing them again.
    pub async fn release(&self) -> Result<()> {
        let (session, held) = (&self.dataset.session, self.cache.held().take());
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
