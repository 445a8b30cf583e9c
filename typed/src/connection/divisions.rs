//! Keeps divisions away from batches without rows. Sail checks a divisor for zero in the first
//! branch of a `CASE`, which such a batch reaches, and any join that its optimiser makes a loop of
//! may give one.

use colure_runtime::Capabilities;
use colure_runtime::lower::{expression, function};
use colure_runtime::types::SqlType;
use spark_connect_proto::Expression;
use spark_connect_proto::expression::literal::LiteralType;
use spark_connect_proto::expression::{ExprType, Literal};

use super::walk;

/// Puts each division in the `ELSE` of `CASE WHEN divisor = 0 THEN NULL`. Colure's divisors are
/// never zero, but no optimiser knows that.
pub(super) fn guard(engine: Capabilities, mut pending: Vec<&mut Expression>) {
    if !engine.loop_gives_empty_batches() {
        return;
    }
    while let Some(next) = pending.pop() {
        let Some(divisor) = varying_divisor(next).cloned() else {
            pending.extend(operands(next));
            continue;
        };
        let is_zero = function("==", vec![divisor, literal(LiteralType::Integer(0))]);
        let null = literal(LiteralType::Null(SqlType::Null.to_proto()));
        *next = function("when", vec![is_zero, null, std::mem::take(next)]);
        // Go on below the division, and below the copy of its divisor.
        pending.extend(operands(next).into_iter().flat_map(operands));
    }
}

fn varying_divisor(division: &Expression) -> Option<&Expression> {
    let Some(ExprType::UnresolvedFunction(call)) = &division.expr_type else { return None };
    let is_division = ["/", "%", "div"].contains(&&*call.function_name);
    call.arguments.last().filter(|divisor| is_division && !is_constant(divisor))
}

fn is_constant(operand: &Expression) -> bool {
    match &operand.expr_type {
        Some(ExprType::Cast(cast)) => cast.expr.as_deref().is_some_and(is_constant),
        other => matches!(other, Some(ExprType::Literal(_))),
    }
}

fn operands(of: &mut Expression) -> Vec<&mut Expression> {
    of.expr_type.as_mut().and_then(walk::operands).unwrap_or_default()
}

fn literal(value: LiteralType) -> Expression {
    expression(ExprType::Literal(Literal { literal_type: Some(value), ..Default::default() }))
}
