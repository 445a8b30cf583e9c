//! Filters, which keep the rows that have a fault so that it can be raised later.

use colure_runtime::expr::{Expr, Fault, Faults, Kind};
use colure_runtime::program::Context;
use colure_runtime::{dialect, pushdown};

use super::{Frame, Table};
use crate::Result;

/// One of the `&&` operands of a filter. Each can be pushed down separately.
pub(super) struct Condition {
    pub test: Expr,
    /// True on rows where a fault makes `test` meaningless. Those rows are kept, to raise it later.
    pub spoiled: Expr,
}

impl Condition {
    /// Derives single-column conditions from an `OR` that spans both sides of a join, so that they
    /// can be pushed into each side. The engines do this themselves, but not once a test for NULL
    /// is added for the faults. A row that a derived condition drops would fail the whole `OR`
    /// whatever value stood in place of its NULL.
    fn for_each_side(&self) -> Vec<Self> {
        let nulls = match self.spoiled.kind() {
            Kind::Or => self.spoiled.children(),
            _ => std::slice::from_ref(&self.spoiled),
        };
        let is_of_column = |null: &Expr| matches!((null.kind(), null.children()), (Kind::IsNull, [tested]) if matches!(tested.kind(), Kind::Column(_)));
        if !nulls.iter().all(is_of_column) {
            return Vec::new();
        }
        let narrow = |(column, test): (Expr, Expr)| {
            let own = nulls.iter().filter(|null| null.id() == column.is_null().id());
            Self { test, spoiled: Expr::any(own.cloned()) }
        };
        pushdown::implied_by_alternatives(&self.test).into_iter().map(narrow).collect()
    }
}

/// Splits a predicate into conditions that keep the rows with a fault. Also returns its faults,
/// simplified by what is known to be true of the rows that are kept.
pub(super) fn tolerant(predicate: &Expr) -> (Vec<Condition>, Faults) {
    let conjuncts = Vec::from_iter(predicate.conjuncts().into_iter().map(rewritten));
    // A kept row either passes each conjunct or has one of its faults, and an earlier fault hides a
    // later one. So a later fault need not test that conjunct again.
    let is_settled = |step: &Expr, fault: &Fault| {
        conjuncts.iter().any(|(conjunct, _)| {
            conjunct.id() == step.id()
                && conjunct.faults().iter().all(|own| own.number < fault.number)
        })
    };
    let shorten = |fault: &Fault| {
        let path = fault.path.iter().filter(|step| !is_settled(step, fault)).cloned().collect();
        Fault { path, ..fault.clone() }
    };
    let is_needed = |fault: &&Fault| {
        fault.condition.tested_for_range().is_none()
            || conjuncts.iter().any(|(conjunct, _)| conjunct.faults().contains(fault))
    };
    let faults: Faults = predicate.faults().iter().filter(is_needed).map(shorten).collect();
    let conditions = conjuncts.iter().flat_map(|(conjunct, test)| {
        let spoiled = faults.filter(|fault| conjunct.faults().contains(fault)).occurs();
        let parts = test.conjuncts().into_iter();
        parts.map(move |test| Condition { test: test.without_faults(), spoiled: spoiled.clone() })
    });
    (conditions.collect(), faults)
}

/// A conjunct, and an equal test that a scan can use. If that test only compares a date, as for
/// `year() == 2024`, it is right beyond chrono's range too, and the conjunct loses that fault.
fn rewritten(conjunct: Expr) -> (Expr, Expr) {
    let test = pushdown::pushable(&conjunct.without_faults());
    let faults = conjunct.faults().filter(|fault| {
        fault.condition.tested_for_range().is_none_or(|time| pushdown::computes_with(&test, time))
    });
    (conjunct.replace_faults(faults), test)
}

impl Frame {
    pub fn filter(&mut self, predicate: &Expr) {
        let (conditions, faults) = tolerant(predicate);
        if self.is_joined {
            self.conditions.extend(conditions.iter().flat_map(Condition::for_each_side));
        }
        self.conditions.extend(conditions);
        self.pending = faults.union(&self.pending);
    }

    /// Applies the filters that are still waiting, and returns the table.
    pub fn table(&mut self, context: &Context) -> Result<&mut Table> {
        let engine = context.engine;
        if engine.inlines_stacked_projections() {
            self.table.stacked.get_or_insert(0);
        }
        let (guarded, plain): (Vec<_>, Vec<_>) = self
            .conditions
            .drain(..)
            .map(|Condition { test, spoiled }| dialect::or_spoiled(engine, &test, &spoiled))
            .partition(|condition| dialect::needs_barrier(engine, condition));
        self.table.filter(&Expr::all(plain))?;
        if !guarded.is_empty() {
            let verdict = self.table.generate(&Expr::all(guarded))?;
            self.table.filter(&verdict)?;
        }
        Ok(&mut self.table)
    }
}
