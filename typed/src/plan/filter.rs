//! Filters, which keep the rows that have a fault so that it can be raised later.

use colure_runtime::Engine;
use colure_runtime::expr::{Expr, Fault, Faults};
use colure_runtime::lower::{self, dialect};
use colure_runtime::program::Context;
use colure_runtime::types::SqlType;

use super::table::name_of;
use super::{Frame, Table};
use crate::Result;

/// One conjunct of a filter, which can be pushed down alone.
pub(super) struct Condition {
    pub test: Expr,
    /// True where a fault makes the test garbage, so that the row must be kept.
    pub spoiled: Expr,
}

/// The predicate's conditions, and its faults as they hold on the rows that those keep.
pub(super) fn tolerant(predicate: &Expr) -> (Vec<Condition>, Faults) {
    let conjuncts = predicate.conjuncts();
    // On a row that is kept, a conjunct is true or has a fault, which hides any later one.
    let is_settled = |step: &Expr, fault: &Fault| {
        conjuncts.iter().any(|conjunct| {
            conjunct.id() == step.id()
                && conjunct.faults().iter().all(|own| own.number < fault.number)
        })
    };
    let shorten = |fault: &Fault| {
        let path = fault.path.iter().filter(|step| !is_settled(step, fault)).cloned().collect();
        Fault { path, ..fault.clone() }
    };
    let faults: Faults = predicate.faults().iter().map(shorten).collect();
    let conditions = conjuncts.iter().flat_map(|conjunct| {
        let spoiled = faults.filter(|fault| conjunct.faults().contains(fault)).occurs();
        let parts = lower::pushable(&conjunct.without_faults()).conjuncts();
        parts
            .into_iter()
            .map(move |test| Condition { test: test.without_faults(), spoiled: spoiled.clone() })
    });
    (conditions.collect(), faults)
}

impl Frame {
    pub fn filter(&mut self, predicate: &Expr) {
        let (conditions, faults) = tolerant(predicate);
        self.conditions.extend(conditions);
        self.pending = faults.union(&self.pending);
    }

    /// The table, with the filters so far.
    pub fn table(&mut self, context: &Context) -> Result<&mut Table> {
        let engine = context.engine.unwrap_or(Engine::Sail);
        let (guarded, plain): (Vec<_>, Vec<_>) = self
            .conditions
            .drain(..)
            .map(|Condition { test, spoiled }| dialect::or_spoiled(engine, &test, &spoiled))
            .partition(|condition| dialect::needs_barrier(engine, condition));
        self.table.filter(&Expr::all(plain))?;
        if !guarded.is_empty() {
            // No optimiser moves a filter under the generator of its column.
            let verdicts =
                self.table.lower_one(&Expr::array([Expr::all(guarded)], SqlType::Boolean))?;
            let verdict = Expr::fresh_column(SqlType::Boolean);
            self.table.extend(vec![lower::alias(
                lower::function("explode", vec![verdicts]),
                name_of(&verdict),
            )]);
            self.table.filter(&verdict)?;
        }
        Ok(&mut self.table)
    }
}
