//! What readers and writers share: paths, listings, options and partition folders.

mod checked;
mod listing;
pub mod marks;
pub mod names;
mod options;
pub mod partition;
mod path;
mod union;
pub mod view;

use colure_runtime::expr::{Expr, Fault, Faults};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation, read};
use colure_runtime::types::{SqlField, SqlType};
use colure_runtime::{Failure, lower};

pub use checked::{Checked, Checks, Named, again_if_changed, changed, is_changed};
pub use listing::{DataFile, Listing};
pub use options::Options;
pub use path::{Location, Paths};
pub use union::{Pairing, all_of, union};
pub use view::{View, catalog};

use crate::plan::relation;

/// The formats that are plain files in a folder, with no log or catalog of their own.
pub const FILE_FORMATS: [&str; 8] =
    ["parquet", "csv", "json", "orc", "avro", "arrow", "text", "xml"];

/// The files at `paths`, which are spelled for the engine. Without columns, the engine infers them.
pub fn scan(format: &str, paths: Vec<String>, options: &Options, columns: &[SqlField]) -> Relation {
    let source = read::DataSource {
        format: Some(format.to_owned()),
        schema: (!columns.is_empty()).then(|| declarations(columns, " ")),
        options: options.to_proto(),
        paths,
        ..Default::default()
    };
    let read_type = Some(read::ReadType::DataSource(source));
    relation(RelType::Read(proto::Read { is_streaming: false, read_type }))
}

/// The catalog's table or view of this name.
pub fn named_table(name: &str, options: &Options) -> Relation {
    let table =
        read::NamedTable { unparsed_identifier: name.to_owned(), options: options.to_proto() };
    let read_type = Some(read::ReadType::NamedTable(table));
    relation(RelType::Read(proto::Read { is_streaming: false, read_type }))
}

/// Only these columns of `input`.
pub fn project(input: Relation, expressions: Vec<proto::Expression>) -> Relation {
    relation(RelType::Project(Box::new(proto::Project { input: Some(input.into()), expressions })))
}

/// Any `limit` rows of `input`.
pub fn limit(input: Relation, limit: i32) -> Relation {
    relation(RelType::Limit(Box::new(proto::Limit { input: Some(input.into()), limit })))
}

/// A fault on the rows that meet `condition`, reported as an
/// [`ErrorKind::Value`](crate::ErrorKind).
pub fn value_fault(condition: &Expr, message: impl Into<Expr>) -> Faults {
    Fault::new(&[], condition, &Fault::message(Failure::Value, [message.into()])).into()
}

/// Spells the fields as a schema in SQL, the only form in which the protocol takes a reader's
/// schema. Fields of a type that no row can read are left out.
pub fn declarations(fields: &[SqlField], separator: &str) -> String {
    let declare = |field: &SqlField| {
        Some(format!("{}{separator}{}", lower::quoted(&field.name), declaration(&field.ty)?))
    };
    fields.iter().filter_map(declare).collect::<Vec<_>>().join(",")
}

fn declaration(ty: &SqlType) -> Option<String> {
    Some(match ty {
        SqlType::Array(element) => format!("array<{}>", declaration(element)?),
        SqlType::Map(key, value) => format!("map<{},{}>", declaration(key)?, declaration(value)?),
        SqlType::Struct(fields) => format!("struct<{}>", declarations(fields, ":")),
        SqlType::CollatedString => "string".to_owned(),
        // A session may make a bare `timestamp` mean one without a zone.
        SqlType::Timestamp => "timestamp_ltz".to_owned(),
        SqlType::Other(_) => return None,
        plain => plain.to_string(),
    })
}
