//! Adds up Spark's progress reports for the batches of a stream.

use chrono::{DateTime, Utc};
use serde_json::Value as Json;

use crate::plan::stream::WINDOW_ENDS;

/// How far a stream has come since it was started.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct StreamProgress {
    /// The batches that are done.
    pub batches: u64,
    /// The records that those batches have read. A source that is used twice counts twice.
    pub rows_read: u64,
    /// The rows that a step with state has dropped because the watermark had passed them. Each
    /// batch with late rows also logs a warning.
    pub late_rows: u64,
    /// The watermark of the last batch, if the stream has one yet.
    pub watermark: Option<DateTime<Utc>>,
    /// The groups, keys and rows that the engine holds after the last batch.
    pub rows_in_state: u64,
}

/// Spark's report of one batch.
pub(super) struct Batch {
    pub number: i64,
    report: Json,
}

impl Batch {
    /// Parses a report, and leaves out its last sources, which are the `guards`. Returns `None` if
    /// the stream was idle and ran no batch.
    pub fn parse(report: &str, guards: usize) -> Option<Self> {
        let mut report: Json = serde_json::from_str(report).ok()?;
        report["durationMs"].get("addBatch")?;
        let sources = report.get_mut("sources")?.as_array_mut()?;
        sources.truncate(sources.len().saturating_sub(guards));
        Some(Self { number: report["batchId"].as_i64()?, report })
    }

    /// Adds this batch, which dropped `late_rows` rows, to the totals in `progress`.
    pub fn add_to(&self, progress: &mut StreamProgress, late_rows: u64) {
        let watermark = self.report["eventTime"]["watermark"].as_str();
        progress.batches += 1;
        progress.rows_read += total(self.list("sources"), "numInputRows");
        progress.late_rows += late_rows;
        progress.watermark =
            watermark.and_then(|it| it.parse().ok()).filter(|it| *it != DateTime::UNIX_EPOCH);
        progress.rows_in_state = total(self.list("stateOperators"), "numRowsTotal");
    }

    /// Spark's counts of what it dropped as late: first the groups dropped by tumbling and sliding
    /// windows, then the rows dropped by other steps.
    pub fn dropped(&self) -> (u64, u64) {
        let (windows, others): (Vec<_>, Vec<_>) =
            self.list("stateOperators").partition(|it| it["operatorName"] == "stateStoreSave");
        [windows, others].map(|all| total(all, "numRowsDroppedByWatermark")).into()
    }

    /// The number of rows with a window that had ended by `watermark`, which is in milliseconds.
    /// Returns `None` if there are none, or if the batch's metrics do not cover all its rows.
    pub fn rows_behind(&self, watermark: i64) -> Option<u64> {
        let observed = self.report["observedMetrics"].as_object()?.iter();
        let mut late = 0;
        for (_, seen) in observed.filter(|(name, _)| name.starts_with(WINDOW_ENDS)) {
            let (ends, rows) = (seen["values"][0].as_str()?, &seen["values"][1]);
            let ends: Vec<Json> = serde_json::from_str(ends).ok()?;
            (*rows == total(&ends, "count")).then_some(())?;
            let is_past = |end: &&Json| end["item"].as_i64() <= watermark.checked_mul(1000);
            late += total(ends.iter().filter(is_past), "count");
        }
        (late > 0).then_some(late)
    }

    fn list(&self, name: &str) -> impl Iterator<Item = &Json> {
        self.report[name].as_array().into_iter().flatten()
    }
}

fn total<'a>(objects: impl IntoIterator<Item = &'a Json>, field: &str) -> u64 {
    objects.into_iter().filter_map(|object| object[field].as_u64()).sum()
}
