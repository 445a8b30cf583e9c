//! Window functions.

use colure_runtime::expr::{Expr, Faults, Kind};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::ops::group::{Aggregate, Extent, Rows};
use colure_runtime::program::{Context, Program};
use colure_runtime::proto::Expression;
use colure_runtime::proto::expression::window::WindowFrame;
use colure_runtime::proto::expression::window::window_frame::frame_boundary::Boundary;
use colure_runtime::proto::expression::window::window_frame::{FrameBoundary, FrameType};
use colure_runtime::proto::expression::{self, ExprType, SortOrder};
use colure_runtime::types::{Int, SqlType};
use colure_runtime::value::{SortColumn, Value};
use colure_runtime::{dialect, sql};

use super::aggregate::{conditions, key_parts, used};
use super::order::sort_order;
use super::table::name_of;
use super::{Frame, Table};
use crate::Result;
use crate::storage::value_fault;
use crate::text::format;

/// What the window functions of one step have in common.
#[derive(Default)]
pub(super) struct Over {
    pub partition: Vec<Expression>,
    pub order: Vec<SortOrder>,
    /// Further sort keys, for the functions whose results depend on the order of tied rows.
    pub tie_breakers: Vec<SortOrder>,
    /// For range frames: the sort key as one number, and the factor that converts a frame's
    /// distances to that number's unit.
    pub unit: Option<(SortOrder, i128)>,
}

impl Frame {
    pub fn map_window(
        &mut self,
        context: &mut Context,
        [partition, order, step]: [&Program; 3],
    ) -> Result<()> {
        let (partition, order) = (self.evaluate(context, partition), self.evaluate(context, order));
        let outcome = context.run(step, vec![self.row.clone(), Rows::of_window(self.row.clone())]);
        let roots =
            [outcome.value.exprs(), conditions(&outcome.value.faults().union(&outcome.faults))]
                .concat();
        let (calls, _) = used(context.aggregates.take(), &roots);

        let mut over = self.over(context, &partition, order.sort_keys(), &order.faults())?;
        let mut position = None;
        if calls.iter().any(|call| matches!(call.frame, Some(Extent::Range(..)))) {
            let (key, unit) = order.position();
            // Widen the key, since adding a frame's distance to it could overflow 64 bits.
            let key = key.cast(SqlType::decimal(38, 0)).raising(&self.pending);
            let key = self.table.add_columns(&[key])?.remove(0);
            over.unit = Some((sort_order(&key, false), unit));
            position = Some((key, unit));
        }
        let is_turned =
            |call: &Aggregate| context.engine.subtracts_from_frames() && backwards(call).is_some();
        let (turned, mut calls): (Vec<_>, Vec<_>) = calls.into_iter().partition(is_turned);
        if turned.is_empty() {
            self.table.add_windows(calls, &over)?;
        } else {
            // Reverse by row number, so that tied rows are in exactly the opposite of the order
            // that the other calls see.
            let number = row_number(context);
            calls.extend(context.aggregates.take());
            self.table.add_windows(calls, &over)?;
            let over = self.table.turn(over, &number, position)?;
            self.table.add_windows(turned.iter().filter_map(backwards).collect(), &over)?;
        }
        self.pending = self.pending.union(&outcome.faults);
        self.row = outcome.value;
        Ok(())
    }

    /// Keeps one row for each distinct key: the first, if there is an order.
    pub fn keep_first(&mut self, context: &mut Context, key: &Value) -> Result<()> {
        let number = self.number_rows(context, key)?;
        self.filter(&number.equals(1));
        Ok(())
    }

    /// Each row's place in the order, among those with its key.
    pub(super) fn number_rows(&mut self, context: &mut Context, key: &Value) -> Result<Expr> {
        let over = self.over(context, key, self.order.clone(), &Faults::default())?;
        let number = row_number(context);
        self.table.add_windows(context.aggregates.take(), &over)?;
        Ok(number)
    }

    /// Keeps the `count` rows of each group whose keys are greatest.
    pub(super) fn keep_top(
        &mut self,
        context: &mut Context,
        [group, key]: &[Program; 2],
        count: usize,
    ) -> Result<()> {
        let (group, key) = (self.evaluate(context, group), self.evaluate(context, key));
        let turned = |key: SortColumn| SortColumn { descending: !key.descending, ..key };
        let over = self.over(
            context,
            &group,
            key.sort_keys().into_iter().map(turned).collect(),
            &key.faults(),
        )?;
        let number = row_number(context);
        self.table.add_windows(context.aggregates.take(), &over)?;
        self.filter(&number.at_most(i32::try_from(count).unwrap_or(i32::MAX)));
        Ok(())
    }

    /// Whether no other row has this key.
    pub fn is_alone(&mut self, context: &mut Context, key: &Value) -> Result<Expr> {
        Ok(self.count_alike(context, key)?.equals(1))
    }

    /// How many rows have this key.
    pub(super) fn count_alike(&mut self, context: &mut Context, key: &Value) -> Result<Expr> {
        let over = self.over(context, key, Vec::new(), &Faults::default())?;
        let count = Expr::call("count", [1.into()], SqlType::Long);
        let count = context.aggregates.add(count, false, Some(Extent::Rows(None, None)));
        self.table.add_windows(context.aggregates.take(), &over)?;
        Ok(count)
    }

    /// Gives a fault to the rows that share a key, with `complaint` and the key as its message.
    /// Returns an expression that is true on those rows.
    pub(super) fn require_distinct(
        &mut self,
        context: &mut Context,
        key: &Value,
        complaint: &str,
    ) -> Result<Expr> {
        let shown = key_parts(key)
            .into_iter()
            .flat_map(|part| [", ".into(), format::text(&part).or_else("None")]);
        let start = Expr::from(format!("{complaint} `").as_str());
        let message = Expr::concat([start].into_iter().chain(shown.skip(1)).chain(["`".into()]));
        let is_shared = self.is_alone(context, key)?.not();
        self.pending = self.pending.union(&value_fault(&is_shared, message));
        Ok(is_shared)
    }

    /// Keeps about `fraction` of the rows, chosen repeatably by a hash of the seed and the row. The
    /// hash includes the row's number among its duplicates, so that each is chosen independently.
    pub fn sample(&mut self, context: &mut Context, fraction: f64, seed: i64) -> Result<()> {
        let digests = self.row.digests(context.engine);
        let digest = self.table(context)?.add_columns(&digests[..1])?.remove(0);
        let alike = Value::int(Int::I64, digest.clone());
        let over = self.over(context, &alike, Vec::new(), &Faults::default())?;
        let number = row_number(context);
        self.table.add_windows(context.aggregates.take(), &over)?;
        let lot = sql!(xxhash64(Expr::long(seed.into()), digest, number) -> SqlType::Long);
        let limit = i128::from(i64::MIN) + (fraction * 2f64.powi(64)) as i128;
        self.filter(&i64::try_from(limit).map_or(true.into(), |limit| lot.below(limit)));
        Ok(())
    }

    /// Adds the columns that a window partitions and sorts by. A row with a fault would change its
    /// neighbours' results, so the first sort key raises the pending faults.
    pub(super) fn over(
        &mut self,
        context: &Context,
        partition: &Value,
        mut order: Vec<SortColumn>,
        faults: &Faults,
    ) -> Result<Over> {
        self.pending = self.pending.union(faults).union(&partition.faults());
        let is_new = |key: &&SortColumn| order.iter().all(|known| known.expr.id() != key.expr.id());
        let is_key = |part: &Value| {
            let mut keys = order.iter().map(|key| key.expr.clone()).chain(key_parts(partition));
            keys.any(|key| [part.pack().id(), part.key().id()].contains(&key.id()))
        };
        // If every field is a partition key or a sort key, tied rows are equal and need no hash to
        // order them.
        let is_settled = match &self.row {
            Value::Struct(_, fields) => fields.iter().all(is_key),
            whole => is_key(whole),
        };
        let mut tie_breakers = if is_settled { Vec::new() } else { self.tie_breakers(context) };
        tie_breakers.extend(self.order.iter().filter(is_new).cloned());
        // Sail cannot rank if the first sort key is binary, so a constant goes before it.
        if order.first().is_none_or(|key| *key.expr.ty() == SqlType::Binary) {
            order.insert(0, SortColumn { expr: 0.into(), descending: false });
        }
        order[0].expr = order[0].expr.raising(&self.pending);
        let table = self.table(context)?;
        let partition = table
            .add_columns(&key_parts(partition))?
            .iter()
            .map(|column| lower::column(name_of(column)))
            .collect();
        let mut keys = table.add_order(&[&order[..], &tie_breakers].concat())?;
        let tie_breakers = keys.split_off(order.len());
        Ok(Over { partition, order: keys, tie_breakers, unit: None })
    }
}

fn row_number(context: &mut Context) -> Expr {
    context.aggregates.add(Expr::call("row_number", [], SqlType::Int), false, Some(Extent::None))
}

/// Mirrors a call whose frame runs to the end of the partition, for use in the reverse order. The
/// mirrored frame only grows, so the engine never has to subtract a row from it.
fn backwards(call: &Aggregate) -> Option<Aggregate> {
    let frame = match call.frame? {
        Extent::Rows(Some(first), None) => Extent::Rows(None, Some(-first)),
        Extent::Range(Some(first), None) => Extent::Range(None, Some(first.saturating_neg())),
        _ => return None,
    };
    Some(Aggregate { frame: Some(frame), ..call.clone() })
}

impl Table {
    /// Returns `over` in the reverse order. `number` is the row's number, and `position` is the
    /// numeric key for range frames.
    fn turn(&mut self, over: Over, number: &Expr, position: Option<(Expr, i128)>) -> Result<Over> {
        // Hide the key in an array. If Sail can tell that the rows are already sorted the opposite
        // way, it reverses the window again.
        let mut opposite = |key: &Expr| {
            let hidden = Expr::array([key.clone()], key.ty().clone()).at(0);
            self.add_order(&[SortColumn {
                expr: sql!(negative(hidden) -> key.ty().clone()),
                descending: false,
            }])
        };
        let order = opposite(number)?;
        let unit = match position {
            Some((key, unit)) => opposite(&key)?.pop().map(|key| (key, unit)),
            None => None,
        };
        Ok(Over { order, unit, tie_breakers: Vec::new(), ..over })
    }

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

    /// Replaces the key of a `min_by` or `max_by` with the key's rank in the partition, if Sail
    /// would compare keys of that type wrongly.
    pub(super) fn with_plain_key(&mut self, call: &Aggregate, over: &Over) -> Result<Aggregate> {
        let (Kind::Call(name), [value, key]) = (call.call.kind(), call.call.children()) else {
            return Ok(call.clone());
        };
        if !dialect::window_misorders(name, key.ty()) {
            return Ok(call.clone());
        }
        let key = self.add_columns(std::slice::from_ref(key))?.remove(0);
        let order = vec![sort_order(&key, false)];
        let by_key = Over { partition: over.partition.clone(), order, ..Over::default() };
        let place = Expr::fresh_column(SqlType::Int);
        // Give an explicit frame. Otherwise Sail assumes a range frame, and refuses a struct as its
        // key.
        let so_far = Extent::Rows(None, Some(0));
        let number = by_key.apply(lower::function("row_number", Vec::new()), so_far)?;
        self.extend(vec![lower::alias(number, name_of(&place))]);
        let arguments = [value.clone(), place.only_if(&key.is_not_null())];
        Ok(Aggregate { call: Expr::call(name, arguments, value.ty().clone()), ..call.clone() })
    }

    /// Rewrites a distinct count over a whole partition as a count of the rows that are the first
    /// with their value.
    fn counting_firsts(&mut self, call: &Aggregate, over: &Over) -> Result<Aggregate> {
        let columns = self.add_columns(&[call.call.children()[0].clone(), 0.into()])?;
        let partition = [&over.partition[..], &[lower::column(name_of(&columns[0]))]].concat();
        let alike =
            Over { partition, order: vec![sort_order(&columns[1], false)], ..Over::default() };
        let number =
            alike.apply(lower::function("row_number", Vec::new()), Extent::Rows(None, Some(0)))?;
        let place = Expr::fresh_column(SqlType::Int);
        self.extend(vec![lower::alias(number, name_of(&place))]);
        let first = place.only_if(&place.equals(1).and(columns[0].is_not_null()));
        Ok(Aggregate { call: sql!(count(first) -> SqlType::Long), distinct: false, ..call.clone() })
    }

    fn add_window_layer(&mut self, calls: &[Aggregate], over: &Over) -> Result<()> {
        let calls = calls.iter().map(|call| {
            match call.distinct && call.frame == Some(Extent::Rows(None, None)) {
                true => self.counting_firsts(call, over),
                false => self.with_plain_key(call, over),
            }
        });
        let calls = calls.collect::<Result<Vec<_>>>()?;
        // The engines have no distinct count over a moving frame, so take the size of a
        // `collect_set`.
        let collected = |call: &Aggregate| match call.distinct {
            true => Aggregate {
                call: Expr::call("collect_set", call.call.children().to_vec(), SqlType::Null),
                distinct: false,
                ..call.clone()
            },
            false => call.clone(),
        };
        let functions = self.lower_calls(&calls.iter().map(collected).collect::<Vec<_>>())?;
        let named = functions.into_iter().zip(&calls).map(|(function, call)| {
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
        let name = match &function.expr_type {
            Some(ExprType::UnresolvedFunction(function)) => &*function.function_name,
            _ => "",
        };
        let sees_positions = match extent {
            Extent::None => !matches!(name, "rank" | "dense_rank"),
            Extent::Rows(None, None) => name == "collect_list",
            Extent::Rows(..) => true,
            Extent::Range(..) => false,
        };
        let (mut order_spec, limits) = match (extent, &self.unit) {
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
        if sees_positions {
            order_spec.extend(self.tie_breakers.iter().cloned());
        }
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
