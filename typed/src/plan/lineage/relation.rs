//! Finds the columns that each column of a relation is computed from. This relies on column names
//! being unique in the whole relation.

use std::collections::{HashMap, HashSet};

use colure_runtime::proto::expression::ExprType;
use colure_runtime::proto::expression::literal::LiteralType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{Expression, Relation};

use crate::Role;
use crate::connection::walk;

/// The functions that pass on their last argument as it is.
const COPIES: [&str; 1] = ["explode"];
/// The hash of all a row's fields that breaks ties in a sort. Lineage skips it there, or every
/// field would be listed as a sort key.
const DIGEST: &str = "xxhash64";
/// A placeholder field name, for when an expression only tests whether a struct is NULL.
const NO_FIELD: &str = "";

#[derive(Default)]
pub(super) struct Definitions {
    /// The expressions that define each column. A union's column has one for each side.
    columns: HashMap<String, Vec<(Expression, Role)>>,
    /// The expressions that decide which rows there are, and their order.
    of_rows: Vec<(Expression, Role)>,
}

impl Definitions {
    pub fn of(root: &mut Relation) -> Self {
        let (mut all, mut pending) = (Self::default(), vec![root]);
        while let Some(relation) = pending.pop() {
            let Some(step) = &mut relation.rel_type else { continue };
            all.add(step);
            pending.extend(walk::parts(step).unwrap_or_default().0);
        }
        all
    }

    fn add(&mut self, step: &RelType) {
        let mut deciding = |expressions: Vec<&Expression>, role| {
            self.of_rows.extend(expressions.into_iter().map(|it| (it.clone(), role)));
        };
        match step {
            RelType::Filter(filter) => deciding(filter.condition.iter().collect(), Role::Filter),
            RelType::Join(join) => deciding(join.join_condition.iter().collect(), Role::Join),
            RelType::Sort(sort) => deciding(
                sort.order.iter().filter_map(|it| it.child.as_deref()).collect(),
                Role::Sort,
            ),
            RelType::Aggregate(groups) => {
                deciding(groups.grouping_expressions.iter().collect(), Role::Group);
                groups
                    .aggregate_expressions
                    .iter()
                    .for_each(|it| self.define(it, it, Role::Aggregated));
            }
            RelType::Project(project) => {
                project.expressions.iter().for_each(|it| self.define(it, it, Role::Copied))
            }
            RelType::SetOp(union) => {
                let [left, right] =
                    [&union.left_input, &union.right_input].map(|side| outputs(side.as_deref()));
                for (named, other) in left.iter().zip(right) {
                    let other = names(other).iter().map(|name| colure_runtime::lower::column(name));
                    other.for_each(|other| self.define(named, &other, Role::Copied));
                }
            }
            _ => {}
        }
    }

    fn define(&mut self, named: &Expression, value: &Expression, role: Role) {
        for name in names(named) {
            self.columns.entry(name.clone()).or_default().push((value.clone(), role));
        }
    }

    /// The columns that `column` is computed from, directly or indirectly.
    pub fn behind(&self, column: &str) -> Vec<(String, Role)> {
        self.reach(vec![(colure_runtime::lower::column(column), Role::Copied)])
    }

    pub fn behind_rows(&self) -> Vec<(String, Role)> {
        self.reach(self.of_rows.clone())
    }

    /// Finds the columns that `roots` read. The walk keeps a stack of the fields that are extracted
    /// from each expression, so that one field of a struct does not seem to depend on the others.
    fn reach(&self, roots: Vec<(Expression, Role)>) -> Vec<(String, Role)> {
        let mut pending =
            Vec::from_iter(roots.into_iter().map(|(root, role)| (root, role, Vec::new())));
        let (mut seen, mut reached) = (HashSet::new(), Vec::new());
        while let Some((expression, role, mut fields)) = pending.pop() {
            let Some(mut kind) = expression.expr_type else { continue };
            let mut role = role;
            match &mut kind {
                ExprType::UnresolvedAttribute(column) => {
                    let name = column.unparsed_identifier.trim_matches('`').to_owned();
                    if seen.insert((name.clone(), role, fields.clone())) {
                        let definitions = self.columns.get(&name).into_iter().flatten();
                        pending.extend(
                            definitions
                                .map(|(it, own)| (it.clone(), own.then(role), fields.clone())),
                        );
                        reached.push((name, role));
                    }
                }
                ExprType::Alias(_) => {}
                ExprType::UnresolvedExtractValue(extract) => {
                    fields.extend(extract.extraction.as_deref().and_then(text))
                }
                ExprType::Window(window) => {
                    let order = window.order_spec.drain(..).filter_map(|key| Some(*key.child?));
                    let keys = order.chain(window.partition_spec.drain(..));
                    pending.extend(keys.map(|key| (key, Role::Window.then(role), Vec::new())));
                    role = Role::Computed.then(role);
                }
                ExprType::UnresolvedFunction(call)
                    if call.function_name == DIGEST && !role.feeds() =>
                {
                    continue;
                }
                ExprType::UnresolvedFunction(call) if COPIES.contains(&&*call.function_name) => {}
                ExprType::UnresolvedFunction(call) if call.function_name == "named_struct" => {
                    let wanted = fields.pop();
                    match call
                        .arguments
                        .chunks(2)
                        .find(|pair| wanted.is_some() && text(&pair[0]) == wanted)
                    {
                        Some(field) => call.arguments = field.to_vec(),
                        None if wanted.as_deref() == Some(NO_FIELD) => continue,
                        None => fields.clear(),
                    }
                }
                ExprType::UnresolvedFunction(call) => {
                    // A lambda may build a new struct with the same field names from other fields,
                    // so stop tracking which field is wanted.
                    if call
                        .arguments
                        .iter()
                        .any(|it| matches!(it.expr_type, Some(ExprType::LambdaFunction(_))))
                    {
                        fields.clear();
                    } else if call.function_name == "isnull" {
                        fields = vec![NO_FIELD.to_owned()];
                    }
                    role = Role::Computed.then(role);
                }
                _ => role = Role::Computed.then(role),
            }
            let operands = walk::operands(&mut kind).unwrap_or_default().into_iter();
            pending.extend(operands.map(|operand| (std::mem::take(operand), role, fields.clone())));
        }
        reached
    }
}

/// The named columns of a union's side, which ends in a projection or is a union itself.
fn outputs(mut side: Option<&Relation>) -> &[Expression] {
    loop {
        match side.and_then(|side| side.rel_type.as_ref()) {
            Some(RelType::Project(project)) => return &project.expressions,
            Some(RelType::SetOp(union)) => side = union.left_input.as_deref(),
            _ => return &[],
        }
    }
}

fn names(expression: &Expression) -> &[String] {
    match &expression.expr_type {
        Some(ExprType::Alias(alias)) => &alias.name,
        _ => &[],
    }
}

fn text(expression: &Expression) -> Option<String> {
    let Some(ExprType::Literal(literal)) = &expression.expr_type else { return None };
    let Some(LiteralType::String(text)) = &literal.literal_type else { return None };
    Some(text.clone())
}
