//! Aggregates that the standard library has no name for.

use std::collections::HashSet;
use std::hash::Hash;

use super::Rows;
use crate::check::{IsKey, methods};
use crate::expr::Expr;
use crate::ops::iter::{InFrame, InGroup, InStream, InWindow, Iter};
use crate::ops::number::float::operate;
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

/// Statistical aggregates of a group's rows.
///
/// The bodies here define them, and serve ordinary iterators. In the engine the floats are combined
/// in any order, and the `approx_` methods give an estimate.
pub trait Statistics: Iterator + Sized {
    /// The arithmetic mean, or `None` of no values.
    fn mean(self) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        let (sum, count) = self.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        (count > 0.0).then(|| sum / count)
    }

    /// The sample variance, or `None` of fewer than two values.
    fn sample_variance(self) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        let values: Vec<f64> = self.collect();
        let mean = values.iter().copied().mean().filter(|_| values.len() > 1)?;
        Some(
            values.iter().map(|value| (value - mean).powi(2)).sum::<f64>()
                / (values.len() - 1) as f64,
        )
    }

    /// The sample standard deviation, or `None` of fewer than two values.
    fn sample_std_dev(self) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        self.sample_variance().map(f64::sqrt)
    }

    /// The number of distinct values, estimated in little memory with a typical error of 5%.
    fn approx_distinct_count(self) -> usize
    where
        Self::Item: Eq + Hash,
    {
        self.collect::<HashSet<_>>().len()
    }

    /// An estimate of the middle one of the values that are not NaN, or `None` if there are none.
    fn approx_median(self) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        let mut values: Vec<f64> = self.filter(|value| !value.is_nan()).collect();
        values.sort_by(f64::total_cmp);
        values.get(values.len().checked_sub(1)? / 2).copied()
    }
}

impl<I: Iterator> Statistics for I {}

methods! {
    impl[] Iter<f64, InGroup> | Iter<f64, InStream> | Iter<f64, InWindow> | Iter<f64, InFrame> {
        "mean" as Aggregates => |call, rows| rows.rows().mean(call);
        "sample_variance" as Aggregates => |call, rows| rows.rows().spread(call, Expr::clone);
        "sample_std_dev" as Aggregates => |call, rows| {
            rows.rows().spread(call, |variance| sql!(sqrt(variance) -> SqlType::Double))
        };
    }
    impl[] Iter<f64, InGroup> | Iter<f64, InStream> {
        "approx_median" as Aggregates => |call, rows| {
            let rows = rows.rows();
            let value = rows.item.expr();
            let with_rank = |arguments: Vec<Expr>| ([arguments, vec![0.5.into()]].concat(), SqlType::Double);
            let median = rows.keep(&value.is_nan().not()).aggregate_with(call, "percentile_approx", &[value], false, &with_rank);
            Value::Scalar(Type::F64, median).some_unless_null()
        };
    }
    impl[T] Iter<T, InGroup> | Iter<T, InStream> {
        "approx_distinct_count" as Aggregates where IsKey<T> => |call, rows| {
            let rows = rows.rows();
            // Sail estimates only for some types, of which a hash is one.
            let keys = rows.item.sort_keys().into_iter().flat_map(|key| [key.expr.is_null(), key.expr]);
            let hash = Expr::call("xxhash64", keys, SqlType::Long);
            Value::usize(rows.aggregate(call, "approx_count_distinct", &[hash], SqlType::Long))
        };
    }
}

impl Rows {
    fn mean(&self, context: &mut Context) -> Value {
        let (value, count) = (self.item.expr(), self.count(context));
        let mean = match self.slides(context) {
            true => per_row(&self.sliding_sum(context, &value), &count),
            false => self.aggregate(context, "avg", &[value], SqlType::Double),
        };
        Value::Scalar(Type::F64, mean).some_if(count.above(0))
    }

    /// A function of the sample variance.
    fn spread(&self, context: &mut Context, finish: impl Fn(&Expr) -> Expr) -> Value {
        let (value, count) = (self.item.expr(), self.count(context));
        let variance = match self.slides(context) {
            true => per_row(&self.sliding_squares(context, &value), &count.minus(1)),
            false => self.aggregate(context, "var_samp", &[value], SqlType::Double),
        };
        Value::Scalar(Type::F64, finish(&variance)).some_if(count.above(1))
    }

    /// The number of distinct items.
    pub(super) fn count_distinct(&self, context: &mut Context) -> Expr {
        let key = self.item.key();
        let key =
            if self.item.ty().is_nullable() { Expr::structure([(Type::VALUE, key)]) } else { key };
        let count = self.aggregate_with(context, "count", &[key], true, &|arguments| {
            (arguments, SqlType::Long)
        });
        count.within(0, i64::MAX.into())
    }
}

fn per_row(total: &Expr, count: &Expr) -> Expr {
    operate("/", total, &count.only_if(&count.above(0)).cast(SqlType::Double))
}
