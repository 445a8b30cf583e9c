//! Aggregates that the standard library has no name for.

mod pairs;
mod quantile;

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
/// The method bodies define the results, and also work on ordinary iterators. The engine combines
/// the floats in any order, and only estimates the `approx_` methods.
pub trait Statistics: Iterator + Sized {
    /// The arithmetic mean, or `None` of no values.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([1.0, 2.0].into_iter().mean(), Some(1.5));
    /// ```
    fn mean(self) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        let (sum, count) = self.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        (count > 0.0).then(|| sum / count)
    }

    /// The sample variance, or `None` of fewer than two values.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([1.0, 3.0, 5.0].into_iter().sample_variance(), Some(4.0));
    /// ```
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
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([1.0, 3.0, 5.0].into_iter().sample_std_dev(), Some(2.0));
    /// ```
    fn sample_std_dev(self) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        self.sample_variance().map(f64::sqrt)
    }

    /// The [`quantile`](Self::quantile) of one half.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([4.0, 1.0, 2.0].into_iter().median(), Some(2.0));
    /// ```
    fn median(self) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        self.quantile(0.5)
    }

    /// The value at this `fraction` of the way through the sorted values, interpolated linearly
    /// between its two neighbours. NaN is ignored, and no values give `None`.
    ///
    /// # Panics
    ///
    /// If `fraction` is not from 0 to 1.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([10.0, 20.0].into_iter().quantile(0.25), Some(12.5));
    /// ```
    fn quantile(self, fraction: f64) -> Option<f64>
    where
        Self: Iterator<Item = f64>,
    {
        assert!((0.0..=1.0).contains(&fraction), "{}", quantile::NO_FRACTION);
        let mut values: Vec<f64> = self.filter(|value| !value.is_nan()).collect();
        values.sort_by(f64::total_cmp);
        let place = fraction * values.len().checked_sub(1)? as f64;
        let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
        Some(if below == above {
            below
        } else {
            below * (1.0 - place.fract()) + above * place.fract()
        })
    }

    /// The least item that at least this `fraction` of the items do not exceed, or `None` of no
    /// items.
    ///
    /// # Panics
    ///
    /// If `fraction` is not from 0 to 1.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!(["c", "a", "b"].into_iter().discrete_quantile(0.5), Some("b"));
    /// ```
    fn discrete_quantile(self, fraction: f64) -> Option<Self::Item>
    where
        Self::Item: Ord,
    {
        assert!((0.0..=1.0).contains(&fraction), "{}", quantile::NO_FRACTION);
        let mut items: Vec<_> = self.collect();
        items.sort();
        let rank = (fraction * items.len() as f64).ceil() as usize;
        items.into_iter().nth(rank.saturating_sub(1))
    }

    /// The sample covariance of pairs, or `None` of fewer than two.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([(1.0, 2.0), (3.0, 6.0)].into_iter().sample_covariance(), Some(4.0));
    /// ```
    fn sample_covariance(self) -> Option<f64>
    where
        Self: Iterator<Item = (f64, f64)>,
    {
        let (xs, ys): (Vec<f64>, Vec<f64>) = self.unzip();
        let (x_mean, y_mean) = (xs.iter().copied().mean()?, ys.iter().copied().mean()?);
        let products = xs.iter().zip(&ys).map(|(x, y)| (x - x_mean) * (y - y_mean));
        (xs.len() > 1).then(|| products.sum::<f64>() / (xs.len() - 1) as f64)
    }

    /// Pearson's correlation of pairs, or `None` of fewer than two, or if one side is constant.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// let falling = [(1.0, 6.0), (2.0, 4.0), (3.0, 2.0)];
    /// assert_eq!(falling.into_iter().correlation(), Some(-1.0));
    /// ```
    fn correlation(self) -> Option<f64>
    where
        Self: Iterator<Item = (f64, f64)>,
    {
        let (xs, ys): (Vec<f64>, Vec<f64>) = self.unzip();
        let spread = |side: &[f64]| {
            side.iter()
                .copied()
                .sample_std_dev()
                .filter(|_| side.iter().any(|it| it - side[0] != 0.0))
        };
        let spreads = spread(&xs)? * spread(&ys)?;
        Some(xs.into_iter().zip(ys).sample_covariance()? / spreads)
    }

    /// The number of distinct values, estimated in little memory with a typical error of 5%.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([7, 7, 8].into_iter().approx_distinct_count(), 2);
    /// ```
    fn approx_distinct_count(self) -> usize
    where
        Self::Item: Eq + Hash,
    {
        self.collect::<HashSet<_>>().len()
    }

    /// An estimate of the middle one of the values that are not NaN, or `None` if there are none.
    ///
    /// ```
    /// # use colure_runtime::ops::group::Statistics;
    /// assert_eq!([9.0, 1.0, 2.0].into_iter().approx_median(), Some(2.0));
    /// ```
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
            // Sail's `approx_count_distinct` supports only some types, so count 64-bit hashes
            // instead.
            let keys = rows.item.sort_keys().into_iter().flat_map(|key| [key.expr.is_null(), key.expr]);
            let hash = crate::dialect::hash_of_row(call.engine, keys);
            Value::usize(rows.aggregate(call, "approx_count_distinct", &[hash], SqlType::Long))
        };
    }
}

impl Rows {
    /// Those rows of a group that are `kept`.
    pub fn of_subset(row: Value, kept: Expr) -> Value {
        Self::of_group(row, false).rows().keep(&kept).into()
    }

    /// A group's rows as a list, in any order.
    pub fn list_of(context: &mut Context, group: &Value) -> Value {
        group.rows().list(context)
    }

    fn list(&self, context: &mut Context) -> Value {
        // `collect_list` skips NULL, so wrap an `Option` in a struct to keep its `None`s.
        let array = match self.item.ty().is_nullable() {
            true => {
                let wrapped = Expr::structure([(Type::VALUE, self.item.pack())]);
                self.gather(context, "collect_list", &wrapped).transform(|item| item.field(0))
            }
            false => self.gather(context, "collect_list", &self.item.pack()),
        };
        Value::list(self.item.ty(), array)
    }

    fn mean(&self, context: &mut Context) -> Value {
        let value = self.item.expr();
        if self.frame.is_none() {
            let mean = self.aggregate(context, "avg", &[value], SqlType::Double);
            return Value::Scalar(Type::F64, mean).some_unless_null();
        }
        let count = self.count(context);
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
