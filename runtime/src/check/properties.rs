//! Markers for types whose `==`, `<` and `clone` are known to work field by field, as derived.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use rust_decimal::Decimal;

use super::{for_tuples, grant, requirement};

requirement! {
    /// `==` compares field by field.
    ExactEq as HasExactEq:
    "Colure does not know what `==` means for `{Self}`",
    "the engine compares field by field, and a hand-written `PartialEq` may not",
    "derive `PartialEq` for it and for its fields' types, or compare the fields that matter",
    "a type parameter needs the bound `colure::ExactEq`",
}

requirement! {
    /// `<` compares field by field, or by the order of the variants.
    ExactOrd as HasExactOrd:
    "Colure does not know how `{Self}` is ordered",
    "the engine orders field by field, and a hand-written `PartialOrd` or `Ord` may not",
    "derive `PartialOrd` and `Ord` for it and for its fields' types, or order by a tuple of fields",
    "a type parameter needs the bound `colure::ExactOrd`, and a time in a zone is compared by its `to_utc()`",
}

requirement! {
    /// `clone` gives an equal value.
    ExactClone as HasExactClone:
    "Colure does not know what `clone` does for `{Self}`",
    "the engine copies field by field, and a hand-written `Clone` may not",
    "derive `Clone` for it and for its fields' types, or build the copy from its fields",
    "a type parameter needs the bound `colure::ExactClone`",
}

requirement! {
    /// A type whose equal values the engine can group, join and look up.
    Key as IsKey:
    "`{Self}` cannot be a key",
    "the engine would put values together that Rust tells apart",
    "a float is not equal to itself when it is NaN: wrap it as `Ordered(x)`, or round it to an integer",
    "a struct or an enum must derive `PartialEq`, and a key cannot hold a map or a set",
}

requirement! {
    /// A type that the engine orders as Rust does, even when it is packed into a single column.
    Ordinal as IsOrdinal:
    "`{Self}` cannot be the key of a least or greatest element here",
    "the engine compares it as one value, in ascending order only",
    "derive `PartialOrd` and `Ord`, wrap a float as `Ordered(x)`, and swap `min` and `max` in place of `Reverse`",
}

/// A type of the standard library or of a dependency, whose traits nobody else implements.
pub trait Builtin {}

requirement! {
    /// Plain data, as opposed to an iterator or a group.
    Data as AreData:
    "a helper function cannot take the arguments `{Self}`",
    "it takes plain values, not groups or iterators",
    "aggregate or collect in the closure, and pass the result",
    "a slice can be a group if the helper only takes its `len` and totals of its `iter()`; otherwise declare it as `&colure::Group<Row>`",
}

#[diagnostic::do_not_recommend]
impl<T: super::Capture> Data for T {}

/// Implements all the marker traits of this module for types that the engine orders as Rust does.
macro_rules! totally_ordered {
    ($($ty:ty),*) => {
        $crate::check::grant!($crate::check::ExactEq: $($ty),*);
        $crate::check::grant!($crate::check::ExactOrd: $($ty),*);
        $crate::check::grant!($crate::check::ExactClone: $($ty),*);
        $crate::check::grant!($crate::check::Key: $($ty),*);
        $crate::check::grant!($crate::check::Ordinal: $($ty),*);
        $crate::check::grant!($crate::check::Builtin: $($ty),*);
    };
}
pub(crate) use totally_ordered;

totally_ordered!(bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, String, char, Decimal);
totally_ordered!(NaiveDate, DateTime<Utc>, NaiveDateTime, TimeDelta);

grant!(ExactEq: f32, f64, @[T: ExactEq] Option<T>, @[T: ExactEq] Vec<T>, @[T: ExactEq] Reverse<T>);
grant!(ExactOrd: f32, f64, @[T: ExactOrd] Option<T>, @[T: Ordinal] Vec<T>, @[T: ExactOrd] Reverse<T>);
grant!(ExactOrd: Vec<f32>, Vec<f64>);
grant!(ExactClone: f32, f64, @[T: ExactClone] Option<T>, @[T: ExactClone] Vec<T>, @[T: ExactClone] Reverse<T>);
grant!(ExactClone: @[T: ExactClone] HashSet<T>, @[T: ExactClone] BTreeSet<T>);
grant!(ExactClone: @[K: ExactClone, V: ExactClone] HashMap<K, V>, @[K: ExactClone, V: ExactClone] BTreeMap<K, V>);
grant!(Key: @[T: Key] Option<T>, @[T: Key] Vec<T>, @[T: Key] Reverse<T>);
grant!(Ordinal: @[T: Ordinal] Option<T>, @[T: Ordinal] Vec<T>);
grant!(Builtin: @[T] Option<T>, @[T] Vec<T>, @[T] Reverse<T>);

macro_rules! tuple {
    ($($element:ident)*) => {
        grant!(ExactEq: @[$($element: ExactEq),*] ($($element,)*));
        grant!(ExactOrd: @[$($element: ExactOrd),*] ($($element,)*));
        grant!(ExactClone: @[$($element: ExactClone),*] ($($element,)*));
        grant!(Key: @[$($element: Key),*] ($($element,)*));
        grant!(Ordinal: @[$($element: Ordinal),*] ($($element,)*));
        grant!(Builtin: @[$($element),*] ($($element,)*));
    };
}
for_tuples!(tuple);
