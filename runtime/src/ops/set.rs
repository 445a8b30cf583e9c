//! `HashSet` and `BTreeSet`, as arrays without repeats in any order.

use std::collections::{BTreeSet, HashSet};

use super::general::AreAlike;
use super::iter::{IsCollection, IsFed, Lazy, Pass, array, contains, distinct};
use crate::check::methods;
use crate::expr::Expr;
use crate::program::{Call, Context};
use crate::value::Value;

methods! {
    impl[T] HashSet<T> | BTreeSet<T> {
        "new" | "with_capacity" => |call| call.scalar(Expr::zero(&call.output.narrowest()));
        "len" => |call, set| Value::usize(size(call, &set));
        "is_empty" => |call, set| Value::bool(size(call, &set).equals(0));
        "contains" [U](Self, U) where AreAlike<(T, U)> => |_, set, wanted| Value::bool(contains(&set, &wanted));
        "is_subset" => |_, set, other| Value::bool(is_empty(&among(&set, &other, false)));
        "is_superset" => |_, set, other| Value::bool(is_empty(&among(&other, &set, false)));
        "is_disjoint" => |_, set, other| Value::bool(is_empty(&among(&set, &other, true)));
        "insert" as Mutates => |call, set, new| {
            let added = call.array(std::slice::from_ref(&new), &set.ty().inner());
            call.receiver = Some(union(call, &set, &Value::list(set.ty().inner(), added)));
            Value::bool(contains(&set, &new).not())
        };
        "remove" [U](Self, U) as Mutates where AreAlike<(T, U)> => |call, set, old| {
            let pass = Pass::of(&set);
            let differs = pass.item.equals(&old).not();
            call.receiver = Some(Value::Scalar(set.ty(), pass.keep(&differs).survivors()));
            Value::bool(contains(&set, &old))
        };
        "extend" [U](Self, U) as Mutates where (IsCollection<U>, IsFed<(U, Self)>) => |call, set, more| {
            let more = call.listed(&more);
            call.receiver = Some(union(call, &set, &more));
            Value::unit()
        };
    }
    impl[T] HashSet<T> {
        "iter" | "into_iter" => |_, set| unordered(&set);
        "intersection" => |_, set, other| unordered(&among(&set, &other, true));
        "difference" => |_, set, other| unordered(&among(&set, &other, false));
        "union" => |call, set, other| unordered(&union(call, &set, &other));
    }
    impl[T] BTreeSet<T> {
        "iter" | "into_iter" | "for" => |_, set| Lazy::of(&set).into();
        "intersection" => |_, set, other| Lazy::of(&among(&set, &other, true)).into();
        "difference" => |_, set, other| Lazy::of(&among(&set, &other, false)).into();
        "union" => |call, set, other| Lazy::of(&union(call, &set, &other)).into();
        "first" => |call, set| call.pass(&set).first(call);
        "last" => |call, set| call.pass(&Lazy::of(&set).rev().into()).first(call);
    }
}

fn size(call: &Call<'_>, set: &Value) -> Expr {
    call.aggregates.size_of(&set.expr()).unwrap_or_else(|| set.expr().count())
}

fn is_empty(set: &Value) -> Expr {
    set.expr().count().equals(0)
}

fn unordered(set: &Value) -> Value {
    Value::list(set.ty().inner(), set.expr())
}

/// The set's elements that are, or are not, in `other`.
fn among(set: &Value, other: &Value, wanted: bool) -> Value {
    let pass = Pass::of(set);
    let test = contains(other, &pass.item).equals(wanted);
    Value::Scalar(set.ty(), pass.keep(&test).survivors())
}

fn union(context: &mut Context, set: &Value, more: &Value) -> Value {
    let all = array::joined(context, &[set.expr(), array::of(more)]);
    from_array(&Value::Scalar(set.ty(), all))
}

/// The set of the elements in a set's array, which may repeat.
pub(super) fn from_array(set: &Value) -> Value {
    let pass = Pass::of(set);
    Value::Scalar(set.ty(), distinct(&pass.gather(pass.item.key())))
}
