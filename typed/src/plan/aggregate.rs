//! Groups, lowered to the engine's own partial aggregates.

use colure_runtime::expr::{Expr, Fault, Faults, IdSet};
use colure_runtime::ops::group::{Aggregate, Extent, Rows};
use colure_runtime::program::{Context, Outcome};
use colure_runtime::types::SqlType;
use colure_runtime::value::Value;
use colure_runtime::{dialect, lower};

use super::Frame;
use super::table::name_of;
use super::window::Over;
use crate::Result;

/// Which subsets of a key's parts form groups, as in SQL's `GROUP BY`, `ROLLUP` and `CUBE`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grouping {
    Plain,
    Rollup,
    Cube,
}

/// Splits a key into columns. Each field of a struct gets its own, since the engines hash and push
/// down plain columns better than structs.
pub(super) fn key_parts(key: &Value) -> Vec<Expr> {
    match key {
        Value::Struct(_, fields) => fields.iter().flat_map(key_parts).collect(),
        other => vec![other.key()],
    }
}

/// The inverse of [`key_parts`].
pub(super) fn from_parts(key: &Value, parts: &mut impl Iterator<Item = Expr>) -> Value {
    match key {
        Value::Struct(shape, fields) => Value::Struct(
            shape.clone(),
            fields.iter().map(|field| from_parts(field, parts)).collect(),
        ),
        other => parts.next().map_or(Value::Never, |part| Value::unpack(&other.ty(), &part)),
    }
}

impl Frame {
    /// Reduces the rows to one for each distinct `key`, or to a single row if there is no key.
    /// `step` computes that row from a group's key and its rows.
    pub fn aggregate(
        mut self,
        context: &mut Context,
        key: Option<(Value, Grouping)>,
        step: impl FnOnce(&mut Context, Value, Value) -> Outcome,
    ) -> Result<Self> {
        let has_key = key.is_some();
        let (key, grouping) = key.unwrap_or((Value::unit(), Grouping::Plain));
        let parts = match (&key, grouping) {
            (Value::Struct(_, fields), Grouping::Rollup | Grouping::Cube) => {
                fields.iter().map(Value::key).collect()
            }
            _ => key_parts(&key),
        };
        let keys: Vec<_> = parts.iter().map(dialect::aggregated).collect();
        let columns = self.table(context)?.add_columns(&keys)?;
        let (columns, pending) = carry_faults(context, &parts, &columns, &self.pending, grouping);
        let key = match grouping {
            Grouping::Plain => {
                from_parts(&key, &mut parts.iter().zip(&columns).map(unless_constant))
            }
            _ => subtotal_key(context, &key, &columns),
        };
        let Outcome { value, faults } = step(
            context,
            key,
            Rows::of_group(self.row, grouping == Grouping::Plain && !columns.is_empty()),
        );
        let pending = pending.union(&faults);
        let count =
            context.aggregates.add(Expr::call("count", [1.into()], SqlType::Long), false, None);
        // An empty input must give no groups. But SQL still returns one row if the key has no
        // columns, and so does Sail for a grand total, so that row is filtered out.
        let may_be_empty = has_key && (columns.is_empty() || grouping != Grouping::Plain);
        let is_group = count.above(0).or(!may_be_empty);
        let needs_one = columns.is_empty().then_some(count);

        let roots = [
            value.exprs(),
            conditions(&value.faults().union(&pending)),
            vec![is_group.clone()],
            Vec::from_iter(needs_one),
        ]
        .concat();
        let (mut outer, inner) = used(context.aggregates.take(), &roots);
        // An aggregate inside another's argument is needed on each input row, so it is first
        // computed as a window function over the whole group.
        let keys: Vec<_> = columns.iter().map(|column| lower::column(name_of(column))).collect();
        let whole_group = inner
            .into_iter()
            .map(|call| Aggregate { frame: Some(Extent::Rows(None, None)), ..call });
        self.table.add_windows(
            whole_group.collect(),
            &Over { partition: keys.clone(), ..Over::default() },
        )?;
        if context.engine.cannot_compare_nested_lists() {
            // A subtotal compares the rows of several groups, so their ranks must be common to all.
            let partition = if grouping == Grouping::Plain { keys.clone() } else { Vec::new() };
            let over = Over { partition, ..Over::default() };
            for call in &mut outer {
                *call = self.table.with_plain_key(call, &over)?;
            }
        }
        self.table.aggregate(context, keys, outer, grouping)?;

        let mut frame = Self { is_grouped: true, ..Self::new(self.table, value, pending) };
        frame.filter(&is_group);
        Ok(frame)
    }

    pub fn distinct(mut self, context: &mut Context) -> Result<Self> {
        let row = self.row.clone();
        if !self.order.is_empty() {
            self.keep_first(context, &row)?;
            return Ok(self);
        }
        self.aggregate(context, Some((row, Grouping::Plain)), |_, value, _| Outcome {
            value,
            faults: Faults::default(),
        })
    }
}

/// The column for a part of a key, or the part itself if it is a literal. Spark would replace the
/// column by the literal anyway, after later steps were lowered as if it were not constant.
fn unless_constant((part, column): (&Expr, &Expr)) -> Expr {
    part.as_literal().map_or(column.clone(), |_| part.replace_faults(column.faults().clone()))
}

/// Moves the rows' faults to their groups. Returns the key's columns with their new faults, and the
/// pending faults of a group.
///
/// An unexpected NULL in the key forms a group of its own, so its fault can stay pending, and a
/// later filter on the key can still be pushed down. A row with any other fault may have spoiled
/// the totals of a valid group, so an aggregate raises that fault.
fn carry_faults(
    context: &mut Context,
    parts: &[Expr],
    columns: &[Expr],
    pending: &Faults,
    grouping: Grouping,
) -> (Vec<Expr>, Faults) {
    let null_part = |fault: &Fault| {
        let is_plain = grouping == Grouping::Plain && fault.message.as_literal().is_some();
        let occurs = fault.occurs();
        parts.iter().position(|part| is_plain && occurs.id() == part.is_null().id())
    };
    let all = pending.union(&Faults::of(parts));
    let others = all.filter(|fault| null_part(fault).is_none());
    let of_group = |fault: &Fault| {
        let null = columns[null_part(fault)?].is_null();
        Some(Fault { number: fault.number, ..Fault::new(&[], &null, &fault.message) })
    };
    let nulls: Faults = all.iter().filter_map(of_group).collect();
    let raised: Faults = match others.is_empty() {
        true => Faults::default(),
        false => {
            let check =
                Expr::call("count", [Expr::null(SqlType::Int).raising(&others)], SqlType::Long);
            Fault::new(&[], &context.aggregates.add(check, false, None).above(0), &"".into()).into()
        }
    };
    let carried = parts.iter().zip(columns).map(|(part, column)| {
        let own = nulls.filter(|fault| part.faults().contains(fault));
        let is_spoiled = part.faults().iter().any(|fault| others.contains(fault));
        column.replace_faults(if is_spoiled { own.union(&raised) } else { own })
    });
    (carried.collect(), raised.union(&nulls))
}

/// The key of a rollup or a cube: a tuple of `Option`s, in which a part is `None` if the row is a
/// subtotal over that part.
fn subtotal_key(context: &mut Context, key: &Value, columns: &[Expr]) -> Value {
    let Value::Struct(_, fields) = key else { return Value::Never };
    Value::tuple(fields.iter().zip(columns).map(|(field, column)| {
        let is_total = context.aggregates.add(
            Expr::call("grouping", [column.without_faults()], SqlType::Byte),
            false,
            None,
        );
        Value::unpack(&field.ty(), column).some_if(is_total.equals(0))
    }))
}

/// The condition and the message of each fault.
pub(super) fn conditions(faults: &Faults) -> Vec<Expr> {
    faults.iter().flat_map(|fault| [fault.occurs(), fault.message.clone()]).collect()
}

/// Returns two lists: the aggregates that `roots` use, and the aggregates that are nested, at any
/// depth, in the arguments of those.
pub(super) fn used(all: Vec<Aggregate>, roots: &[Expr]) -> (Vec<Aggregate>, Vec<Aggregate>) {
    let (mut outer, mut inner) = (IdSet::default(), IdSet::default());
    Expr::walk(roots, |expr| _ = outer.insert(expr.id()));
    for call in all.iter().rev() {
        if outer.contains(&call.column.id()) || inner.contains(&call.column.id()) {
            Expr::walk([&call.call], |expr| _ = inner.insert(expr.id()));
        }
    }
    let among =
        |ids: &IdSet| all.iter().filter(|call| ids.contains(&call.column.id())).cloned().collect();
    (among(&outer), among(&inner))
}
