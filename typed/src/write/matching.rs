//! Whether a row type's columns go into those that a target has.

use std::fmt::Display;

use colure_runtime::schema::find;
use colure_runtime::types::{SqlField, SqlType};

use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Match {
    /// For a table, which converts values. Names match in any letter case, and any integer or
    /// decimal type may go into any other, since each value is checked.
    Table,
    /// For files that store their types, which must then be the same in all files.
    Types,
    /// For files, such as CSV, in which only the names can be compared.
    Names,
    /// For JSON files: only names are compared, and a file may lack the key of a value that is
    /// `None`.
    Keys,
}

/// Matches the row type's `own` columns with the target's `stored` ones by name, and fails with a
/// list of all mismatches.
pub(super) fn check(
    target: impl Display,
    own: &[SqlField],
    stored: &[SqlField],
    how: Match,
) -> Result<()> {
    let [own, stored] = [own, stored].map(|columns| SqlType::structure(columns.iter().cloned()));
    refuse(target, &mismatches(&own, &stored, "", how))
}

pub(super) fn refuse(target: impl Display, mismatches: &[String]) -> Result<()> {
    if mismatches.is_empty() {
        return Ok(());
    }
    let list = mismatches.join("\n  - ");
    let message = format!("the row type does not match the columns of `{target}`:\n  - {list}");
    Err(Error::new(ErrorKind::Schema, message))
}

fn mismatches(own: &SqlType, stored: &SqlType, path: &str, how: Match) -> Vec<String> {
    let inside =
        |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
    match (own, stored) {
        (SqlType::Struct(own), SqlType::Struct(stored)) => {
            let ours = own.iter().flat_map(|field| {
                let name = inside(&field.name);
                match find(stored, &field.name) {
                    Some(column) if column.name != field.name && how != Match::Table => {
                        vec![format!("`{name}` is spelled `{}` in the target", column.name)]
                    }
                    Some(column) => mismatches(&field.ty, &column.ty, &name, how),
                    None if how == Match::Keys => Vec::new(),
                    None => vec![format!("`{name}` is not in the target")],
                }
            });
            let theirs = lacking(own, stored).into_iter();
            ours.chain(theirs.map(|name| format!("`{}` is not in the row type", inside(&name))))
                .collect()
        }
        (SqlType::Array(own), SqlType::Array(stored)) => {
            mismatches(own, stored, &format!("{path}[]"), how)
        }
        (SqlType::Map(..), SqlType::Map(..)) => {
            mismatches(&own.entries(), &stored.entries(), path, how)
        }
        _ if own == stored || matches!(how, Match::Names | Match::Keys) => Vec::new(),
        _ if how == Match::Table && converts(own, stored) => Vec::new(),
        _ => vec![format!("`{path}` is {own} in the row type and {stored} in the target")],
    }
}

fn converts(own: &SqlType, stored: &SqlType) -> bool {
    matches!(
        (own, stored),
        (SqlType::Float, SqlType::Double) | (SqlType::String, SqlType::CollatedString)
    ) || own.digits().and(stored.digits()).is_some()
}

/// The names of the `stored` columns that are not among `own`.
pub(super) fn lacking(own: &[SqlField], stored: &[SqlField]) -> Vec<String> {
    let lacking = stored.iter().filter(|column| find(own, &column.name).is_none());
    lacking.map(|column| column.name.to_string()).collect()
}

/// As [`lacking`], but it also looks for missing fields inside the struct columns that both have.
pub(super) fn lacking_anywhere(own: &[SqlField], stored: &[SqlField]) -> Vec<String> {
    fn fields(ty: &SqlType) -> Option<&[SqlField]> {
        match ty {
            SqlType::Struct(fields) => Some(fields),
            SqlType::Array(inner) | SqlType::Map(_, inner) => fields(inner),
            _ => None,
        }
    }
    let nested = stored.iter().filter_map(|column| {
        let names = lacking_anywhere(fields(&find(own, &column.name)?.ty)?, fields(&column.ty)?);
        Some(names.into_iter().map(|name| format!("{}.{name}", column.name)))
    });
    lacking(own, stored).into_iter().chain(nested.flatten()).collect()
}

/// The error for an overwrite that would lose columns.
pub(super) fn would_drop(target: impl Display, columns: &[String]) -> Error {
    let message = format!(
        "overwriting `{target}` would lose its columns {columns:?}, which the row type lacks: add \
         those fields, or say so with `.drop_columns()`"
    );
    Error::new(ErrorKind::Schema, message)
}
