//! Builds a relation by stacking steps on top of it, and lowers expressions over its columns.

use colure_runtime::expr::{Expr, Kind};
use colure_runtime::lower::{self, LowerError, Lowerer};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Expression, Relation};

use crate::Result;

/// A relation in which every column has a unique name.
#[derive(Default)]
pub(crate) struct Table {
    relation: Relation,
    pub(super) lowerer: Lowerer,
    /// The number of operations that were lowered before `lowerer` was last reset.
    earlier_nodes: usize,
    depth: usize,
    /// The number of relations at the top that Spark would analyse in one go.
    unanalysed: usize,
    /// Whether the relation contains an aggregate without keys, with no join or union above it.
    pub(super) has_total: bool,
    /// The number of layers of shared columns since the last generator. It is `None` unless the
    /// engine must be kept from inlining those layers.
    pub(super) stacked: Option<usize>,
    /// Whether the table is built only for lineage. A look-up then stays an expression instead of
    /// becoming a join, so that its result can be traced to its key.
    pub(super) is_traced: bool,
}

pub(crate) fn relation(kind: RelType) -> Relation {
    Relation { common: None, rel_type: Some(kind) }
}

type Input = Option<Box<Relation>>;

impl Table {
    /// The maximum nesting of relations. More can overflow a server's stack.
    const MAX_DEPTH: usize = 250;
    /// The limit on `unanalysed`. Spark's analyser gives up after 100 passes, and each relation
    /// takes at least one.
    const MAX_UNANALYSED: usize = 20;
    /// The limit on `stacked`. Each layer triples the time that Sail takes to find a column's
    /// bounds.
    const MAX_STACKED: usize = 5;

    /// The maximum number of operations in a query. Past this the engines take minutes to plan it,
    /// or run out of memory.
    const MAX_NODES: usize = 400_000;

    pub fn new(relation: Relation) -> Self {
        Self { relation, ..Self::default() }
    }

    pub(super) fn traced(relation: Relation) -> Self {
        Self { is_traced: true, ..Self::new(relation) }
    }

    /// The relation that `combine` makes of two tables.
    pub fn pair(left: Self, right: Self, combine: impl FnOnce(Input, Input) -> RelType) -> Self {
        let (depth, unanalysed) =
            (left.depth.max(right.depth) + 1, left.unanalysed.max(right.unanalysed) + 1);
        Self {
            depth,
            unanalysed,
            is_traced: left.is_traced,
            earlier_nodes: left.nodes() + right.nodes(),
            ..Self::new(relation(combine(Some(left.relation.into()), Some(right.relation.into()))))
        }
    }

    fn nodes(&self) -> usize {
        self.earlier_nodes + self.lowerer.nodes()
    }

    /// Fails if the tables together are too large for one query, or if one is too deep.
    pub(super) fn check_budget<'a>(
        mut tables: impl Iterator<Item = &'a Self> + Clone,
    ) -> Result<()> {
        if tables.clone().map(Self::nodes).sum::<usize>() > Self::MAX_NODES {
            return Err(LowerError::TooLarge(Self::MAX_NODES).into());
        }
        match tables.any(|table| table.depth > Self::MAX_DEPTH) {
            true => Err(LowerError::TooDeep.into()),
            false => Ok(()),
        }
    }

    pub fn into_relation(self) -> Result<Relation> {
        Self::check_budget([&self].into_iter())?;
        Ok(self.relation)
    }

    /// Puts a relation on top that keeps all the columns.
    pub fn wrap(&mut self, wrapper: impl FnOnce(Input) -> RelType) {
        self.depth += 1;
        self.unanalysed += 1;
        // A relation past the limit is never sent, so stop nesting: dropping a very deep one could
        // overflow the stack.
        if self.depth <= Self::MAX_DEPTH {
            self.relation = relation(wrapper(Some(std::mem::take(&mut self.relation).into())));
        }
    }

    /// Puts a relation on top that replaces all the columns with its own.
    pub fn replace(&mut self, wrapper: impl FnOnce(Input) -> RelType) {
        self.wrap(wrapper);
        self.earlier_nodes += std::mem::take(&mut self.lowerer).nodes();
    }

    /// Keeps only these columns.
    pub fn project(&mut self, expressions: Vec<Expression>) {
        self.replace(|input| RelType::Project(Box::new(proto::Project { input, expressions })));
    }

    /// Adds these named columns.
    pub fn extend(&mut self, mut expressions: Vec<Expression>) {
        if !expressions.is_empty() {
            self.analyse_if_due();
            expressions.insert(0, lower::every_column());
            self.wrap(|input| RelType::Project(Box::new(proto::Project { input, expressions })));
        }
    }

    /// Keeps Spark's analyser within its limit of passes. Spark analyses the input of a `Drop`
    /// separately, so this inserts a `Drop` of a column that does not exist.
    fn analyse_if_due(&mut self) {
        if self.unanalysed >= Self::MAX_UNANALYSED {
            let column_names = vec!["_none".into()];
            self.wrap(|input| {
                RelType::Drop(Box::new(proto::Drop { input, columns: Vec::new(), column_names }))
            });
            self.unanalysed = 0;
        }
    }

    /// Lowers expressions for use in the next relation. Their shared subexpressions are first added
    /// to the table as columns.
    pub fn lower(&mut self, exprs: &[Expr]) -> Result<Vec<Expression>> {
        self.join_lookups(exprs)?;
        self.analyse_if_due();
        let layers = self.lowerer.hoist(exprs)?;
        self.stack(layers)?;
        Ok(exprs.iter().map(|expr| self.lowerer.lower(expr)).collect::<Result<_, _>>()?)
    }

    /// Adds each layer of shared columns as a projection. Where `stacked` calls for it, a generator
    /// goes between every few layers, since no engine inlines through one.
    fn stack(&mut self, layers: Vec<Vec<Expression>>) -> Result<()> {
        for layer in layers {
            if self.stacked == Some(Self::MAX_STACKED) {
                self.stacked = Some(0);
                self.generate(&true.into())?;
            }
            self.stacked = self.stacked.map(|stacked| stacked + 1);
            self.extend(layer);
        }
        Ok(())
    }

    /// Keeps the rows on which `condition` is true.
    pub fn filter(&mut self, condition: &Expr) -> Result<()> {
        if condition.as_bool() != Some(true) {
            self.join_lookups(std::slice::from_ref(condition))?;
            self.analyse_if_due();
            let layers = self.lowerer.hoist_from_filter(condition)?;
            self.stack(layers)?;
            let condition = Some(self.lowerer.lower(condition)?);
            self.wrap(|input| RelType::Filter(Box::new(proto::Filter { input, condition })));
        }
        Ok(())
    }

    pub fn lower_one(&mut self, expr: &Expr) -> Result<Expression> {
        Ok(self.lower(std::slice::from_ref(expr))?.pop().unwrap_or_default())
    }

    /// A new column for each expression, with the same faults.
    pub fn add_columns(&mut self, exprs: &[Expr]) -> Result<Vec<Expr>> {
        let (columns, named) = self.named(exprs)?;
        self.extend(named);
        Ok(columns)
    }

    /// Adds `value` as a column behind a barrier, by exploding an array of one element. No
    /// optimiser removes this generator or moves a use of its column below it. It also drops empty
    /// batches.
    pub fn generate(&mut self, value: &Expr) -> Result<Expr> {
        let once = self.lower_one(&Expr::array([value.clone()], value.ty().clone()))?;
        let column = Expr::fresh_column(value.ty().clone());
        self.extend(vec![lower::alias(lower::function("explode", vec![once]), name_of(&column))]);
        Ok(column)
    }

    /// Picks a new column name for each expression. Returns references to those columns and the
    /// aliased expressions that define them, which the caller must add to the table.
    pub fn named(&mut self, exprs: &[Expr]) -> Result<(Vec<Expr>, Vec<Expression>)> {
        let name = |(expr, lowered): (&Expr, Expression)| {
            let (least, greatest) = expr.range();
            let column = Expr::fresh_column(expr.ty().clone())
                .within(least, greatest)
                .hiding_lambda(expr.has_lambda())
                .with_faults(expr.faults());
            let named = lower::alias(lowered, name_of(&column));
            (column, named)
        };
        Ok(exprs.iter().zip(self.lower(exprs)?).map(name).unzip())
    }
}

pub(crate) fn name_of(column: &Expr) -> &str {
    match column.kind() {
        Kind::Column(name) => name,
        _ => "",
    }
}
