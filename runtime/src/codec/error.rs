use std::fmt::Display;

use crate::Failure;

/// A value that its field or its column cannot hold.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct CodecError {
    /// The kind of failure.
    pub failure: Failure,
    /// What is wrong, with the path of the column.
    pub message: String,
}

/// The error is boxed so that the result for one cell stays in registers.
pub type CodecResult<T> = Result<T, Box<CodecError>>;

#[cold]
pub(super) fn null(path: &str) -> Box<CodecError> {
    let message = format!("column `{path}` holds a NULL, but its Rust type is not an `Option`");
    Box::new(CodecError { failure: Failure::Null, message })
}

#[cold]
pub(super) fn value(path: &str, problem: &dyn Display) -> Box<CodecError> {
    let message = match path {
        "" => problem.to_string(),
        _ => format!("column `{path}`: {problem}"),
    };
    Box::new(CodecError { failure: Failure::Value, message })
}

/// Only a hand-written `Row` whose methods disagree gets here.
#[cold]
pub(super) fn wrong_shape(path: &str) -> Box<CodecError> {
    value(path, &"the value does not have the shape that `Row::row_type` declares")
}
