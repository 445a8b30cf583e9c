//! Gives the children of a plan's messages. Callers walk them with an explicit stack, since plans
//! nest too deeply for recursion.

use spark_connect_proto::expression::ExprType;
use spark_connect_proto::relation::RelType;
use spark_connect_proto::{Expression, Relation};

/// A step's inputs and its expressions, or `None` for a kind of step that is not known here.
pub(crate) fn parts(step: &mut RelType) -> Option<(Vec<&mut Relation>, Vec<&mut Expression>)> {
    use RelType::*;

    let (mut inputs, mut expressions) = (Vec::new(), Vec::new());
    macro_rules! steps {
        ($($kind:ident($($field:ident)*))*) => {
            match step {
                $($kind(step) => {
                    inputs.extend(step.input.as_deref_mut());
                    $(expressions.extend(&mut step.$field);)*
                })*
                Sort(sort) => {
                    inputs.extend(sort.input.as_deref_mut());
                    expressions.extend(sort.order.iter_mut().filter_map(|it| it.child.as_deref_mut()));
                }
                Aggregate(step) => {
                    inputs.extend(step.input.as_deref_mut());
                    expressions.extend(&mut step.grouping_expressions);
                    expressions.extend(&mut step.aggregate_expressions);
                    expressions.extend(step.pivot.iter_mut().flat_map(|it| &mut it.col));
                }
                Join(join) => {
                    inputs.extend(join.left.as_deref_mut());
                    inputs.extend(join.right.as_deref_mut());
                    expressions.extend(&mut join.join_condition);
                }
                SetOp(set) => {
                    inputs.extend(set.left_input.as_deref_mut());
                    inputs.extend(set.right_input.as_deref_mut());
                }
                WithRelations(with) => {
                    inputs.extend(with.root.as_deref_mut());
                    inputs.extend(&mut with.references);
                }
                Read(_) | Sql(_) | Range(_) | LocalRelation(_) | Catalog(_) | CachedRemoteRelation(_) => {}
                _ => return None,
            }
        };
    }
    steps!(
        Project(expressions) Filter(condition) Limit() Offset() Deduplicate()
        SubqueryAlias() Repartition()
        Drop(columns) Hint(parameters) ShowString() CollectMetrics(metrics)
        WithWatermark()
    );
    Some((inputs, expressions))
}

/// An expression's operands, or `None` for a kind of expression that is not known here.
pub(crate) fn operands(expression: &mut ExprType) -> Option<Vec<&mut Expression>> {
    use ExprType::*;

    fn present<const N: usize>(
        operands: [&mut Option<Box<Expression>>; N],
    ) -> Vec<&mut Expression> {
        operands.into_iter().filter_map(Option::as_deref_mut).collect()
    }
    Some(match expression {
        UnresolvedFunction(call) => call.arguments.iter_mut().collect(),
        Alias(alias) => present([&mut alias.expr]),
        Cast(cast) => present([&mut cast.expr]),
        SortOrder(order) => present([&mut order.child]),
        LambdaFunction(lambda) => present([&mut lambda.function]),
        UnresolvedExtractValue(it) => present([&mut it.child, &mut it.extraction]),
        Window(window) => {
            let mut operands = present([&mut window.window_function]);
            operands.extend(&mut window.partition_spec);
            operands.extend(window.order_spec.iter_mut().filter_map(|it| it.child.as_deref_mut()));
            operands
        }
        MergeAction(action) => {
            let values = action.assignments.iter_mut().filter_map(|it| it.value.as_mut());
            values.chain(action.condition.as_deref_mut()).collect()
        }
        Literal(_)
        | UnresolvedAttribute(_)
        | UnresolvedStar(_)
        | UnresolvedNamedLambdaVariable(_)
        | ExpressionString(_) => Vec::new(),
        _ => return None,
    })
}
