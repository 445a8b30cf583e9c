//! Stores a frame and its faults in plain columns, so that it can pass through a union or a cache.

use colure_runtime::dialect;
use colure_runtime::expr::{Expr, Fault, Faults};
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::value::{SortColumn, Value};

use super::lowering::no_input;
use super::stream::EventTime;
use super::table::name_of;
use super::{Frame, Table};
use crate::Result;
use crate::storage::{Pairing, union};

/// Describes the columns in which a frame is stored.
///
/// Each column of the row that has faults is followed by two more: whether a fault occurs, and its
/// message. Then come the pending faults in the same form, the sort keys and a stream's event time.
#[derive(Clone)]
struct Layout {
    /// Whether there are faults: one entry for each column of the row, then one for the pending
    /// faults.
    has_faults: Vec<bool>,
    descending: Vec<bool>,
    /// `Some` for a stream with a watermark. It is true if every input may still have late rows.
    may_be_late: Option<bool>,
    /// For each column of the relation, whether any input computes it with a higher-order function.
    has_lambda: Vec<bool>,
}

/// A translated dataset that any number of queries can read as the same relation.
pub(crate) struct Boundary {
    pub relation: Relation,
    columns: Vec<SqlField>,
    layout: Layout,
}

impl Layout {
    fn of(frames: &[(&Frame, &[Expr])]) -> Self {
        let count = frames.first().map_or(0, |(_, columns)| columns.len());
        let columns = (0..count)
            .map(|index| frames.iter().any(|(_, columns)| !columns[index].faults().is_empty()));
        let pending = frames.iter().any(|(frame, _)| !frame.pending.is_empty());
        let descending = match frames {
            [(only, _)] => only.order.iter().map(|key| key.descending).collect(),
            _ => Vec::new(),
        };
        let times = frames.iter().filter_map(|(frame, _)| frame.time.as_ref());
        let may_be_late = times.map(|time| time.may_be_late).reduce(|all, one| all && one);
        Self {
            has_faults: columns.chain([pending]).collect(),
            descending,
            may_be_late,
            has_lambda: Vec::new(),
        }
    }

    fn write(
        &mut self,
        context: &Context,
        mut frame: Frame,
        columns: &[Expr],
    ) -> Result<(Table, Vec<Expr>)> {
        let carrier = Expr::from(true).with_faults(&frame.pending);
        let mut exprs = Vec::new();
        for (column, has_faults) in columns.iter().chain([&carrier]).zip(&self.has_faults) {
            exprs.push(column.clone());
            if *has_faults {
                exprs.extend([column.faults().occurs(), column.faults().known_message()]);
            }
        }
        exprs.extend(frame.order.iter().take(self.descending.len()).map(|key| key.expr.clone()));
        exprs.extend(frame.time.iter().map(|time| time.column.clone()));
        self.has_lambda.resize(exprs.len(), false);
        self.has_lambda.iter_mut().zip(&exprs).for_each(|(any, expr)| *any |= expr.has_lambda());
        let table = frame.table(context)?;
        let (columns, named) = table.named(&exprs)?;
        table.project(named);
        Ok((frame.table, columns))
    }

    fn read(&self, table: Table, columns: &[Expr], ty: &Type) -> Frame {
        // Rebuild each column from its name and type. `columns` come from one side of a union, and
        // that side's known ranges and faults do not hold for the other sides.
        let mut columns = columns.iter().zip(&self.has_lambda).map(|(column, has_lambda)| {
            Expr::column(name_of(column), column.ty().clone()).hiding_lambda(*has_lambda)
        });
        let mut next = || columns.next().unwrap_or_else(|| Expr::invalid("a missing column"));
        let mut read = |has_faults: &bool| match (next(), has_faults) {
            (column, true) => column.with_faults(&Fault::new(&[], &next(), &next()).into()),
            (column, false) => column,
        };
        let mut values: Vec<_> = self.has_faults.iter().map(&mut read).collect();
        let pending = values.pop().map_or(Faults::default(), |carrier| carrier.faults().clone());
        let fields = ty
            .columns()
            .into_iter()
            .zip(&values)
            .map(|(field, column)| Value::unpack(&field.ty, column));
        let mut frame = Frame::new(table, Value::from_columns(ty, fields.collect()), pending);
        frame.order = self
            .descending
            .iter()
            .map(|descending| SortColumn { expr: read(&false), descending: *descending })
            .collect();
        frame.time =
            self.may_be_late.map(|may_be_late| EventTime { column: read(&false), may_be_late });
        frame
    }
}

impl Frame {
    /// The union of `frames`, which must not be empty.
    pub fn union(context: &Context, frames: Vec<Self>, ty: &Type) -> Result<Self> {
        let mut sides: Vec<_> = frames.iter().map(|frame| frame.row.columns()).collect();
        for (at, field) in ty.columns().iter().enumerate() {
            let common = SqlType::common(sides.iter().map(|side| side[at].ty()));
            for side in &mut sides {
                side[at] =
                    dialect::united(context.engine, side[at].stored_as(&common, field.column));
            }
        }
        let mut layout =
            Layout::of(&Vec::from_iter(frames.iter().zip(sides.iter().map(Vec::as_slice))));
        let written =
            frames.into_iter().zip(&sides).map(|(frame, side)| layout.write(context, frame, side));
        let (tables, columns): (Vec<_>, Vec<_>) = written.collect::<Result<_>>()?;
        Ok(layout.read(balanced(context, tables), columns.first().ok_or_else(no_input)?, ty))
    }

    pub fn into_boundary(self, context: &Context) -> Result<Boundary> {
        let columns = self.row.columns();
        let mut layout = Layout::of(&[(&self, &columns)]);
        let (table, columns) = layout.write(context, self, &columns)?;
        let columns = columns
            .iter()
            .map(|column| SqlField::new(name_of(column), column.ty().clone()))
            .collect();
        Ok(Boundary { relation: table.into_relation()?, columns, layout })
    }
}

/// Unites the tables in a balanced tree, to keep the plan shallow. The result has the column names
/// of the first table.
fn balanced(context: &Context, mut tables: Vec<Table>) -> Table {
    if tables.len() < 2 {
        return tables.pop().unwrap_or_default();
    }
    let right = tables.split_off(tables.len() / 2);
    Table::pair(balanced(context, tables), balanced(context, right), |left, right| {
        let [left, right] = [left, right].map(|side| *side.unwrap_or_default());
        union(context.engine, left, right, Pairing::Position)
    })
}

impl Boundary {
    pub fn open(&self, ty: &Type) -> Result<Frame> {
        let (table, columns) = Frame::rename(self.relation.clone(), &self.columns)?;
        Ok(self.layout.read(table, &columns, ty))
    }
}
