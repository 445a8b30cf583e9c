//! Aggregates over a sliding frame, for an engine that subtracts the rows that leave the frame and
//! so gets inexact results. They collect the frame into a list and fold that instead.

use super::extremes::End;
use super::{Extent, Rows};
use crate::expr::{Comparison, Expr};
use crate::ops::iter::{Pass, fold, reduce};
use crate::ops::number::float::operate;
use crate::program::Context;
use crate::types::Type;
use crate::value::Value;

impl Rows {
    /// Whether the frame needs the list-based aggregates. One that is unbounded at its end does
    /// not, because the plan computes it in reverse order.
    pub(super) fn slides(&self, context: &Context) -> bool {
        let is_bounded = |frame| {
            matches!(frame, Extent::Rows(Some(_), Some(_)) | Extent::Range(Some(_), Some(_)))
        };
        self.frame.is_some_and(is_bounded) && context.engine.subtracts_from_frames()
    }

    /// The sum of doubles. An empty sum is `-0.0`, as in Rust.
    pub(super) fn sliding_sum(&self, context: &mut Context, addend: &Expr) -> Expr {
        let [sum] = self.fold_doubles(context, addend, [-0.0], |[sum], x| [operate("+", &sum, x)]);
        sum
    }

    /// The sum of squared distances from the mean, by Welford's method.
    pub(super) fn sliding_squares(&self, context: &mut Context, value: &Expr) -> Expr {
        let [.., squares] =
            self.fold_doubles(context, value, [0.0; 3], |[count, mean, squares], x| {
                let (count, before) = (operate("+", &count, &1.0.into()), operate("-", x, &mean));
                let mean = operate("+", &mean, &operate("/", &before, &count));
                let square = operate("*", &before, &operate("-", x, &mean));
                [count, mean, operate("+", &squares, &square)]
            });
        squares
    }

    pub(super) fn sliding_extreme_by(&self, context: &mut Context, end: End, key: &Value) -> Value {
        let pass = self.listed(context, &Value::tuple([key.clone(), self.item.clone()]));
        let wins = if end == End::Least { Comparison::Lt } else { Comparison::Gt };
        let best = reduce(context, pass, |cx, best, next| {
            cx.select(&next.pair()[0].compare(wins, &best.pair()[0]), next, best)
        });
        let (present, keyed) = best.option();
        let [_, item] = keyed.pair();
        item.some_if(present)
    }

    fn fold_doubles<const N: usize>(
        &self,
        context: &mut Context,
        value: &Expr,
        start: [f64; N],
        step: impl Fn([Expr; N], &Expr) -> [Expr; N],
    ) -> [Expr; N] {
        let double = |expr| Value::Scalar(Type::F64, expr);
        let exprs = |values: Vec<Value>| std::array::from_fn(|index| values[index].expr());
        let pass = self.listed(context, &double(value.clone()));
        let start = start.map(|x| double(x.into())).into();
        let step =
            |_: &mut Context, state, x: Value| step(exprs(state), &x.expr()).map(double).into();
        exprs(fold(context, pass, start, |_| false.into(), step))
    }

    /// Collects `value` from the frame's rows, and opens a pass over that list. The value must not
    /// be an `Option`, because `collect_list` skips NULL.
    fn listed(&self, context: &mut Context, value: &Value) -> Pass {
        Pass::over(&self.gather(context, "collect_list", &value.pack()), &value.ty())
    }
}
