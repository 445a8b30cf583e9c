//! Joins that give each row its nearest match, or all its matches.

use colure_runtime::expr::{Expr, Fault, Faults};
use colure_runtime::ops::group::{Frame as Extent, Rows};
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::types::{SqlType, Type};
use colure_runtime::value::{SortKey, Value};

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

impl Frame {
    /// Both sides are sorted together, and each row of this one takes the last of the other's before it.
    pub(super) fn join_as_of(
        mut self,
        context: &mut Context,
        mut other: Self,
        [own_key, other_key]: &[Program; 2],
        nearest: Nearest,
    ) -> Result<Self> {
        let (own_type, other_type) = (self.row.ty(), other.row.ty());
        let (own_key, own_time) = self.key_and_time(context, own_key);
        let (other_key, other_time) = other.key_and_time(context, other_key);
        // A match brings its faults along, so those of a row that nothing matches fail nothing.
        let packed = other.row.pack();
        let fault = packed.faults().first_message();
        let has_faults = !packed.faults().is_empty();
        let found = [("row", packed), ("time", other_time.clone()), ("fault", fault)];
        let (found, own) = (Expr::structure(found).without_faults(), self.row.columns());
        let nothing = |like: &Expr| Expr::null(like.ty().clone());
        let (parts, absent) = (own_key.len(), own.iter().map(nothing).collect());
        self.row = bundle([own_key, vec![own_time, nothing(&found)], own].concat());
        other.row = bundle([other_key, vec![other_time, found], absent].concat());
        let ty = self.row.ty();
        let mut both = Self::union(context, vec![self, other], &ty)?;

        let columns = both.row.exprs();
        let (time, found, own) = (&columns[parts], &columns[parts + 1], &columns[parts + 2..]);
        let is_own = found.is_null();
        let order = vec![
            SortKey { expr: time.clone(), descending: nearest.is_forward },
            SortKey { expr: is_own.clone(), descending: false },
        ];
        // Of the other side's rows at one time, their contents decide.
        both.row = bundle(vec![found.field(0)]);
        let over =
            both.over(context, &bundle(columns[..parts].to_vec()), order, &Faults::default())?;
        let last = Expr::call("last", [found.clone(), true.into()], found.ty().clone());
        let found = context.aggregates.add(last, false, Some(Extent::Rows(None, Some(0))));
        both.table.add_windows(context.aggregates.take(), &over)?;
        both.filter(&is_own);

        let is_near = nearest.tolerance.map_or(true.into(), |tolerance| {
            let wide = |time: &Expr| time.cast(SqlType::decimal(20, 0));
            let ty = SqlType::decimal(21, 0);
            let ends =
                if nearest.is_forward { [&found.field(1), time] } else { [time, &found.field(1)] };
            Expr::call("-", ends.map(wide), ty.clone()).at_most(Expr::integer(tolerance, ty))
        });
        let is_found = found.is_not_null().and(is_near);
        let failed = is_found.and(found.field(2).is_not_null()).and(has_faults);
        let faults = Fault::new(&[], &failed, &found.field(2)).into();
        let found = Value::unpack(&other_type, &found.field(0)).with_faults(&faults);
        let fields = own_type.columns().into_iter().zip(own);
        let own = fields.map(|(field, column)| Value::unpack(&field.ty, column)).collect();
        both.row = Value::tuple([Value::from_columns(&own_type, own), found.some_if(is_found)]);
        Ok(both)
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
