//! A Kafka topic whose messages are JSON objects.

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::types::{SqlField, SqlType, Type};

use super::without_path;
use crate::Result;
use crate::read::files::{METADATA, TextScan};
use crate::read::json::JsonScan;
use crate::read::{Part, Reader};
use crate::storage::{Location, project};

/// By default, Spark skips the messages sent before the stream's first start, and reads those of
/// aborted transactions.
const DEFAULTS: [(&str, &str); 2] =
    [("startingOffsets", "earliest"), ("kafka.isolation.level", "read_committed")];

pub(super) async fn part(reader: &Reader, servers: &str, topic: &str, ty: &Type) -> Result<Part> {
    let options = reader.options.or_else(DEFAULTS);
    let options = options.with_all([("kafka.bootstrap.servers", servers), ("subscribe", topic)]);
    let outputs = {
        let text = |name, ty| Expr::column(name, ty).cast(SqlType::String);
        let place = Expr::concat([
            text("topic", SqlType::String),
            "/".into(),
            text("partition", SqlType::Int),
            "/".into(),
            text("offset", SqlType::Long),
        ]);
        vec![
            lower::alias(Lowerer::standalone(&text("value", SqlType::Binary))?, "_line"),
            lower::alias(Lowerer::standalone(&place)?, METADATA),
        ]
    };
    let messages = project(without_path("kafka", &options), outputs);
    reader.session.analyze_schema(messages.clone()).await.map_err(|error| {
        match error.to_string().contains("Failed to find data source") {
            true => error.map_message(|_| {
                "this Spark has no Kafka connector: start a private one `with_kafka()`, or give \
                 the server the package `spark-sql-kafka-0-10`"
                    .to_owned()
            }),
            false => error,
        }
    })?;
    let source = TextScan::of_named(messages, vec![SqlField::new("_line", SqlType::String)]);
    let place = Location::literal(topic);
    Ok(JsonScan { source, is_array: false, partitions: Vec::new(), place }.part(reader, ty))
}
