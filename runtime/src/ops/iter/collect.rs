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
    /// An item for which the `FromIterator` and `Extend` of `Collection` are known.
    Collects<Collection> as IsCollected:
    "Colure cannot collect `{Self}` into `{Collection}`",
    "its `FromIterator` could be hand-written, or has no counterpart in the engine",
    "collect into a `Vec`, a `String`, a set, a map whose key is no `Option`, or an `Option` or a `Result` of one",
}

/// As [`Collects`], for a collection that takes every item.
pub trait Fills<Collection> {}
grant!(Fills<_>: @[T] (T, Vec<T>), (char, String), (String, String), @[T] (T, HashSet<T>), @[T] (T, BTreeSet<T>));
grant!(Fills<_>: @[K: NotOption, V] ((K, V), HashMap<K, V>), @[K: NotOption, V] ((K, V), BTreeMap<K, V>));
grant!(Collects<_>: @[T: Fills<C>, C] (T, C));
grant!(Collects<_>: @[T: Fills<C>, C] (Option<T>, Option<C>), @[T: Fills<C>, C, E] (Result<T, E>, Result<C, E>));

requirement! {
    /// An item of a `Collection` that is the same in whatever order it is filled.
    CollectsUnordered<Collection> as IsCollectedUnordered:
    "Colure cannot collect the items of a hash map or a hash set into `{Collection}`",
    "the result would depend on their order, which is unspecified",
    "collect into a `BTreeSet`, which is sorted, or make the source a `BTreeMap` or a `BTreeSet`",
}
grant!(CollectsUnordered<_>: @[T] (T, HashSet<T>), @[T] (T, BTreeSet<T>));

requirement! {
    /// An item that can be split between two collections.
    Splits<Halves> as IsSplit:
    "Colure cannot split items of `{Self}` into `{Halves}`",
    "their `Extend` could be hand-written",
    "split them into two `Vec`s",
}
grant!(Splits<_>: @[T] (T, (Vec<T>, Vec<T>)), (char, (String, String)));

requirement! {
    /// A pair whose halves can each fill a collection.
    Unzips<Halves> as IsUnzipped:
    "Colure cannot unzip `{Self}` into `{Halves}`",
    "their `Extend` could be hand-written",
    "unzip them into two `Vec`s",
}
grant!(Unzips<_>: @[A, B] ((A, B), (Vec<A>, Vec<B>)));

requirement! {
    /// An iterable type whose items can fill `Collection`.
    Feeds<Collection> as IsFed:
    "Colure cannot fill `{Collection}` from `{Self}`",
    "the `Extend` or `FromIterator` for these items could be hand-written",
    "`map` the items to the collection's own type first",
}

/// Implements `Feeds` for each source type, given the type of its items.
macro_rules! feeds {
    ($([$($generic:ident),*] $source:ty => $item:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generic,)* C> Feeds<C> for $source where $item: Fills<C> {}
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
    // The engines raise on a NULL key, which a row that Rust never brings here may have.
    let has_key = pass.element.field(0).is_not_null();
    map_from_entries(&pass.keep(&is_first.and(has_key)).survivors())
}
