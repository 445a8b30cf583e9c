//! Filters that keep every row and act as barriers. They call `spark_partition_id`, which is not
//! deterministic, so Spark neither moves them nor moves another filter past them.

use colure_runtime::lower::{expression, function};
use colure_runtime::proto::expression::literal::LiteralType;
use colure_runtime::proto::expression::{ExprType, Literal};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Expression, Relation};

const PARTITION: &str = "spark_partition_id";

/// Evaluates `check`, which is zero or raises, on exactly the rows that `input` gives.
pub(super) fn gate(input: Option<Box<Relation>>, check: Expression) -> RelType {
    RelType::Filter(proto::Filter { input, condition: Some(always(check)) }.into())
}

/// Makes Spark keep `columns` in the state of `input`, whether or not a later step uses them.
pub(super) fn pin(input: Option<Box<Relation>>, columns: Vec<Expression>) -> RelType {
    // Use `array_repeat`, since Spark would fold the size of a plain array into a constant and drop
    // its elements.
    let all = function("array_repeat", vec![function("struct", columns), zero()]);
    let never_computed = function("<", vec![function("size", vec![all]), zero()]);
    let condition = Some(function("or", vec![always(zero()), never_computed]));
    RelType::Filter(proto::Filter { input, condition }.into())
}

pub(super) fn is_gate(condition: &mut Expression) -> bool {
    argument(condition, ">=", 0).is_some_and(|first| arguments(first, PARTITION).is_some())
}

/// The columns, if this is the condition of a [`pin`].
pub(super) fn pinned(condition: &mut Expression) -> Option<&mut Vec<Expression>> {
    is_gate(argument(condition, "or", 0)?).then_some(())?;
    let size = argument(argument(condition, "or", 1)?, "<", 0)?;
    arguments(argument(argument(size, "size", 0)?, "array_repeat", 0)?, "struct")
}

fn always(zero: Expression) -> Expression {
    function(">=", vec![function(PARTITION, Vec::new()), zero])
}

fn zero() -> Expression {
    literal(LiteralType::Integer(0))
}

pub(super) fn literal(value: LiteralType) -> Expression {
    expression(ExprType::Literal(Literal { literal_type: Some(value), ..Default::default() }))
}

/// The arguments, if this is a call of the function `name`.
pub(super) fn arguments<'a>(
    call: &'a mut Expression,
    name: &str,
) -> Option<&'a mut Vec<Expression>> {
    match &mut call.expr_type {
        Some(ExprType::UnresolvedFunction(call)) if call.function_name == name => {
            Some(&mut call.arguments)
        }
        _ => None,
    }
}

fn argument<'a>(call: &'a mut Expression, name: &str, at: usize) -> Option<&'a mut Expression> {
    arguments(call, name)?.get_mut(at)
}

/// The name of the column that an expression of a projection gives.
pub(super) fn output_name(output: &Expression) -> Option<&str> {
    match output.expr_type.as_ref()? {
        ExprType::Alias(alias) => alias.name.last().map(String::as_str),
        ExprType::UnresolvedAttribute(column) => Some(column.unparsed_identifier.trim_matches('`')),
        _ => None,
    }
}

/// Whether an expression of a projection changes the number of rows.
pub(super) fn is_generator(output: &mut Expression) -> bool {
    let Some(ExprType::Alias(alias)) = &mut output.expr_type else { return false };
    alias.expr.as_mut().is_some_and(|inner| arguments(inner, "explode").is_some())
}
