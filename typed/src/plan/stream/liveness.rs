//! Which fields of two joined streams a later step uses. Only those are worth storing.

use std::collections::HashSet;

use colure_runtime::proto::expression::ExprType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{Expression, Relation};

use super::barrier::{is_generator, output_name, pinned};
use crate::connection::walk;

/// Unpins the unused columns from each join of `query`. `twin` is a query of the same shape, and
/// its joins lose the columns in the same positions.
pub(crate) fn prune_joins(query: &mut Relation, twin: &mut Relation) {
    let mut used = HashSet::from_iter(names(query));
    let mut kept = Vec::new();
    from_the_top(query, |step| {
        if let Some(columns) = join_pin(step) {
            // The first column is the event time, which is always kept.
            let is_kept = columns.iter().enumerate().map(|(at, column)| {
                at == 0 || output_name(column).is_some_and(|name| used.contains(name))
            });
            let is_kept = Vec::from_iter(is_kept);
            retain(columns, &is_kept);
            kept.push(is_kept);
        }
        note_uses(step, &mut used);
    });
    let mut kept = kept.iter();
    from_the_top(twin, |step| {
        if let Some((columns, is_kept)) = join_pin(step).and_then(|it| Some((it, kept.next()?))) {
            retain(columns, is_kept);
        }
    });
}

fn retain(columns: &mut Vec<Expression>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    columns.retain(|_| is_kept.next() != Some(&false));
}

fn from_the_top(root: &mut Relation, mut visit: impl FnMut(&mut RelType)) {
    let mut pending = vec![root];
    while let Some(relation) = pending.pop() {
        if let Some(step) = &mut relation.rel_type {
            visit(step);
            pending.extend(walk::parts(step).unwrap_or_default().0);
        }
    }
}

fn join_pin(step: &mut RelType) -> Option<&mut Vec<Expression>> {
    let RelType::Filter(filter) = step else { return None };
    matches!(filter.input.as_ref()?.rel_type, Some(RelType::Join(_))).then_some(())?;
    pinned(filter.condition.as_mut()?)
}

/// Adds the columns that `step` needs to `used`. Column names are unique in a query, so one set
/// serves all its steps.
fn note_uses(step: &mut RelType, used: &mut HashSet<String>) {
    match step {
        RelType::SetOp(union) => {
            let [left, right] = [&union.left_input, &union.right_input]
                .map(|side| side.as_deref().map(names).unwrap_or_default());
            let twins = left.iter().zip(right).filter(|(left, _)| used.contains(*left));
            let twins = Vec::from_iter(twins.map(|(_, right)| right));
            used.extend(twins);
        }
        RelType::Deduplicate(distinct) => used.extend(distinct.column_names.iter().cloned()),
        RelType::WithWatermark(watermark) => _ = used.insert(watermark.event_time.clone()),
        _ => {}
    }
    let is_projection = matches!(step, RelType::Project(_));
    let mut pending = walk::parts(step).unwrap_or_default().1;
    pending.retain_mut(|output| {
        !is_projection
            || is_generator(output)
            || output_name(output).is_some_and(|name| used.contains(name))
    });
    while let Some(expression) = pending.pop() {
        match &mut expression.expr_type {
            Some(ExprType::UnresolvedAttribute(column)) => {
                used.insert(column.unparsed_identifier.trim_matches('`').to_owned());
            }
            Some(kind) => pending.extend(walk::operands(kind).unwrap_or_default()),
            None => {}
        }
    }
}

/// The columns of a query or of a union's side, each of which ends in a projection.
fn names(relation: &Relation) -> Vec<String> {
    match &relation.rel_type {
        Some(RelType::Project(project)) => {
            project.expressions.iter().filter_map(output_name).map(String::from).collect()
        }
        Some(RelType::SetOp(union)) => union.left_input.as_deref().map(names).unwrap_or_default(),
        _ => Vec::new(),
    }
}
