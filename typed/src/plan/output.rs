//! The last projection, where faults are raised.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::lower;
use colure_runtime::program::Context;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::{SqlType, Type};
use colure_runtime::value::{SortColumn, null_message};

use super::Frame;
use super::order::sort_order;
use super::table::name_of;
use crate::Result;

impl Frame {
    /// The rows of type `ty`, for the decoder.
    pub fn into_rows(self, context: &Context, ty: &Type) -> Result<Relation> {
        let columns = self.named_columns(ty);
        // The decoder reports an unexpected NULL itself. Where its message would name the same
        // column as the fault does, the query needs no check.
        let is_decoded: Vec<_> = (ty.columns().iter().zip(&columns))
            .filter(|(field, _)| !field.ty.is_nullable())
            .map(|(_, (name, column))| (column.is_null().id(), null_message(name).id()))
            .collect();
        let faults = self
            .all_faults(&columns)
            .filter(|fault| !is_decoded.contains(&(fault.occurs().id(), fault.message.id())));
        self.finish(context, columns, &faults)
    }

    /// The rows of type `ty` in the engine types that store it.
    pub fn into_stored(self, context: &Context, ty: &Type) -> Result<Relation> {
        let columns = ty.columns().into_iter().zip(self.named_columns(ty));
        let columns = columns
            .map(|(field, (name, column))| (name, column.stored_as(&field.ty.stored(), name)))
            .collect();
        self.into_columns(context, columns)
    }

    /// A relation of these columns, which are expressions over the row.
    pub fn into_columns(self, context: &Context, columns: Vec<(&str, Expr)>) -> Result<Relation> {
        let faults = self.all_faults(&columns);
        self.finish(context, columns, &faults)
    }

    /// The row's columns under the names that `ty` gives them.
    pub fn named_columns(&self, ty: &Type) -> Vec<(&'static str, Expr)> {
        ty.columns().iter().map(|field| field.column).zip(self.row.columns()).collect()
    }

    fn all_faults(&self, columns: &[(&str, Expr)]) -> Faults {
        self.pending.union(&Faults::of(columns.iter().map(|(_, column)| column)))
    }

    fn finish(
        mut self,
        context: &Context,
        columns: Vec<(&str, Expr)>,
        faults: &Faults,
    ) -> Result<Relation> {
        let (names, mut exprs): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
        // One column raises the faults of all. Prefer one of fixed width, which is the cheapest to
        // pass through a `CASE`.
        let cost = |expr: &&mut Expr| match expr.ty() {
            SqlType::Array(_) | SqlType::Map(..) | SqlType::Struct(_) => 2,
            SqlType::String | SqlType::Binary => 1,
            _ => 0,
        };
        if let Some(carrier) = exprs.iter_mut().min_by_key(cost) {
            *carrier = carrier.raising(faults);
        }
        let order = std::mem::take(&mut self.order);
        let table = self.table(context)?;
        let mut outputs = match order.is_empty() {
            true => table.lower(&exprs)?,
            // Sail keeps an order only through a projection of plain columns.
            false => {
                // Reuse an output column as the sort key. If there is a copy, Sail loses track of
                // which of the two is sorted.
                let place = |key: &SortColumn| {
                    exprs.iter().position(|expr| expr.id() == key.expr.id()).unwrap_or_else(|| {
                        exprs.push(key.expr.clone());
                        exprs.len() - 1
                    })
                };
                let places: Vec<_> = order.iter().map(place).collect();
                let (columns, named) = table.named(&exprs)?;
                table.project(named);
                let keys = places.into_iter().zip(&order);
                table.sort(
                    keys.map(|(place, key)| sort_order(&columns[place], key.descending)).collect(),
                );
                columns.iter().map(|column| lower::column(name_of(column))).collect()
            }
        };
        outputs = outputs
            .into_iter()
            .zip(names)
            .map(|(output, name)| lower::alias(output, name))
            .collect();
        table.project(outputs);
        self.table.into_relation()
    }

    /// A relation with one row, which holds the number of rows. The counted value raises the
    /// pending faults, so that the optimiser cannot remove their checks.
    pub fn into_count(mut self, context: &Context) -> Result<Relation> {
        let count = Expr::call("count", [Expr::from(1).raising(&self.pending)], SqlType::Long);
        let table = self.table(context)?;
        let aggregate_expressions = vec![lower::alias(table.lower_one(&count)?, Type::VALUE)];
        let group_type = proto::aggregate::GroupType::Groupby.into();
        table.replace(|input| {
            RelType::Aggregate(Box::new(proto::Aggregate {
                input,
                group_type,
                aggregate_expressions,
                ..Default::default()
            }))
        });
        self.table.into_relation()
    }
}
