//! What a step does, as data.

use std::sync::Arc;

use colure_runtime::program::{Context, Program};
use colure_runtime::types::Type;
use futures::future::BoxFuture;

use super::{Frame, Grouping, Holder, JoinKind, Rule, Verdicts};
use crate::{Error, Result};

/// Rows that lie outside the plan: files, a table, or the result of SQL.
pub(crate) trait Source: Send + Sync {
    fn open(&self, context: &mut Context) -> Result<Frame>;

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
    /// The closure by which a user knows the step.
    pub fn closure(&self) -> Option<&Program> {
        match self {
            Self::Filter { predicate: closure, .. }
            | Self::Map(closure)
            | Self::Flatten { elements: closure, .. }
            | Self::Sort(closure)
            | Self::DistinctByKey(closure)
            | Self::Aggregate(closure)
            | Self::Group { summary: closure, .. }
            | Self::Window { change: closure, .. }
            | Self::Join { keys: Keys::Closures([closure, _]), .. } => Some(closure),
            Self::Rules { rules, .. } => rules.first().map(|(_, rule)| rule.closure()),
            _ => None,
        }
    }
}
