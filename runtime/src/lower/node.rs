//! One operation, given its lowered operands.

use proto::expression::cast;

use super::message::{cast_to, column, extract, function, lambda, variable};
use super::{LowerError, Lowered, literal};
use crate::expr::{Comparison, Expr, Kind, Literal};
use crate::types::SqlType;
use crate::{dialect, proto};

/// Never inlined, because its locals would enlarge every stack frame of the recursive caller.
#[inline(never)]
pub(super) fn lower(expr: &Expr, mut operands: Vec<proto::Expression>) -> Lowered {
    let mut only = || operands.pop().unwrap_or_default();
    Ok(match expr.kind() {
        Kind::Column(name) => column(name),
        Kind::Literal(literal) => literal::lower(literal, expr.ty()),
        Kind::Call(name) if &**name == "array" && expr.children().is_empty() => {
            cast_to(function(name, operands), expr.ty(), cast::EvalMode::Unspecified)
        }
        Kind::Call(name) => call(name, expr, operands),
        Kind::Cast => cast_to(only(), expr.ty(), cast::EvalMode::Unspecified),
        Kind::TryCast => cast_to(only(), expr.ty(), cast::EvalMode::Try),
        Kind::Field(name) => extract(only(), literal::text(name)),
        Kind::Case => call("when", expr, operands),
        Kind::And => balanced("and", operands),
        Kind::Or => balanced("or", operands),
        Kind::Not => function("not", operands),
        Kind::IsNull => function("isnull", operands),
        Kind::In => function("in", comparable(expr, operands)),
        Kind::Compare(comparison) => compare(*comparison, expr, operands),
        Kind::Fraction => operands.into_iter().next().unwrap_or_default(),
        Kind::Whole => only(),
        Kind::Lookup => look_up(operands),
        Kind::Variable(number) => variable(*number),
        Kind::Lambda(parameters) => lambda(parameters, only()),
        Kind::Invalid(Expr::TOO_DEEP) => return Err(LowerError::TooDeep),
        Kind::Invalid(reason) => return Err(LowerError::Invalid(reason)),
    })
}

fn call(name: &str, expr: &Expr, operands: Vec<proto::Expression>) -> proto::Expression {
    let guarded = |(operand, child): (_, &Expr)| match dialect::needs_stated_type(name, child) {
        true => cast_to(operand, child.ty(), cast::EvalMode::Unspecified),
        false if dialect::must_not_regroup(name, child) => {
            function("|", vec![operand, literal::lower(&Literal::Integer(0), child.ty())])
        }
        false => operand,
    };
    function(name, operands.into_iter().zip(expr.children()).map(guarded).collect())
}

/// Lowers a lookup that was not turned into a join, as a linear search of the array of keys.
fn look_up(mut operands: Vec<proto::Expression>) -> proto::Expression {
    let values = operands.remove(1);
    let one = literal::lower(&Literal::Integer(1), &SqlType::Long);
    let place = function("-", vec![function("array_position", operands), one]);
    function("get", vec![values, cast_to(place, &SqlType::Int, cast::EvalMode::Unspecified)])
}

fn compare(
    comparison: Comparison,
    expr: &Expr,
    mut operands: Vec<proto::Expression>,
) -> proto::Expression {
    if let (Some(constant), Some(operand)) = (expr.children().last(), operands.last_mut())
        && let Some(whole) = dialect::quick_to_compare(constant)
    {
        let whole = literal::lower(&whole, &SqlType::Long);
        *operand = cast_to(whole, constant.ty(), cast::EvalMode::Unspecified);
    }
    let operator = match comparison {
        Comparison::Eq => "==",
        Comparison::Lt => "<",
        Comparison::Le => "<=",
        Comparison::Gt => ">",
        Comparison::Ge => ">=",
    };
    function(operator, comparable(expr, operands))
}

fn comparable(test: &Expr, operands: Vec<proto::Expression>) -> Vec<proto::Expression> {
    match test.children().iter().find_map(dialect::compared_as_count) {
        Some(count) => operands.into_iter().map(|operand| function(count, vec![operand])).collect(),
        None => operands,
    }
}

fn balanced(name: &str, mut operands: Vec<proto::Expression>) -> proto::Expression {
    if operands.len() <= 1 {
        return operands.pop().unwrap_or_default();
    }
    let right = operands.split_off(operands.len() / 2);
    function(name, vec![balanced(name, operands), balanced(name, right)])
}
