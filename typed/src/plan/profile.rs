//! The two passes of `describe`.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::{Context, Outcome};
use colure_runtime::types::{Int, SqlType, Type};
use colure_runtime::value::Value;

use super::Frame;
use crate::Result;
use crate::text::format;

impl Frame {
    /// Gives one row for each column: its index, its name, its counts of values and of `None`s, and
    /// its minimum and maximum as text.
    pub(super) fn census(self, context: &mut Context) -> Result<Self> {
        let (fields, columns) = (self.row.ty().columns(), self.row.columns());
        let mut lines = Vec::new();
        let mut totals = self.aggregate(context, None, |context, _, _| {
            let mut total = |function: &str, value: Expr, ty| {
                context.aggregates.add(Expr::call(function, [value], ty), false, None)
            };
            let rows = total("count", 1.into(), SqlType::Long);
            for ((place, field), column) in (0..).zip(&fields).zip(&columns) {
                let present = Expr::from(1).only_if(&column.is_not_null()).raising(column.faults());
                let count = total("count", present, SqlType::Long);
                let [first, last] = ["min", "max"].map(|end| match has_text(content(&field.ty)) {
                    true => format::text(&total(end, column.without_faults(), column.ty().clone())),
                    false => Expr::null(SqlType::String),
                });
                let nones = Expr::call("-", [rows.clone(), count.clone()], SqlType::Long);
                lines.push(Value::tuple([
                    Value::int(Int::I32, place),
                    Value::text(field.column),
                    Value::usize(count),
                    Value::usize(nones),
                    Value::text(first).some_unless_null(),
                    Value::text(last).some_unless_null(),
                ]));
            }
            let value = super::frame::bundle(lines.iter().flat_map(Value::exprs).collect());
            Outcome { value, faults: Faults::default() }
        })?;
        let ty = lines.first().map_or(Type::Bool, Value::ty);
        totals.explode_each(context, lines.iter().map(Value::pack).collect(), &ty)?;
        Ok(totals)
    }

    /// Gives one row for each numeric cell that is neither NULL nor NaN: its column's index, and
    /// its value as an `f64`.
    pub(super) fn numbers(&mut self, context: &mut Context) -> Result<()> {
        let columns = (0..).zip(self.row.ty().columns()).zip(self.row.columns());
        let cells = columns.filter_map(|((place, field), column)| {
            let number = match content(&field.ty) {
                Type::Int(_) | Type::F32 | Type::F64 => column.cast(SqlType::Double),
                // Go through text, since the engines round a direct cast of a decimal differently.
                Type::Decimal(_) => column.cast(SqlType::String).try_cast(SqlType::Double),
                _ => return None,
            };
            Some(Expr::structure([("_1", Expr::from(place)), ("_2", number.without_faults())]))
        });
        self.order.clear();
        let ty = Type::tuple([Type::Int(Int::I32), Type::F64]);
        self.explode_each(context, cells.collect(), &ty)?;
        let number = self.part("1").expr();
        self.filter(&number.is_not_null().and(number.is_nan().not()));
        Ok(())
    }
}

/// The type inside any newtypes and `Option`s.
fn content(ty: &Type) -> &Type {
    match ty.peeled() {
        Type::Option(inner) => content(inner),
        other => other,
    }
}

/// Whether the engines both order and print the type as Rust does.
fn has_text(ty: &Type) -> bool {
    use Type::*;
    matches!(ty, Bool | Int(_) | String | Char | Date | Timestamp | NaiveTimestamp)
}
