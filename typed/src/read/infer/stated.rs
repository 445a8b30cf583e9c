//! The fields for columns whose types are stored.

use colure_runtime::schema;
use colure_runtime::types::{Field, SqlField, SqlType, Type};

use super::{Omitted, field, record};

/// A field for each column that a Rust type reads. `parent` is the path of their struct.
pub(super) fn fields(columns: &[SqlField], parent: &str, omitted: &mut Omitted) -> Vec<Field> {
    let mut fields = Vec::new();
    for column in columns {
        let (path, name) = (format!("{parent}{}", column.name), column.name.to_lowercase());
        let ty = match columns.iter().filter(|other| other.name.to_lowercase() == name).count() {
            _ if name.is_empty() => Err("has no name".into()),
            1 => reader_of(&column.ty, &path, omitted),
            _ => Err("shares its name with another".into()),
        };
        match ty {
            Ok(ty) => {
                fields.push(field(&column.name, ty, column.nullable || column.ty == SqlType::Null))
            }
            Err(reason) => omitted.push((path, reason)),
        }
    }
    fields
}

/// The Rust type that reads a column, or why there is none. Elements and map values become
/// `Option`s, since the engines do not say whether they may be NULL.
fn reader_of(ty: &SqlType, path: &str, omitted: &mut Omitted) -> Result<Type, String> {
    let mut optional = |ty| reader_of(ty, path, omitted).map(|ty| Type::Option(ty.into()).into());
    let unread = || format!("is {ty}, which no Rust type reads");
    match ty {
        SqlType::Null => Ok(Type::String),
        SqlType::Array(element) => Ok(Type::List(optional(element)?)),
        SqlType::Map(key, value) => {
            let key = schema::reader_of(key).filter(|key| !matches!(key, Type::F32 | Type::F64));
            let key = key
                .map(|key| if matches!(key, Type::Decimal(_)) { Type::Decimal(None) } else { key });
            Ok(Type::Map(key.ok_or_else(unread)?.into(), optional(value)?))
        }
        SqlType::Struct(columns) => {
            record(fields(columns, &format!("{path}."), omitted)).ok_or_else(unread)
        }
        _ => schema::reader_of(ty).ok_or_else(unread),
    }
}

/// Merges the columns of two files. A column that only one of them has becomes nullable.
pub(super) fn united(left: &[SqlField], right: &[SqlField]) -> Vec<SqlField> {
    let shared = left.iter().map(|column| match schema::find(right, &column.name) {
        Some(other) => SqlField {
            ty: widest(&column.ty, &other.ty),
            nullable: column.nullable
                || other.nullable
                || [&column.ty, &other.ty].contains(&&SqlType::Null),
            name: column.name.clone(),
        },
        None => SqlField { nullable: true, ..column.clone() },
    });
    let new = right.iter().filter(|column| schema::find(left, &column.name).is_none());
    shared.chain(new.map(|column| SqlField { nullable: true, ..column.clone() })).collect()
}

fn widest(left: &SqlType, right: &SqlType) -> SqlType {
    use SqlType::{Array, Double, Float, Map, Null, Struct};
    match (left, right) {
        (Null, other) | (other, Null) => other.clone(),
        (Array(left), Array(right)) => SqlType::array(widest(left, right)),
        (Map(key, value), Map(other_key, other)) => {
            SqlType::map(widest(key, other_key), widest(value, other))
        }
        (Struct(left), Struct(right)) => SqlType::structure(united(left, right)),
        _ if left == right => left.clone(),
        (Float | Double, Float | Double) => Double,
        _ if left.digits().is_some() && right.digits().is_some() => SqlType::common([left, right]),
        _ => SqlType::Other(format!("{left} in some files and {right} in others").into()),
    }
}
