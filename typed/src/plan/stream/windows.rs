//! Groups of a stream's rows.

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::program::{Context, Program};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Expression, Relation};
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::value::Value;

use super::{EventTime, barrier, fields};
use crate::plan::aggregate::from_parts;
use crate::plan::{Frame, Grouping, name_of};
use crate::{Error, ErrorKind, Result};

/// The prefix of the names of the metrics that [`Frame::observe_window_ends`] adds.
pub(crate) const WINDOW_ENDS: &str = "colure_window_ends";
/// Late rows are counted exactly only if a batch has at most this many windows.
const MOST_OBSERVED: i32 = 4096;

/// How rows are grouped by time. All lengths are in microseconds.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Windows {
    /// These are tumbling windows if `size` equals `step`.
    Sliding {
        size: i64,
        step: i64,
    },
    Sessions {
        gap: i64,
    },
}

impl Frame {
    pub(super) fn windows(
        mut self,
        context: &mut Context,
        key: &Program,
        windows: Option<Windows>,
        summary: &Program,
    ) -> Result<Self> {
        let key = self.evaluate(context, key);
        let parts = match windows {
            Some(Windows::Sessions { .. }) => self.varying(fields(&key))?,
            _ => fields(&key),
        };
        let mut columns = self.seal(context, &parts)?.into_iter();
        let mut keys = vec![from_parts(&key, &mut columns)];
        if let Some(windows) = windows {
            keys.push(self.window_column(context, windows)?);
            keys.extend(columns.map(Value::usize));
        }

        let (mut window, mut are_nested) = (None, false);
        let keys = Some((Value::tuple(keys), Grouping::Plain));
        let mut frame = self.aggregate(context, keys, |context, keys, rows| {
            window = keys.field("1").map(Value::expr);
            let key = keys.field("0").cloned().into_iter();
            let arguments = key.chain(window.iter().map(range)).chain([rows]).collect();
            let outcome = context.run(summary, arguments);
            are_nested = context.aggregates.are_nested();
            outcome
        })?;
        if are_nested {
            let message = format!(
                "the closure at {} uses one total of a group in another, and a stream sees each row \
                 once: give the helper `&rows.to_vec()`, which keeps the rows until their window closes",
                summary.location()
            );
            return Err(Error::new(ErrorKind::Analysis, message));
        }
        frame.table.wrap(|input| {
            let columns = input.as_deref().map(outputs).unwrap_or_default();
            barrier::pin(input, columns)
        });
        if let Some(window) = window {
            let last = Expr::call("window_time", [window], SqlType::Timestamp);
            let column = frame.table.add_columns(&[last])?.remove(0);
            frame.time = Some(EventTime { column, may_be_late: false });
        }
        Ok(frame)
    }

    /// Adds a column with each row's window. A row that is in several sliding windows is repeated
    /// for each.
    fn window_column(&mut self, context: &Context, windows: Windows) -> Result<Value> {
        let time = self.event_time()?;
        let span = |micros: i64| Expr::from(format!("{micros} microseconds").as_str());
        let ends = ["start", "end"].map(|name| SqlField::new(name, SqlType::Timestamp));
        let ty = SqlType::structure(ends);
        let window = match windows {
            Windows::Sliding { size, step } => {
                let may_be_late = self.time.as_ref().is_some_and(|time| time.may_be_late);
                if may_be_late && !context.engine.lacks_frequency_counts() {
                    self.observe_window_ends(&time, size, step)?;
                }
                Expr::call("window", [time, span(size), span(step)], ty)
            }
            Windows::Sessions { gap } => Expr::call("session_window", [time, span(gap)], ty),
        };
        let column = self.table.add_columns(&[window])?.remove(0);
        Ok(Value::Scalar(Type::Transient("window"), column))
    }

    /// Makes each batch report its row counts by the end of each row's earliest window. The client
    /// counts late rows from this, because Spark counts what it drops only after merging the rows
    /// of a group, and a query cannot read the watermark.
    fn observe_window_ends(&mut self, time: &Expr, size: i64, step: i64) -> Result<()> {
        let call = |name, left: Expr, right: Expr| Expr::call(name, [left, right], SqlType::Long);
        let past_step = call("pmod", call("-", time.micros(), size.into()), step.into());
        let end = call("+", call("-", time.micros(), past_step), step.into());
        // `approx_top_k` is exact as long as it can track more distinct values than there are.
        let counts = [end, MOST_OBSERVED.into(), (4 * MOST_OBSERVED).into()];
        let counts = Lowerer::standalone(&Expr::call("approx_top_k", counts, SqlType::Null))?;
        // Send JSON text, since a progress report repeats the type of a list for each element.
        let counts = lower::function("to_json", vec![counts]);
        let rows = Lowerer::standalone(&Expr::call("count", [1.into()], SqlType::Long))?;
        let metrics = vec![lower::alias(counts, "ends"), lower::alias(rows, "rows")];
        let name = format!("{WINDOW_ENDS}{}", name_of(&Expr::fresh_column(SqlType::Null)));
        self.table.wrap(|input| {
            RelType::CollectMetrics(proto::CollectMetrics { input, name, metrics }.into())
        });
        Ok(())
    }
}

/// The window as a `Range` of times.
fn range(window: &Expr) -> Value {
    let ty = Type::record([("start", Type::Timestamp), ("end", Type::Timestamp)]);
    Value::unpack(&ty, window)
}

/// The keys and the totals of an aggregate.
fn outputs(relation: &Relation) -> Vec<Expression> {
    let Some(RelType::Aggregate(aggregate)) = &relation.rel_type else { return Vec::new() };
    let all = aggregate.grouping_expressions.iter().chain(&aggregate.aggregate_expressions);
    all.filter_map(barrier::output_name).map(lower::column).collect()
}
