//! A dataset during translation. Maps and filters only change expressions here, so any run of them
//! becomes one filter and one projection.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::{Context, Program};
use colure_runtime::proto::Relation;
use colure_runtime::types::{Field, SqlField, Struct, Type};
use colure_runtime::value::{SortColumn, Value};

use super::Table;
use crate::Result;

pub(crate) struct Frame {
    /// Use [`Self::table`] instead, unless `conditions` is known to be empty.
    pub(super) table: Table,
    /// The row, as expressions over the table's columns.
    pub row: Value,
    /// The filters that have not been applied to the table yet.
    pub(super) conditions: Vec<super::filter::Condition>,
    /// The faults that fail a row no matter which of its fields are used.
    pub pending: Faults,
    /// The sort order. It is applied last, because Sail does not keep an order through later steps.
    pub(super) order: Vec<SortColumn>,
    /// Whether the table is a join.
    pub(super) is_joined: bool,
    /// Whether each row sums up a group.
    pub(super) is_grouped: bool,
    /// How many closures have run on the row since the frame was made or cut.
    pub(super) closures: usize,
    /// The time of a stream's row, once it has a watermark.
    pub(super) time: Option<super::stream::EventTime>,
}

impl Frame {
    pub fn new(table: Table, row: Value, pending: Faults) -> Self {
        Self {
            table,
            row,
            conditions: Vec::new(),
            pending,
            order: Vec::new(),
            is_joined: false,
            is_grouped: false,
            closures: 0,
            time: None,
        }
    }

    /// Selects `columns` from `source` under new, unique names. Returns the table and the renamed
    /// columns.
    pub fn rename(source: Relation, columns: &[SqlField]) -> Result<(Table, Vec<Expr>)> {
        let mut table = Table::new(source);
        let originals: Vec<_> =
            columns.iter().map(|column| Expr::column(&column.name, column.ty.clone())).collect();
        let (renamed, expressions) = table.named(&originals)?;
        table.project(expressions);
        Ok((table, renamed))
    }

    /// The closure's result for the row.
    pub fn evaluate(&mut self, context: &mut Context, closure: &Program) -> Value {
        self.evaluate_on(context, closure, self.row.clone())
    }

    /// The closure's result for a part of the row.
    pub(super) fn evaluate_on(
        &mut self,
        context: &mut Context,
        closure: &Program,
        part: Value,
    ) -> Value {
        self.closures += 1;
        let outcome = context.run(closure, vec![part]);
        self.pending = self.pending.union(&outcome.faults);
        outcome.value
    }
}

/// Wraps any number of columns in one struct value.
pub(super) fn bundle(columns: Vec<Expr>) -> Value {
    const COLUMN: Type = Type::Transient("column");
    let shape = Struct::new(vec![Field::new("key", "key", COLUMN); columns.len()]);
    Value::Struct(shape.into(), columns.into_iter().map(|it| Value::Scalar(COLUMN, it)).collect())
}
