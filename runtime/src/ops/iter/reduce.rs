//! The methods that make one value of all the items.

use chrono::TimeDelta;
use rust_decimal::Decimal;

use super::{Pass, array, fold};
use crate::check::{Closure, HasExactOrd, Method, grant, name, requirement};
use crate::expr::{Comparison, Expr};
use crate::ops::number::{add, integer::Integer};
use crate::program::{Call, Context};
use crate::types::{SqlType, Type};
use crate::value::Value;

requirement! {
    /// An item whose sum or product is a `Total`.
    Totals<Total> as IsTotal:
    "Colure has no exact translation for a sum or product of `{Self}` as `{Total}`",
    "only numbers and durations are added up, each to its own type",
    "map each item to a number first, or write a `fold`",
}
grant!(Totals<_>: @[T: Integer] (T, T), (f32, f32), (f64, f64), (Decimal, Decimal), (TimeDelta, TimeDelta));

in_any_order! {
    "count" => |call, items| {
        let pass = call.pass(&items);
        Value::usize(pass.survivors().count().with_faults(&pass.exhaust(call)))
    };
    "sum" where IsTotal<(T, O)> => |call, items| {
        let zero = number(call, 0, -0.0);
        accumulate(call, &items, zero, |cx, total, item| add(cx, &total, &item))
    };
    "min" where HasExactOrd<T> => |call, items| extreme(call, &items, Wanted::Least);
    "max" where HasExactOrd<T> => |call, items| extreme(call, &items, Wanted::Greatest);
}

in_order! {
    "last" => |call, items| {
        let list = call.listed(&items);
        let count = array::length(&list);
        array::element(&list, count.minus(1)).some_if(count.above(0))
    };
    "product" where IsTotal<(T, O)> => |call, items| {
        let one = number(call, 1, 1.0);
        accumulate(call, &items, one, multiply)
    };
    "fold" => |call, items, start, step| {
        let start = start.completed(&call.output);
        accumulate(call, &items, start, |cx, total, item| cx.apply(&step, [total, item]))
    };
    "reduce" => |call, items, step| {
        let pass = call.pass(&items);
        reduce(call, pass, |cx, total, item| cx.apply(&step, [total, item]))
    };
    "min_by" => |call, items, order| extreme_by(call, &items, &order, Wanted::Least);
    "max_by" => |call, items, order| extreme_by(call, &items, &order, Wanted::Greatest);
    "min_by_key" [K, Reads, Shape](Self, Closure<K, Reads, Shape>) where HasExactOrd<K>
        => |call, items, key| extreme_by_key(call, &items, &key, Wanted::Least);
    "max_by_key" [K, Reads, Shape](Self, Closure<K, Reads, Shape>) where HasExactOrd<K>
        => |call, items, key| extreme_by_key(call, &items, &key, Wanted::Greatest);
}

/// A constant of the call's type.
fn number(call: &Call<'_>, whole: i128, float: f64) -> Value {
    call.scalar(match &call.output {
        Type::F32 | Type::F64 => Expr::float(float, call.output.stored()),
        Type::Decimal(_) => Expr::decimal(whole, 0),
        other => Expr::integer(whole, other.stored()),
    })
}

fn multiply(context: &mut Context, a: Value, b: Value) -> Value {
    const TIMES: u64 = name("*");
    let lower = match a.ty() {
        Type::Int(_) => <i64 as Method<TIMES, (i64, i64), i64>>::LOWER,
        Type::Decimal(_) => <Decimal as Method<TIMES, (Decimal, Decimal), Decimal>>::LOWER,
        _ => <f64 as Method<TIMES, (f64, f64), f64>>::LOWER,
    };
    context.operate(lower, a.ty(), vec![a, b])
}

fn accumulate(
    context: &mut Context,
    items: &Value,
    start: Value,
    step: impl Fn(&mut Context, Value, Value) -> Value,
) -> Value {
    let pass = context.pass(items);
    let step =
        |cx: &mut Context, mut total: Vec<Value>, item| vec![step(cx, total.remove(0), item)];
    fold(context, pass, vec![start], |_| false.into(), step).remove(0)
}

pub(crate) fn reduce(
    context: &mut Context,
    pass: Pass,
    step: impl Fn(&mut Context, Value, Value) -> Value,
) -> Value {
    let pass = pass.settled(context);
    let start = vec![Value::bool(false), Value::garbage(&pass.item.ty())];
    let step = |cx: &mut Context, state: Vec<Value>, item: Value| {
        let combined = |cx: &mut Context| step(cx, state[1].clone(), item.clone());
        vec![Value::bool(true), cx.either(&state[0].expr(), combined, |_| item.clone())]
    };
    let mut state = fold(context, pass, start, |_| false.into(), step);
    state.remove(1).some_if(state[0].expr())
}

#[derive(Clone, Copy)]
enum Wanted {
    Least,
    Greatest,
}

impl Wanted {
    /// Picks one of two items. On a tie, `min` keeps the earlier and `max` the later, as in Rust.
    fn pick(self, context: &mut Context, is_greater: &Expr, earlier: Value, later: Value) -> Value {
        match self {
            Self::Least => context.select(is_greater, later, earlier),
            Self::Greatest => context.select(is_greater, earlier, later),
        }
    }
}

fn extreme(context: &mut Context, items: &Value, wanted: Wanted) -> Value {
    let pass = context.pass(items);
    let ty = pass.item.ty();
    if !array::is_plain(&ty) {
        return reduce(context, pass, |cx, a, b| {
            wanted.pick(cx, &a.compare(Comparison::Gt, &b), a, b)
        });
    }
    let function = if matches!(wanted, Wanted::Least) { "array_min" } else { "array_max" };
    let all = pass.items().with_faults(&pass.exhaust(context));
    let element: SqlType = all.ty().element();
    Value::Scalar(ty, Expr::call(function, [all], element)).some_unless_null()
}

fn extreme_by(context: &mut Context, items: &Value, order: &Value, wanted: Wanted) -> Value {
    let pass = context.pass(items);
    reduce(context, pass, |cx, a, b| {
        let is_greater = cx.apply(order, [a.clone(), b.clone()]).expr().equals("Greater");
        wanted.pick(cx, &is_greater, a, b)
    })
}

fn extreme_by_key(context: &mut Context, items: &Value, key: &Value, wanted: Wanted) -> Value {
    let mut pass = context.pass(items);
    let keyed = Value::tuple([pass.apply(context, key), pass.item.clone()]);
    let found = reduce(context, pass.yielding(keyed), |cx, a, b| {
        wanted.pick(cx, &a.pair()[0].compare(Comparison::Gt, &b.pair()[0]), a, b)
    });
    let (present, keyed) = found.option();
    let [_, item] = keyed.pair();
    item.some_if(present)
}
