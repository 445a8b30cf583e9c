//! The connection layer, on plans that are written by hand.

mod results;

use arrow::array::AsArray;
use arrow::datatypes::Int64Type;
use colure::{Result, Session};
use futures::TryStreamExt;
use spark_connect_proto as proto;

fn relation(kind: proto::relation::RelType) -> proto::Relation {
    proto::Relation { rel_type: Some(kind), ..Default::default() }
}

fn sql(query: impl Into<String>) -> proto::Relation {
    relation(proto::relation::RelType::Sql(proto::Sql {
        query: query.into(),
        ..Default::default()
    }))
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
