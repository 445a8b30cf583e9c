use arrow::datatypes::{DataType, Fields, Schema};

use crate::types::{SqlField, SqlType};

/// The columns of an Arrow schema.
pub fn columns_from_arrow(schema: &Schema) -> Vec<SqlField> {
    fields(schema.fields())
}

fn fields(fields: &Fields) -> Vec<SqlField> {
    (fields.iter())
        .map(|field| SqlField {
            name: field.name().as_str().into(),
            ty: SqlType::from_arrow(field.data_type()),
            nullable: field.is_nullable(),
        })
        .collect()
}

impl SqlType {
    /// The engine type that holds the values of an Arrow type.
    pub fn from_arrow(ty: &DataType) -> Self {
        match ty {
            DataType::Null => Self::Null,
            DataType::Boolean => Self::Boolean,
            DataType::Int8 => Self::Byte,
            DataType::Int16 | DataType::UInt8 => Self::Short,
            DataType::Int32 | DataType::UInt16 => Self::Int,
            DataType::Int64 | DataType::UInt32 => Self::Long,
            DataType::UInt64 => Self::decimal(20, 0),
            DataType::Float16 | DataType::Float32 => Self::Float,
            DataType::Float64 => Self::Double,
            DataType::Decimal128(precision, scale) | DataType::Decimal256(precision, scale) => {
                Self::checked_decimal((*precision).into(), (*scale).into())
            }
            DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View => Self::String,
            DataType::Binary
            | DataType::LargeBinary
            | DataType::BinaryView
            | DataType::FixedSizeBinary(_) => Self::Binary,
            DataType::Date32 | DataType::Date64 => Self::Date,
            DataType::Timestamp(_, Some(_)) => Self::Timestamp,
            DataType::Timestamp(_, None) => Self::TimestampNtz,
            DataType::List(element)
            | DataType::LargeList(element)
            | DataType::ListView(element)
            | DataType::LargeListView(element)
            | DataType::FixedSizeList(element, _) => {
                Self::array(Self::from_arrow(element.data_type()))
            }
            DataType::Map(entries, _) => match Self::from_arrow(entries.data_type()) {
                Self::Struct(pair) if pair.len() == 2 => {
                    Self::map(pair[0].ty.clone(), pair[1].ty.clone())
                }
                _ => Self::Other(ty.to_string().into()),
            },
            DataType::Struct(children) => Self::structure(fields(children)),
            DataType::Dictionary(_, values) => Self::from_arrow(values),
            DataType::RunEndEncoded(_, values) => Self::from_arrow(values.data_type()),
            _ => Self::Other(ty.to_string().into()),
        }
    }
}
