//! One operation on the server, followed to its end across broken streams.

use std::sync::Arc;
use std::time::Duration;

use colure_runtime::Engine;
use spark_connect_proto as proto;
use spark_connect_proto::execute_plan_request::{RequestOption, request_option};
use spark_connect_proto::execute_plan_response::{ArrowBatch, ResponseType};
use spark_connect_proto::release_execute_request::{Release, ReleaseAll};
use tonic::{Status, Streaming};

use super::retry::Backoff;
use super::status::is_unknown_operation;
use super::transport::{Link, Prepared, within};
use super::{Connection, Progress};
use crate::{Error, ErrorKind, Result};

/// Small enough that a link which keeps breaking still makes progress through a large batch.
const CHUNK_SIZE: i64 = 1 << 20;

type Response = proto::ExecutePlanResponse;

#[derive(PartialEq, Clone, Copy)]
enum Stage {
    Unsent,
    /// Sent, though it may not have arrived.
    Sent,
    Running,
    Complete,
}

/// Dropping it cancels the operation and frees what the server holds for it.
pub(super) struct Execution {
    connection: Arc<Connection>,
    id: String,
    request: Option<Prepared>,
    is_command: bool,
    stage: Stage,
    stream: Option<(Link, Streaming<Response>)>,
    last_response: Option<String>,
    previous_response: Option<String>,
    /// The stream must start by repeating the last response.
    expects_overlap: bool,
    pub progress: Progress,
}

impl Execution {
    pub fn new(connection: Arc<Connection>, plan: proto::Plan) -> Self {
        let id = uuid::Uuid::new_v4().to_string();
        let is_command = matches!(plan.op_type, Some(proto::plan::OpType::Command(_)));
        let options = [
            request_option::RequestOption::ReattachOptions(proto::ReattachOptions {
                reattachable: true,
            }),
            request_option::RequestOption::ResultChunkingOptions(proto::ResultChunkingOptions {
                allow_arrow_batch_chunking: true,
                preferred_arrow_chunk_size: Some(CHUNK_SIZE),
            }),
        ];
        let request = Prepared::new(proto::ExecutePlanRequest {
            session_id: connection.session_id.clone(),
            client_observed_server_side_session_id: connection.observed_session_id(),
            user_context: connection.user_context(),
            operation_id: Some(id.clone()),
            plan: Some(plan),
            request_options: options.map(|o| RequestOption { request_option: Some(o) }).into(),
            ..Default::default()
        });
        Self {
            connection,
            progress: Progress { operation_id: id.clone(), ..Progress::default() },
            id,
            request: Some(request),
            is_command,
            stage: Stage::Unsent,
            stream: None,
            last_response: None,
            previous_response: None,
            expects_overlap: false,
        }
    }

    pub fn span(&self) -> tracing::Span {
        let (session, operation) = (self.connection.session_id(), self.id.as_str());
        match self.is_command {
            true => tracing::info_span!("command", session, operation),
            false => tracing::info_span!("query", session, operation),
        }
    }

    pub fn was_sent(&self) -> bool {
        self.stage != Stage::Unsent
    }

    /// The next chunk of rows, or `None` once the server has said that the result is complete.
    pub async fn next_chunk(&mut self) -> Result<Option<ArrowBatch>> {
        while self.stage != Stage::Complete {
            match self.next_response().await?.response_type {
                Some(ResponseType::ArrowBatch(chunk)) => return Ok(Some(chunk)),
                Some(ResponseType::ResultComplete(_)) => self.stage = Stage::Complete,
                Some(ResponseType::ExecutionProgress(report)) => {
                    self.progress.update(&report);
                    self.report_progress();
                }
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn report_progress(&self) {
        if let Some(callback) = &self.connection.options.on_progress {
            callback(&self.progress);
        }
    }

    async fn next_response(&mut self) -> Result<Response> {
        let mut backoff = Backoff::default();
        loop {
            self.connection.ensure_open()?;
            let started = tokio::time::Instant::now();
            let status = match self.receive().await {
                Ok(Some(response)) if std::mem::take(&mut self.expects_overlap) => {
                    if Some(response.response_id) == self.last_response {
                        continue;
                    }
                    return Err(self.lost_rows());
                }
                Ok(Some(response)) => {
                    let id = response.response_id.clone();
                    self.previous_response = self.last_response.replace(id);
                    (self.stage, self.request) = (Stage::Running, None);
                    return Ok(response);
                }
                // Spark ends streams on purpose, by size and by time. The first wait is zero.
                Ok(None) => Status::unavailable("the stream ended before the result did"),
                Err(status) => status,
            };
            self.stream = None;
            // A stream that outlasted a stall check had a live server: this failure is a new one.
            if started.elapsed() > self.connection.options.stall_timeout * 3 / 2 {
                backoff = Backoff::default();
            }
            if self.stage == Stage::Sent && !self.is_command && is_unknown_operation(&status) {
                self.stage = Stage::Unsent;
                backoff.after(Status::unavailable("the query is lost"), &self.connection).await?;
            } else {
                backoff.after(status, &self.connection).await?;
            }
        }
    }

    async fn receive(&mut self) -> tonic::Result<Option<Response>> {
        let (link, stream) = match self.stream.take() {
            Some(stream) => self.stream.insert(stream),
            None => {
                let stream = self.attach().await?;
                self.stream.insert(stream)
            }
        };
        self.connection.unless_stalled(link, stream.message()).await
    }

    async fn attach(&mut self) -> tonic::Result<(Link, Streaming<Response>)> {
        let connection = &self.connection;
        let mut link = connection.transport.link();
        let call = match &self.request {
            Some(request) if self.stage == Stage::Unsent => {
                self.stage = Stage::Sent;
                connection.transport.stream("ExecutePlan", request)
            }
            _ => {
                // Sail resumes from the oldest response that it still has, without saying whether
                // any are missing. Asking for one response too many shows it.
                self.expects_overlap =
                    connection.engine() == Engine::Sail && self.last_response.is_some();
                let after = if self.expects_overlap {
                    &self.previous_response
                } else {
                    &self.last_response
                };
                let request = proto::ReattachExecuteRequest {
                    session_id: connection.session_id.clone(),
                    client_observed_server_side_session_id: connection.observed_session_id(),
                    user_context: connection.user_context(),
                    operation_id: self.id.clone(),
                    client_type: None,
                    last_response_id: after.clone(),
                };
                connection.transport.stream("ReattachExecute", &request)
            }
        };
        let stream = connection.unless_stalled(&mut link, call).await?;
        Ok((link, stream))
    }

    fn lost_rows(&self) -> Error {
        let server = self.connection.server();
        let message =
            format!("the connection to {server} broke, and it cannot resend what was lost");
        Error::new(ErrorKind::Connection, message).with_retryable(true)
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        if !self.was_sent() {
            return;
        }
        self.progress.done = true;
        if !std::thread::panicking() {
            self.report_progress();
        }
        let release = release(self.connection.clone(), std::mem::take(&mut self.id), self.stage);
        self.connection.runtime().spawn(release);
    }
}

/// Best effort: a server also clears away the operations that nobody reads.
async fn release(connection: Arc<Connection>, operation_id: String, stage: Stage) {
    use proto::interrupt_request::{Interrupt, InterruptType};

    let limit = connection.options.connect_timeout;
    let interrupt = proto::InterruptRequest {
        session_id: connection.session_id.clone(),
        user_context: connection.user_context(),
        interrupt_type: InterruptType::OperationId.into(),
        interrupt: Some(Interrupt::OperationId(operation_id.clone())),
        ..Default::default()
    };
    // An interrupt can overtake an operation that the server has not yet answered.
    let tries = match stage {
        Stage::Unsent | Stage::Complete => 0,
        Stage::Running => 1,
        Stage::Sent => 3,
    };
    for earlier in 0..tries {
        tokio::time::sleep(Duration::from_millis(500) * earlier).await;
        if connection.ensure_open().is_err() && !connection.joined {
            return;
        }
        let call = connection.transport.unary::<proto::InterruptResponse>("Interrupt", &interrupt);
        if within(limit, call).await.is_ok_and(|answer| !answer.interrupted_ids.is_empty()) {
            break;
        }
    }
    let request = proto::ReleaseExecuteRequest {
        session_id: connection.session_id.clone(),
        user_context: connection.user_context(),
        operation_id,
        release: Some(Release::ReleaseAll(ReleaseAll {})),
        ..Default::default()
    };
    if connection.ensure_open().is_ok() || connection.joined {
        let call = connection.transport.unary::<()>("ReleaseExecute", &request);
        if let Err(status) = within(limit, call).await {
            tracing::debug!(code = ?status.code(), "an operation was not released");
        }
    }
}
