//! Rows turned into columns and back, and grouping sets. Each is made of aggregates and generators,
//! which both engines have.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::ops::group::Rows;
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::types::{Int, SqlType, Type};
use colure_runtime::value::{Value, map_from_entries};

use super::{Frame, Grouping};
use crate::Result;
use crate::storage::value_fault;

/// The maximum number of rows that `transpose` accepts. Each becomes an entry of a map.
const MAX_TRANSPOSED: usize = 10_000;

impl Frame {
    /// Gives each key a struct of type `cells`. Each field holds the `summary` of the rows whose
    /// label is that field's name.
    pub(super) fn pivot(
        mut self,
        context: &mut Context,
        [key, label, summary]: [&Program; 3],
        cells: &Type,
    ) -> Result<Self> {
        let (key, label) = (self.evaluate(context, key), self.evaluate(context, label).expr());
        let names = Vec::from_iter(cells.columns().iter().map(|field| Expr::from(field.column)));
        let message = ["`pivot` has no field for the label `".into(), label.clone(), "`".into()];
        let unknown = value_fault(&label.is_in(names.clone()).not(), Expr::concat(message));
        self.pending = self.pending.union(label.faults()).union(&unknown);
        let (row, label) = (self.row.clone(), label.without_faults());
        self.aggregate(context, Some((key, Grouping::Plain)), |context, key, _| {
            let mut faults = Faults::default();
            let cell = |name| {
                let cell =
                    context.run(summary, vec![Rows::of_subset(row.clone(), label.equals(name))]);
                faults = faults.union(&cell.faults);
                cell.value
            };
            let cells = Value::from_fields(cells, names.into_iter().map(cell).collect());
            Outcome { value: Value::tuple([key, cells]), faults }
        })
    }

    /// Gives each key a map from its labels to the `summary` of their rows. Without a summary, the
    /// map holds the number of rows.
    pub(super) fn pivot_map(
        mut self,
        context: &mut Context,
        [key, label]: [&Program; 2],
        summary: Option<&Program>,
    ) -> Result<Self> {
        let cell = Value::tuple([self.evaluate(context, key), self.evaluate(context, label)]);
        let cells =
            self.aggregate(context, Some((cell, Grouping::Plain)), |context, cell, rows| {
                let Outcome { value, faults } = match summary {
                    Some(summary) => context.run(summary, vec![rows]),
                    None => super::lowering::count(context),
                };
                let [key, label] = cell.pair();
                Outcome { value: Value::tuple([key, Value::tuple([label, value])]), faults }
            })?;
        cells.into_maps(context)
    }

    /// Turns rows of `(key, (label, value))` into one row of `(key, map)` for each key.
    fn into_maps(mut self, context: &mut Context) -> Result<Self> {
        let [key, entry] = self.row.pair();
        let [label, value] = entry.pair();
        let ty = Type::Map(label.ty().into(), value.ty().into());
        self.row = Value::from_fields(&ty.inner(), vec![label, value]);
        self.aggregate(context, Some((key, Grouping::Plain)), |context, key, rows| {
            let entries = Rows::list_of(context, &rows).expr();
            let value = Value::tuple([key, Value::Scalar(ty, map_from_entries(&entries))]);
            Outcome { value, faults: Faults::default() }
        })
    }

    /// Turns each row of `(id, struct)` into one row of `(id, field name, value)` for each field.
    pub(super) fn unpivot(&mut self, context: &mut Context, value: &Type) -> Result<()> {
        let [id, cells] = self.row.pair();
        let (columns, ty) = (cells.columns(), Type::tuple([Type::String, value.clone()]));
        let common = SqlType::common(columns.iter().map(Expr::ty));
        let entry = |(field, column): (colure_runtime::types::Field, &Expr)| {
            let column = column.stored_as(&common, field.column);
            Expr::structure([("_1", field.column.into()), ("_2", column)])
        };
        let entries = Vec::from_iter(cells.ty().columns().into_iter().zip(&columns).map(entry));
        self.explode_each(context, entries, &ty)?;
        let [name, value] = self.row.pair();
        self.row = Value::tuple([id, name, value]);
        Ok(())
    }

    /// Turns rows of `(label, struct)` into one row for each field, with the field's name and a map
    /// from each label to its value.
    pub(super) fn transpose(mut self, context: &mut Context, value: &Type) -> Result<Self> {
        self.order.clear();
        self.peek(context, MAX_TRANSPOSED + 1)?;
        let message = format!("`transpose` takes {MAX_TRANSPOSED} rows at most: use `unpivot`");
        let is_long = self.count_alike(context, &Value::unit())?.above(MAX_TRANSPOSED as i32);
        self.pending = self.pending.union(&value_fault(&is_long, message.as_str()));
        let [label, _] = self.row.pair();
        self.require_distinct(context, &label, "`transpose` has two rows with the label")?;
        self.unpivot(context, value)?;
        let [label, name, value] = ["0", "1", "2"].map(|part| self.part(part));
        self.row = Value::tuple([name, Value::tuple([label, value])]);
        self.into_maps(context)
    }

    /// Groups by each of `sets`, which select parts of the key. Each row is repeated once for each
    /// set, which is how the engines implement grouping sets too.
    pub(super) fn grouping_sets(
        mut self,
        context: &mut Context,
        [key, summary]: [&Program; 2],
        sets: &[Vec<bool>],
    ) -> Result<Self> {
        let (key, row) = (self.evaluate(context, key), self.row.clone());
        let numbers = || (0..sets.len() as i32).map(Expr::from);
        self.order.clear();
        self.explode_each(context, numbers().collect(), &Type::Int(Int::I32))?;
        let number = std::mem::replace(&mut self.row, row);
        let part = |(at, part): (usize, Value)| {
            let with_part =
                numbers().zip(sets).filter(|(_, set)| set[at]).map(|(number, _)| number);
            part.some_if(number.expr().is_in(with_part))
        };
        let Value::Struct(_, parts) = key else { return Err(super::lowering::no_input()) };
        let key = Value::tuple(parts.into_iter().enumerate().map(part));
        self.aggregate(context, Some((key, Grouping::Plain)), |context, key, rows| {
            context.run(summary, vec![key, rows])
        })
    }

    /// Replaces the row by each of `items`, which are packed values of type `ty`.
    pub(super) fn explode_each(
        &mut self,
        context: &mut Context,
        items: Vec<Expr>,
        ty: &Type,
    ) -> Result<()> {
        let element = items.first().map_or(ty.stored(), |item| item.ty().clone());
        self.flatten(context, &Value::list(ty.clone(), Expr::array(items, element)), ty)
    }

    /// A field of the row.
    pub(super) fn part(&self, name: &str) -> Value {
        self.row.field(name).cloned().unwrap_or(Value::Never)
    }
}
