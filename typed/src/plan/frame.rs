//! A dataset during translation. Maps and filters only change expressions here, so any run of them
//! becomes one filter and one projection.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::lower;
use colure_runtime::program::{Context, Program};
use colure_runtime::proto::expression::{Alias, ExprType};
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::value::{self, SortKey, Value};

use super::Table;
use super::table::name_of;
use crate::Result;

pub(crate) struct Frame {
    /// Reach it through [`Self::table`] unless the conditions are known to be applied.
    pub(super) table: Table,
    /// The row, over the table's columns.
    pub row: Value,
    /// The filters that the table does not have yet.
    pub(super) conditions: Vec<super::filter::Condition>,
    /// The faults that fail a row whichever of its fields are used.
    pub pending: Faults,
    /// The order, which is applied last since Sail keeps none.
    pub(super) order: Vec<SortKey>,
}

impl Frame {
    pub fn new(table: Table, row: Value, pending: Faults) -> Self {
        Self { table, row, conditions: Vec::new(), pending, order: Vec::new() }
    }

    /// A table of just these columns of a source, and their new names.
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
        let outcome = context.run(closure, vec![self.row.clone()]);
        self.pending = self.pending.union(&outcome.faults);
        outcome.value
    }

    /// Replaces the row by each element of `items`, a list, a set, a map or an `Option`.
    pub fn flatten(&mut self, context: &mut Context, items: &Value, ty: &Type) -> Result<()> {
        // A range becomes a list, and so does a set or a map where the order of the rows counts.
        let is_stored = matches!(items, Value::Scalar(..)) && self.order.is_empty();
        let items = &match is_stored || matches!(items, Value::Option(..)) {
            true => items.clone(),
            false => {
                let (list, faults) = context.for_each(|cx| cx.listed(items));
                list.with_faults(&faults)
            }
        };
        let Value::Scalar(_, collection) = items else {
            let (present, content) = items.option();
            self.filter(&present);
            self.row = content;
            return Ok(());
        };
        let array = match collection.ty() {
            SqlType::Map(..) => value::map_entries(collection),
            _ => value::bytes_as_array(collection),
        };
        // A row with a fault must stay, to raise it.
        let (faults, element) = (array.faults().clone(), array.ty().element());
        let array = faults
            .occurs()
            .select(Expr::array([Expr::null(element.clone())], element.clone()), array);
        let (position, item) = (Expr::fresh_column(SqlType::Int), Expr::fresh_column(element));
        let (generator, columns) = match self.order.is_empty() {
            true => ("explode", vec![&item]),
            false => ("posexplode", vec![&position, &item]),
        };
        let name = columns.into_iter().map(|column| name_of(column).to_owned()).collect();
        // Rows that tie may come in any order, but the elements of each must stay together.
        let identity = (!self.order.is_empty())
            .then(|| Expr::call("monotonically_increasing_id", [], SqlType::Long));
        let identity = self.table(context)?.add_columns(identity.as_slice())?;
        self.order.extend(identity.into_iter().map(|expr| SortKey { expr, descending: false }));
        let table = &mut self.table;
        let expr = Some(Box::new(lower::function(generator, vec![table.lower_one(&array)?])));
        let named: proto::Expression =
            lower::expression(ExprType::Alias(Box::new(Alias { expr, name, metadata: None })));
        table.extend(vec![named]);
        if !self.order.is_empty() {
            self.order.push(SortKey { expr: position, descending: false });
        }
        self.pending = self.pending.union(&faults);
        self.row = Value::unpack(ty, &item).with_faults(&faults);
        Ok(())
    }
}
