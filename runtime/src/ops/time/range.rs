//! Stored dates and times that lie outside chrono's range, and so have no value in Rust.
//!
//! A check on reading would cost every query that only passes a date on. Such a value compares and
//! sorts correctly, so the check is left to the operations that compute with it.

use crate::Failure;
use crate::expr::Fault;
use crate::program::Context;
use crate::types::Type;
use crate::value::Value;

const BEYOND: &str = "a stored date or time is outside the years -262143 to 262142";

/// The arguments of an operation, with a fault on each date or time that is out of range.
pub(crate) fn in_range(context: &Context, arguments: Vec<Value>) -> Vec<Value> {
    let checked = |argument: Value| match &argument {
        Value::Scalar(Type::Date | Type::Timestamp | Type::NaiveTimestamp, time) => {
            let message = Fault::message(Failure::Value, [BEYOND.into(), context.location()]);
            let fault = Fault::new(&context.path(), &time.is_beyond_chrono(), &message);
            argument.with_faults(&fault.into())
        }
        _ => argument,
    };
    arguments.into_iter().map(checked).collect()
}
