//! What can be iterated.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::{Range, RangeFrom, RangeInclusive};

use super::{End, InOrder, Iter, Lazy, Pass, Unordered, array, sort};
use crate::check::{grant, methods, requirement};
use crate::expr::Expr;
use crate::ops::number::integer::Integer;
use crate::ops::result::Parts;
use crate::program::Context;
use crate::types::Type;
use crate::value::{Value, map_entries};

requirement! {
    /// A type whose `IntoIterator` is known, and has an order.
    Sequence as IsSequence:
    "Colure does not know the order of the items in `{Self}`",
    "a hash map or a hash set has none that the engine could follow, and an `IntoIterator` could be hand-written",
    "use a `Vec`, an `Option`, a `BTreeMap`, a `BTreeSet`, a range of integers with both ends, or an iterator over one",
}
grant!(Sequence: @[T] Vec<T>, @[T] Option<T>, @[T] Iter<T, InOrder>, @[T] BTreeSet<T>, @[K, V] BTreeMap<K, V>);
grant!(Sequence: @[T, E] Result<T, E>, @[T: Integer] Range<T>, @[T: Integer] RangeInclusive<T>);

requirement! {
    /// A [`Sequence`], or an unbounded range such as `0..`.
    Zips as IsZipped:
    "Colure does not know the order of the items in `{Self}`",
    "a hash map or a hash set has none that the engine could follow, and an `IntoIterator` could be hand-written",
    "use a `Vec`, an `Option`, a `BTreeMap`, a `BTreeSet`, a range of integers, or an iterator over one",
}
grant!(Zips: @[T: Sequence] T, @[T: Integer] RangeFrom<T>);

requirement! {
    /// A type whose `IntoIterator` is known.
    Collection as IsCollection:
    "Colure does not know the items in `{Self}`",
    "its `IntoIterator` could be hand-written",
    "use a `Vec`, an `Option`, a map, a set, a range of integers with both ends, or an iterator over one",
}
grant!(Collection: @[T: Sequence] T, @[T] Iter<T, Unordered>, @[T] HashSet<T>, @[K, V] HashMap<K, V>);

requirement! {
    /// No type implements this, so methods that depend on hash order are always refused.
    HashOrderFree as IsHashOrderFree:
    "this depends on the order of a hash map or a hash set, which is unspecified",
    "the engine meets the items in another order than Rust",
    "make it a `BTreeMap` or a `BTreeSet`, or `collect` the items into a `BTreeSet` first",
}

methods! {
    impl[T] Option<T> {
        "iter" | "into_iter" | "for" => |_, option| Lazy::of(&option).into();
    }
    impl[T] T {
        "iter::once" => |_, item| Lazy::of(&item.some_if(true)).into();
    }
    impl[T] Iter<T, Unordered> {
        "next" | "last" | "nth" | "find" | "find_map" | "position" | "take" | "skip" | "take_while" | "skip_while"
            | "map_while" | "step_by" | "enumerate" | "zip" | "peekable" | "for" | "fold" | "reduce" | "partition"
            | "unzip" | "min_by" | "max_by" | "min_by_key" | "max_by_key" | "product"
            where IsHashOrderFree<T> => |_| Value::Never;
    }
    impl[T] HashSet<T> {
        "for" where IsHashOrderFree<T> => |_| Value::Never;
    }
    impl[K, V] HashMap<K, V> {
        "for" where IsHashOrderFree<K> => |_| Value::Never;
    }
}

/// The most integers that a range may yield. The engine holds them all at once, for each row.
const MAX_RANGE: i32 = 100_000;

impl Lazy {
    /// `into_iter` of a [`Collection`]. Sets and maps come sorted.
    pub(crate) fn of(value: &Value) -> Self {
        match value.clone() {
            Value::Iter(lazy, made) => lazy.with_faults(made.faults()),
            Value::Option(present, content) => Self::new(content.ty(), move |cx, _| {
                let only = cx.under(&present, |cx| cx.array(&[(*content).clone()], &content.ty()));
                Pass::over(&only, &content.ty()).keep(&present)
            }),
            Value::Scalar(Type::Set(_), _) => {
                Self::unordered(value).select(|_, pass| sort::by(&pass, &pass.item))
            }
            Value::Scalar(Type::Map(..), _) => Self::unordered(value)
                .select(|_, pass| sort::by(&pass, pass.item.field("0").unwrap_or(&Value::Never))),
            result @ Value::Enum(..) => {
                let Parts { is_ok, value, .. } = Parts::of(&result);
                Self::of(&value.some_if(is_ok))
            }
            range @ Value::Struct(..) => {
                let item = range.field("start").map_or(Type::Bool, Value::ty);
                Self::new(item.clone(), move |cx, _| integers(cx, &range, &item))
            }
            _ => Self::unordered(value),
        }
    }

    /// The elements of a list, a set or a map, in the order in which they are stored.
    pub(crate) fn unordered(collection: &Value) -> Self {
        let collection = collection.clone();
        let Type::Map(key, value) = collection.ty() else {
            return Self::new(collection.ty().inner(), move |_, _| Pass::of(&collection));
        };
        let pair = Type::tuple([(*key).clone(), (*value).clone()]);
        Self::new(pair.clone(), move |_, _| {
            let pass = Pass::over(&map_entries(&collection.expr()), &collection.ty().inner());
            let entry = Value::unpack(&pair, &pass.element);
            pass.yielding(entry)
        })
    }
}

impl Context {
    /// A pass over a [`Collection`], from its front.
    pub(crate) fn pass(&mut self, items: &Value) -> Pass {
        Lazy::of(items).open(self, End::Front)
    }

    /// The items of anything that can be iterated, as a list.
    pub fn listed(&mut self, items: &Value) -> Value {
        self.pass(items).list(self)
    }
}

fn integers(context: &mut Context, range: &Value, item: &Type) -> Pass {
    let Some(start) = range.field("start").map(Value::expr) else {
        return Pass::over(&Expr::invalid("a range without a start"), item);
    };
    let (end, extra) = match range.field("last") {
        Some(last) => (last.expr(), 1),
        None => (range.field("end").unwrap_or(&Value::Never).expr(), 0),
    };
    let count = end.at_least(&start).is_true().select(end.minus(&start).plus(extra), 0);
    let fits = count.at_most(MAX_RANGE).is_true();
    let message = format!("a range that is iterated has more than {MAX_RANGE} integers");
    let faults = context.unheld(&fits.not(), &message);
    // The engine may evaluate this on rows where Rust would not, so make the range empty there.
    let is_reached = Expr::all(context.path()).without_faults().is_true();
    let offsets = array::positions(&fits.and(is_reached).select(count, 0));
    let pass = Pass::over(&offsets.with_faults(&faults), &Type::Int(crate::types::Int::I64));
    let integer = start.plus(&pass.element).try_cast(item.stored());
    pass.yielding(Value::Scalar(item.clone(), integer))
}
