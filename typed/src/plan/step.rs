//! What a step does, as data.

use std::sync::Arc;

use colure_runtime::program::{Context, Program};
use colure_runtime::types::Type;
use futures::future::BoxFuture;

use super::{Frame, Grouping, Holder, JoinKind, Nearest, Rule, Verdicts};
use crate::{Error, Result};

/// Rows that lie outside the plan: files, a table, or the result of SQL.
pub(crate) trait Source: Send + Sync {
    fn open(&self, context: &mut Context) -> Result<Frame>;

    /// Their paths or their table, for lineage.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Looks at them again, so that the next translation reads them as they are now.
    fn refresh(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(std::future::ready(Ok(())))
    }
}

impl<F: Fn(&mut Context) -> Result<Frame> + Send + Sync> Source for F {
    fn open(&self, context: &mut Context) -> Result<Frame> {
        self(context)
    }
}

pub(crate) enum Step {
    Source(Arc<dyn Source>),
    /// The rows of its input, which the engine holds.
    Held(Arc<Holder>),
    /// A call that was wrong. The action reports it, since a step returns no `Result`.
    Refused(Error),
    /// The rows on which the predicate gives `wanted`.
    Filter {
        predicate: Program,
        wanted: bool,
    },
    Map(Program),
    /// A row of type `item` for each element that the closure gives.
    Flatten {
        elements: Program,
        item: Type,
    },
    Sort(Program),
    Take(usize),
    /// As `Take`, but any rows will do.
    Peek(usize),
    Skip(usize),
    Distinct,
    DistinctByKey(Program),
    Sample {
        fraction: f64,
        seed: i64,
    },
    Repartition {
        count: usize,
        shuffles: bool,
    },
    Broadcast,
    /// One row, with the number of rows.
    Count,
    /// One row for all the rows.
    Aggregate(Program),
    Group {
        key: Program,
        grouping: Grouping,
        summary: Program,
    },
    Window {
        partition: Program,
        order: Program,
        change: Program,
    },
    /// Its closures give the key, the label and each field of the struct `cells`.
    Pivot {
        closures: [Program; 3],
        cells: Type,
    },
    /// Its keys are a row's and a label's. Without a summary, the rows are counted.
    PivotMap {
        keys: [Program; 2],
        summary: Option<Program>,
    },
    /// Of pairs of an id and a struct whose fields have this type, a row for each field.
    Unpivot(Type),
    /// As `Unpivot`, with the ids as the keys of a map.
    Transpose(Type),
    /// Its closures give the key and the summary.
    GroupingSets {
        closures: [Program; 2],
        sets: Vec<Vec<bool>>,
    },
    /// Its keys are a group's, and that of the order in it.
    Top {
        keys: [Program; 2],
        count: usize,
    },
    /// A row for each column, with its counts.
    Census,
    /// A row for each number.
    Numbers,
    /// The versions that some changes add to a history of rows of this type, or alter in it. Its
    /// further input is those changes, twice.
    Timeline {
        key: Program,
        row: Type,
    },
    /// Its further input is the other side, twice.
    AsOf {
        keys: [Program; 2],
        nearest: Nearest,
    },
    GroupJoin([Program; 2]),
    Union(Type),
    Join {
        kind: JoinKind,
        keys: Keys,
        condition: Option<Program>,
    },
    /// Its further inputs are the datasets that its rules look keys up in.
    Rules {
        rules: Vec<(String, Rule)>,
        verdicts: Verdicts,
    },
    /// Of a source's records, the rows or the rejects.
    Records {
        are_rejected: bool,
    },
    Stream(super::stream::StreamStep),
}

/// What must be equal on the two sides of a join.
pub(crate) enum Keys {
    None,
    Rows,
    Closures([Program; 2]),
}

impl Step {
    /// Its closures, from the one by which a user knows the step.
    pub fn closures(&self) -> Vec<&Program> {
        match self {
            Self::Filter { predicate: closure, .. }
            | Self::Map(closure)
            | Self::Flatten { elements: closure, .. }
            | Self::Sort(closure)
            | Self::DistinctByKey(closure)
            | Self::Aggregate(closure)
            | Self::Timeline { key: closure, .. } => vec![closure],
            Self::Group { key, summary, .. } => vec![summary, key],
            Self::Window { partition, order, change } => vec![change, partition, order],
            Self::Join { keys: Keys::Closures(keys), condition: last, .. }
            | Self::PivotMap { keys, summary: last } => keys.iter().chain(last).collect(),
            Self::Pivot { closures, .. } => closures.iter().rev().collect(),
            Self::GroupingSets { closures: pair, .. } | Self::Top { keys: pair, .. } => {
                pair.iter().rev().collect()
            }
            Self::AsOf { keys, .. } | Self::GroupJoin(keys) => keys.iter().collect(),
            Self::Rules { rules, .. } => rules.iter().map(|(_, rule)| rule.closure()).collect(),
            _ => Vec::new(),
        }
    }

    /// The closure by which a user knows the step.
    pub fn closure(&self) -> Option<&Program> {
        self.closures().first().copied()
    }

    /// Whether its closures make the rows, and do not only pick or match them.
    pub fn makes_rows(&self) -> bool {
        use Step::*;
        matches!(self, Map(_) | Flatten { .. } | Aggregate(_) | Group { .. } | Window { .. })
            || matches!(self, Pivot { .. } | PivotMap { .. } | GroupingSets { .. })
    }
}
