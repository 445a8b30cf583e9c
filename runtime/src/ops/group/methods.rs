//! The iterator methods that have one answer whatever the order of the rows.

use std::collections::{BTreeSet, HashSet};

use chrono::TimeDelta;
use rust_decimal::Decimal;

use super::extremes::End;
use super::{FrameRows, Group, Rows};
use crate::check::{
    Closure, HasExactClone, HasExactEq, IsOrdinal, Isolated, grant, methods, requirement,
};
use crate::expr::{Expr, Faults};
use crate::ops::iter::{InFrame, InGroup, InStream, InWindow, Iter};
use crate::ops::number::integer::Integer;
use crate::program::{Call, Context};
use crate::types::{Struct, Type};
use crate::value::Value;

requirement! {
    /// No type implements this, so methods that depend on the order of a group are always refused.
    OrderFree as IsOrderFree:
    "this depends on the order of a group's rows, which is unspecified",
    "the engine meets the rows in any order",
    "pick a row with `min_by_key` or `max_by_key` (a float key as `Ordered(x)`), or `collect` into a `Vec` and sort that",
    "in place of a `for` loop, write one `sum`, `count`, `min` or `max` for each result",
}

requirement! {
    /// An item that adds up to a `Total`.
    Sums<Total> as IsSum:
    "Colure cannot add up `{Self}` into `{Total}` exactly",
    "only numbers and durations are added up, each to its own type",
    "map each row to a number first",
}
grant!(Sums<_>: @[T: Integer] (T, T), (f32, f32), (f64, f64), (Decimal, Decimal), (TimeDelta, TimeDelta));

requirement! {
    /// An item that a group's rows can fill a `Collection` with.
    Gathers<Collection> as IsGathered:
    "Colure cannot collect a group's `{Self}` into `{Collection}`",
    "the result would depend on the order of the rows",
    "collect into a `Vec`, a `HashSet` or a `BTreeSet`",
}
grant!(Gathers<_>: @[T] (T, Vec<T>), @[T] (T, HashSet<T>), @[T] (T, BTreeSet<T>));
// This one is for `partition`, which splits the items into two `Vec`s.
grant!(Gathers<_>: @[T] (T, (Vec<T>, Vec<T>)));

requirement! {
    /// A pair of an iterator over rows and a closure that can run on each of them.
    PerRow as IsPerRow:
    "a closure over a window's frame, a subtotal or a stream's group cannot use the variables around it",
    "the engine computes it once for each row, not once for each frame or subtotal that the row is in",
    "aggregate the rows first, then combine the result with those variables",
    "so does a stream, as each row arrives: there `rows.to_vec()` keeps the rows until their window closes",
}
grant!(PerRow: @[T, F] (Iter<T, InGroup>, F), @[T, R, Shape] (Iter<T, InWindow>, Closure<R, Isolated, Shape>));
grant!(PerRow: @[T, R, Shape] (Iter<T, InFrame>, Closure<R, Isolated, Shape>));
grant!(PerRow: @[T, R, Shape] (Iter<T, InStream>, Closure<R, Isolated, Shape>));

requirement! {
    /// An iterator over rows whose engine can gather them into a `Collection`.
    Keeps<Collection> as IsKept:
    "a stream cannot count or collect the distinct values of a group",
    "the engine has no distinct aggregate over a stream",
    "write `approx_distinct_count()`, or remove the duplicates first with `distinct_within_watermark`",
    "for an exact count, `collect` into a `Vec`, which keeps every value until its window closes, and make the set from that",
}
grant!(Keeps<_>: @[T, O] (Iter<T, InGroup>, O), @[T, O] (Iter<T, InWindow>, O), @[T, O] (Iter<T, InFrame>, O));
grant!(Keeps<_>: @[T, U] (Iter<T, InStream>, Vec<U>));

requirement! {
    /// An `Option`.
    Optional as IsOption:
    "Colure cannot flatten a group's rows of type `{Self}`",
    "an aggregate takes one value from each row",
    "aggregate each row's list first, as in `map(|r| r.items.len()).sum()`, or `flat_map` the dataset before `group_by`",
}
grant!(Optional: @[T] Option<T>);

grant!(crate::check::ExactClone: @[T] Iter<T, InStream>);
grant!(crate::check::ExactClone: @[T] Iter<T, InGroup>, @[T] Iter<T, InWindow>, @[T] Iter<T, InFrame>);

methods! {
    impl[T] Group<T> | Group<T, InStream> | Group<T, InWindow> | FrameRows<'static, T> {
        "iter" | "into_iter" as Aggregates => |_, rows| rows;
        "len" as Aggregates => |call, rows| Value::usize(rows.rows().count(call));
        "is_empty" as Aggregates => |call, rows| Value::bool(rows.rows().count(call).equals(0));
        "contains" as Aggregates where HasExactEq<T> => |call, rows, wanted| {
            let rows = rows.rows();
            Value::bool(rows.keep(&rows.item.equals(&wanted)).exists(call))
        };
        "to_vec" as Aggregates where HasExactClone<T> => |call, rows| {
            let ty = call.output.clone();
            let rows = collect(call, &rows.rows(), &ty);
            crate::ops::general::copy(call, rows)
        };
        "first" | "last" | "get" | "[]" | "for" | "windows" | "chunks" where IsOrderFree<T> => |_| Value::Never;
    }
    impl[T] Iter<T, InGroup> | Iter<T, InStream> | Iter<T, InWindow> | Iter<T, InFrame> {
        "copied" | "into_iter" => |_, rows| rows;
        "clone"::Repeated as Aggregates => |_, rows| rows;
        "cloned" where HasExactClone<T> => |call, rows| crate::ops::general::copy(call, rows);
        "map" [F](Self, F) where IsPerRow<(Self, F)> => |call, rows, change| rows.rows().map(call, &change).into();
        "filter" [F](Self, F) where IsPerRow<(Self, F)> => |call, rows, test| rows.rows().filter(call, &test).into();
        "filter_map" [F](Self, F) where IsPerRow<(Self, F)> => |call, rows, change| {
            rows.rows().map(call, &change).present().into()
        };
        "flatten" where IsOption<T> => |_, rows| rows.rows().present().into();
        "count" as Aggregates => |call, rows| Value::usize(rows.rows().count(call));
        "sum" as Aggregates where IsSum<(T, O)> => |call, rows| rows.rows().sum(call);
        "min" as Aggregates where IsOrdinal<T> => |call, rows| extreme(call, &rows.rows(), End::Least);
        "max" as Aggregates where IsOrdinal<T> => |call, rows| extreme(call, &rows.rows(), End::Greatest);
        "min_by_key" [K, Reads, Shape](Self, Closure<K, Reads, Shape>) as Aggregates
            where (IsOrdinal<K>, IsPerRow<(Self, Closure<K, Reads, Shape>)>)
            => |call, rows, key| extreme_by_key(call, &rows, &key, End::Least);
        "max_by_key" [K, Reads, Shape](Self, Closure<K, Reads, Shape>) as Aggregates
            where (IsOrdinal<K>, IsPerRow<(Self, Closure<K, Reads, Shape>)>)
            => |call, rows, key| extreme_by_key(call, &rows, &key, End::Greatest);
        "any" [F](Self, F) as Aggregates where IsPerRow<(Self, F)> => |call, rows, test| {
            Value::bool(rows.rows().filter(call, &test).exists(call))
        };
        "all" [F](Self, F) as Aggregates where IsPerRow<(Self, F)> => |call, rows, test| {
            let (rows, passed) = rows.rows().apply(call, &test);
            Value::bool(rows.keep(&passed.expr().not()).exists(call).not())
        };
        "collect" as Aggregates where (IsGathered<(T, O)>, IsKept<(Self, O)>) => |call, rows| {
            let ty = call.output.clone();
            collect(call, &rows.rows(), &ty)
        };
        "partition" [F](Self, F) as Aggregates where (IsGathered<(T, O)>, IsPerRow<(Self, F)>) => |call, rows, test| {
            let ((rows, passed), [half, _]) = (rows.rows().apply(call, &test), Value::garbage(&call.output).pair());
            Value::tuple([passed.expr(), passed.expr().not()].map(|side| collect(call, &rows.keep(&side), &half.ty())))
        };
        "nth" | "try_fold" | "position" | "take" | "skip" | "take_while" | "skip_while"
            | "step_by" | "enumerate" | "zip" | "scan" | "for" | "for_each" | "min_by" | "max_by"
            where IsOrderFree<T> => |_| Value::Never;
    }
    impl[T] Iter<T, InGroup> | Iter<T, InStream> | Iter<T, InWindow> {
        "next" | "last" | "find" | "find_map" | "rev" where IsOrderFree<T> => |_| Value::Never;
    }
}

/// A fault if the key contains a `Reverse`. Rustc refuses that for a group, but it can still get
/// here through a helper that was checked for a list.
fn ascending(context: &mut Context, key: &Value) -> Faults {
    let is_reversed = key.ty().contains(&|ty| ty.marker() == Some(Struct::REVERSE));
    let text =
        "a group's least or greatest row cannot be found by a `Reverse`: swap `min` and `max`";
    context.unheld(&is_reversed.into(), text)
}

fn extreme(context: &mut Context, rows: &Rows, end: End) -> Value {
    rows.extreme(context, end).with_faults(&ascending(context, &rows.item))
}

fn extreme_by_key(context: &mut Context, rows: &Value, key: &Value, end: End) -> Value {
    let (rows, key) = rows.rows().apply(context, key);
    rows.extreme_by(context, end, &key).with_faults(&ascending(context, &key))
}

fn collect(call: &mut Call<'_>, rows: &Rows, ty: &Type) -> Value {
    let is_set = matches!(ty, Type::Set(_));
    let packed = if is_set { rows.item.key() } else { rows.item.pack() };
    // The engines' collect functions skip NULL, so wrap an `Option` in a struct to keep its
    // `None`s.
    let wrapped = rows.item.ty().is_nullable();
    let element = if wrapped { Expr::structure([(Type::VALUE, packed)]) } else { packed };
    let function = if is_set { "collect_set" } else { "collect_list" };
    let array = rows.gather(call, function, &element);
    let array = if wrapped { array.transform(|item| item.field(0)) } else { array };
    if is_set && matches!(rows.frame, None | Some(super::Extent::Rows(None, None))) {
        let size = rows.count_distinct(call);
        call.aggregates.sizes.push((array.clone(), size));
    }
    Value::Scalar(ty.clone(), array)
}
