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

/// The direction in time in which to look for a match, and how far.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Nearest {
    pub is_forward: bool,
    /// The greatest allowed distance, in the unit of the time's type: 1 for an integer, a day for a
    /// date, and otherwise a microsecond.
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
    /// Sorts the rows of both sides together, so that a window function finds the other side's
    /// nearest time for each row of `self`. A join on that time then fetches the matching row.
    /// `times` and `other` are two copies of the other side, one for each of these steps.
    ///
    /// The window function could fetch the whole row and save the join, but on Sail that takes time
    /// quadratic in the number of rows with one key.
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
        // Tied rows find the same time. Clearing the row keeps `over` from adding tie-breakers.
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

    /// Runs `closure`, and returns the parts of its key and its time as an integer. Their faults
    /// are added to the pending faults.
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

    /// Pairs each row with the list of the rows of `other` that have the same key.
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
