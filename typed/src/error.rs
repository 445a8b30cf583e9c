//! The one error type.

use colure_runtime::Failure;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to match on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A source's columns do not fit the row type.
    Schema,
    /// A closure panics on some row. The message is Rust's, with the `file:line` of the operation.
    Panic,
    /// A NULL in a field that is not an `Option`.
    UnexpectedNull,
    /// A value that its field or its column cannot hold.
    Value,
    /// The engine rejected the query: an unknown table, a missing path, invalid SQL.
    Analysis,
    /// The query failed while the engine ran it.
    Execution,
    /// The server is out of reach, refused the credentials, or lost the session or the result.
    Connection,
    /// The query was interrupted on the server, or ran past the request timeout.
    Cancelled,
    /// Input past a stated limit.
    Limit,
    /// A malformed URL, a local engine that does not start, an unsupported setting or version.
    Setup,
    /// A write that was refused.
    Write,
    /// More rows broke their rules than a gate allows.
    Quality,
    /// A fault in Colure, or an answer that breaks the protocol.
    Internal,
}

/// Why an operation failed. Its text holds no JVM trace and no secret.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    class: Option<String>,
    retryable: bool,
}

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), class: None, retryable: false }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether running the same action again is safe and may succeed.
    ///
    /// It is false for a write whose outcome is unknown.
    pub fn is_retryable(&self) -> bool {
        self.retryable
    }

    /// The server's name for the error, such as `TABLE_OR_VIEW_NOT_FOUND`. Sail gives few.
    pub fn error_class(&self) -> Option<&str> {
        self.class.as_deref()
    }

    pub(crate) fn with_class(self, class: Option<String>) -> Self {
        Self { class, ..self }
    }

    pub(crate) fn with_retryable(self, retryable: bool) -> Self {
        Self { retryable, ..self }
    }

    pub(crate) fn map_message(self, change: impl FnOnce(&str) -> String) -> Self {
        Self { message: change(&self.message), ..self }
    }
}

impl From<Failure> for ErrorKind {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Panic => Self::Panic,
            Failure::Null => Self::UnexpectedNull,
            Failure::Value => Self::Value,
        }
    }
}
