//! Unrolls `map` over a few constants, so that its closure can aggregate a group once for each.

use super::pass::Stored;
use super::{Lazy, array};
use crate::expr::Expr;
use crate::program::Context;
use crate::types::{Datum, Type};
use crate::value::Value;

/// The macro lets a closure aggregate only where there are no more elements than this.
const MOST: usize = 64;

/// The results of type `item`, if the closure sees a group and the items are written out.
pub(super) fn map(
    context: &mut Context,
    items: &Value,
    change: &Value,
    item: Type,
) -> Option<Lazy> {
    matches!(change, Value::Closure(closure) if closure.sees_rows()).then_some(())?;
    let pairs = constants(context, items)?.into_iter().map(|element| {
        // Run it as a conditional branch, so that an aggregate does not raise its faults at once.
        // They count only if Rust reaches this element.
        let run = |cx: &mut Context| {
            let result = cx.apply(change, [element]).completed(&item);
            cx.settled(result)
        };
        let (result, faults) = context.for_each(|cx| cx.under(&true.into(), run));
        Value::tuple([result, Value::text(faults.first_message())])
    });
    let pairs: Vec<_> = pairs.collect();
    let array = context.array(&pairs, &Type::tuple([item.clone(), Type::String]));
    let stored =
        Stored { array: array.with_faults(&items.faults()), item: item.clone(), is_fallible: true };
    Some(Lazy::new(item, move |_, _| stored.pass()))
}

fn constants(context: &mut Context, items: &Value) -> Option<Vec<Value>> {
    if let Value::Scalar(Type::List(element), _) = items {
        let array = array::of(items);
        let listed = array.arguments_of("array").filter(|listed| listed.len() <= MOST)?;
        return Some(listed.iter().map(|packed| Value::unpack(element, packed)).collect());
    }
    let limit = |name| items.field(name).map(Value::expr).as_ref().and_then(Expr::as_integer);
    let (start, end) = (limit("start")?, limit("end").or(limit("last").map(|last| last + 1))?);
    let ty = items.field("start")?.ty();
    (end - start <= MOST as i128).then(|| {
        (start..end).map(|number| context.constant(&Datum::Integer(number), &ty)).collect()
    })
}
