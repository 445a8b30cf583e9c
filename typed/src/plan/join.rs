//! Joins.

use colure_runtime::expr::{Expr, Fault, Faults, IdSet, Kind};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::proto::join::JoinType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Expression};
use colure_runtime::types::SqlType;
use colure_runtime::value::Value;
use colure_runtime::{dialect, pushdown};

use super::aggregate::key_parts;
use super::filter::tolerant;
use super::{Frame, Grouping, Table, name_of};
use crate::Result;

pub(crate) type JoinKind = JoinType;

/// The keys of the two sides. Rows match if their keys are equal by Rust's `==`.
type JoinKeys = (Value, Value);

impl Frame {
    pub fn join(
        mut self,
        context: &mut Context,
        mut other: Self,
        kind: JoinKind,
        keys: Option<JoinKeys>,
        condition: Option<&Program>,
    ) -> Result<Self> {
        let outcome = condition
            .map(|condition| context.run(condition, vec![self.row.clone(), other.row.clone()]));
        let condition = outcome
            .map_or(true.into(), |outcome| outcome.value.expr().with_faults(&outcome.faults));
        let has_left =
            self.presence(context, matches!(kind, JoinType::RightOuter | JoinType::FullOuter))?;
        let has_right =
            other.presence(context, matches!(kind, JoinType::LeftOuter | JoinType::FullOuter))?;

        let mut clauses = Vec::new();
        if let Some(keys) = &keys {
            clauses = self.key_clauses(context, &mut other, keys, kind)?;
            if kind != JoinType::Inner {
                let residual = self.residual(&mut other, &condition, keys)?;
                clauses.extend(self.anchored(context, &mut other, residual)?);
            }
        }
        let join_condition =
            clauses.into_iter().reduce(|all, clause| lower::function("and", vec![all, clause]));
        let mut table = Table::pair(self.table, other.table, |left, right| {
            RelType::Join(Box::new(proto::Join {
                left,
                right,
                join_condition,
                join_type: kind.into(),
                ..Default::default()
            }))
        });
        let matches_nones = keys.as_ref().is_some_and(|(own, other)| may_both_be_none(own, other));
        if keys.is_none() && context.engine.loop_gives_empty_batches()
            || matches_nones
                && kind == JoinType::Inner
                && context.engine.merges_joins_without_nulls()
        {
            table.generate(&true.into())?;
        }
        let narrowed = |faults: Faults, present: &Option<Expr>| {
            present.as_ref().map_or(faults.clone(), |present| faults.under(present))
        };
        let pending = narrowed(self.pending, &has_left).union(&narrowed(other.pending, &has_right));
        let side = |row: Value, present: Option<Expr>| match present {
            Some(present) => row.under(&present).some_if(present),
            None => row,
        };
        let row = match kind {
            JoinType::LeftSemi | JoinType::LeftAnti => self.row,
            _ => Value::tuple([side(self.row, has_left), side(other.row, has_right)]),
        };
        let mut frame = Self { is_joined: true, time: self.time, ..Self::new(table, row, pending) };
        if matches!(kind, JoinType::Inner | JoinType::Cross) {
            frame.filter(&condition);
        }
        Ok(frame)
    }

    /// Returns the same rows, and an expression that is true where `other` has a row with that key.
    pub fn look_up(
        mut self,
        context: &mut Context,
        other: Self,
        (key, other_key): JoinKeys,
    ) -> Result<(Self, Expr)> {
        let known =
            other.aggregate(context, Some((other_key, Grouping::Plain)), |_, value, _| {
                Outcome { value, faults: Faults::default() }
            })?;
        let (keys, order) = ((key, known.row.clone()), std::mem::take(&mut self.order));
        let mut joined = self.join(context, known, JoinType::LeftOuter, Some(keys), None)?;
        let [row, found] =
            ["0", "1"].map(|side| joined.row.field(side).cloned().unwrap_or(Value::Never));
        (joined.row, joined.order) = (row, order);
        Ok((joined, found.option().0))
    }

    /// Applies this side's filters. If an outer join may leave the side missing, also adds a marker
    /// column and returns a test for it, since a real row may be NULL in all its own columns.
    fn presence(&mut self, context: &Context, may_be_missing: bool) -> Result<Option<Expr>> {
        let markers = Vec::from_iter(may_be_missing.then(|| Expr::from(true)));
        Ok(self.table(context)?.add_columns(&markers)?.first().map(Expr::is_not_null))
    }

    /// Builds the join's equality clauses. A row with a fault could match nothing and vanish, so
    /// its key raises the fault. The key is written inline in the join: if it were a column, Spark
    /// would infer a filter on it and push that below earlier steps.
    fn key_clauses(
        &mut self,
        context: &Context,
        other: &mut Self,
        (own, others): &JoinKeys,
        kind: JoinKind,
    ) -> Result<Vec<Expression>> {
        let pairs = key_parts(own).into_iter().zip(key_parts(others));
        let (mut left, mut right): (Vec<_>, Vec<_>) =
            pairs.map(|(left, right)| unify(&left, &right)).unzip();
        if left.is_empty() {
            (left, right) = (vec![0.into()], vec![0.into()]);
        }
        let keeps_left =
            matches!(kind, JoinType::LeftOuter | JoinType::FullOuter | JoinType::LeftAnti);
        let keeps_right = matches!(kind, JoinType::RightOuter | JoinType::FullOuter);
        // All clauses share one operator, since Sail uses a hash join for `<=>` only if every
        // clause has it.
        let operator = if may_both_be_none(own, others) { "<=>" } else { "==" };
        let own = self.lower_key(context, left, keeps_left)?;
        let others = other.lower_key(context, right, keeps_right)?;
        let clause = |(left, right)| lower::function(operator, vec![left, right]);
        Ok(own.into_iter().zip(others).map(clause).collect())
    }

    /// Lowers a join's clauses. A clause that must not be pushed into one side gets an always-false
    /// alternative that reads both sides.
    fn anchored(
        &mut self,
        context: &Context,
        other: &mut Self,
        clauses: Vec<Expr>,
    ) -> Result<Vec<Expression>> {
        let mut lowerer = Lowerer::default();
        self.compute_ahead(&clauses, &mut lowerer)?;
        other.compute_ahead(&clauses, &mut lowerer)?;
        let mut lower = |clause: &Expr| {
            let lowered = lowerer.in_place(clause)?;
            if !dialect::must_stay_in_join(context.engine, clause) {
                return Ok(lowered);
            }
            // Keep the alternative outside any lambda that binds the clause's shared parts. Inside,
            // an optimiser could fold it away with a constant, and leave a lambda that reads one
            // side.
            Ok(lower::function("or", vec![lowered, Lowerer::standalone(&self.never(other)?)?]))
        };
        clauses.iter().map(&mut lower).collect()
    }

    /// If this side's rows are groups, gives a column to each large part of the clauses that reads
    /// only this side. A group usually meets many rows, and the join would compute it for each.
    fn compute_ahead(&mut self, clauses: &[Expr], lowerer: &mut Lowerer) -> Result<()> {
        const LARGE: u64 = 8;
        if !self.is_grouped {
            return Ok(());
        }
        let row = self.row.exprs();
        let own = IdSet::from_iter(row.iter().flat_map(pushdown::columns).map(Expr::id));
        let is_own = |part: &Expr| {
            let mut is_own = !part.reads_no_column() && part.variables().is_empty();
            Expr::walk([part], |inner| match inner.kind() {
                Kind::Column(_) => is_own &= own.contains(&inner.id()),
                Kind::Lambda(_) => is_own = false,
                _ => is_own &= inner.arguments_of("raise_error").is_none(),
            });
            is_own
        };
        let (mut parts, mut seen) = (Vec::new(), IdSet::default());
        let mut left = Vec::from_iter(clauses.iter().flat_map(Expr::children));
        while let Some(part) = left.pop() {
            // A message is computed only for a row that fails.
            let is_message = part.arguments_of("raise_error").is_some();
            match seen.insert(part.id()) && part.size() > LARGE && !is_message {
                true if is_own(part) => parts.push(part.without_faults()),
                true => left.extend(part.children()),
                false => {}
            }
        }
        for (part, column) in parts.iter().zip(self.table.add_columns(&parts)?) {
            lowerer.adopt(part, name_of(&column));
        }
        Ok(())
    }

    /// A condition that is always false but reads a column of each side, so that no engine can push
    /// it into one.
    fn never(&mut self, other: &mut Self) -> Result<Expr> {
        let left = self.table.add_columns(&[0.into()])?;
        let right = other.table.add_columns(&[0.into()])?;
        Ok(Expr::call("<", [left, right].concat(), SqlType::Boolean))
    }

    /// The clauses for the extra condition of an outer, semi or anti join. Such a join does not
    /// return every pair that it tests, so the condition's faults are raised inside the join.
    fn residual(
        &mut self,
        other: &mut Self,
        condition: &Expr,
        (left, right): &JoinKeys,
    ) -> Result<Vec<Expr>> {
        let (conditions, needed) = tolerant(condition);
        let mut clauses: Vec<_> =
            conditions.iter().map(|condition| condition.test.or(&condition.spoiled)).collect();
        // `needed` holds only for pairs that pass the other clauses, and an engine may check any
        // pair. So the check gets those faults with the whole path that leads to each.
        let faults =
            condition.faults().filter(|fault| needed.iter().any(|it| it.number == fault.number));
        // The check mentions the keys of both sides, so no optimiser can run it on one side's
        // unmatched rows.
        let mut faults = faults.under(&left.equals(right));
        let is_constant = |(a, b): (&Expr, &Expr)| a.reads_no_column() || b.reads_no_column();
        if !faults.is_empty() && key_parts(left).iter().zip(&key_parts(right)).all(is_constant) {
            // Constant keys read no column, so the check could still be pushed into one side.
            // Prevent that with a first fault that never occurs but reads both sides. Its columns
            // come from generators, because Spark would inline plain constant columns.
            let zeros = [self.table.generate(&0.into())?, other.table.generate(&0.into())?];
            let never = Expr::call("<", zeros, SqlType::Boolean);
            let first = Fault { number: 0, ..Fault::new(&[], &never, &"".into()) };
            faults = faults.union(&first.into());
        }
        clauses.push(Expr::from(true).raising(&faults));
        clauses.retain(|clause| clause.as_bool() != Some(true));
        Ok(clauses)
    }

    fn lower_key(
        &mut self,
        context: &Context,
        parts: Vec<Expr>,
        keeps_unmatched: bool,
    ) -> Result<Vec<Expression>> {
        let faults = Faults::of(&parts).union(&std::mem::take(&mut self.pending));
        let mut checked = Vec::new();
        for part in parts {
            // The first part raises the faults of the whole row. The others raise their own too, or
            // Spark would drop a row with a NULL in one of them before the first is computed.
            let part = if checked.is_empty() { part.raising(&faults) } else { part.checked() };
            checked.push(match dialect::key_needs_barrier(context.engine, &part, &checked) {
                true => self.table.generate(&part)?,
                false => part,
            });
        }
        // The row's values keep their own faults, since an engine may move a later filter below the
        // join, where the key has not raised them yet.
        if keeps_unmatched {
            // If the other side is empty, an engine returns these rows without computing their key,
            // so the faults stay pending.
            self.pending = faults;
        }
        self.table.lower(&checked)
    }
}

pub(super) fn unify(left: &Expr, right: &Expr) -> (Expr, Expr) {
    let ty = SqlType::common([left.ty(), right.ty()]);
    (left.stored_as(&ty, "key"), right.stored_as(&ty, "key"))
}

/// Whether two keys can be equal while they contain a NULL. If not, the join can use `=`, which is
/// faster than `<=>`.
pub(super) fn may_both_be_none(key: &Value, other: &Value) -> bool {
    match (key, other) {
        (Value::Struct(_, own), Value::Struct(_, others)) => {
            own.iter().zip(others).any(|(own, other)| may_both_be_none(own, other))
        }
        (Value::Option(is_some, content), Value::Option(other_is_some, _)) => {
            let is_filled = [is_some, other_is_some].iter().any(|it| it.as_bool() == Some(true));
            !is_filled || !matches!(**content, Value::Scalar(..))
        }
        _ => [key, other].iter().any(|it| matches!(it, Value::Option(..))),
    }
}
