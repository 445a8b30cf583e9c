//! Making a collection of an iterator.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

use super::{IsSequence, Iter, Pass, Unordered, array};
use crate::check::{grant, methods, requirement};
use crate::codec::NotOption;
use crate::expr::Expr;
use crate::ops::result::{Parts, ok_type};
use crate::program::Context;
use crate::sql;
use crate::types::Type;
use crate::value::{Value, map_from_entries};

requirement! {
    /// A pair of an item's type and a collection whose `FromIterator` and `Extend` are known.
    Collects as IsCollected:
    "Colure cannot collect the items and the collection `{Self}`",
    "its `FromIterator` could be hand-written, or has no counterpart in the engine",
    "collect into a `Vec`, a `String`, a set, a map whose key is no `Option`, or an `Option` or a `Result` of one",
}

/// As [`Collects`], for a collection that takes every item.
pub trait Fills {}
grant!(Fills: @[T] (T, Vec<T>), (char, String), (String, String), @[T] (T, HashSet<T>), @[T] (T, BTreeSet<T>));
grant!(Fills: @[K: NotOption, V] ((K, V), HashMap<K, V>), @[K: NotOption, V] ((K, V), BTreeMap<K, V>));
grant!(Collects: @[Pair: Fills] Pair);

#[diagnostic::do_not_recommend]
impl<T, C> Collects for (Option<T>, Option<C>) where (T, C): Fills {}

#[diagnostic::do_not_recommend]
impl<T, C, E> Collects for (Result<T, E>, Result<C, E>) where (T, C): Fills {}

requirement! {
    /// A pair of an item's type and a collection that is the same in whatever order it is filled.
    CollectsUnordered as IsCollectedUnordered:
    "Colure cannot collect the items of a hash map or a hash set as `{Self}`",
    "the result would depend on their order, which is unspecified",
    "collect into a `BTreeSet`, which is sorted, or make the source a `BTreeMap` or a `BTreeSet`",
}
grant!(CollectsUnordered: @[T] (T, HashSet<T>), @[T] (T, BTreeSet<T>));

requirement! {
    /// A pair of an item's type and two collections.
    Splits as IsSplit:
    "Colure cannot split the items into the collections `{Self}`",
    "their `Extend` could be hand-written",
    "split them into two `Vec`s",
}
grant!(Splits: @[T] (T, (Vec<T>, Vec<T>)), (char, (String, String)));

requirement! {
    /// A pair of a pair's type and a collection for each half.
    Unzips as IsUnzipped:
    "Colure cannot unzip the items into the collections `{Self}`",
    "their `Extend` could be hand-written",
    "unzip them into two `Vec`s",
}
grant!(Unzips: @[A, B] ((A, B), (Vec<A>, Vec<B>)));

requirement! {
    /// A pair of something to iterate and a collection of the same items.
    Feeds as IsFed:
    "Colure cannot fill the one from the other in `{Self}`",
    "the `Extend` or `FromIterator` for these items could be hand-written",
    "`map` the items to the collection's own type first",
}

/// Declares what some types yield.
macro_rules! feeds {
    ($([$($generic:ident),*] $source:ty => $item:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generic,)* C> Feeds for ($source, C) where ($item, C): Fills {}
    )*};
}
feeds! {
    [T, Source] Iter<T, Source> => T;
    [T] Vec<T> => T;
    [T] Option<T> => T;
    [T] HashSet<T> => T;
    [T] BTreeSet<T> => T;
    [T] Range<T> => T;
    [T] RangeInclusive<T> => T;
    [K, V] BTreeMap<K, V> => (K, V);
}

in_order! {
    "collect" where IsCollected<(T, O)> => |call, items| {
        let (pass, ty) = (call.pass(&items), call.output.clone());
        collect(call, pass, &ty)
    };
    "partition" where IsSplit<(T, O)> => |call, items, test| {
        let mut pass = call.pass(&items).settled(call);
        let passed = pass.test(call, &test);
        let (faults, [ty, _]) = (pass.exhaust(call), Value::garbage(&call.output).pair().map(|half| half.ty()));
        let halves = [passed.clone(), passed.not()].map(|side| gathered(&pass.clone().keep(&side), &ty));
        Value::tuple(halves).with_faults(&faults)
    };
    "unzip" where IsUnzipped<(T, O)> => |call, items| {
        let pass = call.pass(&items).settled(call);
        let halves = pass.item.pair().map(|half| Value::list(half.ty(), pass.gather(half.pack())));
        Value::tuple(halves).with_faults(&pass.exhaust(call))
    };
}

methods! {
    impl[T] Vec<T> | HashSet<T> | BTreeSet<T> {
        "from_iter" [U](U,) where (IsSequence<U>, IsFed<(U, Self)>) => |call, items| {
            let (pass, ty) = (call.pass(&items), call.output.clone());
            collect(call, pass, &ty)
        };
    }
    impl[T] Iter<T, Unordered> {
        "collect" where IsCollectedUnordered<(T, O)> => |call, items| {
            let (pass, ty) = (call.pass(&items), call.output.clone());
            collect(call, pass, &ty)
        };
    }
}

fn collect(context: &mut Context, pass: Pass, ty: &Type) -> Value {
    let pass = pass.settled(context);
    let (is_filled, content, inner) = match ty {
        Type::Option(_) => {
            let (present, content) = pass.item.option();
            (present, content, ty.inner())
        }
        Type::Enum(_) => {
            let Parts { is_ok, value, .. } = Parts::of(&pass.item);
            (is_ok, value, ok_type(ty))
        }
        _ => return gathered(&pass, ty).with_faults(&pass.exhaust(context)),
    };
    // Rust stops at the first `None` or `Err`.
    let (has_gap, gap) = pass.clone().keep(&is_filled.not()).first(context).option();
    let value = gathered(&pass.yielding(content), &inner).with_faults(has_gap.faults());
    match ty {
        Type::Option(_) => value.some_if(has_gap.not()),
        _ => Parts { is_ok: has_gap.not(), value, error: Parts::of(&gap).error }.joined(ty),
    }
}

/// The items as a collection of type `ty`.
fn gathered(pass: &Pass, ty: &Type) -> Value {
    let collection = match ty {
        Type::String => pass.items().joined_by(""),
        Type::Set(_) => distinct(&pass.gather(pass.item.key())),
        Type::Map(..) => {
            let [key, value] = pass.item.pair();
            let entry = Expr::structure([("key", key.key()), ("value", value.pack())]);
            last_wins(&pass.gather(entry), ty)
        }
        _ => pass.items(),
    };
    Value::Scalar(ty.clone(), collection)
}

/// The set of an array's elements.
pub(crate) fn distinct(array: &Expr) -> Expr {
    sql!(array_distinct(array) -> array.ty().clone())
}

/// The map of type `ty` with these entries, of which a later one replaces an earlier.
pub(crate) fn last_wins(entries: &Expr, ty: &Type) -> Expr {
    let entries = array::reversed(entries);
    let identity = |pass: &Pass| pass.item.pair()[0].ordinal();
    let all = Pass::over(&entries, &ty.inner());
    let keys = all.each(identity(&all));
    let mut pass = Pass::over(&entries, &ty.inner());
    let is_first = array::place(&keys, identity(&pass)).equals(pass.index().plus(1));
    // The engines raise on a NULL key, which garbage may have.
    let has_key = pass.element.field(0).is_not_null();
    map_from_entries(&pass.keep(&is_first.and(has_key)).survivors())
}
