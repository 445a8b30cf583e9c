use std::sync::Arc;

use super::Digits;

/// The type of a column in the engine.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum SqlType {
    /// The type of a bare NULL.
    Null,
    Boolean,
    Byte,
    Short,
    Int,
    Long,
    Float,
    Double,
    Decimal(Digits),
    String,
    /// Text with a collation or a fixed length, which compares as bytes only after a cast.
    CollatedString,
    Binary,
    Date,
    Timestamp,
    TimestampNtz,
    Array(Arc<SqlType>),
    Map(Arc<SqlType>, Arc<SqlType>),
    Struct(Arc<[SqlField]>),
    /// A type that no Rust type maps to, by the engine's name for it.
    Other(Arc<str>),
}

/// A column, or a field of a struct column.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct SqlField {
    /// The name, spelled as the engine has it.
    pub name: Arc<str>,
    /// The type.
    pub ty: SqlType,
    /// False only where the engine guarantees that there is no NULL.
    pub nullable: bool,
}

impl SqlField {
    /// A nullable field.
    pub fn new(name: &str, ty: SqlType) -> Self {
        Self { name: name.into(), ty, nullable: true }
    }
}

impl SqlType {
    /// An array of `element`.
    pub fn array(element: SqlType) -> Self {
        Self::Array(Arc::new(element))
    }

    /// A map from `key` to `value`.
    pub fn map(key: SqlType, value: SqlType) -> Self {
        Self::Map(Arc::new(key), Arc::new(value))
    }

    /// A struct of `fields`.
    pub fn structure(fields: impl IntoIterator<Item = SqlField>) -> Self {
        Self::Struct(fields.into_iter().collect())
    }

    /// `decimal(precision, scale)`.
    pub fn decimal(precision: u8, scale: u8) -> Self {
        Self::Decimal(Digits { precision, scale })
    }

    /// The least and greatest value of an integer type.
    pub fn integer_range(&self) -> Option<(i128, i128)> {
        let bits = match self {
            Self::Byte => 8,
            Self::Short => 16,
            Self::Int => 32,
            Self::Long => 64,
            _ => return None,
        };
        Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1))
    }
}
