//! The schema in a Parquet file's footer. The numbers are those of the format's `parquet.thrift`.

use colure_runtime::types::{SqlField, SqlType};

use super::thrift::Thrift;
use crate::read::files::File;
use crate::{Error, ErrorKind, Result};

// The fields of a `SchemaElement`.
const PHYSICAL: i64 = 1;
const REPETITION: i64 = 3;
const NAME: i64 = 4;
const CHILDREN: i64 = 5;
const CONVERTED: i64 = 6;
const SCALE: i64 = 7;
const PRECISION: i64 = 8;
const LOGICAL: i64 = 10;

const REPEATED: Option<i64> = Some(2);
const MAX_DEPTH: usize = 100;

/// The elements of the schema in their order, without its root, which each writer names as it likes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::read) struct Footer(Vec<Thrift>);

/// How to give the type of a time in nanoseconds.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::read) enum Nanoseconds {
    AsTime,
    AsCount,
}

struct Node<'a> {
    element: &'a Thrift,
    children: Vec<Node<'a>>,
}

impl Footer {
    /// The footer in the last bytes of a file.
    pub fn parse(file: &File, tail: &[u8]) -> Result<Self> {
        let schema = tail.strip_suffix(b"PAR1").and_then(|footer| Thrift::field_in(footer, 2));
        if let Some(Thrift::List(mut elements)) = schema
            && !elements.is_empty()
        {
            elements.remove(0);
            return Ok(Self(elements));
        }
        let cause = match tail.is_empty() {
            true => "has no bytes, as a write that failed leaves it",
            false => "is not a whole Parquet file",
        };
        let message = format!("`{}` {cause}: move it out of the path", file.location);
        Err(Error::new(ErrorKind::Schema, message))
    }

    /// Whether the file is encrypted, so that only an engine with its key can read the footer.
    pub fn is_encrypted(tail: &[u8]) -> bool {
        tail.ends_with(b"PARE")
    }

    /// The columns, in the types that Spark reads them as.
    pub fn columns(&self, nanoseconds: Nanoseconds) -> Vec<SqlField> {
        let mut elements = self.0.iter();
        let nodes = std::iter::from_fn(|| Node::next(&mut elements, 0));
        nodes.map(|node| node.field(nanoseconds)).collect()
    }
}

impl<'a> Node<'a> {
    fn next(elements: &mut std::slice::Iter<'a, Thrift>, depth: usize) -> Option<Self> {
        let element = elements.next().filter(|_| depth < MAX_DEPTH)?;
        let count = element.number(CHILDREN).unwrap_or(0);
        let children = (0..count).map(|_| Self::next(elements, depth + 1));
        Some(Self { element, children: children.collect::<Option<_>>()? })
    }

    fn name(&self) -> String {
        match self.element.field(NAME) {
            Some(Thrift::Bytes(name)) => String::from_utf8_lossy(name).into_owned(),
            _ => String::new(),
        }
    }

    fn field(&self, nanoseconds: Nanoseconds) -> SqlField {
        let ty = self.ty(nanoseconds);
        let is_repeated = self.element.number(REPETITION) == REPEATED;
        SqlField::new(&self.name(), if is_repeated { SqlType::array(ty) } else { ty })
    }

    fn ty(&self, nanoseconds: Nanoseconds) -> SqlType {
        let logical = self.element.field(LOGICAL).and_then(Thrift::choice).map(|(kind, _)| kind);
        let converted = self.element.number(CONVERTED);
        let (is_list, is_map) = (
            logical == Some(3) || converted == Some(3),
            logical == Some(2) || matches!(converted, Some(1 | 2)),
        );
        match &self.children[..] {
            [] => leaf(self.element, nanoseconds),
            [repeated] if is_list || is_map => {
                // In the form of older writers, the repeated group is the element itself.
                let name = repeated.name();
                let is_old = name == "array" || name == format!("{}_tuple", self.name());
                match &repeated.children[..] {
                    [key, value] if is_map => {
                        SqlType::map(key.field(nanoseconds).ty, value.field(nanoseconds).ty)
                    }
                    [element] if !is_old => SqlType::array(element.field(nanoseconds).ty),
                    _ => SqlType::array(repeated.ty(nanoseconds)),
                }
            }
            fields => SqlType::structure(fields.iter().map(|field| field.field(nanoseconds))),
        }
    }
}

fn leaf(element: &Thrift, nanoseconds: Nanoseconds) -> SqlType {
    let other = |name: &str| SqlType::Other(name.into());
    let decimal = |precision: Option<i64>, scale: Option<i64>| match (precision, scale.unwrap_or(0))
    {
        (Some(precision @ 1..=38), scale) if (0..=precision).contains(&scale) => {
            SqlType::decimal(precision as u8, scale as u8)
        }
        _ => other("a decimal of more than 38 digits"),
    };
    let integer = |bits: i64, is_signed: bool| match if is_signed { bits } else { 2 * bits } {
        8 => SqlType::Byte,
        16 => SqlType::Short,
        32 => SqlType::Int,
        64 => SqlType::Long,
        _ => SqlType::decimal(20, 0),
    };
    match (element.field(LOGICAL).and_then(Thrift::choice), element.number(CONVERTED)) {
        (Some((1 | 4 | 12, _)), _) | (None, Some(0 | 4 | 19)) => SqlType::String,
        (Some((5, digits)), _) => decimal(digits.number(2), digits.number(1)),
        (None, Some(5)) => decimal(element.number(PRECISION), element.number(SCALE)),
        (Some((6, _)), _) | (None, Some(6)) => SqlType::Date,
        (Some((7, _)), _) | (None, Some(7 | 8)) => other("time"),
        (Some((8, time)), _) => match (time.field(2).and_then(Thrift::choice), time.number(1)) {
            (Some((3, _)), _) if nanoseconds == Nanoseconds::AsCount => SqlType::Long,
            (_, Some(1)) => SqlType::Timestamp,
            _ => SqlType::TimestampNtz,
        },
        (None, Some(9 | 10)) => SqlType::Timestamp,
        (Some((10, int)), _) => integer(int.number(1).unwrap_or(64), int.number(2) == Some(1)),
        (None, Some(kind @ 11..=18)) => integer(8 << ((kind - 11) % 4), kind >= 15),
        (Some((11, _)), _) => SqlType::Null,
        (Some((15, _)), _) => other("float16"),
        (None, Some(21)) => other("interval"),
        _ => match element.number(PHYSICAL) {
            Some(0) => SqlType::Boolean,
            Some(1) => SqlType::Int,
            Some(2) => SqlType::Long,
            Some(3) => SqlType::Timestamp,
            Some(4) => SqlType::Float,
            Some(5) => SqlType::Double,
            Some(6 | 7) => SqlType::Binary,
            _ => other("an empty group"),
        },
    }
}
