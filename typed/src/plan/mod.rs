//! A dataset's steps as data, and their lowering into a Spark Connect relation when an action runs.
//!
//! A step is lowered anew for each use, with columns of its own, so a dataset can be joined to
//! itself.

mod aggregate;
mod as_of;
mod boundary;
mod calls;
mod cut;
mod filter;
mod flatten;
mod frame;
mod held;
mod join;
mod lineage;
mod lookup;
mod lowering;
mod merge;
mod order;
mod output;
mod physical;
mod profile;
mod reshape;
mod rules;
#[cfg(test)]
mod snapshots;
mod step;
pub(crate) mod stream;
mod table;
mod timeline;
mod view;
mod window;

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use colure_runtime::lower::LowerError;
use futures::{StreamExt, TryStreamExt};

pub(crate) use aggregate::Grouping;
pub(crate) use as_of::Nearest;
pub(crate) use boundary::Boundary;
pub(crate) use frame::Frame;
pub(crate) use held::{Held, Holder};
pub(crate) use join::JoinKind;
pub(crate) use lineage::Origins;
pub(crate) use merge::{Change, Changes, Merging, Statement, Target};
pub(crate) use rules::{Rule, Verdicts};
pub(crate) use step::{Keys, Source, Step};
pub(crate) use table::{Table, name_of, relation};

use crate::storage::{Checked, Checks, again_if_changed};
use crate::{Error, ErrorKind, Result};

/// One step, and the plans of its inputs.
pub(crate) struct Plan {
    /// The name of the method that added the step.
    pub name: &'static str,
    pub step: Step,
    pub inputs: Vec<Arc<Plan>>,
}

impl Plan {
    pub fn new(name: &'static str, step: Step, inputs: Vec<Arc<Plan>>) -> Arc<Self> {
        Arc::new(Self { name, step, inputs })
    }

    pub fn source(name: &'static str, source: Arc<dyn Source>) -> Arc<Self> {
        Self::new(name, Step::Source(source), Vec::new())
    }

    /// Lets each source list and check its files again. An action awaits this before it translates.
    pub async fn prepare(&self) -> Result<()> {
        let mut refreshes = Vec::new();
        for step in self.steps() {
            if let Step::Source(source) = step {
                refreshes.push(source.refresh());
            }
        }
        futures::stream::iter(refreshes).buffered(8).try_collect().await
    }

    /// As [`Self::prepare`], for a query that cannot be confirmed before its rows are used.
    pub async fn prepare_for_good(&self) -> Result<()> {
        let relisted =
            |checked: &&Arc<Checked>| !checked.session.capabilities().pins_files_of_views();
        for checked in self.checks().0.iter().filter(relisted) {
            checked.names_files.store(true, Relaxed);
        }
        self.prepare().await
    }

    /// The inspections that a translation now relies on.
    pub fn checks(&self) -> Checks {
        let checked = |step: &Step| match step {
            Step::Source(source) => source.checked(),
            _ => None,
        };
        Checks(self.steps().into_iter().filter_map(checked).collect())
    }

    /// Prepares the plan and runs `action`, again if a folder has changed meanwhile.
    pub async fn run<T, F: Future<Output = Result<T>>>(&self, action: impl Fn() -> F) -> Result<T> {
        again_if_changed(|| async {
            self.prepare().await?;
            let checks = self.checks();
            checks.confirmed(action().await).await
        })
        .await
    }

    /// The steps that the query runs. A step that several others read is listed once.
    fn steps(&self) -> Vec<&Step> {
        let (mut steps, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![self]);
        while let Some(plan) = pending.pop() {
            if seen.insert(std::ptr::from_ref(plan)) {
                steps.push(&plan.step);
                pending.extend(plan.needed_inputs());
            }
        }
        steps
    }

    pub fn has_union(&self) -> bool {
        self.steps().into_iter().any(|step| matches!(step, Step::Union(_)))
    }

    /// The step's inputs, or none if the engine already holds its rows.
    fn needed_inputs(&self) -> impl Iterator<Item = &Self> {
        let is_held = matches!(&self.step, Step::Held(holder) if holder.is_holding());
        self.inputs.iter().map(Arc::as_ref).filter(move |_| !is_held)
    }
}

/// Drops the inputs iteratively, since a long chain of steps would overflow the stack.
impl Drop for Plan {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.inputs);
        while let Some(input) = pending.pop() {
            if let Some(mut unshared) = Arc::into_inner(input) {
                pending.append(&mut unshared.inputs);
            }
        }
    }
}

impl From<LowerError> for Error {
    fn from(error: LowerError) -> Self {
        let is_bug = matches!(error, LowerError::Invalid(_));
        Self::new(if is_bug { ErrorKind::Internal } else { ErrorKind::Limit }, error.to_string())
    }
}
