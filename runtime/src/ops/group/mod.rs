//! The rows of a group or of a window's frame, whose iterator code becomes the engine's aggregates.

mod aggregate;
mod as_slice;
mod extremes;
mod fold;
mod helper;
mod limbs;
mod methods;
mod native;
mod search;
mod sliding;
mod statistics;
mod sum;
mod window;

use std::rc::Rc;

pub use aggregate::{Aggregate, Aggregates, Extent};
pub(crate) use helper::{in_place_of_list, listed};
pub use native::{Group, GroupIter};
pub use statistics::Statistics;
pub use window::{Distance, FrameRows, Window};

use crate::expr::{Expr, Faults};
use crate::program::Context;
use crate::value::Value;

/// An iterator over rows, in terms of one row.
#[derive(Debug, Clone)]
pub struct Rows {
    /// What the row has become.
    item: Value,
    /// Whether it has passed the filters.
    kept: Expr,
    /// The faults of the closures that it went through.
    faults: Faults,
    /// The rows that are aggregated, if not the whole group.
    frame: Option<Extent>,
    /// Whether there is known to be at least one row before filtering, as in a group with a key.
    is_filled: bool,
    /// Whether a frame is searched from its end.
    is_reversed: bool,
}

impl Rows {
    /// All the rows of a group.
    pub fn of_group(row: Value, is_filled: bool) -> Value {
        Self {
            item: row,
            kept: true.into(),
            faults: Faults::default(),
            frame: None,
            is_filled,
            is_reversed: false,
        }
        .into()
    }

    /// The window around `row`.
    pub fn of_window(row: Value) -> Value {
        Self { frame: Some(Extent::None), ..Self::of_group(row, false).rows() }.into()
    }

    /// Applies the closure to a kept row. Returns the rows with its faults added, and its result.
    fn apply(&self, context: &mut Context, closure: &Value) -> (Self, Value) {
        self.run(context, |cx| cx.apply(closure, [self.item.clone()]))
    }

    fn run(
        &self,
        context: &mut Context,
        step: impl FnOnce(&mut Context) -> Value,
    ) -> (Self, Value) {
        let (result, faults) = context.for_each(|cx| cx.under(&self.kept, step));
        (Self { faults: self.faults.union(&faults), ..self.clone() }, result)
    }

    fn map(&self, context: &mut Context, closure: &Value) -> Self {
        let (rows, item) = self.apply(context, closure);
        Self { item, ..rows }
    }

    fn filter(&self, context: &mut Context, closure: &Value) -> Self {
        let (rows, test) = self.apply(context, closure);
        rows.keep(&test.expr())
    }

    fn keep(&self, test: &Expr) -> Self {
        Self { kept: self.kept.and(test), ..self.clone() }
    }

    /// The contents of the items that are `Some`.
    fn present(&self) -> Self {
        let (present, item) = self.item.option();
        Self { item, ..self.keep(&present) }
    }
}

impl From<Rows> for Value {
    fn from(rows: Rows) -> Self {
        Self::Rows(Rc::new(rows))
    }
}

impl Value {
    fn rows(&self) -> Rows {
        match self {
            Self::Rows(rows) => (**rows).clone(),
            _ => Rows {
                item: Self::Never,
                kept: Expr::invalid("a list in place of a group"),
                faults: Faults::default(),
                frame: None,
                is_filled: false,
                is_reversed: false,
            },
        }
    }
}

/// A choice between iterators over the same rows.
pub(crate) fn case(context: &mut Context, arms: Vec<(Expr, Value)>, otherwise: Value) -> Value {
    let chosen = arms.into_iter().rev().fold(otherwise.rows(), |rest, (when, then)| {
        let then = then.rows();
        let kept = match (then.frame, then.is_reversed) == (rest.frame, rest.is_reversed) {
            true => when.select(&then.kept, &rest.kept),
            false => Expr::invalid("a choice between frames"),
        };
        let faults = then.faults.under(&when).union(&rest.faults.under(&when.not()));
        let (item, more) = context.for_each(|cx| cx.select(&when, then.item, rest.item));
        Rows { item, kept, faults: faults.union(&more), ..rest }
    });
    chosen.into()
}
