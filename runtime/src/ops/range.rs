//! Ranges, as structs with the fields `start`, and `end` or, if it is included, `last`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::general::AreAlike;
use super::iter::Lazy;
use crate::check::{
    Capture, Describe, ExactClone, HasExactOrd, Method, capture, describe, described, grant,
    methods, name, plain,
};
use crate::expr::{Comparison, Expr};
use crate::program::{Call, Lower};
use crate::types::{Datum, Type};
use crate::value::Value;

describe! {
    @[T: Describe] Range<T> as Range<T::As>;
    @[T: Describe] RangeInclusive<T> as RangeInclusive<T::As>;
    @[T: Describe] RangeFrom<T> as RangeFrom<T::As>;
    @[T: Describe] RangeTo<T> as RangeTo<T::As>;
    @[T: Describe] RangeToInclusive<T> as RangeToInclusive<T::As>;
}

described! {
    @[T] Range<T> = Type::record([("start", T::ty()), ("end", T::ty())]);
    @[T] RangeInclusive<T> = Type::record([("start", T::ty()), ("last", T::ty())]);
    @[T] RangeFrom<T> = Type::record([("start", T::ty())]);
    @[T] RangeTo<T> = Type::record([("end", T::ty())]);
    @[T] RangeToInclusive<T> = Type::record([("last", T::ty())]);
}

plain! { RangeFull = Type::record([]); }

capture! {
    @[T: Capture] Range<T> = |range| Datum::Many(vec![range.start.datum(), range.end.datum()]);
    @[T: Capture] RangeInclusive<T> = |range| Datum::Many(vec![range.start().datum(), range.end().datum()]);
    @[T: Capture] RangeFrom<T> = |range| Datum::Many(vec![range.start.datum()]);
    @[T: Capture] RangeTo<T> = |range| Datum::Many(vec![range.end.datum()]);
}

grant!(ExactClone: @[T: ExactClone] Range<T>, @[T: ExactClone] RangeInclusive<T>);

methods! {
    impl[T] Range<T> | RangeInclusive<T> | RangeFrom<T> | RangeTo<T> | RangeToInclusive<T> {
        "contains" [U](Self, U) where (AreAlike<(T, U)>, HasExactOrd<T>) => |_, range, item| Value::bool(contains(&range, &item));
    }
    impl[K, V] BTreeMap<K, V> {
        "range" [R: Limits](Self, R) where AreAlike<(K, R::Of)> => |call, map, range| {
            let all = <BTreeMap<(), ()> as Method<{ name("iter") }, (), ()>>::LOWER;
            within(call, all, map, range, |entry| entry.pair()[0].clone())
        };
    }
    impl[T] BTreeSet<T> {
        "range" [R: Limits](Self, R) where AreAlike<(T, R::Of)> => |call, set, range| {
            within(call, <BTreeSet<()> as Method<{ name("iter") }, (), ()>>::LOWER, set, range, Value::clone)
        };
    }
}

/// A range with at least one end.
pub trait Limits {
    /// The type of its ends.
    type Of;
}

macro_rules! limits {
    ($($range:ident)*) => { $(impl<T> Limits for $range<T> { type Of = T; })* };
}
limits!(Range RangeInclusive RangeFrom RangeTo RangeToInclusive);

fn contains(range: &Value, item: &Value) -> Expr {
    let limits = [("start", Comparison::Ge), ("end", Comparison::Lt), ("last", Comparison::Le)];
    let test = |(name, comparison)| Some(item.compare(comparison, range.field(name)?));
    Expr::all(limits.into_iter().filter_map(test))
}

/// The items that `all` gives for a sorted collection, as far as their `key` is in the range.
fn within(
    call: &mut Call<'_>,
    all: Lower,
    sorted: Value,
    range: Value,
    key: fn(&Value) -> Value,
) -> Value {
    let ends = range.field("start").zip(range.field("end").or(range.field("last")));
    let is_reversed = ends.map_or(false.into(), |(start, end)| start.compare(Comparison::Gt, end));
    let problem =
        "a range of a map or a set ends before its start, which Rust may or may not panic on";
    let (faults, ty) =
        (call.unheld(&is_reversed, problem).union(&range.faults()), call.output.clone());
    let items = Lazy::of(&call.operate(all, ty, vec![sorted])).select(move |_, pass| {
        let is_inside = contains(&range, &key(&pass.item));
        pass.keep(&is_inside)
    });
    Value::from(items).with_faults(&faults)
}

impl Value {
    /// An integer range's first value and the one after its last, where it has them.
    pub fn limits(&self) -> (Option<Expr>, Option<Expr>) {
        let after_last = self.field("last").map(|last| last.expr().plus(1));
        (self.field("start").map(Value::expr), self.field("end").map(Value::expr).or(after_last))
    }
}
