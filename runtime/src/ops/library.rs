//! What the interpreter asks of the operations.

use super::json::syntax::{self, Numbers};
use super::time::of_day;
use super::{group, iter, uuid};
use crate::expr::Expr;
use crate::program::{Context, Library, Lower, Operations};
use crate::types::{Struct, Type};
use crate::value::Value;

impl Library for Operations {
    type Lazy = iter::Lazy;
    type Pass = iter::Pass;
    type Rows = group::Rows;
    type Aggregates = group::Aggregates;

    fn item_type(iterator: &iter::Lazy) -> Type {
        iterator.item.clone()
    }

    fn choose_iterator(arms: Vec<(Expr, Value)>, otherwise: Value) -> Value {
        iter::case(arms, otherwise)
    }

    fn open(context: &mut Context, items: &Value) -> iter::Pass {
        context.pass(items)
    }

    fn try_item(
        context: &mut Context,
        mut pass: iter::Pass,
        step: impl FnOnce(&mut Context, Value),
    ) {
        pass.run(context, |cx, item| {
            step(cx, item);
            Value::unit()
        });
    }

    fn fold(
        context: &mut Context,
        pass: iter::Pass,
        start: Vec<Value>,
        done: impl Fn(&[Value]) -> Expr,
        step: impl FnMut(&mut Context, Vec<Value>, Value) -> Vec<Value>,
    ) -> Vec<Value> {
        iter::fold(context, pass, start, done, step)
    }

    fn collect(context: &mut Context, items: &Value) -> Value {
        context.listed(items)
    }

    fn choose_rows(context: &mut Context, arms: Vec<(Expr, Value)>, otherwise: Value) -> Value {
        group::case(context, arms, otherwise)
    }

    fn rows_as_list(context: &mut Context, value: Value) -> Value {
        group::listed(context, value)
    }

    fn in_place_of_list(operation: u64) -> Option<Lower> {
        group::in_place_of_list(operation)
    }

    fn negative_zero(context: &mut Context) -> Expr {
        context.negated_decimal(&Expr::decimal(0, 0))
    }

    fn pack_time_of_day(time: &Value) -> Expr {
        of_day::pack(time)
    }

    fn unpack_time_of_day(text: &Expr) -> Value {
        of_day::unpack(text)
    }

    fn respell(ty: &Type, text: &Expr) -> (Expr, Expr, &'static str) {
        match ty.marker() {
            Some(Struct::JSON) => {
                (syntax::is_valid(text, Numbers::Strict), syntax::compact(text), "JSON")
            }
            Some(Struct::UUID) => (uuid::is_spelled(text), uuid::canonical(text), "a UUID"),
            _ => (text.has_match(of_day::SHAPE), text.clone(), "a time of day, such as `17:30:00`"),
        }
    }
}
