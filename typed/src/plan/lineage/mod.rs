//! Which source columns reach each column of a plan.
//!
//! Each step is lowered alone, over inputs in which every value is a placeholder column. The
//! resulting relation shows which placeholders each output is computed from. So a step needs no
//! lineage rule of its own, and lineage cannot drift from what runs.

mod relation;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::Type;
use colure_runtime::value::Value;
use colure_runtime::{Capabilities, Engine};

use super::table::name_of;
use super::{Frame, Plan, Step, Table};
use crate::{Result, Role};
use relation::Definitions;

/// Steps are always traced as if for this engine, so that lineage is the same on every engine.
const ENGINE: Capabilities = Capabilities::new(Engine::Spark, (4, 2));

/// Maps a source's name, one of its columns and that column's role to the locations of the closures
/// that the column passes through.
pub(crate) type Origins = BTreeMap<(String, String, Role), BTreeSet<String>>;

/// The lineage of a step's output.
#[derive(Clone)]
struct Traced {
    /// The step's row. Each of its expressions is a column or a constant.
    row: Value,
    /// The origins of each expression of `row`, in the order of [`Value::exprs`].
    origins: Vec<Origins>,
    /// The source columns that decide which rows exist, and their order.
    of_rows: Origins,
}

impl Plan {
    /// The origins of each column of the row, and those of the rows as a whole.
    pub fn lineage(&self, engine: Capabilities) -> Result<(Vec<Origins>, Origins)> {
        let (mut known, mut pending) = (HashMap::<*const Self, Traced>::new(), vec![self]);
        while let Some(&plan) = pending.last() {
            let inputs = if plan.is_checkpoint() { &[] } else { &plan.inputs[..] };
            let found = |input: &std::sync::Arc<Self>| known.get(&std::sync::Arc::as_ptr(input));
            if let Some(unknown) = inputs.iter().find(|input| found(input).is_none()) {
                pending.push(unknown);
                continue;
            }
            let traced = match inputs.is_empty() {
                true => plan.trace_source(engine)?,
                false => trace(&plan.step, inputs.iter().filter_map(found).collect())?,
            };
            known.insert(plan, traced);
            pending.pop();
        }
        let last = known.remove(&std::ptr::from_ref(self)).ok_or_else(super::lowering::no_input)?;
        let mut origins = last.origins.into_iter();
        let column = |field: Value| united(origins.by_ref().take(field.exprs().len()));
        Ok((fields(&last.row).into_iter().map(column).collect(), last.of_rows))
    }

    fn is_checkpoint(&self) -> bool {
        matches!(self.step, Step::Held(_))
            && self.inputs.iter().all(|it| matches!(it.step, Step::Refused(_)))
    }

    fn trace_source(&self, engine: Capabilities) -> Result<Traced> {
        let row = self.lower(&mut Context::new(engine))?.row;
        let names = match &self.step {
            Step::Source(source) => source.names(),
            _ => Vec::new(),
        };
        let names = if names.is_empty() { vec![self.name.to_owned()] } else { names };
        let mut columns = Vec::new();
        for (field, value) in row.ty().columns().iter().zip(fields(&row)) {
            name_leaves(&value, field.column, &mut columns);
        }
        let origins = columns.into_iter().map(|column| {
            let origin =
                |name: &String| ((name.clone(), column.clone(), Role::Copied), BTreeSet::new());
            names.iter().map(origin).collect()
        });
        Ok(Traced { row, origins: origins.collect(), of_rows: Origins::new() })
    }
}

/// The value of each of the row's columns.
fn fields(row: &Value) -> Vec<Value> {
    match row {
        Value::Struct(shape, inner) if shape.transparent => inner.iter().flat_map(fields).collect(),
        Value::Struct(_, inner) if matches!(row.ty().peeled(), Type::Struct(_)) => inner.clone(),
        other => vec![other.clone()],
    }
}

/// A name for each of the value's expressions, such as `address.city`.
fn name_leaves(value: &Value, name: &str, names: &mut Vec<String>) {
    match value {
        Value::Struct(shape, inner) if !shape.transparent && shape.marker().is_none() => {
            for (field, value) in shape.fields.iter().zip(inner) {
                name_leaves(value, &format!("{name}.{}", field.column), names);
            }
        }
        other => names.extend(other.exprs().iter().map(|_| name.to_owned())),
    }
}

fn trace(step: &Step, inputs: Vec<&Traced>) -> Result<Traced> {
    let (mut of_inputs, mut of_rows) =
        (HashMap::new(), united(inputs.iter().map(|it| it.of_rows.clone())));
    let stand_in = |input: &&Traced| {
        let mut origins = input.origins.iter();
        let row = input.row.map_exprs(&mut |expr| {
            let column = Expr::fresh_column(expr.ty().clone());
            of_inputs
                .insert(name_of(&column).to_owned(), origins.next().cloned().unwrap_or_default());
            column
        });
        Frame::new(Table::traced(Relation::default()), row, Faults::default())
    };
    let (frames, context) = (inputs.iter().map(stand_in).collect(), &mut Context::new(ENGINE));
    let mut frame = step.apply(context, frames)?;
    let (row, order) = (frame.row.clone(), std::mem::take(&mut frame.order));
    let table = frame.table(context)?;
    let order = table.add_order(&order)?;
    table.sort(order);
    let columns = table.add_columns(&row.exprs())?;
    let mut relation = frame.table.into_relation()?;

    let definitions = Definitions::of(&mut relation);
    let closures = BTreeSet::from_iter(step.closures().into_iter().map(|it| it.location()));
    let follow = |reached: Vec<(String, Role)>, passes_closures: bool| {
        let mut all = Origins::new();
        for (name, role) in reached {
            for ((source, column, earlier), before) in of_inputs.get(&name).into_iter().flatten() {
                let passed =
                    all.entry((source.clone(), column.clone(), earlier.then(role))).or_default();
                passed.extend(
                    before.iter().chain(closures.iter().filter(|_| passes_closures)).cloned(),
                );
            }
        }
        all
    };
    of_rows = united([of_rows, follow(definitions.behind_rows(), true)]);
    let behind = |column: &Expr| follow(definitions.behind(name_of(column)), step.makes_rows());
    let mut traced = Traced { row, origins: columns.iter().map(behind).collect(), of_rows };
    if matches!(step, Step::Records { .. }) {
        traced.origins.iter_mut().for_each(name_as_stored);
        traced.of_rows.clear();
    }
    Ok(traced)
}

/// Removes the first segment from each column's path. A source of records yields pairs of a row and
/// a reject, and the row's place in the pair is no part of the stored column's name.
fn name_as_stored(origins: &mut Origins) {
    let renamed = std::mem::take(origins).into_iter().map(|((source, column, role), closures)| {
        ((source, column.split_once('.').map_or(&*column, |it| it.1).to_owned(), role), closures)
    });
    *origins = renamed.collect();
}

fn united(all: impl IntoIterator<Item = Origins>) -> Origins {
    let mut united = Origins::new();
    for (origin, closures) in all.into_iter().flatten() {
        united.entry(origin).or_default().extend(closures);
    }
    united
}
