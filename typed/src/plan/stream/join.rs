//! A join of two streams, whose bound in time lets the engine forget old rows.

use std::ops::RangeInclusive;

use colure_runtime::expr::Expr;
use colure_runtime::lower;
use colure_runtime::program::{Context, Program};
use colure_runtime::proto;
use colure_runtime::proto::expression::literal::{CalendarInterval, LiteralType};
use colure_runtime::proto::relation::RelType;
use colure_runtime::value::Value;

use super::{EventTime, barrier};
use crate::Result;
use crate::plan::aggregate::key_parts;
use crate::plan::join::{may_both_be_none, unify};
use crate::plan::{Frame, JoinKind, Table, name_of};

impl Frame {
    pub(super) fn join_within(
        mut self,
        context: &mut Context,
        mut other: Self,
        kind: JoinKind,
        [own_key, other_key]: &[Program; 2],
        micros: &RangeInclusive<i64>,
    ) -> Result<Self> {
        let (own_key, other_key) =
            (self.evaluate(context, own_key), other.evaluate(context, other_key));
        let pairs = key_parts(&own_key).into_iter().zip(key_parts(&other_key));
        let (mut left, mut right): (Vec<_>, Vec<_>) = pairs.map(|(a, b)| unify(&a, &b)).unzip();
        // Spark joins streams only on an equality of columns, so a constant key gets a zero that
        // Spark cannot fold.
        if left.iter().zip(&right).all(|(a, b)| a.reads_no_column() || b.reads_no_column()) {
            left.push(self.opaque_zero()?);
            right.push(other.opaque_zero()?);
        }
        let (left, right) = (self.seal(context, &left)?, other.seal(context, &right)?);
        let (time, other_time) = (self.event_time()?, other.event_time()?);

        let column = |expr: &Expr| lower::column(name_of(expr));
        let test = |name, a, b| lower::function(name, vec![a, b]);
        let equal = if may_both_be_none(&own_key, &other_key) { "<=>" } else { "==" };
        let keys = left.iter().zip(&right).map(|(a, b)| test(equal, column(a), column(b)));
        let bounds = [(">=", micros.start()), ("<=", micros.end())]
            .map(|(name, micros)| test(name, column(&other_time), later(column(&time), *micros)));
        let join_condition = keys.chain(bounds).reduce(|all, one| test("and", all, one));
        let mut table = Table::pair(self.table, other.table, |left, right| {
            let join_type = kind.into();
            RelType::Join(
                proto::Join { left, right, join_condition, join_type, ..Default::default() }.into(),
            )
        });

        let (stored, row) = match kind {
            JoinKind::LeftSemi => (columns(&self.row), self.row),
            _ => {
                let stored = [columns(&self.row), columns(&other.row)].concat();
                let second = match kind {
                    JoinKind::LeftOuter => other.row.some_if(other_time.is_not_null()),
                    _ => other.row,
                };
                (stored, Value::tuple([self.row, second]))
            }
        };
        let stored = [vec![column(&time)], stored].concat();
        table.wrap(|input| barrier::pin(input, stored));
        let time = Some(EventTime { column: time, may_be_late: false });
        Ok(Self { time, ..Self::new(table, row, Default::default()) })
    }
}

/// Adds `microseconds` to `time`. The interval has no days, since their length would vary with
/// daylight saving in the session's time zone.
fn later(time: proto::Expression, microseconds: i64) -> proto::Expression {
    let interval = CalendarInterval { months: 0, days: 0, microseconds };
    lower::function("+", vec![time, barrier::literal(LiteralType::CalendarInterval(interval))])
}

/// The columns that a sealed row is made of.
fn columns(row: &Value) -> Vec<proto::Expression> {
    let (exprs, mut columns) = (row.exprs(), Vec::new());
    Expr::walk(exprs.iter().rev(), |expr| {
        let name = name_of(expr);
        columns.extend((!name.is_empty()).then(|| lower::column(name)));
    });
    columns
}
