//! Exact quantiles. The engines interpolate differently, so they only collect and sort the values.

use crate::check::{IsOrdinal, methods};
use crate::expr::{Comparison, Expr, Faults};
use crate::ops::group::Rows;
use crate::ops::iter::{InFrame, InGroup, InWindow, Iter, Pass, sort};
use crate::ops::number::float::operate;
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

pub(super) const NO_FRACTION: &str = "a quantile's fraction must be from 0 to 1";

methods! {
    impl[] Iter<f64, InGroup> | Iter<f64, InWindow> | Iter<f64, InFrame> {
        "median" as Aggregates => |call, rows| interpolated(call, &rows.rows(), &0.5.into());
        "quantile" as Aggregates => |call, rows, fraction| interpolated(call, &rows.rows(), &fraction.expr());
    }
    impl[T] Iter<T, InGroup> | Iter<T, InWindow> | Iter<T, InFrame> {
        "discrete_quantile" as Aggregates where IsOrdinal<T> => |call, rows, fraction| {
            discrete(call, &rows.rows(), &fraction.expr())
        };
    }
}

fn interpolated(context: &mut Context, rows: &Rows, fraction: &Expr) -> Value {
    let (fraction, faults) = checked(context, fraction);
    let value = rows.item.expr();
    let values = rows.keep(&value.is_nan().not()).gather(context, "collect_list", &value);
    let (sorted, count) = (sql!(sort_array(&values) -> values.ty().clone()), values.count());
    let place = operate("*", &fraction, &count.minus(1).cast(SqlType::Double));
    let lower = sql!(floor(&place) -> SqlType::Long).try_cast(SqlType::Int);
    let weight = operate("-", &place, &lower.cast(SqlType::Double));
    let (below, above) = (sorted.at(&lower), sorted.at(lower.plus(1).try_cast(SqlType::Int)));
    let from_below = operate("*", &below, &operate("-", &1.0.into(), &weight));
    let between = operate("+", &from_below, &operate("*", &above, &weight));
    let quantile = weight.equals(0.0).or(below.equals(&above)).select(&below, between);
    Value::Scalar(Type::F64, quantile).some_if(count.above(0)).with_faults(&faults)
}

fn discrete(context: &mut Context, rows: &Rows, fraction: &Expr) -> Value {
    let (fraction, faults) = checked(context, fraction);
    let list = rows.list(context);
    let (pass, count) = (Pass::of(&list), list.expr().count());
    let sorted = sort::by(&pass, &pass.item).items();
    let rank = sql!(ceil(operate("*", &fraction, &count.cast(SqlType::Double))) -> SqlType::Long);
    let place = rank.above(0).select(rank.minus(1), Expr::long(0)).try_cast(SqlType::Int);
    let found = Value::unpack(&rows.item.ty(), &sorted.at(place)).some_if(count.above(0));
    found.with_faults(&faults.union(&list.faults()))
}

/// The fraction, or NULL and a panic where it is outside 0 to 1.
fn checked(context: &mut Context, fraction: &Expr) -> (Expr, Faults) {
    let float = |number: Expr| Value::Scalar(Type::F64, number);
    let is =
        |comparison, limit: f64| float(fraction.clone()).compare(comparison, &float(limit.into()));
    let is_valid = match fraction.as_float() {
        Some(known) => (0.0..=1.0).contains(&known).into(),
        None => is(Comparison::Ge, 0.0).and(is(Comparison::Le, 1.0)),
    };
    (fraction.only_if(&is_valid), context.panic_if(&is_valid.not(), NO_FRACTION))
}
