//! Follows a running stream: it adds up the progress, and starts the query again after a guard has
//! held a batch back.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use colure_runtime::proto::StreamingQueryInstanceId as QueryId;
use colure_runtime::proto::streaming_query_command::{AwaitTerminationCommand, Command};
use colure_runtime::proto::streaming_query_command_result::ResultType;
use futures::FutureExt;
use tokio::sync::{Mutex, watch};
use tokio::time::Instant;

use super::StreamProgress;
use super::checkpoint::Checkpoint;
use super::progress::Batch;
use super::starter::Starter;
use crate::read::arriving::{Approved, is_held_back};
use crate::{Error, ErrorKind, Result};

/// How long one request waits for the stream to end, and so how often its progress is polled.
/// Polling must be frequent, since Spark keeps only the last 100 reports.
const PATIENCE: Duration = Duration::from_secs(1);
/// Spark's driver keeps about 2 MB of each ended query for an hour. So after this many restarts in
/// quick succession, there is at most one in each [`RESTART_INTERVAL`].
const QUICK_RESTARTS: u32 = 5;
const RESTART_INTERVAL: Duration = Duration::from_secs(20);

pub(super) struct Watch {
    pub starter: Starter,
    checkpoint: Option<Checkpoint>,
    /// Keeps alive the views that the stream reads.
    _keeper: Box<dyn Any + Send + Sync>,
    query: watch::Sender<Query>,
    is_stopping: watch::Sender<bool>,
    /// The progress so far, and the number of the last batch that it includes.
    tally: Mutex<(StreamProgress, Option<i64>)>,
}

/// The stream's latest query.
#[derive(Clone)]
struct Query {
    id: QueryId,
    /// How the stream has ended, once it is settled that no other query follows.
    end: Option<Result<()>>,
}

impl Watch {
    /// Starts the stream, and a task that follows it so that no late row goes unreported.
    pub async fn start(
        starter: Starter,
        approved: Vec<Approved>,
        checkpoint: Option<Checkpoint>,
        keeper: impl Any + Send + Sync,
    ) -> Result<Arc<Self>> {
        let id = starter.start(&approved).await?;
        let watch = Arc::new(Self {
            starter,
            checkpoint,
            _keeper: Box::new(keeper),
            query: watch::Sender::new(Query { id, end: None }),
            is_stopping: watch::Sender::new(false),
            tally: Mutex::default(),
        });
        let own = watch.clone();
        watch.starter.session.connection().runtime().spawn(async move {
            let end = own.follow(approved).await;
            own.query.send_modify(|query| query.end = Some(end));
        });
        Ok(watch)
    }

    pub fn id(&self) -> QueryId {
        self.query.borrow().id.clone()
    }

    async fn follow(&self, mut approved: Vec<Approved>) -> Result<()> {
        let (mut allowed_at, mut stopping) = (Instant::now(), self.is_stopping.subscribe());
        loop {
            let held_back = match self.count_to_the_end().await {
                Err(error) if is_held_back(&error) => error,
                end => return end,
            };
            allowed_at = allowed_at.max(Instant::now()) + RESTART_INTERVAL;
            let pause = allowed_at.saturating_duration_since(Instant::now());
            let pause = pause.saturating_sub(RESTART_INTERVAL * QUICK_RESTARTS);
            let stop = tokio::time::timeout(pause, stopping.wait_for(|it| *it).map(drop)).await;
            let latest = self.starter.guards.inspect().await?;
            if stop.is_ok() {
                return Ok(());
            }
            // The file is not in the folder's listing, so another start would end in the same way.
            if !latest.iter().zip(&approved).any(|(latest, earlier)| latest.has_more_than(earlier))
            {
                return Err(held_back);
            }
            tracing::info!("a stream starts again, with newly checked Parquet files");
            let id = self.starter.start(&latest).await?;
            self.query.send_modify(|query| query.id = id);
            approved = latest;
            if *stopping.borrow() {
                self.ask(Command::Stop(true)).await?;
            }
        }
    }

    async fn count_to_the_end(&self) -> Result<()> {
        loop {
            let ended = self.ask(await_termination()).await.map(is_terminated);
            self.count().await.ok();
            match ended {
                Ok(false) => {}
                Err(error) if error.is_retryable() && !*self.is_stopping.borrow() => {
                    tokio::time::sleep(PATIENCE).await;
                }
                ended => return ended.map(drop),
            }
        }
    }

    /// Tells the stream to stop.
    pub async fn stop(&self) -> Result<()> {
        self.is_stopping.send_replace(true);
        self.ask(Command::Stop(true)).await.map(drop)
    }

    /// Whether the stream ends within [`PATIENCE`].
    pub async fn has_ended(&self) -> Result<bool> {
        Ok(self.wait(await_termination()).await?.is_none_or(is_terminated))
    }

    /// Sends a command that waits, and sends it again to each query that takes the place of one
    /// that was held back. Returns `None` if the stream was stopped in between.
    pub async fn wait(&self, command: Command) -> Result<Option<Option<ResultType>>> {
        let mut queries = self.query.subscribe();
        loop {
            let id = self.id();
            match self.ask_query(&id, command).await {
                Err(error) if is_held_back(&error) => {}
                answer => return answer.map(Some),
            }
            let next = queries.wait_for(|query| query.id != id || query.end.is_some()).await;
            let next = next.map_err(|error| Error::caused_by(ErrorKind::Internal, error))?.clone();
            if let Some(end) = next.end.filter(|_| next.id == id) {
                return end.map(|()| None);
            }
        }
    }

    async fn ask(&self, command: Command) -> Result<Option<ResultType>> {
        self.ask_query(&self.id(), command).await
    }

    async fn ask_query(&self, id: &QueryId, command: Command) -> Result<Option<ResultType>> {
        let connection = self.starter.session.connection();
        connection.ask_stream(id, command).boxed().await.map_err(without_plan)
    }

    pub async fn count(&self) -> Result<StreamProgress> {
        let mut tally = self.tally.lock().await;
        let (progress, last) = &mut *tally;
        let mut batches = self.batches(Command::LastProgress(true)).await?;
        let is_all =
            matches!((&batches[..], *last), ([only], Some(last)) if only.number <= last + 1);
        if !is_all {
            batches = self.batches(Command::RecentProgress(true)).await?;
        }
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
        Ok(progress.clone())
    }

    async fn batches(&self, question: Command) -> Result<Vec<Batch>> {
        let Some(ResultType::RecentProgress(recent)) = self.ask(question).await? else {
            return Ok(Vec::new());
        };
        let parse = |report: &String| Batch::parse(report, self.starter.guards.count());
        Ok(recent.recent_progress_json.iter().filter_map(parse).collect())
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

fn await_termination() -> Command {
    let timeout_ms = Some(PATIENCE.as_millis() as i64);
    Command::AwaitTermination(AwaitTerminationCommand { timeout_ms })
}

fn is_terminated(answer: Option<ResultType>) -> bool {
    matches!(answer, Some(ResultType::AwaitTermination(it)) if it.terminated)
}

/// Removes the stream's offsets and plan, which Spark appends to its message.
fn without_plan(error: Error) -> Error {
    error.map_message(|text| {
        let mut parts = text.split("\ncaused by: ");
        let first = parts.next().and_then(|it| it.split("\n=== Streaming Query ===").next());
        Vec::from_iter(first.into_iter().chain(parts)).join("\ncaused by: ")
    })
}
