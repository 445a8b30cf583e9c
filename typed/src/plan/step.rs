//! What a step does, as data.

use std::sync::Arc;

use colure_runtime::program::{Context, Program};
use colure_runtime::types::Type;
use futures::future::BoxFuture;

use super::{Frame, Grouping, Holder, JoinKind, Nearest, Rule, Verdicts};
use crate::storage::Checked;
use crate::{Error, Result};

/// Rows that lie outside the plan: files, a table, or the result of SQL.
pub(crate) trait Source: Send + Sync {
    fn open(&self, context: &mut Context) -> Result<Frame>;

    /// The source's paths or table name, for lineage.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Inspects the source again, so that the next translation reads its current state.
    fn refresh(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(std::future::ready(Ok(())))
    }

    /// What the last inspection of a source of files has left for the queries that rely on it.
    fn checked(&self) -> Option<Arc<Checked>> {
        None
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
    /// A method call with invalid arguments. The methods that add steps return no `Result`, so the
    /// action reports the error.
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
    /// One row that summarises all the rows.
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
    /// The closures give the key, the label, and the summary that fills each field of `cells`.
    Pivot {
        closures: [Program; 3],
        cells: Type,
    },
    /// `keys` give the group's key and the label. Without a summary, the rows are counted.
    PivotMap {
        keys: [Program; 2],
        summary: Option<Program>,
    },
    /// Takes pairs of an id and a struct whose fields all have this type, and gives a row for each
    /// field.
    Unpivot(Type),
    /// Like `Unpivot`, but gives one row for each field name, with a map from the ids to the
    /// values.
    Transpose(Type),
    /// Its closures give the key and the summary.
    GroupingSets {
        closures: [Program; 2],
        sets: Vec<Vec<bool>>,
    },
    /// The `count` greatest rows of each group. `keys` give the group and the sort key within it.
    Top {
        keys: [Program; 2],
        count: usize,
    },
    /// The first pass of `describe`: a row for each column, with its counts, minimum and maximum.
    Census,
    /// The second pass of `describe`: a row for each numeric cell.
    Numbers,
    /// The versions that a set of changes adds to a history or alters in it. The inputs are the
    /// history, whose versions hold a `row`, and then two copies of the changes.
    Timeline {
        key: Program,
        row: Type,
    },
    /// An as-of join. The second and third inputs are both the other side.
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
    /// Tests quality rules. The inputs after the first are the datasets in which rules look keys
    /// up.
    Rules {
        rules: Vec<(String, Rule)>,
        verdicts: Verdicts,
    },
    /// Keeps either the valid rows or the rejects of a source's records.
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
    /// The step's closures, with the one that best identifies the step to a user first.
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

    /// The closure that best identifies the step to a user.
    pub fn closure(&self) -> Option<&Program> {
        self.closures().first().copied()
    }

    /// Whether the step's closures compute its output rows, rather than only select or match rows.
    pub fn makes_rows(&self) -> bool {
        use Step::*;
        matches!(self, Map(_) | Flatten { .. } | Aggregate(_) | Group { .. } | Window { .. })
            || matches!(self, Pivot { .. } | PivotMap { .. } | GroupingSets { .. })
    }
}
