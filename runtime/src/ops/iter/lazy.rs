//! Iterators as recipes, which run when something consumes them.

use std::fmt;
use std::rc::Rc;

use super::array;
use super::pass::{Pass, Stored};
use crate::expr::{Expr, Faults};
use crate::program::Context;
use crate::types::{SqlType, Type};
use crate::value::Value;

/// The end from which items are taken. It decides which faults Rust meets, never the items' order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Front,
    Back,
}

type Open = dyn Fn(&mut Context, End) -> Pass;

/// An iterator that has not been run.
#[derive(Clone)]
pub struct Lazy {
    /// The type of its items.
    pub item: Type,
    open: Rc<Open>,
}

impl fmt::Debug for Lazy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lazy").field("item", &self.item).finish_non_exhaustive()
    }
}

impl From<Lazy> for Value {
    fn from(lazy: Lazy) -> Self {
        Self::Iter(lazy, true.into())
    }
}

impl Lazy {
    pub(crate) fn new(item: Type, open: impl Fn(&mut Context, End) -> Pass + 'static) -> Self {
        Self { item, open: Rc::new(open) }
    }

    pub(crate) fn open(&self, context: &mut Context, end: End) -> Pass {
        (self.open)(context, end)
    }

    /// An adaptor that yields `item`s, and works alike from both ends.
    pub(crate) fn then(
        self,
        item: Type,
        adapt: impl Fn(&mut Context, Pass) -> Pass + 'static,
    ) -> Self {
        Self::new(item, move |cx, end| {
            let pass = self.open(cx, end);
            adapt(cx, pass)
        })
    }

    /// As [`Self::then`], for the same type of item.
    pub(crate) fn select(self, adapt: impl Fn(&mut Context, Pass) -> Pass + 'static) -> Self {
        let item = self.item.clone();
        self.then(item, adapt)
    }

    pub(crate) fn map(self, item: Type, change: Value) -> Self {
        self.then(item.clone(), move |cx, mut pass| {
            let changed = pass.apply(cx, &change).completed(&item);
            pass.yielding(changed)
        })
    }

    pub(crate) fn filter(self, test: Value) -> Self {
        self.select(move |cx, mut pass| {
            let passed = pass.test(cx, &test);
            pass.keep(&passed)
        })
    }

    pub(crate) fn rev(self) -> Self {
        Self::new(self.item.clone(), move |cx, end| {
            let pass = self.open(cx, if end == End::Front { End::Back } else { End::Front });
            pass.rearranged(cx, array::reversed)
        })
    }

    pub(crate) fn skip(self, count: Expr) -> Self {
        Self::new(self.item.clone(), move |cx, end| {
            let pass = self.open(cx, end);
            if end == End::Back || pass.faults.is_empty() {
                return pass.rearranged(cx, |items| array::skip(items, &count));
            }
            // Rust still evaluates the skipped items, so filter them out in a way that keeps their
            // faults.
            let mut pass = pass.dense(cx);
            let is_past = pass.index().at_least(&count);
            pass.keep(&is_past)
        })
    }

    pub(crate) fn enumerate(self) -> Self {
        let item = Type::tuple([Type::Int(crate::types::Int::U64), self.item.clone()]);
        self.then(item, |cx, pass| {
            let mut pass = pass.dense(cx);
            let pair = Value::tuple([Value::usize(pass.index()), pass.item.clone()]);
            pass.yielding(pair)
        })
    }

    pub(crate) fn zip(self, other: Self) -> Self {
        Self::new(Type::tuple([self.item.clone(), other.item.clone()]), move |cx, end| {
            let other = other.open(cx, end).store(cx);
            let own = self.open(cx, end);
            let mut pass = own.rearranged(cx, |items| array::take(items, other.array.count()));
            let (item, faults) = other.read(&other.array.at(pass.index()));
            pass.faults = pass.faults.union(&faults);
            let pair = Value::tuple([pass.item.clone(), item]);
            pass.yielding(pair)
        })
    }

    pub(crate) fn chain(self, other: Self) -> Self {
        Self::combine(vec![self, other], array::joined)
    }

    /// The iterator over the array that `combine` makes of the arrays of `parts`.
    fn combine(
        parts: Vec<Self>,
        combine: impl Fn(&mut Context, &[Expr]) -> Expr + 'static,
    ) -> Self {
        let item = parts.first().map_or(Type::Bool, |part| part.item.clone());
        Self::new(item.clone(), move |cx, end| {
            let parts: Vec<_> = parts.iter().map(|part| part.open(cx, end).store(cx)).collect();
            let is_fallible = parts.iter().any(|part| part.is_fallible);
            let arrays: Vec<_> =
                parts.into_iter().map(|part| part.widened(is_fallible).array).collect();
            Stored { array: combine(cx, &arrays), item: item.clone(), is_fallible }.pass()
        })
    }

    pub(crate) fn flatten(self, item: Type) -> Self {
        Self::new(item.clone(), move |cx, end| {
            let mut outer = self.open(cx, end);
            if matches!(outer.item, Value::Option(..)) {
                return outer.present();
            }
            let mut is_fallible = false;
            let inner = outer.run(cx, |cx, inner| {
                let stored = Self::of(&inner).open(cx, end).store(cx);
                is_fallible = stored.is_fallible;
                Value::list(stored.item, stored.array)
            });
            let inner = Stored { array: inner.expr(), item: item.clone(), is_fallible }
                .widened(!outer.faults.is_empty());
            let mut arrays = outer.kept.select(&inner.array, Expr::zero(inner.array.ty()));
            if !outer.faults.is_empty() {
                let pair = arrays.ty().element();
                let garbage = Expr::null(pair.clone()).field(0);
                let failed =
                    Expr::structure([("_1", garbage), ("_2", outer.faults.known_message())]);
                arrays =
                    outer.faults.occurs().is_true().select(Expr::array([failed], pair), arrays);
            }
            Stored { array: array::flattened(&outer.each(arrays)), ..inner }.pass()
        })
    }

    /// The items before the first that `goes_on` rejects.
    pub(crate) fn take_while(
        self,
        goes_on: impl Fn(&mut Context, &mut Pass) -> Expr + 'static,
    ) -> Self {
        self.select(move |cx, pass| {
            let mut pass = pass.dense(cx);
            let stops = goes_on(cx, &mut pass).not().and(pass.faults.occurs().is_true().not());
            let stop = array::place(&pass.each(stops), true);
            pass.rearranged(cx, |items| {
                array::take(items, stop.equals(0).is_true().select(items.count(), stop.minus(1)))
            })
        })
    }

    pub(crate) fn skip_while(self, test: Value) -> Self {
        self.select(move |cx, pass| {
            let mut pass = pass.dense(cx);
            let before = pass.faults.clone();
            let starts = pass.test(cx, &test).not().or(pass.faults.occurs());
            let start = array::place(&pass.each(starts), true);
            // Rust stops calling the test after the first item that it keeps, so the test's faults
            // on later items do not count.
            let tested = pass.faults.filter(|fault| !before.contains(fault));
            if !tested.is_empty() {
                pass.faults = before.union(&tested.under(&pass.index().equals(start.minus(1))));
            }
            pass.rearranged(cx, |items| {
                array::skip(items, start.equals(0).is_true().select(items.count(), start.minus(1)))
            })
        })
    }

    pub(super) fn with_faults(self, faults: &Faults) -> Self {
        if faults.is_empty() {
            return self;
        }
        let faults = faults.clone();
        self.select(move |_, mut pass| {
            pass.array = pass.array.with_faults(&faults);
            pass
        })
    }
}

/// A choice between iterators.
pub(crate) fn case(arms: Vec<(Expr, Value)>, otherwise: Value) -> Value {
    let (conditions, values): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
    let parts = values.iter().chain([&otherwise]).map(Lazy::of).collect();
    let choose = move |cx: &mut Context, arrays: &[Expr]| {
        let mut arrays = array::alike(cx, arrays);
        let otherwise = arrays.pop().unwrap_or(Expr::null(SqlType::Null));
        Expr::case(conditions.iter().cloned().zip(arrays), otherwise)
    };
    Lazy::combine(parts, choose).into()
}
