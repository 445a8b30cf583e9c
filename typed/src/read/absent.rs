//! Columns and nested fields that a source lacks, and the values that stand in for them.

use colure_runtime::expr::Expr;
use colure_runtime::types::{Field, SqlField, SqlType, Type};
use colure_runtime::value::{map_entries, map_from_entries};
use colure_runtime::{Capabilities, schema};

/// The fields that store a struct or an enum with data. Other types have none.
fn fields(ty: &Type) -> Vec<Field> {
    match ty.content() {
        ty @ Type::Struct(_) => schema::fields(ty),
        ty @ Type::Enum(shape) if !shape.is_unit() => schema::fields(ty),
        _ => Vec::new(),
    }
}

/// Whether any field, at any depth, has a default and is no `Option`. For such a field, a missing
/// column and a NULL give different results.
pub(super) fn has_default(ty: &Type) -> bool {
    let is_telling = |field: &Field| field.default.is_some() && !field.ty.is_nullable();
    ty.contains(&|ty| {
        matches!(ty, Type::Struct(_) | Type::Enum(_)) && fields(ty).iter().any(is_telling)
    })
}

pub(super) fn is_named(columns: &[SqlField], name: &str) -> bool {
    let name = name.to_lowercase();
    columns.iter().any(|column| column.name.to_lowercase() == name)
}

/// The `found` columns, followed by one for each `wanted` field that may be missing from them. A
/// field may be missing if it has a default, or if it is an `Option` and one of the `others`, which
/// are the columns of the source's other files, has it.
pub(super) fn completed(
    wanted: &[Field],
    found: &[SqlField],
    others: &[&[SqlField]],
) -> Vec<SqlField> {
    let mut columns = found.to_vec();
    for field in wanted {
        let elsewhere: Vec<_> = others
            .iter()
            .filter_map(|other| Some(&schema::find(other, field.column)?.ty))
            .collect();
        if let Some(own) = schema::find(found, field.column) {
            for column in columns.iter_mut().filter(|column| column.name == own.name) {
                column.ty = completed_type(&field.ty, &own.ty, &elsewhere);
            }
        } else if !is_named(found, field.column)
            && (field.default.is_some() || field.ty.is_nullable() && !elsewhere.is_empty())
        {
            columns.push(SqlField::new(field.column, field.ty.stored()));
        }
    }
    columns
}

/// As [`completed`], for the structs inside a column.
pub(super) fn completed_type(ty: &Type, found: &SqlType, others: &[&SqlType]) -> SqlType {
    let inside = |ty: &Type, found: &SqlType, part: fn(&SqlType) -> Option<&SqlType>| {
        completed_type(ty, found, &Vec::from_iter(others.iter().filter_map(|other| part(other))))
    };
    match (ty.content(), found) {
        (Type::List(element) | Type::Set(element), SqlType::Array(found)) => {
            SqlType::array(inside(element, found, |other| match other {
                SqlType::Array(element) => Some(element),
                _ => None,
            }))
        }
        (Type::Map(_, value), SqlType::Map(key, found)) => {
            let value = inside(value, found, |other| match other {
                SqlType::Map(_, value) => Some(value),
                _ => None,
            });
            SqlType::map((**key).clone(), value)
        }
        (_, SqlType::Struct(found)) => {
            let others: Vec<_> = others.iter().map(|other| other.fields()).collect();
            SqlType::structure(completed(&fields(ty), found, &others))
        }
        _ => found.clone(),
    }
}

/// The value for a field that the source lacks: its default, or else NULL.
pub(super) fn stand_in(engine: Capabilities, field: &Field) -> Expr {
    let stored = field.ty.stored();
    match field.default_column(engine) {
        Some(default) => default.stored_as(&stored, field.column),
        None => Expr::null(stored),
    }
}

/// `value` with a stand-in for each nested field of `ty` that it lacks.
pub(super) fn filled(engine: Capabilities, value: &Expr, ty: &Type) -> Expr {
    if completed_type(ty, value.ty(), &[&ty.stored()]) == *value.ty() {
        return value.clone();
    }
    match (ty.content(), value.ty()) {
        (Type::List(element) | Type::Set(element), _) => {
            value.transform(|item| filled(engine, item, element))
        }
        (Type::Map(key, item), _) => {
            let entry = Type::entry(key, item);
            map_from_entries(&map_entries(value).transform(|pair| filled(engine, pair, &entry)))
        }
        (_, found) => {
            let (found, wanted) = (found.fields(), fields(ty));
            let part = |field: &Field| {
                let own = schema::find(found, field.column);
                let column = match found.iter().position(|it| Some(it) == own) {
                    Some(position) => filled(engine, &value.field(position), &field.ty),
                    None => stand_in(engine, field),
                };
                (field.column, column)
            };
            Expr::structure(wanted.iter().map(part)).only_if(&value.is_not_null())
        }
    }
}
