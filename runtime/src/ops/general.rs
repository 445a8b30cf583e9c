//! What all types have: comparison, `clone`, `default`, conversion.

use std::cmp::Ordering;

use super::number::negative_zero::of_unknown_sign;
use crate::check::{
    Builtin, Capture, Described, HasExactClone, HasExactEq, HasExactOrd, IsOrdinal, Method, Pure,
    capture, grant, methods, name, plain, requirement, totally_ordered,
};
use crate::expr::{Comparison, Expr};
use crate::program::{Call, Context, Lower};
use crate::types::{Datum, SqlType, Type};
use crate::value::{UNVERIFIED, Value};

plain! { Ordering = Type::names(&["Less", "Equal", "Greater"]); }
capture! { Ordering = |order| Datum::Variant((*order as isize + 1) as usize, Vec::new()); }
totally_ordered!(Ordering);

requirement! {
    /// A type that is the same as `Other` once references are removed.
    Alike<Other> as AreAlike:
    "Colure does not know this operator between `{Self}` and `{Other}`",
    "its implementation could be hand-written",
    "convert one side, so that both have the same type",
}
grant!(Alike<_>: @[T] (T, T));

requirement! {
    /// A type whose conversion into `To` is known.
    Converts<To> as IsConversion:
    "Colure has no exact translation for the conversion of `{Self}` into `{To}`",
    "its implementation could be hand-written, or has no counterpart in the engine",
    "mark your `impl From` with `#[colure::function]`, or build the value from its parts",
    "before a `?`, `map_err` can convert the error",
}
grant!(Converts<_>: @[T] (T, T), @[T] (T, Option<T>), (char, String));

methods! {
    impl[T] T {
        "==" [U](T, U) where (AreAlike<(T, U)>, HasExactEq<T>) => |_, a, b| Value::bool(a.equals(&b));
        "!=" [U](T, U) where (AreAlike<(T, U)>, HasExactEq<T>) => |_, a, b| Value::bool(a.equals(&b).not());
        "<" [U](T, U) where (AreAlike<(T, U)>, HasExactOrd<T>) => |_, a, b| compare(Comparison::Lt, &a, &b);
        "<=" [U](T, U) where (AreAlike<(T, U)>, HasExactOrd<T>) => |_, a, b| compare(Comparison::Le, &a, &b);
        ">" [U](T, U) where (AreAlike<(T, U)>, HasExactOrd<T>) => |_, a, b| compare(Comparison::Gt, &a, &b);
        ">=" [U](T, U) where (AreAlike<(T, U)>, HasExactOrd<T>) => |_, a, b| compare(Comparison::Ge, &a, &b);
        "clone" | "to_owned" where HasExactClone<T> => |call, value| copy(call, value);
        "into" where IsConversion<(T, O)> => |call, value| convert(call, value);
        "from" [U](U,) where IsConversion<(U, T)> => |call, value| convert(call, value);
    }
    // Inside a closure or a loop, only plain data may be cloned: cloning an iterator over a group
    // there would need another pass over its rows.
    impl[T: Capture] T {
        "clone"::Repeated where HasExactClone<T> => |call, value| copy(call, value);
    }
    // These calls name the trait, so they cannot mean an inherent method of the same name.
    impl[T] T {
        "Ord::min" where HasExactOrd<T> => |call, a, b| least(call, a, b);
        "Ord::max" where HasExactOrd<T> => |call, a, b| greatest(call, a, b);
        "Ord::cmp" where HasExactOrd<T> => |_, a, b| ordering(&a, &b);
    }
    impl[T: Builtin] T {
        "eq" [](T, T) where HasExactEq<T> => |_, a, b| Value::bool(a.equals(&b));
        "ne" [](T, T) where HasExactEq<T> => |_, a, b| Value::bool(a.equals(&b).not());
        "min" where HasExactOrd<T> => |call, a, b| least(call, a, b);
        "max" where HasExactOrd<T> => |call, a, b| greatest(call, a, b);
        "cmp" where HasExactOrd<T> => |_, a, b| ordering(&a, &b);
        "partial_cmp" where IsOrdinal<T> => |_, a, b| ordering(&a, &b).some_if(true);
        "clamp" where HasExactOrd<T> => |call, value, low, high| {
            let text = |limit: &Value| limit.expr().cast(SqlType::String);
            let message = match value.ty() {
                Type::Int(_) => Expr::concat(["min > max. min = ".into(), text(&low), ", max = ".into(), text(&high)]),
                _ => "assertion failed: min <= max".into(),
            };
            let faults = call.panic_if(&low.compare(Comparison::Gt, &high), message);
            let raised = greatest(call, low, value);
            least(call, raised, high).with_faults(&faults)
        };
    }
    impl[] Ordering {
        "is_eq" => |_, order| Value::bool(order.expr().equals("Equal"));
        "is_ne" => |_, order| Value::bool(order.expr().equals("Equal").not());
        "is_lt" => |_, order| Value::bool(order.expr().equals("Less"));
        "is_gt" => |_, order| Value::bool(order.expr().equals("Greater"));
        "is_le" => |_, order| Value::bool(order.expr().equals("Greater").not());
        "is_ge" => |_, order| Value::bool(order.expr().equals("Less").not());
        "reverse" => |_, order| ordering_of(&order.expr().equals("Greater"), &order.expr().equals("Less"));
        "then" => |call, first, second| call.select(&first.expr().equals("Equal"), second, first);
        "then_with" => |call, first, second| {
            call.either(&first.expr().equals("Equal"), |cx| cx.apply(&second, []), |_| first.clone())
        };
    }
    impl[] bool {
        "!" => |_, value| Value::bool(value.expr().not());
        "&" [](bool, bool) => |_, a, b| Value::bool(a.expr().and(b.expr()));
        "|" [](bool, bool) => |_, a, b| Value::bool(a.expr().or(b.expr()));
        "^" [](bool, bool) => |_, a, b| Value::bool(a.equals(&b).not());
        "then_some" => |_, condition, value| value.some_if(condition.expr());
        "then" => |call, condition, make| {
            call.under(&condition.expr(), |cx| cx.apply(&make, [])).some_if(condition.expr())
        };
    }
}

#[diagnostic::do_not_recommend]
impl<T: Default + Capture + Described, O> Method<{ name("default") }, (), O> for T {
    type Effect = Pure;
    type Needs = ();
    const LOWER: Lower = |call, _| default::<T>(call);
}

/// The result of the type's own `default`, which may be hand-written.
pub(crate) fn default<T: Default + Capture + Described>(context: &mut Context) -> Value {
    context.constant(&T::default().datum(), &T::ty())
}

/// The result of cloning `value`. It is a fault if the type's `Clone` may be hand-written.
pub(crate) fn copy(call: &mut Call<'_>, value: Value) -> Value {
    let is_unverified = call.output.is_unverified() || value.ty().is_unverified();
    value.with_faults(&call.unheld(&is_unverified.into(), UNVERIFIED))
}

fn compare(comparison: Comparison, a: &Value, b: &Value) -> Value {
    Value::bool(a.compare(comparison, b))
}

/// `Ord::min`.
pub(crate) fn least(context: &mut Context, a: Value, b: Value) -> Value {
    context.select(&b.compare(Comparison::Lt, &a), b, a)
}

/// `Ord::max`.
pub(crate) fn greatest(context: &mut Context, a: Value, b: Value) -> Value {
    match context.select(&b.compare(Comparison::Lt, &a), a, b) {
        // Given two zeros, `Decimal::max` returns the first and `Ord::max` the second, so the sign
        // of a zero result is unknown.
        Value::Scalar(ty @ Type::Decimal(_), greater) => {
            Value::Scalar(ty, of_unknown_sign(greater))
        }
        greater => greater,
    }
}

/// `Ord::cmp`.
pub(crate) fn ordering(a: &Value, b: &Value) -> Value {
    ordering_of(&a.compare(Comparison::Lt, b), &a.compare(Comparison::Gt, b))
}

pub(crate) fn ordering_of(less: &Expr, greater: &Expr) -> Value {
    let arms = [(less.clone(), "Less".into()), (greater.clone(), "Greater".into())];
    Value::unpack(&Ordering::ty(), &Expr::case(arms, "Equal".into()))
}

/// `From`, between the types that [`Converts`].
fn convert(call: &mut Call<'_>, value: Value) -> Value {
    let (from, to) = (value.ty(), call.output.clone());
    let options = |ty: &Type| {
        std::iter::successors(Some(ty.clone()), |ty| {
            matches!(ty, Type::Option(_)).then(|| ty.inner())
        })
        .count()
    };
    match (&from, &to) {
        _ if options(&to) > options(&from) => value.some_if(true),
        (Type::List(_), Type::Set(_) | Type::Map(..)) => super::map::from_list(call, &value, &to),
        (Type::Char, Type::String) => Value::text(value.expr()),
        (Type::Int(_), Type::Char)
        | (_, Type::Int(_) | Type::F32 | Type::F64 | Type::Decimal(_)) => {
            super::number::cast(call, &value)
        }
        _ => value,
    }
}
