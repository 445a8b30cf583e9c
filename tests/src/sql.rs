//! SQL text as the engine runs it, with none of Colure's checks around it.

use std::path::Path;

use colure::{Batches, Session};
use spark_connect_proto::command::CommandType;
use spark_connect_proto::relation::RelType;
use spark_connect_proto::{self as proto, Relation, read};

/// A query as the engine receives it.
pub fn relation(query: &str) -> Relation {
    let query = proto::Sql { query: query.to_owned(), ..Default::default() };
    Relation { common: None, rel_type: Some(RelType::Sql(query)) }
}

/// The result of a query, undecoded.
pub fn batches(session: &Session, query: &str) -> Batches {
    session.batches(relation(query))
}

/// Makes the file `table.parquet` in `folder` a temporary view called `table`.
pub async fn create_view(session: &Session, folder: &Path, table: &str) -> colure::Result<()> {
    create_view_of(session, table, "parquet", &folder.join(format!("{table}.parquet")), None).await
}

/// Creates a temporary view over files, which the engine reads with its own reader.
pub async fn create_view_of(
    session: &Session,
    table: &str,
    format: &str,
    path: &Path,
    columns: Option<&str>,
) -> colure::Result<()> {
    let source = read::DataSource {
        format: Some(format.into()),
        paths: vec![path.display().to_string()],
        schema: columns.map(String::from),
        options: (format == "csv").then(|| ("header".into(), "true".into())).into_iter().collect(),
        ..Default::default()
    };
    let read =
        proto::Read { is_streaming: false, read_type: Some(read::ReadType::DataSource(source)) };
    let view = proto::CreateDataFrameViewCommand {
        input: Some(Relation { common: None, rel_type: Some(RelType::Read(read)) }),
        name: table.to_owned(),
        is_global: false,
        replace: true,
    };
    let command_type = Some(CommandType::CreateDataframeView(view));
    session.command(proto::Command { command_type }).await
}
