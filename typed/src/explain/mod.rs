//! What a query reads, and where its filters run.

use colure_runtime::Engine;

use crate::plan::Plan;

/// How the engine would run a query.
#[derive(Debug, Clone)]
pub struct Explain {
    plan: String,
}

impl Explain {
    pub(crate) fn new(_: Engine, steps: &Plan, plan: String) -> Self {
        let _ = (steps.name, &steps.location);
        Self { plan }
    }

    /// The engine's physical plan.
    pub fn engine_plan(&self) -> &str {
        &self.plan
    }
}
