//! Computes the versions that a set of changes adds to a history table, or alters in it.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::ops::group::Extent;
use colure_runtime::program::{Context, Program};
use colure_runtime::types::Type;
use colure_runtime::value::Value;

use super::{Frame, JoinKind};
use crate::Result;

/// A `Versioned` row, split into the user's row and the times between which it is valid.
pub(super) struct Version {
    pub row: Value,
    pub from: Value,
    to: Value,
}

impl Version {
    pub fn of(versioned: &Value, inner: &Type) -> Self {
        let mut fields = match versioned {
            Value::Struct(_, fields) => fields.clone(),
            _ => Vec::new(),
        };
        let [to, from] = [(); 2].map(|()| fields.pop().unwrap_or(Value::Never));
        Self { row: Value::from_fields(inner, fields), from, to }
    }
}

impl Frame {
    /// `self` is the history. `changed` and `changes` are two copies of one dataset, whose rows
    /// pair a value with its time.
    pub(super) fn timeline(
        mut self,
        context: &mut Context,
        [mut changed, mut changes]: [Self; 2],
        key: &Program,
        inner: &Type,
    ) -> Result<Self> {
        let versioned = self.row.ty();
        let stored_key = self.evaluate_on(context, key, Version::of(&self.row, inner).row);
        let keys = (stored_key.clone(), changed.evaluate_on(context, key, changed.part("0")));
        let mut stored = self.join(context, changed, JoinKind::LeftSemi, Some(keys), None)?;
        let stored_place = Value::tuple([stored_key, Version::of(&stored.row, inner).from]);
        stored.row = Value::tuple([stored_place, stored.row]);

        let place =
            Value::tuple([changes.evaluate_on(context, key, changes.part("0")), changes.part("1")]);
        changes.require_distinct(context, &place, "two changes have the key and time")?;
        changes.row = Value::tuple([place, changes.part("0")]);
        let keys = Some((stored.part("0"), changes.part("0")));
        let mut events = stored.join(context, changes, JoinKind::FullOuter, keys, None)?;
        events.pending = events.pending.union(&events.row.faults());
        let [stored, change] = events.row.map_exprs(&mut Expr::without_faults).pair();

        let ((is_stored, stored), (is_change, change)) = (stored.option(), change.option());
        let ([stored_place, stored], [change_place, change]) = (stored.pair(), change.pair());
        let stored = Version::of(&stored, inner);
        let [key, from] = context.select(&is_change, change_place, stored_place).pair();
        let row = context.select(&is_change, change, stored.row.clone());
        let at = from.expr();

        // A stored version may end before the next one begins. Carry its end forward, to preserve
        // that gap.
        let end = Expr::structure([("end", stored.to.pack())]).only_if(&is_stored);
        let last = Expr::call("last", [end.clone(), true.into()], end.ty().clone());
        let end = context.aggregates.add(last, false, Some(Extent::Rows(None, Some(0)))).field(0);
        let earlier_at = neighbour(context, "lag", &at);
        let earlier = row.map_exprs(&mut |part| neighbour(context, "lag", part));
        events.add_timeline(context, &key, &from)?;
        let follows_gap = end.above(&earlier_at).and(end.at_most(&at)).is_true();
        let is_same = earlier_at.is_not_null().and(earlier.equals(&row)).is_true();
        events.filter(&is_stored.or(follows_gap).or(is_same.not()));

        let next = neighbour(context, "lead", &at);
        events.add_timeline(context, &key, &from)?;
        let ends_sooner = end.above(&at).and(next.is_null().or(end.below(&next))).is_true();
        let to = Value::Scalar(from.ty(), ends_sooner.select(end, next)).some_unless_null();
        let is_as_stored = Expr::all([is_stored, stored.row.equals(&row), stored.to.equals(&to)]);
        events.filter(&is_as_stored.is_true().not());
        let Value::Struct(_, fields) = row else { return Err(super::lowering::no_input()) };
        events.row = Value::from_fields(&versioned, [fields, vec![from, to]].concat());
        Ok(events)
    }

    /// Adds the window functions collected in `context`, over each key's rows in the order of
    /// `time`.
    fn add_timeline(&mut self, context: &mut Context, key: &Value, time: &Value) -> Result<()> {
        // Times are unique within a key. Clearing the row keeps `over` from adding tie-breakers.
        self.row = Value::unit();
        let over = self.over(context, key, time.sort_keys(), &Faults::default())?;
        self.table.add_windows(context.aggregates.take(), &over)
    }
}

fn neighbour(context: &mut Context, function: &str, value: &Expr) -> Expr {
    let call = Expr::call(function, [value.clone(), 1.into()], value.ty().clone());
    context.aggregates.add(call, false, Some(Extent::None))
}
