//! The schema in a Parquet file's footer.

use std::hash::{Hash, Hasher};

use colure_runtime::types::{SqlField, SqlType};
use parquet::basic::{ConvertedType, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::schema::types::{Type, TypePtr};

use crate::read::files::File;
use crate::{Error, ErrorKind, Result};

/// The schema's columns, without its root, which each writer names as it likes.
#[derive(Clone, PartialEq)]
pub(in crate::read) struct Footer(Vec<TypePtr>);

impl Eq for Footer {}

impl Hash for Footer {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.iter().for_each(|column| column.name().hash(hasher));
    }
}

/// Whether a column of times in nanoseconds is described as a time or as an integer.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::read) enum Nanoseconds {
    AsTime,
    AsCount,
}

impl Footer {
    /// Parses the footer in a file's last bytes. It is `None`, which leaves the file to the engine,
    /// if the footer is encrypted or breaks a rule that the engine may tolerate.
    pub fn parse(file: &File, tail: &[u8]) -> Result<Option<Self>> {
        if let Some(footer) = tail.strip_suffix(b"PAR1") {
            let schema = ParquetMetaDataReader::decode_schema(footer).ok();
            return Ok(schema.map(|schema| Self(schema.root_schema().get_fields().to_vec())));
        }
        let cause = match tail {
            [.., b'P', b'A', b'R', b'E'] => return Ok(None),
            [] => "has no bytes, as a write that failed leaves it",
            _ => "is not a whole Parquet file",
        };
        let message = format!("`{}` {cause}: move it out of the path", file.location);
        Err(Error::new(ErrorKind::Schema, message))
    }

    /// The start of a footer, up to the end of its schema. Files that share it have the same columns.
    pub fn schema_bytes(tail: &[u8]) -> Option<&[u8]> {
        let is_whole =
            |length: usize| ParquetMetaDataReader::decode_schema(&tail[..length]).is_ok();
        let length = Vec::from_iter(0..tail.len()).partition_point(|length| !is_whole(*length));
        (length < tail.len()).then(|| &tail[..length])
    }

    /// The footer's bytes from the key `ARROW:schema` on, under which a writer notes the Arrow
    /// types.
    pub fn arrow_note(tail: &[u8]) -> &[u8] {
        const KEY: &[u8] = b"ARROW:schema";
        let start = (0..tail.len()).find(|at| tail[*at] == KEY[0] && tail[*at..].starts_with(KEY));
        &tail[start.unwrap_or(tail.len())..]
    }

    /// The names of the columns that can hold no NULL.
    pub fn required(&self) -> Vec<String> {
        let columns = self.0.iter().map(|column| column.get_basic_info());
        let required =
            columns.filter(|it| it.has_repetition() && it.repetition() == Repetition::REQUIRED);
        required.map(|it| it.name().to_owned()).collect()
    }

    /// The columns, in the types that Spark reads them as.
    pub fn columns(&self, nanoseconds: Nanoseconds) -> Vec<SqlField> {
        self.0.iter().map(|column| field(column, nanoseconds)).collect()
    }
}

fn field(node: &Type, nanoseconds: Nanoseconds) -> SqlField {
    let (ty, about) = (sql_type(node, nanoseconds), node.get_basic_info());
    let is_repeated = about.has_repetition() && about.repetition() == Repetition::REPEATED;
    SqlField::new(node.name(), if is_repeated { SqlType::array(ty) } else { ty })
}

fn children(node: &Type) -> &[TypePtr] {
    if node.is_group() { node.get_fields() } else { &[] }
}

fn sql_type(node: &Type, nanoseconds: Nanoseconds) -> SqlType {
    let inner = |node: &Type| field(node, nanoseconds).ty;
    let (is_list, is_map) = match node.get_basic_info().converted_type() {
        ConvertedType::LIST => (true, false),
        ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE => (false, true),
        _ => (false, false),
    };
    match children(node) {
        [] => leaf(node, nanoseconds),
        [repeated] if is_list || is_map => {
            // In the form of older writers, the repeated group is the element itself.
            let name = repeated.name();
            let is_old = name == "array" || name == format!("{}_tuple", node.name());
            match children(repeated) {
                [key, value] if is_map => SqlType::map(inner(key), inner(value)),
                [element] if !is_old => SqlType::array(inner(element)),
                _ => SqlType::array(sql_type(repeated, nanoseconds)),
            }
        }
        fields => SqlType::structure(fields.iter().map(|node| field(node, nanoseconds))),
    }
}

/// The type of a primitive column. Most arms match on the legacy converted type, which the
/// `parquet` crate fills in for each logical type that has one.
fn leaf(node: &Type, nanoseconds: Nanoseconds) -> SqlType {
    use ConvertedType as Old;
    let other = |name: &str| SqlType::Other(name.into());
    let Type::PrimitiveType { basic_info, physical_type, scale, precision, .. } = node else {
        return other("an empty group");
    };
    match (basic_info.logical_type_ref(), basic_info.converted_type()) {
        (Some(LogicalType::Timestamp(time)), _) => match time.unit {
            TimeUnit::NANOS if nanoseconds == Nanoseconds::AsCount => SqlType::Long,
            _ if time.is_adjusted_to_u_t_c => SqlType::Timestamp,
            _ => SqlType::TimestampNtz,
        },
        (Some(LogicalType::Time(_)), _) | (_, Old::TIME_MILLIS | Old::TIME_MICROS) => other("time"),
        (Some(LogicalType::Unknown), _) => SqlType::Null,
        (Some(LogicalType::Float16), _) => other("float16"),
        (_, Old::INTERVAL) => other("interval"),
        (_, Old::UTF8 | Old::ENUM | Old::JSON) => SqlType::String,
        (_, Old::DECIMAL) if *precision > 38 => other("a decimal of more than 38 digits"),
        (_, Old::DECIMAL) => SqlType::decimal(*precision as u8, *scale as u8),
        (_, Old::DATE) => SqlType::Date,
        (_, Old::TIMESTAMP_MILLIS | Old::TIMESTAMP_MICROS) => SqlType::Timestamp,
        (_, Old::INT_8) => SqlType::Byte,
        (_, Old::INT_16 | Old::UINT_8) => SqlType::Short,
        (_, Old::UINT_32) => SqlType::Long,
        (_, Old::UINT_64) => SqlType::decimal(20, 0),
        _ => match physical_type {
            Physical::BOOLEAN => SqlType::Boolean,
            Physical::INT32 => SqlType::Int,
            Physical::INT64 => SqlType::Long,
            Physical::INT96 => SqlType::Timestamp,
            Physical::FLOAT => SqlType::Float,
            Physical::DOUBLE => SqlType::Double,
            Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY => SqlType::Binary,
        },
    }
}
