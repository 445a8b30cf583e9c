//! Fits a plan to an older Spark, which ignores the parts of a message that it does not know.
//! What that Spark cannot do exactly is refused here, before anything is sent.

use colure_runtime::Capabilities;
use colure_runtime::lower::{exact_lower, exact_upper, expression, function, quoted};
use colure_runtime::types::SqlType;
use spark_connect_proto as proto;
use spark_connect_proto::expression::cast::{CastToType, EvalMode};
use spark_connect_proto::expression::literal::LiteralType;
use spark_connect_proto::expression::{Cast, ExprType, ExpressionString, Literal};
use spark_connect_proto::relation::RelType;

use super::walk;
use crate::{Error, ErrorKind, Result};

fn refusal(engine: Capabilities, what: &str) -> Error {
    Error::new(ErrorKind::Setup, format!("{what} needs a newer engine than {engine}"))
}

/// Refuses a message whose `parts` are unknown, since it may hold something that the engine
/// ignores.
fn known<T>(engine: Capabilities, parts: Option<T>, what: &str) -> Result<T> {
    parts.ok_or_else(|| refusal(engine, what))
}

pub(super) fn fit(engine: Capabilities, root: &mut proto::Relation) -> Result<()> {
    if !engine.has_first_protocol() && !engine.maps_case_by_old_unicode() {
        return Ok(());
    }
    let mut pending = vec![root];
    while let Some(relation) = pending.pop() {
        let Some(step) = &mut relation.rel_type else { continue };
        if let RelType::Sql(sql) = step {
            fit_sql(engine, sql)?;
        }
        let (inputs, expressions) = known(engine, walk::parts(step), "a step of this query")?;
        pending.extend(inputs);
        fit_expressions(engine, expressions)?;
    }
    Ok(())
}

pub(super) fn fit_expressions(
    engine: Capabilities,
    mut pending: Vec<&mut proto::Expression>,
) -> Result<()> {
    while let Some(next) = pending.pop() {
        match &mut next.expr_type {
            Some(ExprType::Cast(cast))
                if engine.has_first_protocol() && cast.eval_mode() == EvalMode::Try =>
            {
                *next = try_cast(cast)
                    .ok_or_else(|| refusal(engine, "converting a struct with `$` in a name"))?;
            }
            Some(ExprType::UnresolvedFunction(call)) => {
                if let [operand] = call.arguments.as_mut_slice()
                    && engine.maps_case_by_old_unicode()
                {
                    match call.function_name.as_str() {
                        "lower" => *next = exact_lower(engine, std::mem::take(operand)),
                        "upper" => *next = exact_upper(std::mem::take(operand)),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        let Some(kind) = &mut next.expr_type else { continue };
        pending.extend(known(engine, walk::operands(kind), "an expression of this query")?);
    }
    Ok(())
}

/// Rewrites a `try_cast` as SQL text, the only form that Spark 3.5's protocol has. A plainly named
/// column goes into the text. Any other operand stays a message, and is passed in through
/// `transform(array(operand), lambda)`, where only the lambda is text.
fn try_cast(cast: &mut Cast) -> Option<proto::Expression> {
    let Some(CastToType::Type(ty)) = &cast.cast_to_type else { return None };
    let ty = type_text(&SqlType::from_proto(ty))?;
    let text = |expression_text| {
        expression(ExprType::ExpressionString(ExpressionString { expression: expression_text }))
    };
    let operand = *cast.expr.take()?;
    if let Some(ExprType::UnresolvedAttribute(column)) = &operand.expr_type
        && let name = column.unparsed_identifier.trim_matches('`')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        return Some(text(format!("try_cast(`{name}` AS {ty})")));
    }
    let lambda = text(format!("_operand -> try_cast(_operand AS {ty})"));
    let converted = function("transform", vec![function("array", vec![operand]), lambda]);
    let first = Literal { literal_type: Some(LiteralType::Integer(0)), data_type: None };
    Some(function("get", vec![converted, expression(ExprType::Literal(first))]))
}

/// The type as SQL text, or `None` if a field's name has a `$`: Spark substitutes `${…}` even in
/// quotes.
fn type_text(ty: &SqlType) -> Option<String> {
    Some(match ty {
        SqlType::Array(element) => format!("array<{}>", type_text(element)?),
        SqlType::Map(key, value) => format!("map<{}, {}>", type_text(key)?, type_text(value)?),
        SqlType::Struct(fields) => {
            let fields = fields.iter().map(|field| {
                let name = Some(&field.name).filter(|name| !name.contains('$'))?;
                Some(format!("{}: {}", quoted(name), type_text(&field.ty)?))
            });
            format!("struct<{}>", fields.collect::<Option<Vec<_>>>()?.join(", "))
        }
        scalar => scalar.to_string(),
    })
}

/// Spark 3.5's protocol takes a statement's parameters only as literals, in fields now deprecated.
#[allow(deprecated)]
fn fit_sql(engine: Capabilities, sql: &mut proto::Sql) -> Result<()> {
    if !engine.has_first_protocol() {
        return Ok(());
    }
    let literal = |parameter: proto::Expression| match parameter.expr_type {
        Some(ExprType::Literal(literal)) => Ok(literal),
        _ => Err(refusal(engine, "a SQL parameter that is a list, a map, a struct or before 1583")),
    };
    for parameter in std::mem::take(&mut sql.pos_arguments) {
        sql.pos_args.push(literal(parameter)?);
    }
    for (name, parameter) in std::mem::take(&mut sql.named_arguments) {
        sql.args.insert(name, literal(parameter)?);
    }
    Ok(())
}

/// Spark 3.5's protocol has the statement's text in the command itself, and not in an input
/// relation.
#[allow(deprecated)]
pub(super) fn fit_sql_command(engine: Capabilities, command: &mut proto::SqlCommand) -> Result<()> {
    if let Some(proto::Relation { rel_type: Some(RelType::Sql(mut sql)), .. }) =
        command.input.take_if(|_| engine.has_first_protocol())
    {
        fit_sql(engine, &mut sql)?;
        (command.sql, command.args, command.pos_args) = (sql.query, sql.args, sql.pos_args);
    }
    Ok(())
}
