//! The parts of a stored value, and how messages name them.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use crate::types::{Enum, Field, Struct, Type};

/// The fields of the struct column that stores a struct or an enum with data.
pub fn fields(ty: &Type) -> Vec<Field> {
    let Type::Enum(shape) = ty else { return ty.columns() };
    let tag = Field::new(Enum::TAG, Enum::TAG, Type::String);
    let with_data = shape.variants.iter().filter(|variant| !variant.fields.is_empty());
    let payloads = with_data.map(|variant| {
        let data = Struct::new(variant.fields.clone());
        let ty = Type::Option(Arc::new(Type::Struct(Arc::new(data))));
        Field::new(variant.name, variant.tag, ty)
    });
    std::iter::once(tag).chain(payloads).collect()
}

pub(crate) fn field_path(parent: &str, column: &str) -> String {
    if parent.is_empty() { column.to_owned() } else { format!("{parent}.{column}") }
}

pub(crate) fn element_path(list: &str) -> String {
    format!("{list}[]")
}

pub(crate) fn key_path(map: &str) -> String {
    format!("{map}[key]")
}

pub(crate) fn value_path(map: &str) -> String {
    format!("{map}[value]")
}

/// A type, as near to its spelling in Rust as is known.
pub struct RustName<'a>(pub &'a Type);

impl Display for RustName<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.peeled() {
            Type::Bool => f.write_str("bool"),
            Type::Int(int) => {
                write!(f, "{}{}", if int.is_signed() { 'i' } else { 'u' }, int.bits())
            }
            Type::F32 => f.write_str("f32"),
            Type::F64 => f.write_str("f64"),
            Type::String => f.write_str("String"),
            Type::Char => f.write_str("char"),
            Type::Decimal(None) => f.write_str("Decimal"),
            Type::Decimal(Some(digits)) => {
                write!(f, "#[row(decimal({}, {}))] Decimal", digits.precision, digits.scale)
            }
            Type::Date => f.write_str("NaiveDate"),
            Type::Timestamp => f.write_str("DateTime<Utc>"),
            Type::NaiveTimestamp => f.write_str("NaiveDateTime"),
            Type::TimeDelta => f.write_str("TimeDelta"),
            Type::Option(inner) => write!(f, "Option<{}>", RustName(inner)),
            Type::List(element) => write!(f, "Vec<{}>", RustName(element)),
            Type::Set(element) => write!(f, "Set<{}>", RustName(element)),
            Type::Map(key, value) => write!(f, "Map<{}, {}>", RustName(key), RustName(value)),
            Type::Struct(_) => f.write_str("struct"),
            Type::Enum(_) => f.write_str("enum"),
            Type::Transient(name) => f.write_str(name),
        }
    }
}
