//! Reading a `Vec`, a slice or an array.

mod edit;

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

pub use edit::Elements;

use super::iter::{Lazy, Pass, array, contains};
use crate::check::{HasExactClone, HasExactEq, HasExactOrd, grant, methods, requirement};
use crate::expr::{Comparison, Expr};
use crate::program::Call;
use crate::sql;
use crate::types::{Int, SqlType, Type};
use crate::value::Value;

requirement! {
    /// A type that the standard library indexes slices by.
    Position as IsPosition:
    "Colure does not know how `{Self}` indexes a list",
    "its `Index` could be hand-written",
    "index by a `usize` or by a range",
}
grant!(Position: usize, Range<usize>, RangeInclusive<usize>, RangeFrom<usize>, RangeTo<usize>);
grant!(Position: RangeToInclusive<usize>, RangeFull);

requirement! {
    /// An element that, put end to end, gives a `Whole`.
    Joins<Whole> as IsJoined:
    "Colure cannot join elements of `{Self}` into `{Whole}`",
    "the elements' `Borrow` or `Clone` could be hand-written, or the engine has no such join",
    "`join` strings, and `concat` strings or `Vec`s",
}
grant!(Joins<_>: (String, String), @[T: crate::check::ExactClone] (Vec<T>, Vec<T>));

requirement! {
    /// A list whose `AsRef` for `View` is known.
    Views<View> as IsView:
    "Colure does not know how `{Self}` is viewed as `{View}`",
    "its `AsRef` could be hand-written",
    "write `as_slice`",
}
grant!(Views<_>: @[T] (Vec<T>, Vec<T>));

methods! {
    impl[T] Vec<T> {
        "new" | "with_capacity" => |call| {
            let element = call.output.inner();
            Value::list(element.clone(), call.array(&[], &element))
        };
        "as_slice" | "iter" | "into_iter" | "for" | "into_vec" | "into_boxed_slice" => |_, list| list;
        "as_ref" where IsView<(Self, O)> => |_, list| list;
        "to_vec" where HasExactClone<T> => |call, list| crate::ops::general::copy(call, list);
        "len" => |_, list| Value::usize(array::length(&list));
        "is_empty" => |_, list| Value::bool(array::length(&list).equals(0));
        "first" => |_, list| array::element(&list, 0).some_if(is_filled(&list));
        "last" => |_, list| last(&list).some_if(is_filled(&list));
        "get" [I](Self, I) where IsPosition<I> => |_, list, position| {
            let (part, failures) = index(&list, &position);
            part.some_if(Expr::any(failures.into_iter().map(|(fails, _)| fails)).not())
        };
        "[]" | "__colure_element" [I](Self, I) where IsPosition<I> => |call, list, position| {
            let (part, failures) = index(&list, &position);
            failures.into_iter().fold(part, |part, (fails, message)| part.with_faults(&call.panic_if(&fails, message)))
        };
        "split_first" => |_, list| {
            let rest = like(&list, array::skip(&array::of(&list), 1));
            Value::tuple([array::element(&list, 0), rest]).some_if(is_filled(&list))
        };
        "split_last" => |_, list| Value::tuple([last(&list), all_but_last(&list)]).some_if(is_filled(&list));
        "split_at" => |call, list, middle| {
            let (all, middle) = (array::of(&list), middle.expr());
            let faults = call.panic_if(&middle.above(all.count()), "mid > len");
            Value::tuple([array::take(&all, &middle), array::skip(&all, &middle)].map(|half| like(&list, half))).with_faults(&faults)
        };
        "contains" where HasExactEq<T> => |_, list, wanted| Value::bool(contains(&list, &wanted));
        "starts_with" where HasExactEq<T> => |_, list, start| {
            Value::bool(like(&list, array::take(&array::of(&list), array::length(&start))).equals(&start))
        };
        "ends_with" where HasExactEq<T> => |_, list, end| {
            let before = array::length(&list).minus(array::length(&end));
            Value::bool(like(&list, array::skip(&array::of(&list), before)).equals(&end))
        };
        "is_sorted" where HasExactOrd<T> => |_, list| {
            let (pass, previous) = neighbours(&list);
            Value::bool(pass.exists(pass.kept.and(previous.compare(Comparison::Le, &pass.item).not())).not())
        };
        "partition_point" => |call, list, test| {
            let mut pass = Pass::of(&list);
            let passed = pass.test(call, &test);
            let (verdicts, fails) = (pass.each(passed), pass.exists(pass.faults.occurs()));
            let count = verdicts.keep(Expr::clone).count();
            let is_mixed = array::skip(&verdicts, &count).exists(Expr::clone).or(fails);
            let problem = "Rust does not specify `partition_point` of a list that is not partitioned, or whose test may panic";
            Value::usize(count.with_faults(&call.unheld(&is_mixed.is_true(), problem)))
        };
        "concat" where IsJoined<(T, O)> => |call, list| match call.output {
            Type::String => Value::text(sql!(array_join(list.expr(), "") -> SqlType::String)),
            _ => Lazy::of(&list).flatten(call.output.inner()).open(call, super::iter::End::Front).list(call),
        };
        "windows" => |call, list, size| {
            let count = array::length(&list).minus(size.expr()).plus(1);
            pieces(call, &list, &size.expr(), &count, 1.into(), "window size must be non-zero")
        };
        "chunks" => |call, list, size| {
            let count = array::length(&list).minus(1).quotient(size.expr()).plus(1);
            pieces(call, &list, &size.expr(), &is_filled(&list).select(count, 0), size.expr(), NO_CHUNK)
        };
        "chunks_exact" => |call, list, size| {
            pieces(call, &list, &size.expr(), &array::length(&list).quotient(size.expr()), size.expr(), NO_CHUNK)
        };
    }
    impl[] Vec<String> {
        "join" => |_, list, separator| Value::text(sql!(array_join(list.expr(), separator.expr()) -> SqlType::String));
    }
}

const NO_CHUNK: &str = "chunk size must be non-zero";

/// A list of the same type as `list`.
fn like(list: &Value, array: Expr) -> Value {
    Value::Scalar(list.ty(), array)
}

fn is_filled(list: &Value) -> Expr {
    array::length(list).above(0)
}

fn last(list: &Value) -> Value {
    array::element(list, array::length(list).minus(1))
}

fn all_but_last(list: &Value) -> Value {
    like(list, array::take(&array::of(list), array::length(list).minus(1)))
}

/// A pass that keeps all elements but the first, and the element before each.
fn neighbours(list: &Value) -> (Pass, Value) {
    let mut pass = Pass::of(list);
    let index = pass.index();
    (pass.keep(&index.above(0)), array::element(list, index.minus(1)))
}

/// Builds a message by interleaving `texts` and `numbers`.
fn message(texts: &[&str], numbers: &[&Expr]) -> Expr {
    let numbers = numbers.iter().map(|number| number.cast(SqlType::String)).chain(["".into()]);
    Expr::concat(texts.iter().zip(numbers).flat_map(|(text, number)| [(*text).into(), number]))
}

/// The element or the slice, and each way in which Rust fails, with its message.
fn index(list: &Value, position: &Value) -> (Value, Vec<(Expr, Expr)>) {
    let length = array::length(list);
    if let Value::Scalar(_, position) = position {
        let texts = ["index out of bounds: the len is ", " but the index is "];
        let outside = (position.at_least(&length), message(&texts, &[&length, position]));
        return (array::element(list, position), vec![outside]);
    }
    let (start, end) = match position.limits() {
        (None, None) => return (list.clone(), Vec::new()),
        (start, end) => (start.unwrap_or(0.into()), end.unwrap_or(length.clone())),
    };
    let (shown, is_past) = match position.field("last").map(Value::expr) {
        Some(last) => (last.clone(), last.at_least(&length)),
        None => (end.clone(), end.above(&length)),
    };
    const OUTSIDE: &str = " out of range for slice of length ";
    let failures = vec![
        (start.above(&length), message(&["range start index ", OUTSIDE], &[&start, &length])),
        (is_past, message(&["range end index ", OUTSIDE], &[&shown, &length])),
        (start.above(&end), message(&["slice index starts at ", " but ends at "], &[&start, &end])),
    ];
    (like(list, array::slice(&array::of(list), &start, end.minus(&start))), failures)
}

/// `count` slices of `size` elements, which start `stride` apart.
fn pieces(
    call: &mut Call<'_>,
    list: &Value,
    size: &Expr,
    count: &Expr,
    stride: Expr,
    zero: &str,
) -> Value {
    let faults = call.panic_if(&size.equals(0), zero);
    let all = array::of(list);
    // On a row where Rust panics the count may be anything, and must not make a huge array.
    let count = count.at_most(all.count()).is_true().select(count, 0);
    let pass = Pass::over(&array::positions(&count), &Type::Int(Int::I64));
    let piece = like(list, array::slice(&all, pass.item.expr().times(stride), size));
    Value::list(list.ty(), pass.each(piece.pack()).with_faults(&faults))
}
