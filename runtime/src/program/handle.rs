//! Captured values that no column holds, such as closures, patterns and time zones.
//!
//! The engine sees only a number for each such handle. An operation is translated once for every
//! value that the number may stand for, so handles can be kept in collections and vary by row.

use std::any::Any;
use std::collections::BTreeSet;

use super::{Context, Program};
use crate::expr::Expr;
use crate::types::Handle;
use crate::value::Value;

/// The handles that a translation has met.
#[derive(Debug, Default)]
pub(super) struct Handles {
    all: Vec<Handle>,
    /// The numbers of the handles that can occur in the current closure.
    pub visible: BTreeSet<usize>,
}

impl Context {
    /// The handle's number.
    pub(crate) fn number_of(&mut self, handle: &Handle) -> Expr {
        let Handles { all, visible } = &mut self.handles;
        let number = all.iter().position(|known| known == handle).unwrap_or_else(|| {
            all.push(handle.clone());
            all.len() - 1
        });
        visible.insert(number);
        Expr::from(number as i32)
    }

    /// Runs `translate` for each value that `handle` may stand for, and picks the result by row.
    pub(crate) fn with_handle<T: Any>(
        &mut self,
        handle: &Value,
        mut translate: impl FnMut(&mut Self, &T) -> Value,
    ) -> Value {
        let (number, kind) = (handle.pack(), handle.ty().marker());
        let mut arms = Vec::new();
        for candidate in self.handles.visible.clone() {
            let (known, is_it) =
                (self.handles.all[candidate].clone(), number.equals(candidate as i32));
            if let Some(value) = known.value.downcast_ref::<T>()
                && Some(known.kind) == kind
                && is_it.as_bool() != Some(false)
            {
                let result = match is_it.as_bool() {
                    Some(true) => translate(self, value),
                    _ => self.under(&is_it, |cx| translate(cx, value)),
                };
                arms.push((is_it, result));
            }
        }
        self.case(arms, Value::Never).with_faults(number.faults())
    }
}

impl Context {
    /// Translates a call of a `Function`.
    pub(super) fn call_function(&mut self, function: &Value, arguments: Vec<Value>) -> Value {
        self.with_handle(function, |cx, program: &Program| {
            // Hide the caller's handles: a function can only call those that it captured. Otherwise
            // it would be a candidate for its own calls, and translation would never end.
            let outer = std::mem::take(&mut cx.handles.visible);
            let result = cx.call_program(program, arguments.clone());
            let result = cx.settled(result);
            cx.handles.visible.extend(outer);
            result
        })
    }
}
