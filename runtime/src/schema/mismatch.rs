use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use super::layout::RustName;
use crate::types::{Int, SqlType, Type};

/// How many of a source's columns a message names.
const NAMES_SHOWN: usize = 12;

/// Every way in which a source's columns do not match a row type.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mismatches(pub(super) Vec<Mismatch>);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Mismatch {
    pub(super) path: String,
    pub(super) problem: Problem,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Problem {
    Missing { column: &'static str, unused: Vec<Arc<str>> },
    Ambiguous(Vec<Arc<str>>),
    Lossy { wanted: Type, found: SqlType },
    Extra,
}

impl Mismatches {
    /// The path of each column that does not match, such as `addr.city`.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|mismatch| mismatch.path.as_str())
    }
}

impl std::error::Error for Mismatches {}

impl Display for Mismatches {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the columns do not match the row type:")?;
        self.0.iter().try_for_each(|it| write!(f, "\n  - `{}` {}", it.path, it.problem))
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing { unused, .. } if unused.is_empty() => {
                f.write_str("is missing: remove the field, or give it `#[row(default)]`")
            }
            Self::Missing { column, unused } => {
                match unused.iter().find(|name| letters(name) == letters(column)) {
                    Some(name) => write!(f, "is missing: write `#[row(rename = {name:?})]`"),
                    None => write!(
                        f,
                        "is missing: remove the field, give it `#[row(default)]`, or name one of {} with `#[row(rename = \"…\")]`",
                        list(unused)
                    ),
                }
            }
            Self::Ambiguous(names) => write!(
                f,
                "is ambiguous between {}: give the columns distinct names, and the field one of them",
                list(names)
            ),
            Self::Lossy { wanted, found } => {
                write!(f, "is {found}, which `{}` cannot hold: ", RustName(wanted))?;
                match (reader_of(found), found) {
                    (Some(ty), _) => write!(f, "write `{}`", RustName(&ty)),
                    (None, SqlType::Null) => f.write_str("it is always NULL, so use an `Option`"),
                    (None, SqlType::Array(_)) => f.write_str("use a `Vec`"),
                    (None, SqlType::Map(..)) => f.write_str("use a `HashMap` or a `BTreeMap`"),
                    (None, SqlType::Struct(_)) => f.write_str("use a struct that derives `Row`"),
                    (None, _) => f.write_str("no Rust type reads it, so cast it in SQL"),
                }
            }
            Self::Extra => f.write_str("is not in the row type: add a field for it"),
        }
    }
}

/// A name without its case and separators.
fn letters(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn list(names: &[Arc<str>]) -> String {
    let shown: Vec<_> = names.iter().take(NAMES_SHOWN).map(|name| format!("`{name}`")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// The Rust type to suggest for a column without parts.
pub fn reader_of(column: &SqlType) -> Option<Type> {
    Some(match column {
        SqlType::Boolean => Type::Bool,
        SqlType::Byte => Type::Int(Int::I8),
        SqlType::Short => Type::Int(Int::I16),
        SqlType::Int => Type::Int(Int::I32),
        SqlType::Long => Type::Int(Int::I64),
        SqlType::Float => Type::F32,
        SqlType::Double => Type::F64,
        SqlType::Decimal(digits) => Type::Decimal(Some(*digits)),
        SqlType::String | SqlType::CollatedString => Type::String,
        SqlType::Binary => Type::List(Arc::new(Type::Int(Int::U8))),
        SqlType::Date => Type::Date,
        SqlType::Timestamp => Type::Timestamp,
        SqlType::TimestampNtz => Type::NaiveTimestamp,
        _ => return None,
    })
}
