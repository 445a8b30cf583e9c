//! Builders for the protobuf messages of expressions.

use proto::expression::{self, ExprType, cast};

use crate::proto;
use crate::types::SqlType;

/// A message for an expression of any kind.
pub fn expression(kind: ExprType) -> proto::Expression {
    proto::Expression { common: None, expr_type: Some(kind) }
}

/// A call of an engine function.
pub fn function(name: &str, arguments: Vec<proto::Expression>) -> proto::Expression {
    let call = expression::UnresolvedFunction {
        function_name: name.into(),
        arguments,
        ..Default::default()
    };
    expression(ExprType::UnresolvedFunction(call))
}

/// The name in backticks, so that no character in it has a meaning.
pub fn quoted(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// The input's column of this name.
pub fn column(name: &str) -> proto::Expression {
    let attribute =
        expression::UnresolvedAttribute { unparsed_identifier: quoted(name), ..Default::default() };
    expression(ExprType::UnresolvedAttribute(attribute))
}

/// All the input's columns: SQL's `*`.
pub fn every_column() -> proto::Expression {
    expression(ExprType::UnresolvedStar(Default::default()))
}

/// The expression under a name.
pub fn alias(expr: proto::Expression, name: &str) -> proto::Expression {
    let alias =
        expression::Alias { expr: Some(Box::new(expr)), name: vec![name.into()], metadata: None };
    expression(ExprType::Alias(Box::new(alias)))
}

pub(super) fn cast_to(
    expr: proto::Expression,
    ty: &SqlType,
    mode: cast::EvalMode,
) -> proto::Expression {
    expression(ExprType::Cast(Box::new(expression::Cast {
        expr: Some(Box::new(expr)),
        eval_mode: mode.into(),
        cast_to_type: Some(cast::CastToType::Type(ty.relaxed().to_proto())),
    })))
}

pub(super) fn extract(child: proto::Expression, name: proto::Expression) -> proto::Expression {
    let (child, extraction) = (Some(Box::new(child)), Some(Box::new(name)));
    expression(ExprType::UnresolvedExtractValue(Box::new(expression::UnresolvedExtractValue {
        child,
        extraction,
    })))
}

fn parameter(number: u64) -> expression::UnresolvedNamedLambdaVariable {
    expression::UnresolvedNamedLambdaVariable { name_parts: vec![format!("_v{number}")] }
}

pub(super) fn variable(number: u64) -> proto::Expression {
    expression(ExprType::UnresolvedNamedLambdaVariable(parameter(number)))
}

pub(super) fn lambda(parameters: &[u64], body: proto::Expression) -> proto::Expression {
    let arguments = parameters.iter().copied().map(parameter).collect();
    let lambda = expression::LambdaFunction { function: Some(Box::new(body)), arguments };
    expression(ExprType::LambdaFunction(Box::new(lambda)))
}
