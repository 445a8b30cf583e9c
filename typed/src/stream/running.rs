//! The handle of a stream that has started.

use std::fmt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use colure_runtime::proto;
use colure_runtime::proto::streaming_query_command::{AwaitTerminationCommand, Command};
use colure_runtime::proto::streaming_query_command_result::ResultType;
use futures::FutureExt;
use tokio::sync::Mutex;
use tokio::task::JoinHandle;

use super::checkpoint::Checkpoint;
use super::progress::Batch;
use super::{Steps, StreamProgress};
use crate::storage::marks::store::is_final;
use crate::{Error, Result, Session};

/// How long one request waits for the stream to end, and so how often its progress is polled.
/// Polling must be frequent, since Spark keeps only the last 100 reports.
const PATIENCE: Duration = Duration::from_secs(1);

/// A stream that runs in the engine. Dropping the handle stops it.
///
/// If the stream has failed, every method but [`progress`](Self::progress) returns its error. As
/// with any action, the error for a closure's panic has its `file:line`. A restarted stream repeats
/// the batch that failed.
#[must_use = "dropping the handle stops the stream"]
pub struct RunningStream {
    watch: Arc<Watch>,
    /// A task that polls the progress in the background, so that no late row goes unreported.
    counter: JoinHandle<()>,
}

struct Watch {
    session: Session,
    id: proto::StreamingQueryInstanceId,
    checkpoint: Option<Checkpoint>,
    /// The stream's steps. They hold the sources to inspect, and keep alive any views that the
    /// stream reads.
    steps: Option<Steps>,
    /// The error for a file that did not fit the row type, if the client stopped the stream for
    /// one.
    misfit: OnceLock<Error>,
    /// The progress so far, and the number of the last batch that it includes.
    tally: Mutex<(StreamProgress, Option<i64>)>,
}

impl Session {
    /// Starts a stream from a raw plan, so that the benchmark can compare it with a `TypedStream`.
    #[doc(hidden)]
    pub async fn start_stream(
        &self,
        start: proto::WriteStreamOperationStart,
    ) -> Result<RunningStream> {
        RunningStream::start(self, start, None).await
    }
}

impl RunningStream {
    pub(super) async fn start(
        session: &Session,
        start: proto::WriteStreamOperationStart,
        origin: Option<(Checkpoint, Steps)>,
    ) -> Result<Self> {
        let id = session.connection().start_stream(start).boxed().await?;
        let (checkpoint, steps) = origin.unzip();
        let watch = Arc::new(Watch {
            session: session.clone(),
            id,
            checkpoint,
            steps,
            misfit: OnceLock::new(),
            tally: Mutex::default(),
        });
        let counter = session.connection().runtime().spawn(watch.clone().count_to_the_end());
        Ok(Self { watch, counter })
    }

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
        let waited = self.watch.ask(Command::ProcessAllAvailable(true)).await;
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
        self.watch.ask(Command::Stop(true)).await?;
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
                let misfit = match self.watch.misfit.get() {
                    None if outcome.is_err() => self.watch.find_misfit().await,
                    known => known.cloned(),
                };
                misfit.map_or(outcome.and(progress), Err)
            }
        }
    }
}

impl Watch {
    async fn ask(&self, command: Command) -> Result<Option<ResultType>> {
        self.session.connection().ask_stream(&self.id, command).boxed().await.map_err(explained)
    }

    async fn has_ended(&self) -> Result<bool> {
        let timeout_ms = Some(PATIENCE.as_millis() as i64);
        let answer = self.ask(Command::AwaitTermination(AwaitTerminationCommand { timeout_ms }));
        Ok(matches!(answer.await?, Some(ResultType::AwaitTermination(it)) if it.terminated))
    }

    async fn count_to_the_end(self: Arc<Self>) {
        loop {
            let ended = self.has_ended().await;
            self.count().await.ok();
            match ended {
                Ok(false) => {}
                Err(error) if error.is_retryable() => tokio::time::sleep(PATIENCE).await,
                _ => return,
            }
        }
    }

    async fn count(&self) -> Result<StreamProgress> {
        let mut tally = self.tally.lock().await;
        let (progress, last) = &mut *tally;
        let mut batches = self.batches(Command::LastProgress(true)).await?;
        let is_all =
            matches!((&batches[..], *last), ([only], Some(last)) if only.number <= last + 1);
        if !is_all {
            batches = self.batches(Command::RecentProgress(true)).await?;
        }
        let before = *last;
        for batch in batches {
            if last.is_some_and(|last| batch.number <= last) {
                continue;
            }
            if let Some(missed) = last.map(|last| batch.number - last - 1).filter(|it| *it > 0) {
                tracing::warn!(
                    missed,
                    "a stream's progress lacks batches that the engine has forgotten"
                );
            }
            let late_rows = self.late_rows(&batch).await;
            if late_rows > 0 {
                let checkpoint = self.checkpoint.as_ref().map(|it| it.folder.to_string());
                tracing::warn!(
                    late_rows,
                    batch = batch.number,
                    checkpoint,
                    "a stream has dropped late rows"
                );
            }
            batch.add_to(progress, late_rows);
            *last = Some(batch.number);
        }
        if *last != before {
            self.inspect().await?;
        }
        Ok(progress.clone())
    }

    /// Stops the stream if a new file does not fit the row type, in a way that Spark does not
    /// detect.
    async fn inspect(&self) -> Result<()> {
        let Some(error) = self.find_misfit().await else { return Ok(()) };
        let error = error.map_message(|text| {
            format!("{text}\nThe stream is stopped. Its last batches may have rows of that file")
        });
        tracing::error!("{error}");
        self.misfit.get_or_init(|| error);
        self.ask(Command::Stop(true)).await.map(drop)
    }

    async fn find_misfit(&self) -> Option<Error> {
        self.steps.as_ref()?.check_new_files().boxed().await.err()
    }

    async fn batches(&self, question: Command) -> Result<Vec<Batch>> {
        let Some(ResultType::RecentProgress(recent)) = self.ask(question).await? else {
            return Ok(Vec::new());
        };
        Ok(recent.recent_progress_json.iter().filter_map(|it| Batch::parse(it)).collect())
    }

    /// The number of late rows in a batch, judged by the watermark of the previous batch. If the
    /// exact number for windows is unknown, each dropped group counts as one row.
    async fn late_rows(&self, batch: &Batch) -> u64 {
        let (groups, rows) = batch.dropped();

        let watermark = match &self.checkpoint {
            Some(checkpoint) if groups > 0 => checkpoint.watermark_of(batch.number - 1).await,
            _ => None,
        };
        rows + watermark.and_then(|watermark| batch.rows_behind(watermark)).unwrap_or(groups)
    }
}

/// Removes the stream's offsets and plan, which Spark appends to its message, and adds a hint to a
/// Parquet type mismatch.
fn explained(error: Error) -> Error {
    error.map_message(|text| {
        let mut parts = text.split("\ncaused by: ");
        let first = parts.next().and_then(|it| it.split("\n=== Streaming Query ===").next());
        let mut text = Vec::from_iter(first.into_iter().chain(parts)).join("\ncaused by: ");
        if text.contains("PARQUET_COLUMN_DATA_TYPE_MISMATCH") {
            text += "\nA stream reads a column of unsigned integers of up to 32 bits only into a \
                     `u8`, a `u16` or a `u32`";
        }
        text
    })
}

impl Drop for RunningStream {
    fn drop(&mut self) {
        self.counter.abort();
        let watch = self.watch.clone();
        // If this fails, the stream stops with its session.
        self.watch.session.connection().runtime().spawn(async move {
            watch.ask(Command::Stop(true)).await?;
            watch.count().await
        });
    }
}

impl fmt::Debug for RunningStream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("RunningStream")
            .field("id", &self.watch.id.id)
            .finish_non_exhaustive()
    }
}
