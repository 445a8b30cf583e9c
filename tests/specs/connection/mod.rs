//! The connection layer, on plans that are written by hand.

mod blocking;
mod errors;
mod faults;
mod local;
pub mod middleman;
mod results;
mod security;
mod sessions;
mod spans;
mod vendors;
mod versions;

use std::time::Duration;

use arrow::array::AsArray;
use arrow::datatypes::Int64Type;
use colure::{Result, Session};
use futures::TryStreamExt;
use spark_connect_proto as proto;
use spark_connect_proto::write_operation::{SaveMode, SaveType};

fn relation(kind: proto::relation::RelType) -> proto::Relation {
    proto::Relation { rel_type: Some(kind), ..Default::default() }
}

fn sql(query: impl Into<String>) -> proto::Relation {
    relation(proto::relation::RelType::Sql(proto::Sql {
        query: query.into(),
        ..Default::default()
    }))
}

/// A read of a data source, nested under another relation.
fn read<const N: usize>(format: &str, path: &str, options: [(&str, &str); N]) -> proto::Relation {
    let source = proto::read::DataSource {
        format: Some(format.into()),
        options: options.map(|(name, value)| (name.into(), value.into())).into(),
        paths: vec![path.into()],
        ..Default::default()
    };
    let read_type = Some(proto::read::ReadType::DataSource(source));
    let read = proto::relation::RelType::Read(proto::Read { read_type, is_streaming: false });
    let limit = proto::Limit { input: Some(Box::new(relation(read))), limit: 100 };
    relation(proto::relation::RelType::Limit(Box::new(limit)))
}

/// The first column of a query's result, sorted.
async fn numbers(session: &Session, query: &str) -> Result<Vec<i64>> {
    let mut batches = session.batches(sql(query));
    let mut numbers = Vec::new();
    while let Some(batch) = batches.try_next().await? {
        numbers.extend_from_slice(batch.column(0).as_primitive::<Int64Type>().values());
    }
    numbers.sort();
    Ok(numbers)
}

fn write(query: &str, target: SaveType) -> proto::Command {
    let write = proto::WriteOperation {
        input: Some(sql(query)),
        source: Some("parquet".into()),
        mode: SaveMode::Append.into(),
        save_type: Some(target),
        ..Default::default()
    };
    proto::Command { command_type: Some(proto::command::CommandType::WriteOperation(write)) }
}

fn append(query: &str, path: &str) -> proto::Command {
    write(query, SaveType::Path(path.into()))
}

/// `url` with more parameters.
fn with(url: &str, more: &str) -> String {
    let (server, parameters) = colure_tests::proxy::split_url(url);
    format!("sc://{server}/{parameters};{more}")
}

/// Waits for something that happens in the background.
async fn eventually(condition: impl AsyncFn() -> bool) {
    for _ in 0..600 {
        if condition().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("it did not happen within a minute");
}
