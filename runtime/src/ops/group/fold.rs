//! `fold` and `reduce`, where the closure's operation is known to be associative and commutative.

use super::Rows;
use super::extremes::End;
use super::methods::{IsPerRow, Sums};
use crate::check::{
    Aggregates, Builtin, Closure, Combines, Computes, Method, Name, Ordinal, grant, name,
    requirement,
};
use crate::ops::general::{greatest, least};
use crate::ops::iter::{InFrame, InGroup, InStream, InWindow, Iter};
use crate::ops::number::{add, float};
use crate::program::{Context, Lower};
use crate::types::Type;
use crate::value::Value;

requirement! {
    /// A closure whose operation is associative and commutative on its result's type.
    Merges as IsMerge:
    "Colure does not know that this gives the same result in any order",
    "the engine aggregates parts of a group separately, and merges them",
    "write `|total, row| total + …` on numbers, or the same with `min`, `max`, `&&` or `||`",
    "for several results, write one aggregate for each",
}

/// A type whose `min` and `max` are known.
pub trait Bounded {}
grant!(Bounded: @[T: Ordinal + Builtin] T, f32, f64);

type Joins<const NAME: u64, R, Reads, const PLAIN: bool> =
    Closure<R, Reads, Combines<Name<NAME>, PLAIN>>;

#[diagnostic::do_not_recommend]
impl<R, Reads, const PLAIN: bool> Merges for Joins<{ name("+") }, R, Reads, PLAIN> where R: Sums<R> {}
grant!(Merges:
    @[R: Bounded, Reads, const PLAIN: bool] Joins<{ name("min") }, R, Reads, PLAIN>,
    @[R: Bounded, Reads, const PLAIN: bool] Joins<{ name("max") }, R, Reads, PLAIN>,
    @[Reads, const PLAIN: bool] Joins<{ name("&&") }, bool, Reads, PLAIN>,
    @[Reads, const PLAIN: bool] Joins<{ name("||") }, bool, Reads, PLAIN>,
);

requirement! {
    /// A closure that treats its two parameters alike.
    Symmetric as IsSymmetric:
    "Colure does not know that this gives the same result in any order",
    "`reduce` starts from whichever row comes first",
    "`map` the rows first, then `reduce` with `|a, b| a + b`, `min`, `max`, `&&` or `||`",
}

#[diagnostic::do_not_recommend]
impl<const NAME: u64, R, Reads> Symmetric for Joins<NAME, R, Reads, true> where Self: Merges {}

#[diagnostic::do_not_recommend]
impl<T, Source: Many, Start, F: Operation, O> Method<{ name("fold") }, (Self, Start, F), O>
    for Iter<T, Source>
{
    type Effect = Aggregates;
    type Needs = (IsMerge<F>, IsPerRow<(Self, F)>);
    const LOWER: Lower = |call, arguments| fold(call, &arguments, F::NAME);
}

#[diagnostic::do_not_recommend]
impl<T, Source: Many, F: Operation, O> Method<{ name("reduce") }, (Self, F), O>
    for Iter<T, Source>
{
    type Effect = Aggregates;
    type Needs = IsSymmetric<F>;
    const LOWER: Lower =
        |call, arguments| reduce(call, &arguments.first().unwrap_or(&Value::Never).rows(), F::NAME);
}

/// An iterator source that yields a dataset's rows, as opposed to a collection's elements.
pub trait Many {}
grant!(Many: InGroup, InStream, InWindow, InFrame);

/// Names the operation with which a closure [`Combines`] its parameters.
pub trait Operation {
    /// The operation's [`name`].
    const NAME: u64;
}

impl<const NAME: u64, R, Reads, const PLAIN: bool> Operation for Joins<NAME, R, Reads, PLAIN> {
    const NAME: u64 = NAME;
}

impl<R, Reads> Operation for Closure<R, Reads, Computes> {
    const NAME: u64 = 0;
}

const ADD: u64 = name("+");
const MIN: u64 = name("min");
const AND: u64 = name("&&");

fn reduce(context: &mut Context, rows: &Rows, operation: u64) -> Value {
    match operation {
        ADD => rows.sum(context).some_if(rows.count(context).above(0)),
        MIN | AND => rows.extreme(context, End::Least),
        _ => rows.extreme(context, End::Greatest),
    }
}

fn fold(context: &mut Context, arguments: &[Value], operation: u64) -> Value {
    let [rows, start, Value::Closure(step)] = arguments else {
        return Value::invalid("a fold without a closure");
    };
    let Some(operand) = step.operand() else {
        return Value::invalid("a fold that combines nothing");
    };
    let rows = rows.rows();
    let (rows, item) =
        rows.run(context, |cx| cx.apply(&operand, [Value::Never, rows.item.clone()]));
    let rows = Rows { item, ..rows };
    if operation == ADD {
        let total = rows.sum(context);
        return add(context, start, &total);
    }
    let (any, extreme) = reduce(context, &rows, operation).option();
    let joined = match (start.ty(), operation) {
        (ty @ (Type::F32 | Type::F64), MIN) => {
            Value::Scalar(ty, float::least(&start.expr(), &extreme.expr()))
        }
        (ty @ (Type::F32 | Type::F64), _) => {
            Value::Scalar(ty, float::greatest(&start.expr(), &extreme.expr()))
        }
        (_, MIN | AND) => context.under(&any, |cx| least(cx, start.clone(), extreme)),
        _ => context.under(&any, |cx| greatest(cx, start.clone(), extreme)),
    };
    context.select(&any, joined, start.clone())
}
