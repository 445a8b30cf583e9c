//! Captured values that no column holds, such as closures, patterns and time zones.
//!
//! The engine sees only a number for each. An operation on one is translated for each value that the
//! number may stand for, so they can be kept in lists and maps, and chosen by the row.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Context;
use crate::expr::Expr;
use crate::types::{Int, Type};
use crate::value::{Datum, Value};

/// A captured value that only translation looks into.
#[derive(Debug, Clone)]
pub struct Handle {
    /// The marker of its type.
    kind: &'static str,
    value: Arc<dyn Any + Send + Sync>,
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value)
    }
}

impl Handle {
    /// The type of the handles of one kind.
    pub(crate) fn ty(kind: &'static str) -> Type {
        Type::marked(kind, Type::Int(Int::I32))
    }

    /// A copy of a value of the type [`Self::ty`].
    pub(crate) fn datum(kind: &'static str, value: Arc<dyn Any + Send + Sync>) -> Datum {
        Datum::Many(vec![Datum::Handle(Self { kind, value })])
    }
}

/// The handles that a translation has met.
#[derive(Debug, Default)]
pub(super) struct Handles {
    all: Vec<Handle>,
    /// The numbers of those that the current closure can have.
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

    /// What `translate` gives for the value that a handle stands for on each row.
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
