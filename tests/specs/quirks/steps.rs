//! The steps that probes share. Each takes the engine first, and answers in text.

use std::collections::HashMap;

use arrow::array::{ArrayRef, RecordBatch};
use arrow::ipc::reader::StreamReader;
use arrow::util::display::{ArrayFormatter, FormatOptions};
use colure_tests::Table;
use spark_connect_proto::analyze_plan_request::explain::ExplainMode;
use spark_connect_proto::analyze_plan_request::{Analyze, Explain, Schema};
use spark_connect_proto::analyze_plan_response::Result as Analysis;
use spark_connect_proto::command::CommandType;
use spark_connect_proto::config_request::{Operation, Set, operation};
use spark_connect_proto::execute_plan_response::ResponseType;
use spark_connect_proto::expression::ExprType;
use spark_connect_proto::plan::OpType;
use spark_connect_proto::relation::RelType;
use spark_connect_proto::write_operation::{SaveMode, SaveType};
use spark_connect_proto::{self as proto, Relation};

pub use super::bare::{Answer, Bare};

/// The options of a read or a write.
pub type Options<'a> = &'a [(&'a str, &'a str)];

pub fn relation(kind: RelType) -> Relation {
    Relation { common: None, rel_type: Some(kind) }
}

pub fn query(engine: &Bare, text: &str) -> Relation {
    colure_tests::sql::relation(&engine.fill(text))
}

pub fn expression(text: &str) -> proto::Expression {
    let text = proto::expression::ExpressionString { expression: text.into() };
    proto::Expression { common: None, expr_type: Some(ExprType::ExpressionString(text)) }
}

pub fn command(kind: CommandType) -> OpType {
    OpType::Command(proto::Command { command_type: Some(kind) })
}

fn filled(engine: &Bare, options: Options) -> HashMap<String, String> {
    options.iter().map(|(key, value)| (key.to_string(), engine.fill(value))).collect()
}

/// A read of files. The option `schema` declares their columns.
pub fn scan(engine: &Bare, format: &str, path: &str, options: Options) -> Relation {
    let mut options = filled(engine, options);
    let source = proto::read::DataSource {
        format: Some(format.into()),
        paths: vec![engine.fill(path)],
        schema: options.remove("schema"),
        options,
        ..Default::default()
    };
    let read_type = Some(proto::read::ReadType::DataSource(source));
    relation(RelType::Read(proto::Read { read_type, is_streaming: false }))
}

/// A write to `@/t`. The option `mode` may be `overwrite`, and `partitionBy` names a column.
pub fn saving(engine: &Bare, rows: Relation, format: &str, options: Options) -> OpType {
    let mut options = filled(engine, options);
    let overwrites = options.remove("mode").is_some_and(|mode| mode == "overwrite");
    command(CommandType::WriteOperation(proto::WriteOperation {
        input: Some(rows),
        source: Some(format.into()),
        mode: if overwrites { SaveMode::Overwrite } else { SaveMode::Append }.into(),
        partitioning_columns: Vec::from_iter(options.remove("partitionBy")),
        options,
        save_type: Some(SaveType::Path(engine.fill("@/t"))),
        ..Default::default()
    }))
}

/// The rows, sorted, with `;` between them and `,` between their cells.
pub async fn rows(engine: &Bare, relation: Relation) -> Answer {
    let (mut lines, style) = (Vec::new(), FormatOptions::new().with_null("NULL"));
    for response in engine.execute(OpType::Root(relation)).await? {
        let Some(ResponseType::ArrowBatch(sent)) = response.response_type else { continue };
        for batch in StreamReader::try_new(&sent.data[..], None).unwrap().map(Result::unwrap) {
            let cell = |column: &ArrayRef, row| {
                ArrayFormatter::try_new(column, &style).unwrap().value(row).to_string()
            };
            let cells = |row| Vec::from_iter(batch.columns().iter().map(|it| cell(it, row)));
            lines.extend((0..batch.num_rows()).map(|row| cells(row).join(",")));
        }
    }
    lines.sort();
    Ok(lines.join(";"))
}

pub async fn sql(engine: &Bare, text: &str) -> Answer {
    rows(engine, query(engine, text)).await
}

pub async fn read(engine: &Bare, format: &str, path: &str, options: Options<'_>) -> Answer {
    rows(engine, scan(engine, format, path, options)).await
}

/// Runs a command, and answers nothing.
pub async fn run(engine: &Bare, plan: OpType) -> Answer {
    engine.execute(plan).await.map(|_| String::new())
}

pub async fn write(engine: &Bare, text: &str, format: &str, options: Options<'_>) -> Answer {
    run(engine, saving(engine, query(engine, text), format, options)).await
}

pub async fn set(engine: &Bare, key: &str, value: &str) -> Answer {
    let pairs = vec![proto::KeyValue { key: key.into(), value: Some(value.into()) }];
    let op_type = Some(operation::OpType::Set(Set { pairs, silent: None }));
    let request = proto::ConfigRequest {
        session_id: engine.id.clone(),
        user_context: engine.user(),
        operation: Some(Operation { op_type }),
        ..Default::default()
    };
    engine.call::<proto::ConfigResponse>("Config", request).await.map(|_| String::new())
}

pub async fn plan_of(engine: &Bare, relation: Relation, mode: ExplainMode) -> Answer {
    let plan = Some(proto::Plan { op_type: Some(OpType::Root(relation)) });
    match engine.analyze(Analyze::Explain(Explain { plan, explain_mode: mode.into() })).await? {
        Analysis::Explain(plan) => Ok(plan.explain_string),
        other => panic!("{other:?} is no plan"),
    }
}

/// The physical plan.
pub async fn explain(engine: &Bare, text: &str) -> Answer {
    plan_of(engine, query(engine, text), ExplainMode::Simple).await
}

/// How often the physical plan has these words.
pub async fn count_in_plan(engine: &Bare, words: &str, text: &str) -> Answer {
    Ok(explain(engine, text).await?.matches(words).count().to_string())
}

/// The columns of files, as the protocol's message prints them.
pub async fn describe(engine: &Bare, format: &str, path: &str) -> Answer {
    let plan = Some(proto::Plan { op_type: Some(OpType::Root(scan(engine, format, path, &[]))) });
    Ok(format!("{:?}", engine.analyze(Analyze::Schema(Schema { plan })).await?))
}

/// Makes a file in the folder, without the engine.
pub async fn file(engine: &Bare, name: &str, bytes: impl AsRef<[u8]>) -> Answer {
    let path = engine.path(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
    Ok(String::new())
}

/// Makes a Parquet file with the column `v`, which is nullable only if it holds a NULL.
pub async fn parquet(engine: &Bare, name: &str, v: impl arrow::array::Array + 'static) -> Answer {
    let is_nullable = v.logical_null_count() > 0;
    let column = ("v", std::sync::Arc::new(v) as ArrayRef, is_nullable);
    let table = Table::of_batch(&RecordBatch::try_from_iter_with_nullable([column]).unwrap());
    file(engine, name, std::fs::read(table.path().join("rows.parquet")).unwrap()).await
}

/// The names in a folder, sorted, with `;` between them. An absent folder has none.
pub async fn list(engine: &Bare, folder: &str) -> Answer {
    let entries = std::fs::read_dir(engine.path(folder)).into_iter().flatten();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    Ok(names.join(";"))
}
