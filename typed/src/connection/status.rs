//! Turns gRPC statuses and the engines' exceptions into [`Error`]s.

use std::error::Error as _;
use std::time::Duration;

use colure_runtime::Failure;
use spark_connect_proto as proto;
use tonic::{Code, Status};
use tonic_types::{ErrorInfo, StatusExt};

use super::Connection;
use super::tokens::CALLBACK_FAILURE;
use super::transport::within;
use crate::{Error, ErrorKind};

/// How long the server asks the client to wait, if it asks it to try again.
pub(super) fn retry_delay(status: &Status) -> Option<Duration> {
    Some(status.get_details_retry_info()?.retry_delay.unwrap_or_default())
}

/// Whether the message starts with one of `starts`: Spark's error classes, or Sail's wording.
fn says(status: &Status, starts: &[&str]) -> bool {
    let message = status.message().trim_start_matches("invalid argument: ");
    let message = message.trim_start_matches("internal error: ");
    starts.iter().any(|start| message.starts_with(start))
}

/// Whether the network failed, as opposed to the request.
pub(super) fn is_transient(status: &Status) -> bool {
    const CUT_SHORT: &[&str] = &["h2 protocol error", "Unexpected EOF", "protocol error: missing"];
    const STREAMS_COLLIDED: &[&str] =
        &["[INVALID_CURSOR.DISCONNECTED]", "task is being paused", "task is already running"];
    // A status has a source only if tonic made it from a network error on this side.
    status.source().is_some()
        || status.code() == Code::Unavailable
        || retry_delay(status).is_some()
        || says(status, STREAMS_COLLIDED)
        || status.details().is_empty() && says(status, CUT_SHORT)
}

/// Whether the server has no record of the operation that a client tried to resume.
pub(super) fn is_unknown_operation(status: &Status) -> bool {
    const STARTS: &[&str] = &[
        "[INVALID_HANDLE.OPERATION_NOT_FOUND]",
        "[INVALID_HANDLE.SESSION_NOT_FOUND]",
        "operation not found",
    ];
    says(status, STARTS)
}

/// Whether the server knows the operation, but no longer has the part that was asked for.
pub(super) fn is_lost_result(status: &Status) -> bool {
    const STARTS: &[&str] = &[
        "[INVALID_CURSOR.POSITION_NOT_",
        "[INVALID_HANDLE.OPERATION_ABANDONED]",
        "task context not found for operation",
        "task failed while executing the plan",
        "task failed due to a previous error",
    ];
    says(status, STARTS)
}

fn is_closed_session(status: &Status) -> bool {
    says(status, &["[INVALID_HANDLE.SESSION"])
        || says(status, &["session "]) && status.message().ends_with("is not running")
}

/// Whether connecting again cannot help. rustls reports a rejected certificate or a peer without
/// TLS as `InvalidData`, and a private Sail that has no connection left gives `NotConnected`.
fn is_final(status: &Status) -> bool {
    use std::io::ErrorKind::{InvalidData, NotConnected};

    std::iter::successors(status.source(), |&error| error.source())
        .filter_map(|error| error.downcast_ref::<std::io::Error>())
        .any(|error| {
            error.kind() == InvalidData
                || error.kind() == NotConnected && error.raw_os_error().is_none()
        })
}

/// The innermost cause, which is the one that says what happened.
pub(super) fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    chain.last().unwrap_or(error).to_string()
}

impl Connection {
    /// The error for a server that could not be reached, or a local engine that died.
    pub(super) fn unreachable(&self, status: &Status) -> Error {
        let death = self.local_engine().and_then(|engine| engine.death());
        let retryable = death.is_none() && !is_final(status);
        let cause = status.source().map_or_else(|| status.message().to_owned(), causes);
        let message = death.unwrap_or_else(|| format!("cannot reach {}: {cause}", self.server()));
        let error = Error::new(ErrorKind::Connection, self.secrets.scrub(&message))
            .with_retryable(retryable);
        // Keep the status as the source only if it was made on this side. One from the server may
        // quote a secret.
        if status.source().is_some() { error.with_source(status.clone()) } else { error }
    }

    pub(super) async fn error(&self, status: &Status) -> Error {
        if is_transient(status) {
            return self.unreachable(status);
        }
        let error = match status.get_details_error_info() {
            Some(info) => {
                let messages = match is_whole(status, &info) {
                    true => None,
                    false => self.full_messages(&info).await,
                };
                exception(status, &info, messages.unwrap_or_else(|| vec![status.message().into()]))
            }
            None => refusal(status, self.server()),
        };
        error.map_message(|message| self.secrets.scrub(message))
    }

    /// Fetches the full messages of an exception and its causes. Spark's status has only the first
    /// 2,048 characters of the outermost one.
    async fn full_messages(&self, info: &ErrorInfo) -> Option<Vec<String>> {
        let request = proto::FetchErrorDetailsRequest {
            session_id: self.session_id.clone(),
            user_context: self.user_context(),
            error_id: info.metadata.get("errorId")?.clone(),
            ..Default::default()
        };
        let call = self.transport.unary("FetchErrorDetails", &request);
        let details: proto::FetchErrorDetailsResponse =
            within(self.options.connect_timeout, call).await.ok()?;
        let at = |index: Option<i32>| details.errors.get(usize::try_from(index?).ok()?);
        let chain = std::iter::successors(Some(at(details.root_error_idx)?), |e| at(e.cause_idx));
        Some(chain.take(details.errors.len()).map(|error| error.message.clone()).collect())
    }
}

/// Whether the status already has the whole error. That saves a request for details on the errors
/// that listings and writes meet routinely.
fn is_whole(status: &Status, info: &ErrorInfo) -> bool {
    let has_no_cause =
        says(status, &["[PATH_NOT_FOUND]"]) || info.reason.ends_with("ClassNotFoundException");
    has_no_cause && !status.message().ends_with("...")
}

/// An error from gRPC itself or from a gateway.
fn refusal(status: &Status, server: &str) -> Error {
    let (kind, what) = match status.code() {
        Code::Unauthenticated if says(status, &[CALLBACK_FAILURE]) => {
            return Error::new(ErrorKind::Connection, status.message());
        }
        Code::Unauthenticated | Code::PermissionDenied => {
            (ErrorKind::Connection, "refused the credentials")
        }
        Code::ResourceExhausted | Code::OutOfRange => (ErrorKind::Limit, "hit a limit"),
        Code::Cancelled | Code::DeadlineExceeded => (ErrorKind::Cancelled, "cancelled the request"),
        Code::Unimplemented => (ErrorKind::Setup, "does not offer this part of Spark Connect"),
        // This is all that Spark answers when it cannot decode a request.
        Code::Unknown
            if status.message().is_empty()
                || says(status, &["Application error processing RPC"]) =>
        {
            (
                ErrorKind::Limit,
                "could not read the request; Spark does this if a plan nests deeper than \
             spark.connect.grpc.marshallerRecursionLimit",
            )
        }
        Code::DataLoss => (ErrorKind::Internal, "sent an unreadable answer"),
        _ => (ErrorKind::Execution, "failed the request"),
    };
    Error::new(kind, format!("{server} {what}: {}", without_trace(status.message())))
}

fn exception(status: &Status, info: &ErrorInfo, messages: Vec<String>) -> Error {
    let class =
        info.metadata.get("errorClass").cloned().or_else(|| leading_class(status.message()));
    if let Some((kind, message)) = messages.iter().find_map(|message| closure_failure(message)) {
        return Error::new(kind, message).with_class(class);
    }
    let is_a = |name: &str| {
        info.reason.ends_with(name)
            || info.metadata.get("classes").is_some_and(|c| c.contains(name))
    };
    let name = class.as_deref().unwrap_or_default();

    let kind = if name == "OPERATION_CANCELED" || name == "SPARK_JOB_CANCELLED" {
        ErrorKind::Cancelled
    } else if is_closed_session(status) {
        ErrorKind::Connection
    } else if ["AnalysisException", "ParseException", "InvalidPlanInput"].into_iter().any(is_a)
        || status.message().starts_with("invalid argument: ")
    {
        ErrorKind::Analysis
    } else {
        ErrorKind::Execution
    };
    let mut text = String::new();
    for message in &messages {
        let mut message = without_trace(message);
        if kind == ErrorKind::Analysis {
            // Spark appends the whole logical plan.
            message = message.split_once(";\n").map_or(message, |(message, _plan)| message);
        }
        if !text.contains(message) {
            text += if text.is_empty() { "" } else { "\ncaused by: " };
            text += message;
        }
    }
    if text.is_empty() {
        text.clone_from(&info.reason);
    }
    if let Some(message) = malformed_csv(&text) {
        return Error::new(ErrorKind::Value, message).with_class(class);
    }
    Error::new(kind, text).with_class(class)
}

/// Rewords an engine's error about malformed CSV. Spark's own text recommends an option that would
/// silently hide the row.
fn malformed_csv(text: &str) -> Option<String> {
    if text.contains("Unescaped quote character") {
        let file = text.split_once("while reading file ");
        let file = file.and_then(|(_, rest)| rest.split_whitespace().next());
        let place = file.map(|file| format!(", in `{}`", file.trim_end_matches('.')));
        return Some(format!(
            "a CSV cell has a quote that is not closed, or text after its closing quote{}",
            place.unwrap_or_default()
        ));
    }
    let marks = [
        "Encountered error while reading file",
        "Malformed CSV record",
        "incorrect number of fields",
    ];
    let facts =
        marks.map(|mark| text[text.find(mark)?..].split(['\n']).next()?.split(" SQLSTATE").next());
    facts[1].or(facts[2])?;
    let facts: Vec<_> =
        facts.into_iter().flatten().map(|fact| fact.trim_end_matches([' ', '.'])).collect();
    Some(format!(
        "a CSV row has more or fewer cells than its header, as a total below the table, a delimiter \
         outside quotes or mixed line ends can cause: {}",
        facts.join(". ")
    ))
}

/// Finds a closure's failure in an engine's message. It must have been raised, and not merely be
/// quoted as part of a plan or a value.
fn closure_failure(text: &str) -> Option<(ErrorKind, &str)> {
    let (failure, message) = Failure::find(text)?;
    let (before, _) = text.split_once(failure.start())?;
    let raised = before.is_empty()
        || ["[USER_RAISED_EXCEPTION] ", ": ", "\n"].iter().any(|end| before.ends_with(end));
    let kind = failure.into();
    raised.then_some((kind, message))
}

/// `NAME` in `[NAME] message`.
fn leading_class(message: &str) -> Option<String> {
    let (name, _) = message.trim_start().strip_prefix('[')?.split_once(']')?;
    let valid = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_' || c == '.';
    name.starts_with(char::is_uppercase)
        .then_some(name)
        .filter(|n| n.chars().all(valid))
        .map(Into::into)
}

fn without_trace(message: &str) -> &str {
    let marks = ["\n\tat ", "\nDriver stacktrace:", "\nJVM stacktrace:"];
    let end = marks.iter().filter_map(|mark| message.find(mark)).min();
    message[..end.unwrap_or(message.len())].trim_end()
}
