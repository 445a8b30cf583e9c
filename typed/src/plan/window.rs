//! Window functions.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::ops::group::{Aggregate, Frame as Extent, Rows};
use colure_runtime::program::{Context, Program};
use colure_runtime::proto::Expression;
use colure_runtime::proto::expression::window::WindowFrame;
use colure_runtime::proto::expression::window::window_frame::frame_boundary::Boundary;
use colure_runtime::proto::expression::window::window_frame::{FrameBoundary, FrameType};
use colure_runtime::proto::expression::{self, ExprType, SortOrder};
use colure_runtime::types::SqlType;
use colure_runtime::value::{SortKey, Value};

use super::aggregate::{conditions, key_parts, used};
use super::table::name_of;
use super::{Frame, Table};
use crate::Result;

/// What the window functions of one step have in common.
pub(super) struct Over {
    pub partition: Vec<Expression>,
    pub order: Vec<SortOrder>,
    /// For range frames: the order as one number, and how much that grows with each unit.
    pub unit: Option<(SortOrder, i128)>,
}

impl Frame {
    pub fn map_window(
        &mut self,
        context: &mut Context,
        [partition, order, step]: &[Program; 3],
    ) -> Result<()> {
        let (partition, order) = (self.evaluate(context, partition), self.evaluate(context, order));
        let outcome = context.run(step, vec![self.row.clone(), Rows::of_window(self.row.clone())]);
        let roots =
            [outcome.value.exprs(), conditions(&outcome.value.faults().union(&outcome.faults))]
                .concat();
        let (calls, _) = used(context.aggregates.take(), &roots);

        let mut over = self.over(context, &partition, order.sort_keys(), &order.faults())?;
        if calls.iter().any(|call| matches!(call.frame, Some(Extent::Range(..)))) {
            let (position, unit) = order.position();
            // In 64 bits, a limit could overflow at the ends of the key's range.
            let position = position.cast(SqlType::decimal(38, 0)).raising(&self.pending);
            over.unit = self
                .table
                .add_order(&[SortKey { expr: position, descending: false }])?
                .pop()
                .map(|key| (key, unit));
        }
        self.table.add_windows(calls, &over)?;
        self.pending = self.pending.union(&outcome.faults);
        self.row = outcome.value;
        Ok(())
    }

    /// Keeps one row for each distinct key: the first, if there is an order.
    pub fn keep_first(&mut self, context: &mut Context, key: &Value) -> Result<()> {
        let over = self.over(context, key, self.order.clone(), &Faults::default())?;
        let number = context.aggregates.add(
            Expr::call("row_number", [], SqlType::Int),
            false,
            Some(Extent::None),
        );
        self.table.add_windows(context.aggregates.take(), &over)?;
        self.filter(&number.equals(1));
        Ok(())
    }

    /// A row with a fault would change its neighbours' results, so the order's first key raises it.
    fn over(
        &mut self,
        context: &Context,
        partition: &Value,
        mut order: Vec<SortKey>,
        faults: &Faults,
    ) -> Result<Over> {
        self.pending = self.pending.union(faults).union(&partition.faults());
        if order.is_empty() {
            order.push(SortKey { expr: 0.into(), descending: false });
        }
        order[0].expr = order[0].expr.raising(&self.pending);
        let table = self.table(context)?;
        let partition = table
            .add_columns(&key_parts(partition))?
            .iter()
            .map(|column| lower::column(name_of(column)))
            .collect();
        Ok(Over { partition, order: table.add_order(&order)?, unit: None })
    }
}

impl Table {
    /// Adds each call's column. A call may use the columns of those before it.
    pub(super) fn add_windows(&mut self, calls: Vec<Aggregate>, over: &Over) -> Result<()> {
        let mut layer: Vec<Aggregate> = Vec::new();
        for call in calls {
            let mut uses_layer = false;
            Expr::walk([&call.call], |expr| {
                uses_layer |= layer.iter().any(|earlier| earlier.column.id() == expr.id())
            });
            if uses_layer {
                self.add_window_layer(&std::mem::take(&mut layer), over)?;
            }
            layer.push(call);
        }
        self.add_window_layer(&layer, over)
    }

    fn add_window_layer(&mut self, calls: &[Aggregate], over: &Over) -> Result<()> {
        // A window cannot count distinct values, but it can collect them.
        let collected = |call: &Aggregate| match call.distinct {
            true => Aggregate {
                call: Expr::call("collect_set", call.call.children().to_vec(), SqlType::Null),
                distinct: false,
                ..call.clone()
            },
            false => call.clone(),
        };
        let functions = self.lower_calls(&calls.iter().map(collected).collect::<Vec<_>>())?;
        let named = functions.into_iter().zip(calls).map(|(function, call)| {
            let window = over.apply(function, call.frame.unwrap_or(Extent::None))?;
            let result = if call.distinct { lower::function("size", vec![window]) } else { window };
            Ok(lower::alias(result, name_of(&call.column)))
        });
        self.extend(named.collect::<Result<_>>()?);
        Ok(())
    }
}

impl Over {
    fn apply(&self, function: Expression, extent: Extent) -> Result<Expression> {
        let (order_spec, limits) = match (extent, &self.unit) {
            (Extent::Rows(first, last), _) => {
                let offset = |offset: Option<i64>| {
                    offset.map(|offset| Expr::integer(offset.into(), SqlType::Int))
                };
                (self.order.clone(), Some((FrameType::Row, offset(first), offset(last))))
            }
            (Extent::Range(first, last), Some((key, unit))) => {
                let distance = |distance: Option<i64>| {
                    distance.map(|distance| {
                        Expr::integer(i128::from(distance) * unit, SqlType::decimal(38, 0))
                    })
                };
                (vec![key.clone()], Some((FrameType::Range, distance(first), distance(last))))
            }
            _ => (self.order.clone(), None),
        };
        let frame_spec = match limits {
            Some((kind, first, last)) => Some(Box::new(WindowFrame {
                frame_type: kind.into(),
                lower: boundary(first)?,
                upper: boundary(last)?,
            })),
            None => None,
        };
        let window = expression::Window {
            window_function: Some(Box::new(function)),
            partition_spec: self.partition.clone(),
            order_spec,
            frame_spec,
        };
        Ok(lower::expression(ExprType::Window(Box::new(window))))
    }
}

fn boundary(limit: Option<Expr>) -> Result<Option<Box<FrameBoundary>>> {
    let boundary = match limit {
        None => Boundary::Unbounded(true),
        Some(limit) if limit.as_integer() == Some(0) => Boundary::CurrentRow(true),
        Some(limit) => Boundary::Value(Box::new(Lowerer::standalone(&limit)?)),
    };
    Ok(Some(Box::new(FrameBoundary { boundary: Some(boundary) })))
}
