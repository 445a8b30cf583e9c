//! Finds a source's real column types on Sail, which keeps the Arrow types of its files. It cannot
//! describe some of those, and reports an unsigned integer as the signed one of the same width,
//! which would turn 200 into an error or into -56.

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::sql;
use colure_runtime::types::{SqlField, SqlType, Type};

use super::columns::{Column, Form, reported};
use crate::plan::relation;
use crate::storage::project;
use crate::text::reshape::{leaves, retype};
use crate::{Error, Result, Session};

/// The columns of `source`. If Sail cannot describe them all, the result has at least those that
/// `ty` names.
pub(super) async fn columns(
    session: &Session,
    source: &Relation,
    ty: &Type,
    needs_all: bool,
) -> Result<Vec<Column>> {
    let mut columns = match reported(session, source.clone()).await {
        Err(error) if undescribed(&error).is_some() => {
            one_by_one(session, source, ty, needs_all).await?
        }
        described => described?,
    };
    widen_unsigned(session, source, &mut columns).await?;
    Ok(columns)
}

/// The Arrow type that Sail failed to describe.
pub(super) fn undescribed(error: &Error) -> Option<String> {
    let text = error.to_string();
    Some(text.split_once("cast ")?.1.split_once(" to Spark data type")?.0.to_owned())
}

async fn one_by_one(
    session: &Session,
    source: &Relation,
    ty: &Type,
    needs_all: bool,
) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    for field in ty.columns() {
        let alone = project(source.clone(), vec![lower::column(field.column)]);
        match reported(session, alone).await {
            Ok(described) => columns.extend(described),
            // Any other error is a missing column, which the schema check reports.
            Err(error) => columns.extend(undescribed(&error).map(|arrow| {
                let meant = counterpart(&arrow)
                    .filter(|_| crate::text::parse::is_scalar(&field.ty.stored()));
                let found = SqlField::new(field.column, SqlType::Other(arrow.into()));
                Column { form: Form::Typed(meant.unwrap_or(found.ty.clone())), found }
            })),
        }
    }
    let column_names = columns.iter().map(|column| column.found.name.to_string()).collect();
    let input = Some(source.clone().into());
    let others = proto::Drop { input, column_names, columns: Vec::new() };
    match reported(session, relation(RelType::Drop(others.into()))).await {
        Ok(others) => columns.extend(others),
        Err(error) => match undescribed(&error) {
            Some(arrow) if needs_all => {
                columns.push(Column::typed(SqlField::new(
                    &format!("a column of {arrow}"),
                    SqlType::Null,
                )));
            }
            Some(_) => {}
            None => return Err(error),
        },
    }
    Ok(columns)
}

fn counterpart(arrow: &str) -> Option<SqlType> {
    match arrow.split_once('(').unwrap_or((arrow, "")) {
        ("Timestamp", rest) if rest.ends_with("None)") => Some(SqlType::TimestampNtz),
        ("Timestamp", _) => Some(SqlType::Timestamp),
        ("Dictionary", rest) if rest.contains("Utf8") => Some(SqlType::String),
        ("Date64", _) => Some(SqlType::Date),
        _ => None,
    }
}

/// Finds the unsigned columns, and gives each the signed type that holds it. It asks for the type
/// of `coalesce(column, 0)`, which Sail widens only if the column is unsigned.
async fn widen_unsigned(
    session: &Session,
    source: &Relation,
    columns: &mut [Column],
) -> Result<()> {
    let is_integer = |ty: &SqlType| ty.integer_range().is_some();
    // Skip the columns that share a name, since no expression can refer to them.
    let names: Vec<_> = columns.iter().map(|column| column.found.name.to_lowercase()).collect();
    let is_unique = |column: &&mut Column| {
        names.iter().filter(|name| **name == column.found.name.to_lowercase()).count() == 1
    };
    let mut columns: Vec<_> = columns.iter_mut().filter(is_unique).collect();
    let integers = columns
        .iter()
        .flat_map(|column| leaves(&Expr::column(&column.found.name, column.found.ty.clone())))
        .filter(|leaf| is_integer(leaf.ty()));
    let probes = integers.enumerate().map(|(index, leaf)| {
        let probe = sql!(coalesce(leaf, Expr::integer(0, SqlType::Byte)) -> SqlType::Long);
        Ok(lower::alias(Lowerer::standalone(&probe)?, &index.to_string()))
    });
    let probes = probes.collect::<Result<Vec<_>>>()?;
    if probes.is_empty() {
        return Ok(());
    }
    let mut widened = reported(session, project(source.clone(), probes)).await?.into_iter();
    for column in &mut columns {
        let meant = retype(&column.found.ty, None, &mut |ty, _| {
            is_integer(ty).then(|| widened.next()).flatten().map_or(ty.clone(), |it| it.found.ty)
        });
        if meant != column.found.ty {
            column.found.ty = retype(&column.found.ty, Some(&meant), &mut |ty, meant| {
                if Some(ty) == meant { ty.clone() } else { SqlType::Other("unsigned".into()) }
            });
            column.form = Form::Typed(meant);
        }
    }
    Ok(())
}
