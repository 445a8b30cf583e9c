//! Unions of relations, which keep all the rows.

use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::set_operation::SetOpType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::{Capabilities, lower};

use super::project;
use crate::plan::relation;

/// How a union pairs the columns of its sides.
#[derive(Clone, Copy, PartialEq)]
pub enum Pairing {
    Position,
    Name,
    /// By name, with NULL for a column that one side lacks.
    NameOrNull,
}

pub fn union(engine: Capabilities, left: Relation, mut right: Relation, by: Pairing) -> RelType {
    if engine.loses_names_in_unions() && !matches!(right.rel_type, Some(RelType::Project(_))) {
        right = project(right, vec![lower::every_column()]);
    }
    let has_names = by != Pairing::Position;
    RelType::SetOp(Box::new(proto::SetOperation {
        left_input: Some(left.into()),
        right_input: Some(right.into()),
        set_op_type: SetOpType::Union.into(),
        is_all: Some(true),
        by_name: has_names.then_some(true),
        allow_missing_columns: has_names.then_some(by == Pairing::NameOrNull),
    }))
}

/// The union of relations that have the same names of columns, balanced to keep the plan shallow.
pub fn all_of(engine: Capabilities, mut relations: Vec<Relation>) -> Relation {
    if relations.len() < 2 {
        return relations.pop().unwrap_or_default();
    }
    let right = relations.split_off(relations.len() / 2);
    relation(union(engine, all_of(engine, relations), all_of(engine, right), Pairing::Name))
}
