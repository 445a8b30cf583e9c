//! The methods that make one iterator of another.

use std::ops::RangeFrom;
use std::sync::Arc;

use super::sequence::IsZipped;
use super::{InOrder, IsCollection, IsSequence, Iter, Lazy, Pass, Unordered, array};
use crate::check::{Closure, HasExactClone, methods, requirement};
use crate::ops::number::integer::{self, Integer};
use crate::program::{Call, Context};
use crate::types::Type;
use crate::value::Value;

requirement! {
    /// No type implements this, so `inspect` and `for_each` are always refused.
    ForEffect as IsForEffect:
    "this method is there for its closure's side effects, which the engine does not have",
    "the engine only computes values",
    "leave it out and look at the rows with `show`, or write a `for` loop over a local `let mut`",
}

in_any_order! {
    "into_iter" | "copied" => |_, items| lazy(items);
    "cloned" where HasExactClone<T> => |call, items| crate::ops::general::copy(call, items);
    "map" => |call, items, change| {
        let item = call.output.inner();
        let unrolled = super::unrolled::map(call, &items, &change, item.clone());
        unrolled.unwrap_or_else(|| Lazy::of(&items).map(item, change)).into()
    };
    "inspect" | "for_each" where IsForEffect<Self> => |_| Value::Never;
    "filter" => |_, items, test| Lazy::of(&items).filter(test).into();
    "filter_map" => |call, items, change| options(call, &items, change).flatten(call.output.inner()).into();
}

in_order! {
    "for" | "peekable" => |_, items| lazy(items);
    "flat_map" [R, Reads, Shape](Self, Closure<R, Reads, Shape>) where IsSequence<R>
        => |call, items, change| flat_map(call, &items, change);
    "flatten" where IsSequence<T> => |call, items| Lazy::of(&items).flatten(call.output.inner()).into();
    "enumerate" => |_, items| Lazy::of(&items).enumerate().into();
    "rev" => |_, items| Lazy::of(&items).rev().into();
    "zip" [U](Self, U) where IsZipped<U> => |call, items, other| match endless_from(&other) {
        Some(start) => counted(call, &items, start, |count, item| [item, count]),
        None => Lazy::of(&items).zip(Lazy::of(&other)).into(),
    };
    "chain" [U](Self, U) where IsSequence<U> => |_, items, other| Lazy::of(&items).chain(Lazy::of(&other)).into();
    "skip" => |_, items, count| Lazy::of(&items).skip(count.expr()).into();
    "take" => |_, items, count| {
        Lazy::of(&items).select(move |cx, pass| pass.rearranged(cx, |all| array::take(all, count.expr()))).into()
    };
    "step_by" => |call, items, step| {
        let step = step.expr();
        let faults = call.panic_if(&step.equals(0), "assertion failed: step != 0");
        let stepped = Lazy::new(call.output.inner(), move |cx, end| {
            let mut pass = Lazy::of(&items).open(cx, end).dense(cx);
            let is_hit = pass.index().remainder(&step).equals(0);
            if end == super::End::Back {
                pass.faults = pass.faults.under(&is_hit);
            }
            pass.keep(&is_hit)
        });
        Value::from(stepped).with_faults(&faults)
    };
    "skip_while" => |_, items, test| Lazy::of(&items).skip_while(test).into();
    "take_while" => |_, items, test| Lazy::of(&items).take_while(move |cx, pass| pass.test(cx, &test)).into();
    "map_while" => |call, items, change| {
        options(call, &items, change).take_while(|_, pass| pass.item.option().0).flatten(call.output.inner()).into()
    };
}

methods! {
    impl[T] Iter<T, Unordered> {
        "flat_map" [R, Reads, Shape](Self, Closure<R, Reads, Shape>) where IsCollection<R>
            => |call, items, change| flat_map(call, &items, change);
        "flatten" where IsCollection<T> => |call, items| Lazy::of(&items).flatten(call.output.inner()).into();
        "chain" [U](Self, U) where IsCollection<U> => |_, items, other| Lazy::of(&items).chain(Lazy::of(&other)).into();
    }
    impl[T: Integer] RangeFrom<T> {
        "zip" [U](Self, U) where IsSequence<U> => |call, counter, items| {
            counted(call, &items, endless_from(&counter).unwrap_or(Value::Never), |count, item| [count, item])
        };
    }
    impl[T] Iter<T, InOrder> {
        "next" as Mutates => |call, items| nth(call, Lazy::of(&items), &Value::usize(0));
        "nth" as Mutates => |call, items, place| nth(call, Lazy::of(&items), &place);
        "next_back" as Mutates => |call, items| {
            let last = nth(call, Lazy::of(&items).rev(), &Value::usize(0));
            call.receiver = call.receiver.take().map(|rest| Lazy::of(&rest).rev().into());
            last
        };
        "peek" => |call, items| call.pass(&items).first(call);
    }
}

/// The start of a range without an end.
fn endless_from(range: &Value) -> Option<Value> {
    range.field("start").filter(|_| range.limits().1.is_none()).cloned()
}

/// Zips the items with the range `start..`. Rust computes the next count as it yields each one, so
/// an overflow of the next count is a fault too.
fn counted(
    call: &Call<'_>,
    items: &Value,
    start: Value,
    pair: fn(Value, Value) -> [Value; 2],
) -> Value {
    let Type::Int(int) = start.ty() else { return Value::invalid("a count that is no integer") };
    let count = move |cx: &mut Context, mut pass: Pass| {
        let pair = pass.run(cx, |cx, numbered| {
            let [index, item] = numbered.pair();
            let count = integer::add(cx, int, &start.expr(), &index.expr());
            let next = integer::add(cx, int, &count, &1.into());
            Value::tuple(pair(Value::int(int, count.with_faults(next.faults())), item))
        });
        pass.yielding(pair)
    };
    Lazy::of(items).enumerate().then(call.output.inner(), count).into()
}

/// Turns a range into a lazy iterator. A list is left as it is, so that its consumer can still see
/// elements that are written out.
fn lazy(items: Value) -> Value {
    if matches!(items, Value::Struct(..)) { Lazy::of(&items).into() } else { items }
}

/// The results of a closure that gives an `Option` of the call's item.
fn options(call: &Call<'_>, items: &Value, change: Value) -> Lazy {
    Lazy::of(items).map(Type::Option(Arc::new(call.output.inner())), change)
}

fn flat_map(call: &Call<'_>, items: &Value, change: Value) -> Value {
    Lazy::of(items).map(call.output.clone(), change).flatten(call.output.inner()).into()
}

fn nth(call: &mut Call<'_>, items: Lazy, place: &Value) -> Value {
    let place = place.expr();
    call.receiver = Some(items.clone().skip(place.plus(1).or_else(i64::MAX)).into());
    let rest = if place.as_integer() == Some(0) { items } else { items.skip(place) };
    rest.open(call, super::End::Front).first(call)
}
