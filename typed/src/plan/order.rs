//! Sorts and limits.

use colure_runtime::expr::Expr;
use colure_runtime::program::Context;
use colure_runtime::proto::expression::SortOrder;
use colure_runtime::proto::expression::sort_order::{NullOrdering, SortDirection};
use colure_runtime::proto::relation::RelType;
use colure_runtime::value::{SortColumn, Value};
use colure_runtime::{lower, proto};

use super::table::name_of;
use super::{Frame, Table};
use crate::{Error, ErrorKind, Result};

impl Frame {
    /// Records a sort by `key`. Any earlier order breaks its ties, as in a stable sort.
    pub fn sort(&mut self, key: &Value) {
        self.pending = self.pending.union(&key.faults());
        let earlier = std::mem::take(&mut self.order);
        for key in key.sort_keys().into_iter().chain(earlier) {
            if key.expr.as_literal().is_none()
                && self.order.iter().all(|known| known.expr.id() != key.expr.id())
            {
                self.order.push(SortColumn { expr: key.expr.without_faults(), ..key });
            }
        }
    }

    /// Sort keys that hash the row, so that only equal rows tie. With them, which rows a step picks
    /// does not depend on the engine's timing.
    pub(super) fn tie_breakers(&self, context: &Context) -> Vec<SortColumn> {
        let digests =
            self.row.digests(context.engine).into_iter().filter(|it| it.as_literal().is_none());
        digests.map(|expr| SortColumn { expr, descending: false }).collect()
    }

    /// Like [`Self::take`], but unsorted rows are taken as they come, so the engine can stop
    /// reading early.
    pub fn peek(&mut self, context: &Context, count: usize) -> Result<()> {
        if !self.order.is_empty() {
            return self.take(context, count);
        }
        let limit = row_count("take", count)?;
        self.table(context)?.wrap(|input| RelType::Limit(Box::new(proto::Limit { input, limit })));
        Ok(())
    }

    pub fn take(&mut self, context: &Context, count: usize) -> Result<()> {
        if count == usize::MAX {
            return Ok(());
        }
        let limit = row_count("take", count)?;
        // A row with a fault has no valid sort key. Sort it first, so that the limit cannot drop it
        // before the fault is raised.
        let is_faulty = self.pending.occurs().is_true().and(!self.order.is_empty());
        self.sort_now(context, &is_faulty)?
            .wrap(|input| RelType::Limit(Box::new(proto::Limit { input, limit })));
        self.keep_later_steps_above(context)
    }

    pub fn skip(&mut self, context: &mut Context, count: usize) -> Result<()> {
        let offset = row_count("skip", count)?;
        if context.engine.drops_sorts_under_offsets() {
            let number = self.number_rows(context, &Value::unit())?;
            self.filter(&number.above(offset));
            return Ok(());
        }
        // Raise faults in the sort, since a row with a fault could be skipped in place of a valid
        // one.
        let check = Expr::from(false).raising(&self.pending);
        self.sort_now(context, &check)?
            .wrap(|input| RelType::Offset(Box::new(proto::Offset { input, offset })));
        self.keep_later_steps_above(context)
    }

    /// Puts a barrier above a limit or an offset, so that no later closure sees a row that it
    /// drops.
    fn keep_later_steps_above(&mut self, context: &Context) -> Result<()> {
        if context.engine.projects_under_limits() {
            self.table.generate(&true.into())?;
        }
        Ok(())
    }

    fn sort_now(&mut self, context: &Context, goes_first: &Expr) -> Result<&mut Table> {
        let first = goes_first
            .as_literal()
            .is_none()
            .then(|| SortColumn { expr: goes_first.clone(), descending: true });
        let keys: Vec<_> =
            first.into_iter().chain(self.order.clone()).chain(self.tie_breakers(context)).collect();
        let table = self.table(context)?;
        let order = table.add_order(&keys)?;
        table.sort(order);
        Ok(table)
    }
}

impl Table {
    /// Adds the keys as columns, and returns the order by those columns. An engine would read a key
    /// that is an integer literal as a column's position.
    pub(super) fn add_order(&mut self, keys: &[SortColumn]) -> Result<Vec<SortOrder>> {
        let columns =
            self.add_columns(&keys.iter().map(|key| key.expr.clone()).collect::<Vec<_>>())?;
        Ok(columns
            .iter()
            .zip(keys)
            .map(|(column, key)| sort_order(column, key.descending))
            .collect())
    }

    pub(super) fn sort(&mut self, order: Vec<SortOrder>) {
        if !order.is_empty() {
            self.wrap(|input| {
                RelType::Sort(Box::new(proto::Sort { input, order, is_global: Some(true) }))
            });
        }
    }
}

pub(super) fn sort_order(column: &Expr, descending: bool) -> SortOrder {
    let (direction, nulls) = match descending {
        true => (SortDirection::Descending, NullOrdering::SortNullsLast),
        false => (SortDirection::Ascending, NullOrdering::SortNullsFirst),
    };
    SortOrder {
        child: Some(Box::new(lower::column(name_of(column)))),
        direction: direction.into(),
        null_ordering: nulls.into(),
    }
}

fn row_count(method: &str, count: usize) -> Result<i32> {
    let message = || format!("`{method}` takes {} rows at most, and was given {count}", i32::MAX);
    count.try_into().map_err(|_| Error::new(ErrorKind::Limit, message()))
}
