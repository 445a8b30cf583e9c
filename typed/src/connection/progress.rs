//! How far a running query has got.

use std::sync::Arc;

use spark_connect_proto::execute_plan_response::ExecutionProgress;

pub(crate) type ProgressCallback = Arc<dyn Fn(&Progress) + Send + Sync>;

/// A report to the callback of [`SessionBuilder::on_progress`](crate::SessionBuilder::on_progress).
///
/// Only Spark counts tasks and bytes: on Sail they stay zero.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The server's id for the query, which tells concurrent queries apart.
    pub operation_id: String,
    /// The tasks that have finished.
    pub completed_tasks: u64,
    /// The tasks known so far. It can grow as the query runs.
    pub total_tasks: u64,
    /// The bytes of input that the engine has read.
    pub bytes_read: u64,
    /// The rows of the result that have arrived.
    pub rows_received: u64,
    /// True in a query's last report, however it ended.
    pub done: bool,
}

impl Progress {
    /// The share of the work that is done, from 0 to 1, if the engine says.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().on_progress(|now| println!("{:?}", now.fraction()));
    /// ```
    pub fn fraction(&self) -> Option<f64> {
        match self {
            Self { done: true, .. } => Some(1.0),
            Self { total_tasks: 0, .. } => None,
            _ => Some((self.completed_tasks as f64 / self.total_tasks as f64).min(1.0)),
        }
    }

    pub(super) fn update(&mut self, report: &ExecutionProgress) {
        let count = |number: i64| u64::try_from(number).unwrap_or(0);
        let stages = || report.stages.iter();
        self.completed_tasks = stages().map(|stage| count(stage.num_completed_tasks)).sum();
        self.total_tasks = stages().map(|stage| count(stage.num_tasks)).sum();
        self.bytes_read = stages().map(|stage| count(stage.input_bytes_read)).sum();
    }
}
