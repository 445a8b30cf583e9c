use crate::proto::DataType;
use crate::proto::data_type::{self as wire, Kind};
use crate::types::{SqlField, SqlType};

/// Spark reports a `char(n)` or `varchar(n)` column as a string, with this key in its metadata.
const FIXED_LENGTH_KEY: &str = "\"__CHAR_VARCHAR_TYPE_STRING\"";

/// The columns of a schema, which the protocol sends as a struct type. Other types have none.
pub fn columns_from_proto(schema: &DataType) -> Vec<SqlField> {
    match SqlType::from_proto(schema) {
        SqlType::Struct(fields) => fields.to_vec(),
        _ => Vec::new(),
    }
}

impl SqlType {
    /// The type that a server reports.
    pub fn from_proto(ty: &DataType) -> Self {
        read(Some(ty), false)
    }

    /// The type as the protocol spells it. A collated string becomes a plain one.
    pub fn to_proto(&self) -> DataType {
        let boxed = |ty: &Self| Some(Box::new(ty.to_proto()));
        let kind = match self {
            Self::Null => Kind::Null(Default::default()),
            Self::Boolean => Kind::Boolean(Default::default()),
            Self::Byte => Kind::Byte(Default::default()),
            Self::Short => Kind::Short(Default::default()),
            Self::Int => Kind::Integer(Default::default()),
            Self::Long => Kind::Long(Default::default()),
            Self::Float => Kind::Float(Default::default()),
            Self::Double => Kind::Double(Default::default()),
            Self::Decimal(digits) => Kind::Decimal(wire::Decimal {
                precision: Some(digits.precision.into()),
                scale: Some(digits.scale.into()),
                ..Default::default()
            }),
            Self::String | Self::CollatedString => Kind::String(Default::default()),
            Self::Binary => Kind::Binary(Default::default()),
            Self::Date => Kind::Date(Default::default()),
            Self::Timestamp => Kind::Timestamp(Default::default()),
            Self::TimestampNtz => Kind::TimestampNtz(Default::default()),
            Self::Array(element) => Kind::Array(Box::new(wire::Array {
                element_type: boxed(element),
                contains_null: true,
                ..Default::default()
            })),
            Self::Map(key, value) => Kind::Map(Box::new(wire::Map {
                key_type: boxed(key),
                value_type: boxed(value),
                value_contains_null: true,
                ..Default::default()
            })),
            Self::Struct(fields) => Kind::Struct(wire::Struct {
                fields: fields.iter().map(field_to_proto).collect(),
                ..Default::default()
            }),
            Self::Other(name) => {
                Kind::Unparsed(wire::Unparsed { data_type_string: name.to_string() })
            }
        };
        DataType { kind: Some(kind) }
    }

    /// A decimal type, or `Other` if the digits are beyond what both engines have.
    pub(super) fn checked_decimal(precision: i32, scale: i32) -> Self {
        match (u8::try_from(precision), u8::try_from(scale)) {
            (Ok(precision @ 1..=38), Ok(scale)) if scale <= precision => {
                Self::decimal(precision, scale)
            }
            _ => Self::Other(format!("decimal({precision},{scale})").into()),
        }
    }
}

fn field_to_proto(field: &SqlField) -> wire::StructField {
    wire::StructField {
        name: field.name.to_string(),
        data_type: Some(field.ty.to_proto()),
        nullable: field.nullable,
        metadata: None,
    }
}

fn read(ty: Option<&DataType>, fixed_length: bool) -> SqlType {
    let other = |name: &str| SqlType::Other(name.into());
    let Some(kind) = ty.and_then(|ty| ty.kind.as_ref()) else { return other("unknown") };
    match kind {
        Kind::Null(_) => SqlType::Null,
        Kind::Boolean(_) => SqlType::Boolean,
        Kind::Byte(_) => SqlType::Byte,
        Kind::Short(_) => SqlType::Short,
        Kind::Integer(_) => SqlType::Int,
        Kind::Long(_) => SqlType::Long,
        Kind::Float(_) => SqlType::Float,
        Kind::Double(_) => SqlType::Double,
        Kind::Decimal(digits) => {
            SqlType::checked_decimal(digits.precision.unwrap_or(10), digits.scale.unwrap_or(0))
        }
        Kind::String(text) if !fixed_length && matches!(&*text.collation, "" | "UTF8_BINARY") => {
            SqlType::String
        }
        Kind::String(_) | Kind::Char(_) | Kind::VarChar(_) => SqlType::CollatedString,
        Kind::Binary(_) => SqlType::Binary,
        Kind::Date(_) => SqlType::Date,
        Kind::Timestamp(_) => SqlType::Timestamp,
        Kind::TimestampNtz(_) => SqlType::TimestampNtz,
        Kind::Array(array) => SqlType::array(read(array.element_type.as_deref(), fixed_length)),
        Kind::Map(map) => SqlType::map(
            read(map.key_type.as_deref(), fixed_length),
            read(map.value_type.as_deref(), fixed_length),
        ),
        Kind::Struct(shape) => SqlType::structure(shape.fields.iter().map(|field| {
            let marked = field.metadata.as_ref().is_some_and(|it| it.contains(FIXED_LENGTH_KEY));
            SqlField {
                name: field.name.as_str().into(),
                ty: read(field.data_type.as_ref(), fixed_length || marked),
                nullable: field.nullable,
            }
        })),
        Kind::CalendarInterval(_) => other("interval"),
        Kind::YearMonthInterval(_) => other("interval year to month"),
        Kind::DayTimeInterval(_) => other("interval day to second"),
        Kind::Time(_) => other("time"),
        Kind::TimestampNtzNanos(_) => other("timestamp_ntz(9)"),
        Kind::TimestampLtzNanos(_) => other("timestamp_ltz(9)"),
        Kind::Variant(_) => other("variant"),
        Kind::Geometry(_) => other("geometry"),
        Kind::Geography(_) => other("geography"),
        Kind::Udt(_) => other("user-defined type"),
        Kind::Unparsed(unparsed) => other(&unparsed.data_type_string),
    }
}
