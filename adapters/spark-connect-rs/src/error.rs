//! From spark-connect-rs's errors to Colure's.

use colure::__private::Failure;
use colure::{Error, ErrorKind};
use spark_connect_rs::errors::SparkError;

/// Converts the error of a `DataFrame`'s action into Colure's. If a closure failed, the result has
/// the kind and the message that a dataset would report, without the engine's wrapping.
///
/// ```
/// # use colure::prelude::*;
/// # use colure_spark_connect_rs::Bridge;
/// # use spark_connect_rs::{DataFrame, SparkSession};
/// # async fn example(frame: DataFrame) -> Result<(), Box<dyn std::error::Error>> {
/// let rows = frame.count().await.map_err(colure_spark_connect_rs::to_error)?;
/// # Ok(())
/// # }
/// ```
pub fn to_error(error: SparkError) -> Error {
    let text = error.to_string();
    if let Some((failure, message)) = Failure::find(&text) {
        return Error::new(failure.into(), message);
    }
    let kind = match error {
        // spark-connect-rs reports every failure to connect as an invalid URL.
        SparkError::InvalidConnectionUrl(_)
        | SparkError::Unavailable(_)
        | SparkError::Unauthenticated(_)
        | SparkError::PermissionDenied(_) => ErrorKind::Connection,
        SparkError::Cancelled(_) | SparkError::DeadlineExceeded(_) => ErrorKind::Cancelled,
        SparkError::OutOfRange(_) | SparkError::ResourceExhausted(_) => ErrorKind::Limit,
        // spark-connect-rs does not distinguish a rejected query from one that failed while it ran.
        _ => ErrorKind::Execution,
    };
    Error::new(kind, text.split("\n\nJVM stacktrace").next().unwrap_or_default())
}
