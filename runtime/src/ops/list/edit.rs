//! Changing a `Vec`.

use super::{all_but_last, is_filled, last, like, message, neighbours};
use crate::check::{Closure, HasExactClone, HasExactEq, HasExactOrd, methods};
use crate::expr::Expr;
use crate::ops::iter::{IsFed, IsSequence, Pass, array, sort};
use crate::program::{Call, Context};
use crate::types::Type;
use crate::value::Value;

/// What the macro writes for a change to `list[position]`, in code that is only type-checked.
#[allow(missing_docs)]
pub trait Elements<T> {
    fn __colure_element(&self, _position: usize) -> T {
        unreachable!("a translated closure is never called")
    }

    fn __colure_set(&mut self, _position: usize, _element: T) {}
}

impl<T> Elements<T> for [T] {}

/// The most elements of `vec![value; count]`. The engine holds them all at once, for each row.
const MAX_REPEATS: i32 = 100_000;

methods! {
    impl[T] T {
        "[;]" where HasExactClone<T> => |call, value, count| {
            let element = call.output.inner();
            let all = repeated(call, value, &count.expr(), &element);
            call.scalar(all)
        };
    }
    impl[T] Vec<T> {
        "__colure_set" as Mutates => |call, list, place, new| {
            let (all, place) = (array::of(&list), place.expr());
            let new = call.array(&[new], &list.ty().inner());
            join(call, &list, &[array::take(&all, &place), new, array::skip(&all, place.plus(1))])
        };
        "push" as Mutates => |call, list, new| {
            let new = call.array(&[new], &list.ty().inner());
            join(call, &list, &[array::of(&list), new])
        };
        "extend" [U](Self, U) as Mutates where (IsSequence<U>, IsFed<(U, Self)>) => |call, list, more| {
            let more = call.listed(&more);
            join(call, &list, &[array::of(&list), array::of(&more)])
        };
        "extend_from_slice" as Mutates where HasExactClone<T> => |call, list, more| {
            let more = crate::ops::general::copy(call, more);
            join(call, &list, &[array::of(&list), array::of(&more)])
        };
        "insert" as Mutates => |call, list, place, new| {
            let (all, place) = (array::of(&list), place.expr());
            let text = message(&["insertion index (is ", ") should be <= len (is ", ")"], &[&place, &all.count()]);
            let faults = call.panic_if(&place.above(all.count()), text);
            let new = call.array(&[new], &list.ty().inner()).with_faults(&faults);
            join(call, &list, &[array::take(&all, &place), new, array::skip(&all, &place)])
        };
        "remove" as Mutates => |call, list, place| {
            let (all, place) = (array::of(&list), place.expr());
            let text = message(&["removal index (is ", ") should be < len (is ", ")"], &[&place, &all.count()]);
            let place = place.with_faults(&call.panic_if(&place.at_least(all.count()), text));
            join(call, &list, &[array::take(&all, &place), array::skip(&all, place.plus(1))]);
            array::element(&list, place)
        };
        "pop" as Mutates => |call, list| {
            call.receiver = Some(all_but_last(&list));
            last(&list).some_if(is_filled(&list))
        };
        "truncate" as Mutates => |call, list, length| set(call, &list, array::take(&array::of(&list), length.expr()));
        "resize" as Mutates where HasExactClone<T> => |call, list, length, value| {
            let added = repeated(call, value, &length.expr().minus(array::length(&list)), &list.ty().inner());
            join(call, &list, &[array::take(&array::of(&list), length.expr()), added])
        };
        "swap" as Mutates => |call, list, a, b| {
            let (a, b, length, mut pass) = (a.expr(), b.expr(), array::length(&list), Pass::of(&list));
            let faults = [&a, &b].map(|at| {
                call.panic_if(&at.at_least(&length), message(&["index out of bounds: the len is ", " but the index is "], &[&length, at]))
            });
            let at = pass.index();
            let from = Expr::case([(at.equals(&a), b.clone()), (at.equals(&b), a.clone())], at);
            set(call, &list, pass.each(array::of(&list).at(from)).with_faults(&faults[0].union(&faults[1])))
        };
        "clear" as Mutates => |call, list| set(call, &list, Expr::zero(array::of(&list).ty()));
        "reverse" as Mutates => |call, list| set(call, &list, array::reversed(&array::of(&list)));
        "retain" as Mutates => |call, list, test| {
            let mut pass = Pass::of(&list);
            let passed = pass.test(call, &test);
            let kept = pass.keep(&passed).list(call);
            set(call, &list, kept.expr())
        };
        "sort" | "sort_unstable" as Mutates where HasExactOrd<T> => |call, list| {
            let pass = Pass::of(&list);
            set(call, &list, sort::by(&pass, &pass.item).items())
        };
        "sort_by_key" | "sort_unstable_by_key" | "sort_by_cached_key" [K, Reads, Shape](Self, Closure<K, Reads, Shape>)
            as Mutates where HasExactOrd<K> => |call, list, key| {
            let (pass, key, faults) = keyed(call, &list, &key);
            set(call, &list, sort::by(&pass, &key).items().with_faults(&faults))
        };
        "sort_by" | "sort_unstable_by" as Mutates => |call, list, order| {
            let sorted = sort::with(call, &list, &order);
            set(call, &list, sorted.expr())
        };
        "dedup" as Mutates where HasExactEq<T> => |call, list| set(call, &list, dedup(&list, &list));
        "dedup_by_key" [K, Reads, Shape](Self, Closure<K, Reads, Shape>) as Mutates where HasExactEq<K> => |call, list, key| {
            let (pass, key, faults) = keyed(call, &list, &key);
            set(call, &list, dedup(&list, &Value::list(key.ty(), pass.each(key.pack()))).with_faults(&faults))
        };
    }
}

/// An array of `count` copies, or of none if that is negative.
fn repeated(call: &mut Call<'_>, value: Value, count: &Expr, element: &Type) -> Expr {
    let too_many = count.above(MAX_REPEATS);
    let faults =
        call.unheld(&too_many, &format!("a value is repeated more than {MAX_REPEATS} times"));
    let once = crate::ops::general::copy(call, value);
    let once = call.array(&[once], element);
    let count = too_many.not().is_true().select(count.as_count(MAX_REPEATS), 0);
    crate::sql!(array_repeat(once.at(0), count) -> once.ty().clone()).with_faults(&faults)
}

fn set(call: &mut Call<'_>, list: &Value, array: Expr) -> Value {
    call.receiver = Some(like(list, array));
    Value::unit()
}

fn join(call: &mut Call<'_>, list: &Value, parts: &[Expr]) -> Value {
    let joined = array::joined(call, parts);
    set(call, list, joined)
}

/// A pass over the list with each element's key, and the faults of computing the keys.
fn keyed(context: &mut Context, list: &Value, key: &Value) -> (Pass, Value, crate::expr::Faults) {
    let mut pass = Pass::of(list);
    let key = pass.apply(context, key);
    // Rust never calls the closure on a list of one element, so it cannot panic there.
    let faults = context.under(&array::length(list).above(1), |cx| pass.exhaust(cx));
    (pass, key, faults)
}

/// The list's elements whose key differs from the one before.
fn dedup(list: &Value, keys: &Value) -> Expr {
    let (mut pass, previous) = neighbours(keys);
    let is_repeated = pass.kept.and(pass.item.equals(&previous));
    pass.kept = is_repeated.not();
    match list.expr().id() == keys.expr().id() {
        true => pass.survivors(),
        false => {
            let element = array::of(list).at(pass.index());
            pass.gather(element)
        }
    }
}
