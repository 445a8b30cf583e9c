//! What a query reads, and where its filters run, as the engine's own plan tells it.

mod sail;
mod spark;
mod text;

use std::fmt;

use colure_runtime::Engine;

use crate::plan::Plan;

/// How the engine would run a query, from [`TypedDataset::explain`](crate::TypedDataset::explain).
#[derive(Debug, Clone)]
pub struct Explain {
    steps: Vec<String>,
    scans: Vec<Scan>,
    unpushed: Vec<String>,
    plan: String,
}

/// One read of files.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scan {
    /// The top-level columns that are read from the files. A partition column is not among them.
    pub columns: Vec<String>,
    /// The conditions by which it skips partitions and row groups, in the engine's notation.
    pub pushed_filters: Vec<String>,
}

impl Explain {
    pub(crate) fn new(engine: Engine, last: &Plan, plan: String) -> Self {
        let (scans, unpushed) = match engine {
            Engine::Sail => sail::read(&plan),
            _ => spark::read(&plan),
        };
        let plan =
            plan.find(sail::PHYSICAL).map_or(plan.as_str(), |start| &plan[start..]).to_owned();
        Self { steps: steps(last), scans, unpushed, plan }
    }

    /// The columns that any scan reads, each once.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(explain: colure::Explain) {
    /// assert_eq!(explain.columns_read(), ["shop", "amount"]);
    /// # }
    /// ```
    pub fn columns_read(&self) -> Vec<String> {
        text::distinct(self.scans.iter().flat_map(|scan| scan.columns.clone()))
    }

    /// The conditions that reach any scan.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(explain: colure::Explain) {
    /// assert!(explain.pushed_filters().iter().any(|filter| filter.contains("amount")));
    /// # }
    /// ```
    pub fn pushed_filters(&self) -> Vec<String> {
        self.scans.iter().flat_map(|scan| scan.pushed_filters.clone()).collect()
    }

    /// The conditions that are only tested row by row.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(explain: colure::Explain) {
    /// assert!(explain.unpushed_filters().is_empty());
    /// # }
    /// ```
    pub fn unpushed_filters(&self) -> Vec<String> {
        self.unpushed.clone()
    }

    /// Each read of files.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(explain: colure::Explain) {
    /// for scan in explain.scans() {
    ///     println!("{:?} where {:?}", scan.columns, scan.pushed_filters);
    /// }
    /// # }
    /// ```
    pub fn scans(&self) -> &[Scan] {
        &self.scans
    }

    /// The engine's physical plan.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(explain: colure::Explain) {
    /// println!("{}", explain.engine_plan());
    /// # }
    /// ```
    pub fn engine_plan(&self) -> &str {
        &self.plan
    }
}

/// A line for each step, in order, with its closure's `file:line`. The steps of the other side of a
/// join or a union are indented.
fn steps(last: &Plan) -> Vec<String> {
    let (mut lines, mut pending) = (Vec::new(), vec![(last, 0)]);
    while let Some((step, indent)) = pending.pop() {
        let name = format!("{:indent$}{}", "", step.name);
        lines.push(
            step.step.closure().map_or(name.clone(), |it| format!("{name:<14} {}", it.location())),
        );
        pending.extend(
            step.inputs.iter().enumerate().map(|(side, input)| (&**input, indent + 2 * side)),
        );
    }
    lines.reverse();
    lines
}

impl fmt::Display for Explain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: &[String], separator| {
            if items.is_empty() { "none".to_owned() } else { items.join(separator) }
        };
        write!(formatter, "steps:\n  {}", self.steps.join("\n  "))?;
        for scan in &self.scans {
            write!(formatter, "\ncolumns read: {}", list(&scan.columns, ", "))?;
            write!(formatter, "\nfilters pushed: {}", list(&scan.pushed_filters, "; "))?;
        }
        write!(formatter, "\nfilters not pushed: {}", list(&self.unpushed, "; "))
    }
}
