//! `chunk_by`.

use super::pass::Stored;
use super::{End, Lazy, Pass, array};
use crate::check::methods;
use crate::expr::Expr;
use crate::program::Context;
use crate::types::Type;
use crate::value::Value;

methods! {
    impl[T] Vec<T> {
        "chunk_by" => |_, list, test| {
            Lazy::new(list.ty(), move |cx, end| chunks(cx, &list, &test, end).pass()).into()
        };
    }
}

/// Splits the list into chunks. A panic in `test` also ends a chunk, and becomes that chunk's
/// fault.
fn chunks(context: &mut Context, list: &Value, test: &Value, end: End) -> Stored {
    let (all, mut pass) = (array::of(list), Pass::of(list));
    let index = pass.index();
    let is_later = index.above(0);
    let goes_on = pass.run(context, |cx, item| {
        let previous = array::element(list, index.minus(1));
        cx.under(&is_later, |cx| cx.apply(test, [previous, item])).completed(&Type::Bool)
    });
    let (is_fallible, message) = (!pass.faults.is_empty(), pass.faults.first_message());
    let is_start = Expr::any([is_later.not(), goes_on.expr().not(), pass.faults.occurs()]);
    let starts = pass.keep(&is_start).gather(Expr::structure([("at", index), ("fault", message)]));
    let both = Expr::structure([("all", all), ("starts", starts)]);
    let array = both.bound(|both| {
        let (all, starts) = (both.field(0), both.field(1));
        let mut pass = Pass::over(&starts, &Type::Transient("start"));
        let (own, next) = (pass.element.clone(), starts.at(pass.index().plus(1)));
        let length = next.field(0).or_else(all.count()).minus(own.field(0));
        let chunk = Value::Scalar(list.ty(), array::slice(&all, own.field(0), length));
        let fault = Value::text(if end == End::Front { next.field(1) } else { own.field(1) });
        pass.each(if is_fallible { Value::tuple([chunk, fault]).pack() } else { chunk.pack() })
    });
    Stored { array, item: list.ty(), is_fallible }
}
