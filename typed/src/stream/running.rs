//! The handle of a stream that has started.

use std::fmt;
use std::sync::Arc;

use colure_runtime::proto;
use colure_runtime::proto::streaming_query_command::Command;
use futures::FutureExt;

use super::StreamProgress;
use super::starter::{Guards, Starter};
use super::watch::Watch;
use crate::storage::marks::store::is_final;
use crate::{ErrorKind, Result, Session};

/// A stream that runs in the engine. Dropping the handle stops it.
///
/// If the stream has failed, every method but [`progress`](Self::progress) returns its error. As
/// with any action, the error for a closure's panic has its `file:line`. A restarted stream repeats
/// the batch that failed.
#[must_use = "dropping the handle stops the stream"]
pub struct RunningStream {
    pub(super) watch: Arc<Watch>,
}

impl Session {
    /// Starts a stream from a raw plan, so that the benchmark can compare it with a `TypedStream`.
    #[doc(hidden)]
    pub async fn start_stream(
        &self,
        start: proto::WriteStreamOperationStart,
    ) -> Result<RunningStream> {
        let starter = Starter { session: self.clone(), command: start, guards: Guards::default() };
        Ok(RunningStream { watch: Watch::start(starter, Vec::new(), None, ()).await? })
    }
}

impl RunningStream {
    /// The totals of the batches so far. It fails only if the engine is unreachable.
    ///
    /// ```no_run
    /// # async fn job(running: colure::RunningStream) -> colure::Result<()> {
    /// println!("{} rows came too late", running.progress().await?.late_rows);
    /// # Ok(()) }
    /// ```
    pub async fn progress(&self) -> Result<StreamProgress> {
        self.watch.count().boxed().await
    }

    /// Waits until the stream has written all that its sources hold, and leaves it running. It
    /// never returns while a source keeps having more rows. If the stream fails, it returns that
    /// error.
    ///
    /// ```no_run
    /// # async fn job(running: colure::RunningStream) -> colure::Result<()> {
    /// let progress = running.caught_up().await?;
    /// # Ok(()) }
    /// ```
    pub async fn caught_up(&self) -> Result<StreamProgress> {
        let waited = self.watch.wait(Command::ProcessAllAvailable(true)).await;
        self.after(waited.map(drop)).await
    }

    /// Waits until the stream is stopped, fails, or has read everything under the trigger
    /// [`AvailableNow`](super::Trigger::AvailableNow). If the stream failed, it returns that error.
    /// Dropping this future leaves the stream running.
    ///
    /// ```no_run
    /// # async fn job(running: colure::RunningStream) -> colure::Result<()> {
    /// println!("{} rows", running.finished().await?.rows_read);
    /// # Ok(()) }
    /// ```
    pub async fn finished(&self) -> Result<StreamProgress> {
        loop {
            match self.watch.has_ended().await {
                Ok(false) => {}
                ended => return self.after(ended.map(drop)).await,
            }
        }
    }

    /// Stops the stream, and waits until it has stopped. A batch that was running is repeated at
    /// the next start. If the stream had already failed, it returns that error.
    ///
    /// ```no_run
    /// # async fn job(running: colure::RunningStream) -> colure::Result<()> {
    /// let progress = running.stop().await?;
    /// # Ok(()) }
    /// ```
    pub async fn stop(&self) -> Result<StreamProgress> {
        self.watch.stop().await?;
        self.finished().await
    }

    /// Turns the outcome of a wait into its result. The progress is updated even if the stream
    /// failed, so that the batches before the failure are counted.
    async fn after(&self, outcome: Result<()>) -> Result<StreamProgress> {
        match outcome {
            Err(error) if !is_final(&error) => Err(error),
            outcome => {
                let progress = self.progress().await;
                // If a file does not fit the row type, report that. It is the likely cause of any
                // error from Spark or from a closure.
                if outcome.is_err()
                    && let Err(misfit) = self.watch.starter.guards.inspect().await
                    && misfit.kind() == ErrorKind::Schema
                {
                    return Err(misfit);
                }
                outcome.and(progress)
            }
        }
    }
}

impl Drop for RunningStream {
    fn drop(&mut self) {
        let watch = self.watch.clone();
        // If this fails, the stream stops with its session.
        self.watch.starter.session.connection().runtime().spawn(async move { watch.stop().await });
    }
}

impl fmt::Debug for RunningStream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let query = self.watch.id();
        formatter
            .debug_struct("RunningStream")
            .field("id", &query.id)
            .field("run_id", &query.run_id)
            .finish_non_exhaustive()
    }
}
