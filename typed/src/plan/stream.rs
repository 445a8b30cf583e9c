//! The steps that only a stream has.
//!
//! A step's state outlives the program. So Spark's optimiser must not decide what is stored, and a
//! row with a fault must never be stored, since no later run could remove it. The input of a step
//! with state is therefore [sealed](Frame::seal), and its output is [pinned](barrier::pin).

mod barrier;
mod fingerprint;
mod join;
mod liveness;
mod windows;

use std::ops::RangeInclusive;

use colure_runtime::expr::Expr;
use colure_runtime::lower;
use colure_runtime::program::{Context, Program};
use colure_runtime::proto;
use colure_runtime::proto::relation::RelType;
use colure_runtime::types::SqlType;
use colure_runtime::value::Value;

pub(crate) use fingerprint::fingerprints;
pub(crate) use liveness::prune_joins;
pub(crate) use windows::{WINDOW_ENDS, Windows};

use super::aggregate::{from_parts, key_parts};
use super::lowering::no_input;
use super::{Frame, JoinKind, name_of};
use crate::Result;

pub(crate) enum StreamStep {
    Watermark {
        time: Program,
        delay_millis: i64,
    },
    /// An aggregate by key. Without windows it gives running totals, which are never final.
    Group {
        key: Program,
        windows: Option<Windows>,
        summary: Program,
    },
    Distinct(Program),
    Join {
        kind: JoinKind,
        keys: [Program; 2],
        /// The allowed values of the second input's time minus the first's.
        micros: RangeInclusive<i64>,
    },
}

/// The column that Spark uses as a row's event time. Any expression over it, other than a plain
/// alias, loses the watermark.
#[derive(Clone)]
pub(crate) struct EventTime {
    pub column: Expr,
    /// True until a step with state has dropped the late rows.
    pub may_be_late: bool,
}

impl StreamStep {
    pub(super) fn apply(&self, context: &mut Context, inputs: Vec<Frame>) -> Result<Frame> {
        let mut inputs = inputs.into_iter();
        let mut frame = inputs.next().ok_or_else(no_input)?;
        match self {
            Self::Watermark { time, delay_millis } => {
                frame.watermark(context, time, *delay_millis)?;
                Ok(frame)
            }
            Self::Group { key, windows, summary } => frame.windows(context, key, *windows, summary),
            Self::Distinct(key) => {
                frame.distinct_within_watermark(context, key)?;
                Ok(frame)
            }
            Self::Join { kind, keys, micros } => {
                frame.join_within(context, inputs.next().ok_or_else(no_input)?, *kind, keys, micros)
            }
        }
    }
}

impl Frame {
    fn watermark(&mut self, context: &mut Context, time: &Program, delay: i64) -> Result<()> {
        let time = self.evaluate(context, time).expr();
        self.pending = self.pending.union(time.faults());
        self.gate_on_pending(context)?;
        let column = self.table.add_columns(&[time.without_faults()])?.remove(0);
        let (event_time, delay_threshold) =
            (name_of(&column).to_owned(), format!("{delay} milliseconds"));
        self.table.wrap(|input| {
            RelType::WithWatermark(
                proto::WithWatermark { input, event_time, delay_threshold }.into(),
            )
        });
        // Without this barrier Spark would push a later filter below the watermark, and the rows
        // that the filter drops would not advance it.
        self.gate_on_pending(context)?;
        self.time = Some(EventTime { column, may_be_late: true });
        Ok(())
    }

    fn distinct_within_watermark(&mut self, context: &mut Context, key: &Program) -> Result<()> {
        let key = self.evaluate(context, key);
        let parts = self.varying(key_parts(&key))?;
        let keys = self.seal(context, &parts)?;
        let column_names = keys.iter().map(|key| name_of(key).to_owned()).collect();
        let distinct =
            proto::Deduplicate { column_names, within_watermark: Some(true), ..Default::default() };
        self.table
            .wrap(|input| RelType::Deduplicate(proto::Deduplicate { input, ..distinct }.into()));
        let column = self.event_time()?;
        self.table.wrap(|input| barrier::pin(input, vec![lower::column(name_of(&column))]));
        self.time = Some(EventTime { column, may_be_late: false });
        Ok(())
    }

    fn event_time(&self) -> Result<Expr> {
        self.time.as_ref().map(|time| time.column.clone()).ok_or_else(no_input)
    }

    /// Appends a non-constant part if all the key's parts are constant, since Spark would treat
    /// that as no key at all.
    fn varying(&self, mut parts: Vec<Expr>) -> Result<Vec<Expr>> {
        if parts.iter().all(Expr::reads_no_column) {
            parts.push(self.opaque_zero()?);
        }
        Ok(parts)
    }

    fn opaque_zero(&self) -> Result<Expr> {
        Ok(Expr::call("pmod", [self.event_time()?.micros(), 1i64.into()], SqlType::Long))
    }

    fn gate_on_pending(&mut self, context: &Context) -> Result<()> {
        let check = Expr::from(0).raising(&std::mem::take(&mut self.pending));
        let table = self.table(context)?;
        let check = table.lower_one(&check)?;
        table.wrap(|input| barrier::gate(input, check));
        Ok(())
    }

    /// Reduces the table to plain columns without faults: the row's fields, its time, and `more`,
    /// whose columns it returns. Each column raises only its own faults, so an unused field is
    /// still neither read nor checked.
    fn seal(&mut self, context: &Context, more: &[Expr]) -> Result<Vec<Expr>> {
        self.gate_on_pending(context)?;
        let fields = fields(&self.row);
        let checked = Vec::from_iter(fields.iter().chain(more).map(Expr::checked));
        let (columns, mut named) = self.table.named(&checked)?;
        named.extend(self.time.iter().map(|time| lower::column(name_of(&time.column))));
        self.table.project(named);
        // Forget the known ranges. They depend on the source, and must not affect how a sum is
        // stored in the state.
        let mut columns = columns.iter().map(|it| Expr::column(name_of(it), it.ty().clone()));
        self.row = from_parts(&self.row, &mut columns);
        Ok(columns.collect())
    }
}

/// Splits a value into one column for each field, and does the same for nested structs.
fn fields(value: &Value) -> Vec<Expr> {
    match value {
        Value::Struct(_, inner) => inner.iter().flat_map(fields).collect(),
        other => vec![other.pack()],
    }
}
