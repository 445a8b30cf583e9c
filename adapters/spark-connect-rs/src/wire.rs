//! From Spark 4's expression messages to the Spark 3.5 ones of spark-connect-rs, with nothing lost.
//!
//! Nodes are re-encoded one at a time, since prost refuses to decode a message that nests more than
//! 100 deep.

use colure::__private::lower::{LowerError, Lowerer, quoted};
use colure::__private::proto;
use colure::__private::types::SqlType;
use colure::{Error, ErrorKind, Result};
use proto::expression::cast::{CastToType, EvalMode};
use proto::expression::{self as new, ExprType as New};
use spark_connect_rs::spark::Expression;
use spark_connect_rs::spark::expression::literal::LiteralType;
use spark_connect_rs::spark::expression::{self as old, ExprType as Old};

pub(crate) struct Carried {
    pub expression: Expression,
    pub has_lambda: bool,
}

pub(crate) fn carry(source: &proto::Expression) -> Result<Carried> {
    let mut has_lambda = false;
    let expression = tree(source, 1, &mut has_lambda)?;
    Ok(Carried { expression, has_lambda })
}

fn tree(source: &proto::Expression, depth: usize, has_lambda: &mut bool) -> Result<Expression> {
    if depth > Lowerer::MAX_DEPTH {
        return Err(LowerError::TooDeep.into());
    }
    let (operands, levels): (Vec<&proto::Expression>, _) = match &source.expr_type {
        Some(New::UnresolvedFunction(call)) => (call.arguments.iter().collect(), 1),
        Some(New::UnresolvedExtractValue(part)) => {
            (part.child.as_deref().into_iter().chain(part.extraction.as_deref()).collect(), 1)
        }
        Some(New::LambdaFunction(lambda)) => {
            *has_lambda = true;
            (lambda.function.as_deref().into_iter().collect(), 1)
        }
        Some(New::Cast(cast)) => {
            let is_try = cast.eval_mode() == EvalMode::Try;
            *has_lambda |= is_try;
            (cast.expr.as_deref().into_iter().collect(), if is_try { TRY_CAST_LEVELS } else { 1 })
        }
        _ => (Vec::new(), 1),
    };
    let mut carried = Vec::with_capacity(operands.len());
    for operand in operands {
        carried.push(tree(operand, depth + levels, has_lambda)?);
    }
    node(source, carried)
}

/// Converts one node, given its converted operands. It is not inlined, to keep the stack frames of
/// the recursion small.
#[inline(never)]
fn node(source: &proto::Expression, mut operands: Vec<Expression>) -> Result<Expression> {
    let mut last = || operands.pop().map(Box::new);
    let kind = match &source.expr_type {
        Some(New::UnresolvedFunction(call)) => {
            let head = new::UnresolvedFunction {
                function_name: call.function_name.clone(),
                arguments: Vec::new(),
                ..*call
            };
            Old::UnresolvedFunction(old::UnresolvedFunction {
                arguments: operands,
                ..recode(&head)?
            })
        }
        Some(New::UnresolvedExtractValue(_)) => {
            let (extraction, child) = (last(), last());
            Old::UnresolvedExtractValue(old::UnresolvedExtractValue { child, extraction }.into())
        }
        Some(New::LambdaFunction(lambda)) => {
            let arguments = lambda.arguments.iter().map(recode).collect::<Result<_>>()?;
            Old::LambdaFunction(old::LambdaFunction { function: last(), arguments }.into())
        }
        Some(New::Cast(cast)) => match (cast.eval_mode(), &cast.cast_to_type) {
            (EvalMode::Try, Some(CastToType::Type(ty))) => {
                return try_cast(*last().unwrap_or_default(), &SqlType::from_proto(ty));
            }
            _ => {
                let cast_to_type = cast.cast_to_type.clone();
                let head = new::Cast { expr: None, cast_to_type, eval_mode: cast.eval_mode };
                Old::Cast(old::Cast { expr: last(), ..recode(&head)? }.into())
            }
        },
        _ => return recode(source),
    };
    Ok(expression(kind))
}

/// Re-encodes a message in the older protocol. Decoding silently skips unknown fields, so the
/// lengths are compared to detect a loss.
fn recode<M: prost_old::Message + Default>(message: &impl prost::Message) -> Result<M> {
    let bytes = message.encode_to_vec();
    M::decode(&*bytes).ok().filter(|old| old.encoded_len() == bytes.len()).ok_or_else(unfit)
}

fn unfit() -> Error {
    let message = "the protocol of spark-connect-rs cannot hold this closure as a `Column`: \
        run it on `Bridge::dataset`";
    Error::new(ErrorKind::Limit, message)
}

const TRY_CAST_LEVELS: usize = 3;

/// The older protocol has `try_cast` only as SQL text. The text is a lambda that is applied to the
/// operand, so that only the type has to be written as SQL.
fn try_cast(operand: Expression, ty: &SqlType) -> Result<Expression> {
    let sql = format!("_v -> try_cast(_v AS {})", sql_name(ty)?);
    let lambda = expression(Old::ExpressionString(old::ExpressionString { expression: sql }));
    // Add a NULL element. Otherwise Sail may infer the array's nullability inconsistently, and
    // fail.
    let null = literal(LiteralType::Null(recode(&SqlType::Null.to_proto())?));
    let results = function("transform", vec![function("array", vec![operand, null]), lambda]);
    Ok(function("get", vec![results, literal(LiteralType::Integer(0))]))
}

fn sql_name(ty: &SqlType) -> Result<String> {
    Ok(match ty {
        SqlType::Null => "void".into(),
        SqlType::Boolean => "boolean".into(),
        SqlType::Byte => "tinyint".into(),
        SqlType::Short => "smallint".into(),
        SqlType::Int => "int".into(),
        SqlType::Long => "bigint".into(),
        SqlType::Float => "float".into(),
        SqlType::Double => "double".into(),
        SqlType::Decimal(digits) => format!("decimal({}, {})", digits.precision, digits.scale),
        SqlType::String => "string".into(),
        SqlType::Binary => "binary".into(),
        SqlType::Date => "date".into(),
        SqlType::Timestamp => "timestamp_ltz".into(),
        SqlType::TimestampNtz => "timestamp_ntz".into(),
        SqlType::Array(element) => format!("array<{} >", sql_name(element)?),
        SqlType::Map(key, value) => format!("map<{}, {} >", sql_name(key)?, sql_name(value)?),
        SqlType::Struct(fields) => {
            let fields = fields
                .iter()
                .map(|field| Ok(format!("{}: {}", quoted(&field.name), sql_name(&field.ty)?)));
            format!("struct<{} >", fields.collect::<Result<Vec<_>>>()?.join(", "))
        }
        SqlType::CollatedString | SqlType::Other(_) => return Err(unfit()),
    })
}

/// Wraps the value in a condition on `rand()` that is always true. Sail fails on a lambda that it
/// has pushed into a scan, and it never pushes down a random expression.
pub(crate) fn kept_out_of_scans(value: Expression) -> Expression {
    let always =
        function("<", vec![function("rand", Vec::new()), literal(LiteralType::Double(2.0))]);
    function("when", vec![always, value])
}

pub(crate) fn function(name: &str, arguments: Vec<Expression>) -> Expression {
    let call =
        old::UnresolvedFunction { function_name: name.into(), arguments, ..Default::default() };
    expression(Old::UnresolvedFunction(call))
}

fn literal(value: LiteralType) -> Expression {
    expression(Old::Literal(old::Literal { literal_type: Some(value) }))
}

fn expression(kind: Old) -> Expression {
    Expression { expr_type: Some(kind) }
}

#[cfg(test)]
mod tests {
    use colure::__private::lower;

    use super::*;

    fn nested(depth: usize) -> proto::Expression {
        (1..depth).fold(lower::column("a"), |inner, _| lower::function("abs", vec![inner]))
    }

    #[test]
    fn nesting_is_carried_up_to_the_limit_and_refused_past_it() {
        let (deepest, too_deep) = (nested(Lowerer::MAX_DEPTH), nested(Lowerer::MAX_DEPTH + 1));
        let bytes = prost_old::Message::encode_to_vec(&carry(&deepest).unwrap().expression);
        assert_eq!(bytes, prost::Message::encode_to_vec(&deepest));
        assert_eq!(carry(&too_deep).err().map(|error| error.kind()), Some(ErrorKind::Limit));
    }

    #[test]
    fn a_field_that_the_older_protocol_lacks_is_refused() {
        let cast = new::Cast {
            expr: Some(lower::column("a").into()),
            eval_mode: EvalMode::Ansi.into(),
            cast_to_type: Some(CastToType::Type(SqlType::Int.to_proto())),
        };
        let refusal = carry(&lower::expression(New::Cast(cast.into()))).err().unwrap();
        assert!(refusal.to_string().contains("cannot hold this closure"), "{refusal}");
    }
}
