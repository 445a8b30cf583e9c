//! One query or command on the server, followed to its end by reattaching whenever its stream
//! breaks.

use std::sync::Arc;
use std::time::Duration;

use colure_runtime::Capabilities;
use spark_connect_proto as proto;
use spark_connect_proto::execute_plan_request::{RequestOption, request_option};
use spark_connect_proto::execute_plan_response::{ArrowBatch, ResponseType};
use tokio::time::Instant;
use tonic::{Status, Streaming};

use super::retry::Backoff;
use super::status::{is_lost_result, is_unknown_operation};
use super::tokens::is_refused_token;
use super::transport::{Encode, Link, Prepared};
use super::{Connection, Progress};
use crate::{Error, ErrorKind, Result};

/// Small enough that a link which keeps breaking still makes progress through a large batch.
const CHUNK_SIZE: i64 = 1 << 20;

/// The size of the largest request that the engines accept by default.
const LARGEST_REQUEST: usize = 128 << 20;

const RELEASE_INTERVAL: Duration = Duration::from_millis(250);
const PAUSE_AFTER_EMPTY_STREAM: Duration = Duration::from_millis(100);

type Response = proto::ExecutePlanResponse;

#[derive(PartialEq, Clone, Copy)]
pub(super) enum Stage {
    Unsent,
    /// Sent, though it may not have arrived.
    Sent,
    Running,
    Complete,
}

/// A running query or command. Dropping it cancels the operation and frees it on the server.
pub(super) struct Execution {
    connection: Arc<Connection>,
    id: String,
    request: Option<Prepared>,
    is_command: bool,
    stage: Stage,
    stream: Option<(Link, Streaming<Response>)>,
    last_response: Option<String>,
    previous_response: Option<String>,
    /// Whether the reattached stream must start with a repeat of the last response, to prove that
    /// none was skipped.
    expects_overlap: bool,
    released_at: Instant,
    pub progress: Progress,
    /// What a SQL statement or a checkpoint answers with.
    pub result: Option<proto::Relation>,
    /// The first whole number among the plan's observed metrics.
    pub observed: Option<u64>,
    /// What a command about a stream answers with.
    pub answer: Option<ResponseType>,
    /// Whether this is an internal request, which is not reported to the progress callback.
    pub is_quiet: bool,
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
            result: None,
            observed: None,
            answer: None,
            is_quiet: false,
            id,
            request: Some(request),
            is_command,
            stage: Stage::Unsent,
            stream: None,
            last_response: None,
            previous_response: None,
            expects_overlap: false,
            released_at: Instant::now(),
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
            let response = Box::pin(self.next_response()).await?;
            self.observed = observed_count(&response).or(self.observed);
            match response.response_type {
                Some(ResponseType::ArrowBatch(chunk)) => return Ok(Some(chunk)),
                Some(ResponseType::SqlCommandResult(result)) => self.result = result.relation,
                Some(ResponseType::CheckpointCommandResult(result)) => {
                    let rows = result.relation.map(proto::relation::RelType::CachedRemoteRelation);
                    self.result = rows.map(crate::plan::relation);
                }
                answer @ Some(
                    ResponseType::WriteStreamOperationStartResult(_)
                    | ResponseType::StreamingQueryCommandResult(_),
                ) => self.answer = answer,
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
        if let Some(callback) = &self.connection.options.on_progress
            && !self.is_quiet
        {
            callback(&self.progress);
        }
    }

    async fn next_response(&mut self) -> Result<Response> {
        let mut backoff = Backoff::default();
        let mut ended_cleanly = false;
        loop {
            self.connection.ensure_open()?;
            let status = match self.receive().await {
                Ok(Some(response)) if std::mem::take(&mut self.expects_overlap) => {
                    if Some(response.response_id) != self.last_response {
                        return Err(self.lost_result());
                    }
                    continue;
                }
                Ok(Some(response)) => {
                    self.advance(response.response_id.clone());
                    return Ok(response);
                }
                // Spark ends a stream on purpose after some size or time, so this only calls for a
                // reattach.
                Ok(None) => {
                    if std::mem::replace(&mut ended_cleanly, true) {
                        tokio::time::sleep(PAUSE_AFTER_EMPTY_STREAM).await;
                    }
                    (self.stream, backoff) = (None, Backoff::default());
                    continue;
                }
                Err(status) => status,
            };
            // A token may expire during a long stream. Reattaching fetches a new one.
            if self.stream.take().is_some()
                && is_refused_token(&status)
                && self.connection.transport.can_replace_token()
            {
                backoff.after(Status::unavailable("the token expired"), &self.connection).await?;
            } else if !is_unknown_operation(&status) {
                if is_lost_result(&status) {
                    return Err(self.lost_result());
                }
                backoff.after(status, &self.connection).await?;
            } else if ended_cleanly {
                // Sail shows an interrupt only by ending the stream and forgetting the operation.
                return Err(Error::new(ErrorKind::Cancelled, "the server cancelled the query"));
            } else if self.request.as_ref().is_some_and(|it| it.encoded().len() > LARGEST_REQUEST) {
                // Spark 3.5 hangs up on a request that is too large, and gives no reason.
                let message = format!("the request has more than {} MiB", LARGEST_REQUEST >> 20);
                return Err(Error::new(ErrorKind::Limit, message));
            } else if self.stage == Stage::Sent && !self.is_command {
                self.stage = Stage::Unsent;
                backoff.after(Status::unavailable("the query is lost"), &self.connection).await?;
                self.connection.check_session().await?;
            } else {
                self.connection.check_session().await?;
                return Err(self.lost_result());
            }
        }
    }

    fn advance(&mut self, response_id: String) {
        self.previous_response = self.last_response.replace(response_id);
        (self.stage, self.request) = (Stage::Running, None);
        // Release the responses received so far. That frees the server's buffer, and also keeps
        // Sail's session from expiring during a long query.
        if let Some(received) = &self.previous_response
            && self.released_at.elapsed() >= RELEASE_INTERVAL
        {
            self.released_at = Instant::now();
            self.connection.release_until(&self.id, received);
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
                // any are missing. So ask for the last response again: if it comes first, there is
                // no gap.
                self.expects_overlap = connection.has(Capabilities::resumes_with_silent_gaps)
                    && self.last_response.is_some();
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

    fn lost_result(&self) -> Error {
        let server = self.connection.server();
        let message =
            format!("the connection to {server} broke, and it cannot resend what was lost");
        Error::new(ErrorKind::Connection, message).with_retryable(true)
    }
}

fn observed_count(response: &Response) -> Option<u64> {
    let mut values = response.observed_metrics.iter().flat_map(|metrics| &metrics.values);
    values.find_map(|value| match value.literal_type {
        Some(proto::expression::literal::LiteralType::Long(count)) => count.try_into().ok(),
        _ => None,
    })
}

impl Drop for Execution {
    fn drop(&mut self) {
        if !self.was_sent() {
            return;
        }
        self.connection.release_operation(std::mem::take(&mut self.id), self.stage);
        self.progress.done = true;
        if !std::thread::panicking() {
            self.report_progress();
        }
    }
}
