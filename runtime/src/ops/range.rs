//! Ranges, as structs with the fields `start`, and `end` or, if it is included, `last`.

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use super::general::AreAlike;
use crate::check::{
    Capture, Describe, ExactClone, HasExactOrd, capture, describe, described, grant, methods, plain,
};
use crate::expr::{Comparison, Expr};
use crate::types::Type;
use crate::value::{Datum, Value};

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
        "contains" [U](Self, U) where (AreAlike<(T, U)>, HasExactOrd<T>) => |_, range, item| {
            let limits = [("start", Comparison::Ge), ("end", Comparison::Lt), ("last", Comparison::Le)];
            let tests = limits.into_iter().filter_map(|(name, comparison)| Some(item.compare(comparison, range.field(name)?)));
            Value::bool(Expr::all(tests))
        };
    }
}

impl Value {
    /// An integer range's first value and the one after its last, where it has them.
    pub fn limits(&self) -> (Option<Expr>, Option<Expr>) {
        let after_last = self.field("last").map(|last| last.expr().plus(1));
        (self.field("start").map(Value::expr), self.field("end").map(Value::expr).or(after_last))
    }
}
