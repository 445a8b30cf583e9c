//! The methods that stop at the item that they look for.

use std::sync::Arc;

use super::{End, Lazy, Pass, array};
use crate::expr::{Comparison, Expr, Kind};
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

in_any_order! {
    "any" as Advances => |call, items, test| Value::bool(any(call, &items, &test, true));
    "all" as Advances => |call, items, test| Value::bool(any(call, &items, &test, false).not());
}

in_order! {
    "find" as Advances => |call, items, test| Lazy::of(&items).filter(test).open(call, End::Front).first(call);
    "rfind" as Advances => |call, items, test| Lazy::of(&items).rev().filter(test).open(call, End::Front).first(call);
    "find_map" as Advances => |call, items, change| {
        let options = Lazy::of(&items).map(Type::Option(Arc::new(call.output.inner())), change);
        options.open(call, End::Front).present().first(call)
    };
    "position" as Advances => |call, items, test| position(call, Lazy::of(&items).enumerate(), &test);
    "rposition" as Advances => |call, items, test| position(call, Lazy::of(&items).enumerate().rev(), &test);
}

/// A written-out or captured list of up to this many elements is tested element by element, which
/// can be pushed down to a scan.
const FEW: usize = 16;

/// Whether the closure gives `wanted` for an item.
fn any(context: &mut Context, items: &Value, test: &Value, wanted: bool) -> Expr {
    let is_hit = |result: Expr| if wanted { result } else { result.not() };
    let mut pass = context.pass(items);
    let hit = is_hit(pass.test(context, test));
    if let Some(elements) = listed(items).filter(|_| pass.faults.is_empty())
        && (elements.len() <= FEW || *hit.kind() == Kind::Compare(Comparison::Eq))
    {
        let hits = elements.into_iter().map(|element| {
            is_hit(context.for_each(|cx| cx.apply(test, [element])).0.completed(&Type::Bool).expr())
        });
        return Expr::any_grouped(hits).with_faults(&items.faults());
    }
    let pass = pass.keep(&hit);
    pass.exists(pass.kept.clone()).with_faults(&pass.stop_at_first(context))
}

/// The elements of a list or a set that is written out or captured.
fn listed(items: &Value) -> Option<Vec<Value>> {
    let Value::Scalar(ty, array) = items else { return None };
    let (elements, element) = (array.arguments_of("array")?, ty.inner());
    Some(elements.iter().map(|packed| Value::unpack(&element, &packed.without_faults())).collect())
}

/// Whether a list or a set has an element that equals `wanted`.
pub(crate) fn contains(items: &Value, wanted: &Value) -> Expr {
    if let Some(is_found) = crate::ops::lookup::contains(items, wanted) {
        return is_found;
    }
    if let Some(elements) = listed(items) {
        let tests = elements.iter().map(|element| wanted.equals(element));
        return Expr::any_grouped(tests).with_faults(&items.faults());
    }
    let (elements, packed) = (array::of(items), wanted.pack());
    if array::is_plain(&wanted.ty())
        && !packed.is_above()
        && elements.ty().element() == *packed.ty()
    {
        return sql!(array_contains(elements, packed) -> SqlType::Boolean);
    }
    let pass = Pass::of(items);
    pass.exists(pass.item.equals(wanted))
}

/// The index of the first item that passes the test, given an enumerated iterator.
fn position(context: &mut Context, numbered: Lazy, test: &Value) -> Value {
    let mut pass = numbered.open(context, End::Front);
    let [number, item] = pass.item.pair();
    pass.item = item;
    let passed = pass.test(context, test);
    pass.keep(&passed).yielding(number).first(context)
}

impl Value {
    /// The two halves of a pair.
    pub fn pair(&self) -> [Value; 2] {
        ["0", "1"].map(|name| self.field(name).cloned().unwrap_or(Value::Never))
    }
}
