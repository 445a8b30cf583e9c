//! The errors of a write, and what they say about its outcome.

use crate::{Error, ErrorKind};

pub(super) fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Write, message)
}

pub(super) fn exists(target: impl std::fmt::Display) -> Error {
    refusal(format!(
        "`{target}` already exists: set `.mode(SaveMode::Overwrite)` to replace it, or `SaveMode::Append` to add to it"
    ))
}

pub(super) fn conflict(target: impl std::fmt::Display) -> Error {
    let message = format!("another writer has changed `{target}` during this write");
    Error::new(ErrorKind::Conflict, message).with_retryable(true)
}

/// Marks an error as having left the target unchanged. It is for requests that come before the
/// commit, whose own outcome does not matter.
pub(super) fn untouched(error: Error) -> Error {
    match error.is_outcome_unknown() {
        true => (error.with_unknown_outcome(false))
            .map_message(|text| format!("{text}. The target is untouched")),
        false => error,
    }
}

/// Marks an error's outcome as unknown, because the target may already have been changed.
pub(super) fn unsettled(error: Error) -> Error {
    error.with_unknown_outcome(true)
}

/// Classifies a connector's error. Once the query has started the connector may have stored some
/// rows, so the outcome is unknown unless the error came earlier.
pub(super) fn left_to_connector(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Analysis if error.to_string().contains("already exists") => {
            refusal(error.to_string())
        }
        ErrorKind::Analysis | ErrorKind::Setup => error,
        _ => unsettled(error),
    }
}
