//! Joins that give each row its nearest match, or all its matches.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::ops::group::{Extent, Rows};
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::types::{Int, SqlType, Type};
use colure_runtime::value::{SortColumn, Value};

use super::aggregate::key_parts;
use super::frame::bundle;
use super::{Frame, Grouping, JoinKind};
use crate::Result;

/// Which match is nearest.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Nearest {
    pub is_forward: bool,
    /// The greatest distance in the time's own unit: one, a day or a microsecond.
    pub tolerance: Option<i128>,
}

impl Nearest {
    /// Whether the time that was `found` for `time` is within the tolerance.
    fn allows(self, time: &Expr, found: &Expr) -> Expr {
        let Some(tolerance) = self.tolerance else { return true.into() };
        let ends = if self.is_forward { [found, time] } else { [time, found] };
        let ty = SqlType::decimal(21, 0);
        let gap = Expr::call("-", ends.map(|end| end.cast(SqlType::decimal(20, 0))), ty.clone());
        gap.at_most(Expr::integer(tolerance, ty))
    }
}

impl Frame {
    /// Both sides are sorted together, where each row of this one finds the nearest time of the
    /// other, and then joins the row of that time. `others` is that side twice.
    ///
    /// Carrying the row itself along would save the join, but Sail takes time that grows with the square of a key's rows for it.
    pub(super) fn join_as_of(
        mut self,
        context: &mut Context,
        [mut times, mut other]: [Self; 2],
        [own_key, other_key]: &[Program; 2],
        nearest: Nearest,
    ) -> Result<Self> {
        let (own_type, own) = (self.row.ty(), self.row.columns());
        let (key, time) = self.key_and_time(context, own_key);
        let (parts, absent) =
            (key.len(), own.iter().map(|like| Expr::null(like.ty().clone())).collect());
        self.row = bundle([key, vec![time, true.into()], own].concat());
        let (key, time) = times.key_and_time(context, other_key);
        times.row = bundle([key, vec![time, false.into()], absent].concat());
        let ty = self.row.ty();
        let mut both = Self::union(context, vec![self, times], &ty)?;

        let columns = both.row.exprs();
        let (key, time, is_own) =
            (bundle(columns[..parts].to_vec()), &columns[parts], &columns[parts + 1]);
        let order = vec![
            SortColumn { expr: time.clone(), descending: nearest.is_forward },
            SortColumn { expr: is_own.clone(), descending: false },
        ];
        // Rows that tie find the same time, so nothing need tell them apart.
        both.row = Value::unit();
        let over = both.over(context, &key, order, &Faults::default())?;
        let function = if nearest.is_forward { "min" } else { "max" };
        let found = Expr::call(function, [time.only_if(&is_own.not())], time.ty().clone());
        let found = context.aggregates.add(found, false, Some(Extent::Rows(None, Some(0))));
        both.table.add_windows(context.aggregates.take(), &over)?;
        both.filter(is_own);
        let fields = own_type.columns().into_iter().zip(&columns[parts + 2..]);
        let own = fields.map(|(field, column)| Value::unpack(&field.ty, column)).collect();
        both.row = Value::from_columns(&own_type, own);

        let place = |key, time| Value::tuple([key, Value::int(Int::I64, time).some_unless_null()]);
        let (other_key, other_time) = other.key_and_time(context, other_key);
        let other_place = place(bundle(other_key), other_time);
        other.order.clear();
        other.keep_first(context, &other_place)?;
        let keys = (place(key, found.only_if(&nearest.allows(time, &found))), other_place);
        both.join(context, other, JoinKind::LeftOuter, Some(keys), None)
    }

    /// The key's parts, and the time as an integer. Their faults become the row's.
    fn key_and_time(&mut self, context: &mut Context, closure: &Program) -> (Vec<Expr>, Expr) {
        let [key, time] = self.evaluate(context, closure).pair();
        let time = match time.ty() {
            Type::NaiveTimestamp => time.key().micros(),
            ty => Value::Scalar(ty, time.key()).position().0,
        };
        let parts = key_parts(&key);
        self.pending = self.pending.union(&Faults::of(parts.iter().chain([&time])));
        (parts.iter().map(Expr::without_faults).collect(), time.without_faults())
    }

    /// Each row with the list of the other side's rows that have its key.
    pub(super) fn group_join(
        mut self,
        context: &mut Context,
        mut other: Self,
        [own_key, other_key]: &[Program; 2],
    ) -> Result<Self> {
        let (own_key, other_key) =
            (self.evaluate(context, own_key), other.evaluate(context, other_key));
        let lists = other.aggregate(
            context,
            Some((other_key, Grouping::Plain)),
            |context, key, rows| {
                let value = Value::tuple([key, Rows::list_of(context, &rows)]);
                Outcome { value, faults: Faults::default() }
            },
        )?;
        let keys = Some((own_key, lists.part("0")));
        let mut joined = self.join(context, lists, JoinKind::LeftOuter, keys, None)?;
        let [_, list] = joined.part("1").option().1.pair();
        let filled = list.expr().or_else(Expr::zero(list.expr().ty()));
        joined.row = Value::tuple([joined.part("0"), Value::Scalar(list.ty(), filled)]);
        Ok(joined)
    }
}
