//! Carrying values from one item to the next, as the engines' `aggregate`.

use super::pass::Stored;
use super::{Lazy, Pass};
use crate::expr::Expr;
use crate::program::Context;
use crate::sql;
use crate::types::{Digits, SqlField, SqlType, Type};
use crate::value::Value;

/// Rust's decimals have no more digits than this before the point.
const RUST_WHOLE: u8 = 29;
/// How often the state's type may be widened. After that, a value that outgrows it is a fault.
const WIDENINGS: usize = 3;

/// Folds `step` over the items, starting from `start` and stopping once `done` holds.
pub(crate) fn fold(
    context: &mut Context,
    pass: Pass,
    start: Vec<Value>,
    done: impl Fn(&[Value]) -> Expr,
    mut step: impl FnMut(&mut Context, Vec<Value>, Value) -> Vec<Value>,
) -> Vec<Value> {
    // The engines give an aggregate's lambda no index.
    let pass = if pass.is_indexed { pass.store(context).pass() } else { pass };
    let is_lazy: Vec<_> = start.iter().map(|value| matches!(value, Value::Iter(..))).collect();
    let held = |cx: &mut Context, (value, is_lazy): (Value, &bool)| match is_lazy {
        true => suspended(cx, &value),
        false => cx.settled(value),
    };
    let unpack = |types: &[Type], state: &Expr| {
        let value = |(index, ty)| match Value::unpack(ty, &state.field(index)) {
            items if is_lazy[index] => resumed(&items),
            value => value,
        };
        types.iter().enumerate().map(value).collect::<Vec<_>>()
    };
    let start: Vec<_> = start.into_iter().zip(&is_lazy).map(|value| held(context, value)).collect();
    let types: Vec<_> = start.iter().map(Value::ty).collect();
    let first = pack(start.iter().map(Value::pack), Expr::null(SqlType::String));
    let mut ty = first.ty().clone();

    for round in 0.. {
        let state = Expr::variable(ty.clone());
        let before = unpack(&types, &state);
        let goes_on = done(&before).not();
        let mut pass = pass.clone();
        let mut wanted = ty.clone();
        let after = pass.run(context, |cx, item| {
            let after = step(cx, before, item).into_iter().zip(&is_lazy).zip(&types);
            let after: Vec<_> = after.map(|(new, ty)| held(cx, new).completed(ty).pack()).collect();
            wanted = pack(after.iter().cloned(), Expr::null(SqlType::String)).ty().clone();
            let fitted = after.iter().zip(ty.fields()).map(|(new, old)| cx.conform(new, &old.ty));
            Value::Scalar(Type::Transient("state"), pack(fitted, Expr::null(SqlType::String)))
        });
        if !ty.holds(&wanted) && round < WIDENINGS {
            ty = widened(&ty, &wanted, round);
            continue;
        }

        let (after, takes) = (after.expr(), pass.kept.and(&goes_on));
        let fields =
            (0..types.len()).map(|index| takes.select(after.field(index), state.field(index)));
        let message =
            state.field(types.len()).or_else(pass.faults.first_message().only_if(&goes_on));
        // Both engines take the state's type from its first value, down to what may be NULL.
        let merge = Expr::lambda(&[&state, &pass.element], pack(fields, message).nullable());
        let first = match *first.ty() == ty {
            true => first.nullable(),
            false => context.conform(&first, &ty).nullable(),
        };
        let mut last = sql!(aggregate(&pass.array, first, merge) -> ty);
        if !pass.faults.is_empty() {
            let message = last.field(types.len());
            last = last.with_faults(&context.record(&message.is_not_null(), &message));
        }
        return unpack(&types, &last);
    }
    start
}

/// Packs the fold's state into a struct: the values, then the message of the first fault.
fn pack(values: impl Iterator<Item = Expr>, message: Expr) -> Expr {
    let fields: Vec<_> = values.chain([message]).collect();
    let names: Vec<_> = (0..fields.len()).map(|index| format!("s{index}")).collect();
    Expr::structure(names.iter().map(String::as_str).zip(fields))
}

/// Stores an iterator as a list of items paired with their fault messages, so that a fault counts
/// only if its item is consumed later.
fn suspended(context: &mut Context, items: &Value) -> Value {
    if matches!(items, Value::Never) {
        return Value::Never;
    }
    let Stored { array, item, .. } = context.pass(items).store(context).widened(true);
    Value::list(Type::tuple([item, Type::String]), array)
}

/// The inverse of [`suspended`].
fn resumed(pairs: &Value) -> Value {
    let [item, _] = Value::garbage(&pairs.ty().inner()).pair();
    let stored = Stored { array: pairs.expr(), item: item.ty(), is_fallible: true };
    Lazy::new(item.ty(), move |_, _| stored.pass()).into()
}

/// Widens the decimals in the state's type. The first round fits one step's result, and later
/// rounds leave as much room as possible for repeated sums and products.
fn widened(ty: &SqlType, wanted: &SqlType, round: usize) -> SqlType {
    match (ty, wanted) {
        _ if ty.holds(wanted) => ty.clone(),
        (SqlType::Array(a), SqlType::Array(b)) => SqlType::array(widened(a, b, round)),
        (SqlType::Map(a, b), SqlType::Map(c, d)) => {
            SqlType::map(widened(a, c, round), widened(b, d, round))
        }
        (SqlType::Struct(a), SqlType::Struct(b)) => SqlType::structure(
            a.iter()
                .zip(b.iter())
                .map(|(a, b)| SqlField::new(&a.name, widened(&a.ty, &b.ty, round))),
        ),
        (SqlType::Decimal(own), SqlType::Decimal(new)) if round > 0 => {
            let scale = match new.scale > own.scale {
                true => new.scale.max(Digits::DEFAULT.scale),
                false => own.scale,
            };
            let room = (Digits::MAX_PRECISION - 1).saturating_sub(scale);
            SqlType::Decimal(Digits::with(room.min(RUST_WHOLE), scale))
        }
        _ => SqlType::common([ty, wanted]),
    }
}
