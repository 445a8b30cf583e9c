//! Calls of aggregate functions, as protobuf.

use colure_runtime::dialect;
use colure_runtime::expr::{Expr, Kind, Literal};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::ops::group::Aggregate;
use colure_runtime::program::Context;
use colure_runtime::proto::aggregate::GroupType;
use colure_runtime::proto::expression::ExprType;
use colure_runtime::proto::join::JoinType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Expression};

use super::table::{name_of, relation};
use super::{Grouping, Table};
use crate::Result;

impl Table {
    /// Lowers aggregate calls. Computed arguments are first added as columns, because Sail cannot
    /// tell two calls apart if their arguments differ only in casts.
    pub(super) fn lower_calls(&mut self, calls: &[Aggregate]) -> Result<Vec<Expression>> {
        let mut computed: Vec<Expr> = Vec::new();
        for argument in calls.iter().flat_map(|call| call.call.children()) {
            // A NULL is sent as a cast, so it is computed like any other expression.
            let is_null = argument.as_literal() == Some(&Literal::Null);
            if (is_null || !argument.children().is_empty())
                && computed.iter().all(|known| known.id() != argument.id())
            {
                computed.push(argument.clone());
            }
        }
        let columns =
            self.add_columns(&computed.iter().map(dialect::aggregated).collect::<Vec<_>>())?;
        let column = |argument: &Expr| {
            computed
                .iter()
                .position(|known| known.id() == argument.id())
                .map_or(argument.clone(), |index| columns[index].clone())
        };
        let arguments: Vec<_> =
            calls.iter().flat_map(|call| call.call.children()).map(column).collect();
        let mut arguments = self.lower(&arguments)?.into_iter();
        let lower = |call: &Aggregate| {
            let name = match call.call.kind() {
                Kind::Call(name) => name,
                _ => "",
            };
            let mut function = lower::function(
                name,
                arguments.by_ref().take(call.call.children().len()).collect(),
            );
            if let Some(ExprType::UnresolvedFunction(function)) = &mut function.expr_type {
                function.is_distinct = call.distinct;
            }
            function
        };
        Ok(calls.iter().map(lower).collect())
    }

    /// Replaces the rows by one for each group, with the keys and each call's column.
    pub(super) fn aggregate(
        &mut self,
        context: &Context,
        keys: Vec<Expression>,
        mut calls: Vec<Aggregate>,
        grouping: Grouping,
    ) -> Result<()> {
        let mut narrowed = Vec::new();
        if calls.iter().any(|call| call.distinct) {
            for call in &mut calls {
                let Some(wide) = dialect::beside_distinct(context.engine, &call.call) else {
                    continue;
                };
                let column = Expr::fresh_column(wide.ty().clone());
                let total = Lowerer::standalone(&column.try_cast(call.column.ty().clone()))?;
                narrowed.push(lower::alias(total, name_of(&call.column)));
                (call.column, call.call) = (column, wide);
            }
        }
        let is_total = keys.is_empty();
        let lowered = self.lower_calls(&calls)?.into_iter().zip(&calls);
        let aggregate_expressions =
            lowered.map(|(function, call)| lower::alias(function, name_of(&call.column))).collect();
        if is_total && self.has_total && context.engine.mixes_up_totals() {
            self.join_one_row();
        }
        self.has_total |= is_total;
        let group_type = match grouping {
            Grouping::Plain => GroupType::Groupby,
            Grouping::Rollup => GroupType::Rollup,
            Grouping::Cube => GroupType::Cube,
        };
        let aggregate = proto::Aggregate {
            group_type: group_type.into(),
            grouping_expressions: keys,
            aggregate_expressions,
            ..Default::default()
        };
        self.replace(|input| RelType::Aggregate(Box::new(proto::Aggregate { input, ..aggregate })));
        if is_total && context.engine.total_needs_limit() {
            self.wrap(|input| RelType::Limit(Box::new(proto::Limit { input, limit: 1 })));
        }
        self.extend(narrowed);
        Ok(())
    }

    fn join_one_row(&mut self) {
        let one = proto::Range { start: Some(0), end: 1, step: 1, num_partitions: None };
        let one = Self::new(relation(RelType::Range(one)));
        *self = Self::pair(std::mem::take(self), one, |left, right| {
            let join_type = JoinType::Cross.into();
            RelType::Join(Box::new(proto::Join { left, right, join_type, ..Default::default() }))
        });
    }
}
