//! A change to a table's rows, as the engine's own `MERGE`.
//!
//! The closures become the statement's clauses, so the engine reads the table and commits to it in
//! one transaction. Conditions never raise, since an engine may test them on rows that the change
//! does not concern. Instead, a row with a fault is sent to the clause that writes it, and that
//! clause's first assignment raises.

use std::sync::Arc;

use colure_runtime::expr::{Expr, Faults, Kind};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::program::{Context, Outcome, Program};
use colure_runtime::proto::expression::ExprType;
use colure_runtime::proto::merge_action::{ActionType, Assignment};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Expression, MergeIntoTableCommand, Relation};
use colure_runtime::types::{Field, SqlField, SqlType, Type};
use colure_runtime::value::Value;
use colure_runtime::{Capabilities, dialect};

use super::aggregate::key_parts;
use super::filter::tolerant;
use super::join::{may_both_be_none, unify};
use super::timeline::Version;
use super::{Frame, Plan, Table, relation};
use crate::Result;

/// What to do to a table.
#[derive(Default)]
pub(crate) struct Merging {
    /// The rows to merge in. Without a source, every row in the scope counts as matched.
    pub source: Option<Changes>,
    /// A predicate that limits the change to some of the table's rows.
    pub scope: Option<Program>,
    pub matched: Option<Change>,
    pub new: Option<Change>,
    pub missing: Option<Change>,
}

/// The rows to merge into a table.
pub(crate) struct Changes {
    pub plan: Arc<Plan>,
    /// The key closures: the table's first, then the source's.
    pub keys: [Program; 2],
    /// For a history table, the row type inside each version, which is what the key closures take.
    /// The version's start time is then added to its key.
    pub versions_of: Option<Type>,
}

/// What takes a row's place.
pub(crate) enum Change {
    Source,
    Nothing,
    /// The closure's result.
    Row(Program),
    /// The closure's result, if it is `Some`.
    Optional(Program),
}

/// Takes a field and its value. Returns the name of the field's column, and the value converted to
/// that column's type.
type Store<'a> = &'a (dyn Fn(&Field, &Expr) -> Result<(String, Expr)> + Sync);

/// The table, during the translation of a change to it.
pub(crate) struct Target<'a> {
    pub ty: &'a Type,
    pub relation: &'a Relation,
    /// The table's row, as expressions over the columns of `relation`.
    pub row: Value,
    pub store: Store<'a>,
}

/// The messages to send to the engine for a change.
pub(crate) struct Statement {
    /// The command. The caller fills in the table's name and the source.
    pub merge: MergeIntoTableCommand,
    /// The source's rows, and their columns.
    pub source: (Relation, Vec<SqlField>),
    /// A query to run first, which fails if the scope or the key has a fault on any row of the
    /// table. In the merge, such a row would match nothing and be skipped silently.
    pub check: Option<Relation>,
}

/// The lowered source of a merge. Its relation raises its own faults, so `row` and `key` carry none
/// of them.
struct Incoming {
    relation: Relation,
    columns: Vec<SqlField>,
    row: Option<Value>,
    key: Vec<Expr>,
    /// A condition that is false on every source row, though no optimiser can prove it. Adding it
    /// to a clause keeps that clause in the join.
    never: Expr,
}

impl Merging {
    pub fn translate(&self, engine: Capabilities, target: &Target) -> Result<Statement> {
        self.source.iter().try_for_each(|source| source.plan.check_size())?;
        Context::translate(engine, |context| self.statement(context, target)).0
    }

    fn statement(&self, context: &mut Context, target: &Target) -> Result<Statement> {
        let incoming =
            self.source.as_ref().map_or(Ok(one_row()), |source| source.lower(context))?;
        let scope = self.scope.as_ref().map_or(true.into(), |predicate| {
            context.run(predicate, vec![target.row.clone()]).value.expr()
        });
        // The scope goes into the `ON` clause, since an engine skips files using the conditions
        // there that read only the table.
        let in_scope = tolerant(&scope).0.into_iter().map(|it| it.test.or(&it.spoiled));
        let lower = |test: Expr| {
            let lowered = Lowerer::standalone(&test)?;
            Ok(match dialect::must_stay_in_join(context.engine, &test) {
                true => lower::function("or", vec![lowered, Lowerer::standalone(&incoming.never)?]),
                false => lowered,
            })
        };
        let mut on = Vec::from_iter(in_scope.map(lower));
        let (mut scope, mut check) = (scope, None);
        if let Some(source) = &self.source {
            let key = source.key(context, 0, &target.row).value;
            on.extend(equal_keys(context.engine, &key, &incoming.key));
            check = target.check(context, scope.faults().union(&key.faults().under(&scope)))?;
            scope = scope.without_faults();
        }
        let on = on.into_iter().collect::<Result<Vec<_>, _>>()?.into_iter();
        let on = on.reduce(|all, clause| lower::function("and", vec![all, clause]));

        let (old, new, all) = (Some(&target.row), incoming.row.as_ref(), Expr::from(true));
        let mut clauses = |change: &Option<Change>, rows, applies: Expr| match change {
            Some(change) => change.clauses(context, target, rows, &applies),
            None => Ok(Vec::new()),
        };
        let merge = MergeIntoTableCommand {
            match_actions: clauses(&self.matched, [old, new], all.with_faults(scope.faults()))?,
            not_matched_actions: clauses(&self.new, [None, new], all)?,
            not_matched_by_source_actions: clauses(&self.missing, [old, None], scope)?,
            merge_condition: Some(on.map_or_else(|| Lowerer::standalone(&true.into()), Ok)?),
            ..Default::default()
        };
        Ok(Statement { merge, source: (incoming.relation, incoming.columns), check })
    }
}

impl Target<'_> {
    /// A query that fails if any row has one of the faults.
    fn check(&self, context: &Context, faults: Faults) -> Result<Option<Relation>> {
        if faults.is_empty() {
            return Ok(None);
        }
        let mut frame =
            Frame::new(Table::new(self.relation.clone()), Value::unit(), faults.clone());
        frame.filter(&faults.occurs());
        frame.into_count(context).map(Some)
    }
}

fn equal_keys(
    engine: Capabilities,
    key: &Value,
    source: &[Expr],
) -> Vec<Result<Expression, lower::LowerError>> {
    let pairs = Vec::from_iter(
        key_parts(key).iter().zip(source).map(|(own, other)| <[_; 2]>::from(unify(own, other))),
    );
    let is_computed = pairs.iter().flatten().any(|side| !matches!(side.kind(), Kind::Column(_)));
    let has_option = may_both_be_none(key, key);
    let operator = if has_option || is_computed && engine.fails_on_computed_merge_keys() {
        "<=>"
    } else {
        "=="
    };
    let clause = |sides: &[Expr; 2]| {
        Ok(lower::function(
            operator,
            sides.iter().map(Lowerer::standalone).collect::<Result<_, _>>()?,
        ))
    };
    pairs.iter().map(clause).collect()
}

fn one_row() -> Incoming {
    let range = proto::Range { start: Some(0), end: 1, step: 1, num_partitions: None };
    let id = Lowerer::standalone(&Expr::column("id", SqlType::Long)).unwrap_or_default();
    let columns = vec![lower::alias(id, &source_name(0))];
    Incoming {
        relation: crate::storage::project(relation(RelType::Range(range)), columns),
        columns: vec![SqlField::new(&source_name(0), SqlType::Long)],
        row: None,
        key: Vec::new(),
        never: Expr::column(&source_name(0), SqlType::Long).below(Expr::long(0)),
    }
}

/// The name of a source column. The statement has no alias for the table, so these names must
/// differ from those of the table's columns.
fn source_name(place: usize) -> String {
    format!("_colure_source_{place}")
}

impl Changes {
    /// The key of `row`. `side` is 0 for a row of the table, and 1 for a row of the source.
    fn key(&self, context: &mut Context, side: usize, row: &Value) -> Outcome {
        let Some(inner) = &self.versions_of else {
            return context.run(&self.keys[side], vec![row.clone()]);
        };
        let version = Version::of(row, inner);
        let key = context.run(&self.keys[side], vec![version.row]);
        Outcome { value: Value::tuple([key.value, version.from]), ..key }
    }

    fn lower(&self, context: &mut Context) -> Result<Incoming> {
        let mut frame = self.plan.lower(context)?;
        let (ty, key) = (frame.row.ty(), self.key(context, 1, &frame.row).value);
        frame.order.clear();
        let is_shared = frame.require_distinct(
            context,
            &key,
            "the source of a merge has two rows with the key",
        )?;
        let (own, key) = (frame.row.columns(), key_parts(&key));
        let all = [vec![is_shared], own, key].concat();
        // The statement may use any of the columns, so each of them raises all the faults. A
        // generator could raise them once, but would hide from Sail that the source is small.
        let faults = std::mem::take(&mut frame.pending).union(&Faults::of(&all));
        let names = Vec::from_iter((0..all.len()).map(source_name));
        let named = || names.iter().map(String::as_str).zip(&all);
        let sent = named().map(|(name, value)| (name, value.raising(&faults))).collect();
        let mut columns = named().map(|(name, value)| Expr::column(name, value.ty().clone()));
        let never = columns.next().unwrap_or(false.into());
        let fields = ty.columns().into_iter().zip(columns.by_ref());
        let fields = fields.map(|(field, column)| Value::unpack(&field.ty, &column)).collect();
        Ok(Incoming {
            relation: frame.into_columns(context, sent)?,
            columns: named().map(|(name, value)| SqlField::new(name, value.ty().clone())).collect(),
            row: Some(Value::from_columns(&ty, fields)),
            key: columns.collect(),
            never,
        })
    }
}

impl Change {
    /// The `MERGE` clauses that make this change where `applies` is true. `old` is the table's row
    /// and `new` is the source's, and one is missing for an unmatched row.
    fn clauses(
        &self,
        context: &mut Context,
        target: &Target,
        [old, new]: [Option<&Value>; 2],
        applies: &Expr,
    ) -> Result<Vec<Expression>> {
        let mut run = |closure| context.run(closure, old.into_iter().chain(new).cloned().collect());
        let (is_kept, row, faults) = match self {
            Self::Source => (true.into(), new.cloned().unwrap_or(Value::Never), Faults::default()),
            Self::Nothing => (false.into(), target.row.clone(), Faults::default()),
            Self::Row(closure) => {
                let Outcome { value, faults } = run(closure);
                (true.into(), value, faults)
            }
            Self::Optional(closure) => {
                let Outcome { value, faults } = run(closure);
                let (is_kept, row) = value.option();
                (is_kept, row, faults)
            }
        };
        let row = match is_kept.as_bool() {
            Some(false) => old.cloned().unwrap_or_else(|| Value::garbage(target.ty)),
            _ => row,
        };
        let (fields, before) = (target.ty.columns(), target.row.columns());
        let (mut values, mut differences) = (Vec::new(), Vec::new());
        for ((field, before), after) in
            fields.iter().zip(&before).zip(row.completed(target.ty).columns())
        {
            if old.is_none() || before.id() != after.id() {
                differences.push(may_differ(before, &after));
                values.push((target.store)(field, &after)?);
            }
        }
        let faults = faults.union(is_kept.faults());
        let faults = faults.union(&Faults::of(values.iter().map(|(_, it)| it)).under(&is_kept));
        let faults = applies.faults().union(&faults.under(applies));
        // Skip a row whose values do not change, so that its file may not need rewriting.
        let is_changed = old.is_none() || matches!(self, Self::Source);
        let is_written =
            applies.and(&is_kept).and(Expr::any(differences).or(is_changed)).or(faults.occurs());

        let mut clauses = Vec::new();
        if is_written.as_bool() != Some(false) {
            if let (true, Some(field), Some(value)) =
                (values.is_empty(), fields.first(), before.first())
            {
                values.push((target.store)(field, value)?);
            }
            let kind = if old.is_some() { ActionType::Update } else { ActionType::Insert };
            clauses.push(clause(kind, &is_written, assignments(values, &faults)?)?);
        }
        let is_deleted = applies.and(is_kept.not()).and(old.is_some());
        if is_deleted.as_bool() != Some(false) && is_written.as_bool() != Some(true) {
            clauses.push(clause(ActionType::Delete, &is_deleted, Vec::new())?);
        }
        Ok(clauses)
    }
}

/// Whether a column's value may have changed. It is always true for types that the engines cannot
/// compare exactly: they refuse maps, and treat `0.0` and `-0.0` as equal.
fn may_differ(before: &Expr, after: &Expr) -> Expr {
    use SqlType::*;
    let is_plain = matches!(after.ty(), Boolean | String | Date | Timestamp | TimestampNtz);
    match is_plain
        || after.ty().integer_range().is_some()
        || before.ty().digits().is_some() && before.ty() == after.ty()
    {
        true => Expr::call("<=>", [before.clone(), after.clone()], Boolean).not(),
        false => true.into(),
    }
}

fn assignments(values: Vec<(String, Expr)>, faults: &Faults) -> Result<Vec<Assignment>> {
    let assign = |(place, (name, value)): (usize, (String, Expr))| {
        let value = if place == 0 { value.raising(faults) } else { value };
        Ok(Assignment {
            key: Some(lower::column(&name)),
            value: Some(Lowerer::standalone(&value)?),
        })
    };
    values.into_iter().enumerate().map(assign).collect()
}

fn clause(kind: ActionType, condition: &Expr, assignments: Vec<Assignment>) -> Result<Expression> {
    let condition = match condition.as_bool() {
        Some(true) => None,
        _ => Some(Lowerer::standalone(condition)?.into()),
    };
    let action = proto::MergeAction { action_type: kind.into(), condition, assignments };
    Ok(lower::expression(ExprType::MergeAction(action.into())))
}
