//! The one error type.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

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
    /// Another writer changed the target first, or a write to a source is unfinished.
    Conflict,
    /// More rows broke their rules than a gate allows.
    Quality,
    /// A fault in Colure, or an answer that breaks the protocol.
    Internal,
}

/// Why an operation failed. Its text holds no JVM trace and no secret.
///
/// The text is complete by itself. Where another Rust error lies behind it, such as one of the
/// network or of the disk, [`source`](std::error::Error::source) gives that for a program to
/// inspect.
#[derive(Debug, Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    class: Option<String>,
    retryable: bool,
    is_outcome_unknown: bool,
    source: Option<Arc<Cause>>,
}

/// An error's source. It is never changed once stored, so it is safe to mark as unwind safe, which
/// lets an [`Error`] cross a `catch_unwind`.
type Cause = AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>;

const OUTCOME_UNKNOWN: &str = ". The write may or may not have taken effect";

impl Error {
    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            class: None,
            retryable: false,
            is_outcome_unknown: false,
            source: None,
        }
    }

    /// What went wrong.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(error: colure::Error) {
    /// if error.kind() == colure::ErrorKind::Schema {
    ///     eprintln!("the input has changed its columns: {error}");
    /// }
    /// # }
    /// ```
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Whether running the same action again is safe and may succeed.
    ///
    /// It is false for a write whose outcome is unknown.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let rows = match sales.count().await {
    ///     Err(failure) if failure.is_retryable() => sales.count().await?,
    ///     outcome => outcome?,
    /// };
    /// # Ok(()) }
    /// ```
    pub fn is_retryable(&self) -> bool {
        self.retryable && !self.is_outcome_unknown
    }

    /// Whether a write or a statement may have taken effect in spite of this error.
    ///
    /// After any other error of a write, the target has its old rows.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(error: colure::Error) {
    /// if error.is_outcome_unknown() {
    ///     eprintln!("look at the target before appending again");
    /// }
    /// # }
    /// ```
    pub fn is_outcome_unknown(&self) -> bool {
        self.is_outcome_unknown
    }

    /// The server's name for the error, such as `TABLE_OR_VIEW_NOT_FOUND`. Sail gives few.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(error: colure::Error) {
    /// let is_missing = error.error_class() == Some("TABLE_OR_VIEW_NOT_FOUND");
    /// # }
    /// ```
    pub fn error_class(&self) -> Option<&str> {
        self.class.as_deref()
    }

    /// Sets the error's `source()`. Its text is not scrubbed, so it must hold no secret.
    pub(crate) fn with_source(self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { source: Some(Arc::new(AssertUnwindSafe(Box::new(cause)))), ..self }
    }

    /// An error with `cause` as its source, and the text of `cause` as its message.
    pub(crate) fn caused_by(
        kind: ErrorKind,
        cause: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        Self::new(kind, cause.to_string()).with_source(cause)
    }

    pub(crate) fn with_class(self, class: Option<String>) -> Self {
        Self { class, ..self }
    }

    pub(crate) fn with_retryable(self, retryable: bool) -> Self {
        Self { retryable, ..self }
    }

    pub(crate) fn with_unknown_outcome(self, is_outcome_unknown: bool) -> Self {
        Self { is_outcome_unknown, ..self }
    }

    pub(crate) fn map_message(self, change: impl FnOnce(&str) -> String) -> Self {
        Self { message: change(&self.message), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let doubt = if self.is_outcome_unknown { OUTCOME_UNKNOWN } else { "" };
        write!(formatter, "{}{doubt}", self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.source.as_ref()?.0)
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
