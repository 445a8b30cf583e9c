//! Running a plan: a query as a stream of batches, and a command.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use arrow::record_batch::RecordBatch;
use futures::Stream;
use futures::future::BoxFuture;
use spark_connect_proto as proto;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tracing::Instrument;

use super::Connection;
use super::execution::Execution;
use super::ipc::Assembler;
use crate::{Error, ErrorKind, Result};

/// A query's result as Arrow batches. It ends only when the result is complete, or after an error.
///
/// The query starts at the first poll and is cancelled when the stream is dropped.
#[must_use = "the query does not run until the stream is polled"]
pub struct Batches {
    connection: Arc<Connection>,
    unstarted: Option<BoxFuture<'static, Result<()>>>,
    /// The task that runs the query, and receives the next batch while the consumer works on this
    /// one.
    task: Option<JoinHandle<Result<()>>>,
    batches: mpsc::Receiver<RecordBatch>,
}

impl Stream for Batches {
    type Item = Result<RecordBatch>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        if let Some(query) = self.unstarted.take() {
            // Prefer the caller's runtime, so that decoding and the progress callback run there.
            let runtime = Handle::try_current().unwrap_or_else(|_| self.connection.runtime());
            self.task = Some(runtime.spawn(query));
        }
        if let Some(batch) = ready!(self.batches.poll_recv(context)) {
            return Poll::Ready(Some(Ok(batch)));
        }
        let Some(task) = &mut self.task else { return Poll::Ready(None) };
        let outcome = ready!(Pin::new(task).poll(context)).unwrap_or_else(|error| {
            let kind = if error.is_panic() { ErrorKind::Internal } else { ErrorKind::Cancelled };
            Err(Error::new(kind, format!("the query's {error}")).with_source(error))
        });
        self.task = None;
        Poll::Ready(outcome.err().map(Err))
    }
}

impl Drop for Batches {
    fn drop(&mut self) {
        self.task.iter().for_each(JoinHandle::abort);
    }
}

impl std::fmt::Debug for Batches {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Batches").finish_non_exhaustive()
    }
}

impl Connection {
    pub fn batches(self: &Arc<Self>, relation: proto::Relation) -> Batches {
        let (sender, batches) = mpsc::channel(1);
        let connection = self.clone();
        let query: BoxFuture<_> = match self.plan(relation) {
            Ok(plan) => {
                let execution = Execution::new(self.clone(), plan);
                let span = execution.span();
                let query =
                    async move { connection.in_time(connection.query(execution, &sender)).await };
                Box::pin(query.instrument(span))
            }
            Err(refusal) => Box::pin(std::future::ready(Err(refusal))),
        };
        Batches { connection: self.clone(), unstarted: Some(query), task: None, batches }
    }

    async fn query(&self, mut execution: Execution, out: &mpsc::Sender<RecordBatch>) -> Result<()> {
        // Check the settings while the query starts. A harmful one then ends it at once, and is
        // reported in place of whatever error it would cause.
        let first = async { Ok(execution.next_chunk().await) };
        let (first, ()) = tokio::try_join!(first, self.check_settings(false))?;
        let mut next = first?;
        let mut assembler = Assembler::default();
        while let Some(chunk) = next {
            for batch in assembler.push(chunk)? {
                execution.progress.rows_received = assembler.rows();
                execution.report_progress();
                if out.send(batch).await.is_err() {
                    return Ok(());
                }
            }
            next = execution.next_chunk().await?;
        }
        tracing::debug!(rows = assembler.rows(), "complete");
        assembler.finish()
    }

    pub async fn command(self: &Arc<Self>, command: proto::Command) -> Result<()> {
        self.run_command(command).await.map(drop)
    }

    /// Runs a command, and returns the count that its plan observes, if the server reports it.
    pub async fn observed_command(
        self: &Arc<Self>,
        command: proto::Command,
    ) -> Result<Option<u64>> {
        Ok(self.run_command(command).await?.observed)
    }

    /// Runs a command, and returns the relation that a SQL statement or a checkpoint answers with.
    pub async fn command_result(
        self: &Arc<Self>,
        command: proto::Command,
    ) -> Result<Option<proto::Relation>> {
        Ok(self.run_command(command).await?.result.take())
    }

    pub(super) async fn run_command(
        self: &Arc<Self>,
        command: proto::Command,
    ) -> Result<Execution> {
        use proto::command::CommandType::{
            WriteOperation, WriteOperationV2, WriteStreamOperationStart,
        };

        let is_write = matches!(
            command.command_type,
            Some(WriteOperation(_) | WriteOperationV2(_) | WriteStreamOperationStart(_))
        );
        let mut execution = Execution::new(self.clone(), self.command_plan(command)?);
        let span = execution.span();
        let run = self.in_time(async {
            // This check is retried, so it also waits out a broken connection before the command,
            // which cannot be repeated, is sent.
            self.check_settings(is_write).await?;
            while execution.next_chunk().await?.is_some() {}
            Ok(())
        });
        match run.instrument(span).await {
            Ok(()) => Ok(execution),
            Err(error) => {
                let is_cut_off =
                    matches!(error.kind(), ErrorKind::Connection | ErrorKind::Cancelled);
                Err(error.with_unknown_outcome(is_cut_off && execution.was_sent()))
            }
        }
    }
}
