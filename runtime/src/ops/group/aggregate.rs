//! Collects the aggregate calls of a closure. Inside the closure, a placeholder column stands for
//! each result.

use super::Rows;
use crate::dialect;
use crate::expr::{Expr, Faults};
use crate::program::Context;
use crate::types::SqlType;

/// The rows around the current one that a window function looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// The function has no frame, as `rank` has none.
    None,
    /// From and to these offsets in rows, without a limit for `None`.
    Rows(Option<i64>, Option<i64>),
    /// From and to these offsets in the order's key.
    Range(Option<i64>, Option<i64>),
}

/// A call of an aggregate function or a window function.
#[derive(Debug, Clone)]
pub struct Aggregate {
    /// The column that holds the result.
    pub column: Expr,
    /// The function and its arguments.
    pub call: Expr,
    /// Whether equal arguments count once.
    pub distinct: bool,
    /// The frame, for a window function.
    pub frame: Option<Extent>,
}

/// The aggregates so far, each after those that its arguments use.
#[derive(Debug, Default)]
pub struct Aggregates {
    calls: Vec<Aggregate>,
    /// Each collected set with a distinct count that gives its size, so that `len` need not collect
    /// it.
    pub(super) sizes: Vec<(Expr, Expr)>,
}

impl Aggregates {
    /// The column that holds the result of `call`.
    pub fn add(&mut self, call: Expr, distinct: bool, frame: Option<Extent>) -> Expr {
        let is_same = |known: &&Aggregate| {
            known.call.id() == call.id() && (known.distinct, known.frame) == (distinct, frame)
        };
        if let Some(known) = self.calls.iter().find(is_same) {
            return known.column.clone();
        }
        let column = Expr::fresh_column(call.ty().clone());
        self.calls.push(Aggregate { column: column.clone(), call, distinct, frame });
        column
    }

    /// Removes and returns the aggregates collected so far.
    pub fn take(&mut self) -> Vec<Aggregate> {
        std::mem::take(self).calls
    }

    /// Whether the argument of one needs the result of another, and so a second pass over the rows.
    pub fn are_nested(&self) -> bool {
        let mut is_found = false;
        Expr::walk(self.calls.iter().map(|it| &it.call), |expr| {
            is_found |= self.calls.iter().any(|it| it.column.id() == expr.id());
        });
        is_found
    }

    /// The size of a set that was collected from a group.
    pub fn size_of(&self, set: &Expr) -> Option<Expr> {
        let (_, size) = self.sizes.iter().find(|(known, _)| known.id() == set.id())?;
        Some(size.with_faults(set.faults()))
    }
}

impl Rows {
    /// Aggregates the kept rows. The last argument is made NULL on the other rows, so `function`
    /// must ignore rows where it is NULL.
    pub(super) fn aggregate(
        &self,
        context: &mut Context,
        function: &str,
        arguments: &[Expr],
        ty: SqlType,
    ) -> Expr {
        self.aggregate_with(context, function, arguments, false, &|arguments| {
            (arguments, ty.clone())
        })
    }

    /// As [`Self::aggregate`]. `finish` may add constant arguments, and gives the result's type.
    pub(super) fn aggregate_with(
        &self,
        context: &mut Context,
        function: &str,
        arguments: &[Expr],
        distinct: bool,
        finish: &dyn Fn(Vec<Expr>) -> (Vec<Expr>, SqlType),
    ) -> Expr {
        let mut arguments = arguments.to_vec();
        let last = arguments.pop().unwrap_or(1.into()).only_if(&self.kept);
        let faults = Faults::of(arguments.iter().chain([&last])).union(&self.faults);
        // Rust visits every row of a group, so a fault can raise here unless a branch may skip the
        // aggregate. No engine moves an aggregate's argument under an earlier step.
        let always_runs = self.frame.is_none() && context.path().is_empty();
        let (last, pending) = match always_runs {
            true => (last.raising(&faults), Faults::default()),
            false => (last, self.any_fault(context, &faults)),
        };
        arguments.push(last);
        let (arguments, ty) = finish(arguments.iter().map(Expr::without_faults).collect());
        let call = Expr::call(function, arguments, ty);
        context.aggregates.add(call, distinct, self.frame).with_faults(&pending)
    }

    /// Turns faults of single rows into faults of the whole group or frame, which occur if any row
    /// has them.
    pub(super) fn any_fault(&self, context: &mut Context, faults: &Faults) -> Faults {
        faults.iter().fold(Faults::default(), |all, fault| {
            let mut least = |value: Expr| {
                let call = Expr::call("min", [value.only_if(&fault.occurs())], value.ty().clone());
                context.aggregates.add(call, false, self.frame)
            };
            let (found, message) = match fault.message.as_literal() {
                Some(_) => (least(1.into()), fault.message.clone()),
                None => {
                    let message = least(fault.message.clone());
                    (message.clone(), message)
                }
            };
            all.union(&context.record(&found.is_not_null(), &message))
        })
    }

    /// Collects `element`, which must never be NULL, from each kept row into a list or a set.
    pub(super) fn gather(&self, context: &mut Context, function: &str, element: &Expr) -> Expr {
        let ty = SqlType::array(element.ty().clone());
        let array = self.aggregate(context, function, std::slice::from_ref(element), ty.clone());
        let array = array.or_else(Expr::zero(&ty));
        match self.kept.as_bool() {
            Some(true) => array,
            _ => dialect::collected(context.engine, &array),
        }
    }

    /// Whether any row is kept. Faults count only if none is, because Rust stops at the first kept
    /// row, and that may come before every faulty one.
    pub(super) fn exists(&self, context: &mut Context) -> Expr {
        let faults = self.faults.union(self.kept.faults());
        let is_sound = faults.occurs().is_true().not();
        let found = self.unchecked().keep(&is_sound).count(context).above(0);
        found.with_faults(&context.under(&found.not(), |cx| self.any_fault(cx, &faults)))
    }

    /// The same rows without their faults, for use when another aggregate already reports them.
    pub(super) fn unchecked(&self) -> Self {
        Self { kept: self.kept.without_faults(), faults: Faults::default(), ..self.clone() }
    }

    /// The number of kept rows.
    pub(super) fn count(&self, context: &mut Context) -> Expr {
        // No query counts 10^15 rows, and a count of fewer digits spares later checks.
        const MOST_ROWS: i128 = 999_999_999_999_999;
        self.aggregate(context, "count", &[], SqlType::Long).within(0, MOST_ROWS)
    }
}
