//! Folds that may stop early.

use super::pass::Stored;
use super::{End, Lazy, Pass, array, fold};
use crate::check::Capture;
use crate::expr::Expr;
use crate::ops::result::Parts;
use crate::program::Context;
use crate::types::Type;
use crate::value::Value;

/// What the macro writes for `scan`, in code that is only type-checked.
#[allow(missing_docs)]
pub trait Scans: Iterator + Sized {
    fn __colure_by_value_scan<State: Capture, Item>(
        self,
        _start: State,
        _step: impl FnMut(State, Self::Item) -> Option<Item>,
    ) -> std::vec::IntoIter<Item> {
        unreachable!("a translated closure is never called")
    }
}

impl<I: Iterator> Scans for I {}

in_order! {
    "try_fold" as Advances => |call, items, start, step| {
        let (pass, ty) = (call.pass(&items), call.output.clone());
        let start = match ty {
            Type::Option(_) => start.some_if(true).completed(&ty),
            _ => Parts { is_ok: true.into(), value: start, error: Value::Never }.joined(&ty),
        };
        let step = |cx: &mut Context, state: Vec<Value>, item| vec![cx.apply(&step, [going_on(&state[0]).1, item])];
        fold(call, pass, vec![start], |state| going_on(&state[0]).0.not(), step).remove(0)
    };
    "scan" => |call, items, start, step| {
        let (ty, faults) = (call.output.inner(), start.faults());
        let open = move |cx: &mut Context, _| {
            let source = Lazy::of(&items).open(cx, End::Front).store(cx);
            scan(cx, &source, start.clone(), &step, &ty).pass()
        };
        Value::from(Lazy::new(call.output.inner(), open)).with_faults(&faults)
    };
}

/// Whether an `Option` or a `Result` has a value, and that value.
fn going_on(state: &Value) -> (Expr, Value) {
    let Value::Enum(..) = state else { return state.option() };
    let Parts { is_ok, value, .. } = Parts::of(state);
    (is_ok, value)
}

/// Runs `scan` eagerly. A fault ends the list and is stored with its last item, so it counts only
/// if a consumer gets that far.
fn scan(context: &mut Context, source: &Stored, start: Value, step: &Value, ty: &Type) -> Stored {
    let pair = Type::tuple([ty.clone(), Type::String]);
    let none = Value::list(pair.clone(), context.array(&[], &pair));
    let step = |cx: &mut Context, state: Vec<Value>, element: Value| {
        let (item, earlier) = source.read(&element.expr());
        let (outcome, own) = cx.for_each(|cx| {
            let (result, after) = cx.apply_changing(step, [state[0].clone(), item]);
            let after = after.unwrap_or(Value::Never);
            cx.settled(Value::tuple([result.completed(&Type::Option(ty.clone().into())), after]))
        });
        let ([result, after], faults) = (outcome.pair(), earlier.union(&own));
        let ((is_some, item), fails) = (result.option(), faults.occurs().is_true());
        let new = cx.array(&[Value::tuple([item, Value::text(faults.first_message())])], &pair);
        let new = array::take(&new, is_some.or(&fails).is_true().select(1, 0));
        let items = Value::list(pair.clone(), array::joined(cx, &[state[1].expr(), new]));
        vec![after, items, Value::bool(fails.or(is_some.is_true().not()))]
    };
    let pass = Pass::over(&source.array, &Type::Transient("element"));
    let start = vec![start, none, Value::bool(false)];
    let last = fold(context, pass, start, |state| state[2].expr(), step);
    Stored { array: last[1].expr(), item: ty.clone(), is_fallible: true }
}
