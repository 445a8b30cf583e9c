//! The Spark Connect protocol.

use std::path::Path;
use std::process::Command;

use arrow::array::{ArrayRef, RecordBatch, StringArray};
use arrow::ipc::writer::StreamWriter;
use colure::Session;
use spark_connect_proto::analyze_plan_request::explain::ExplainMode;
use spark_connect_proto::command::CommandType;
use spark_connect_proto::execute_plan_response::ResponseType;
use spark_connect_proto::expression::{Cast, ExprType, cast};
use spark_connect_proto::plan::OpType;
use spark_connect_proto::relation::RelType;
use spark_connect_proto::{self as proto, ExecutePlanResponse, catalog};

use super::steps::*;

quirks! {
    // Sail keeps the last 128 responses.
    resumes_with_silent_gaps:
        set("spark.sql.execution.arrow.maxRecordsPerBatch", "1024"),
        resume_after_first(200, "SELECT id FROM range(0, 1000000, 1, 1)")
            => gives("a gap") else gives("no gap");
    explains_partitions_only_when_extended:
        file("t/k=1/a.json", r#"{"v": 1}"#),
        file("t/k=4711/a.json", r#"{"v": 1}"#),
        explain_partition_filter(ExplainMode::Extended) => has("4711") else has("4711"),
        explain_partition_filter(ExplainMode::Formatted) => lacks("4711") else has("4711");
    has_harmful_settings:
        file("damaged.parquet", "not Parquet"),
        set("spark.sql.files.ignoreCorruptFiles", "true"),
        read("parquet", "@/damaged.parquet", &[("schema", "v int")])
            => gives("") else fails("Parquet");
    has_first_protocol:
        set("spark.sql.ansi.enabled", "true"),
        try_to_cast("'x'") => fails("CAST_INVALID_INPUT") else gives("NULL"),
        select_parameter("array(1)") => fails("UNBOUND_SQL_PARAMETER") else gives("[1]");
    // Every Spark cuts the message. A newer one has a call that gives the whole, with its causes.
    shortens_errors on Spark:
        end_of_long_error() => gives("cut") else gives("cut"),
        fetch_error_details() => fails("Unimplemented") else works();
    runs_out_of_analysis_rounds on Spark:
        chain_lambdas(60) => fails("Max iterations (100)") else gives("1");
    checkpoints_on_executors unless lacks_checkpoints:
        checkpoint_and_remove() => gives("removed") else gives("kept");
    lacks_checkpoints:
        checkpoint() => fails("not supported") else works();
    cannot_release_sessions:
        sql("SELECT 1"),
        release() => fails("Unimplemented") else works();
    keeps_dropped_views:
        memory_of_dropped_views() => gives("kept");
}

/// Hangs up after `taken` responses, and then asks for what follows the first.
async fn resume_after_first(engine: &Bare, taken: usize, text: &str) -> Answer {
    let request = engine.request(OpType::Root(query(engine, text)));
    let sent = engine.call_for::<ExecutePlanResponse>(taken, "ExecutePlan", request).await?;
    let request = proto::ReattachExecuteRequest {
        session_id: engine.id.clone(),
        user_context: engine.user(),
        operation_id: sent[0].operation_id.clone(),
        last_response_id: Some(sent[0].response_id.clone()),
        ..Default::default()
    };
    let again = engine.call_for::<ExecutePlanResponse>(1, "ReattachExecute", request).await?;
    Ok(if again[0].response_id == sent[1].response_id { "no gap" } else { "a gap" }.into())
}

async fn explain_partition_filter(engine: &Bare, mode: ExplainMode) -> Answer {
    let input = Some(scan(engine, "json", "@/t", &[]).into());
    let filter = proto::Filter { input, condition: Some(expression("k != 4711")) };
    plan_of(engine, relation(RelType::Filter(filter.into())), mode).await
}

async fn try_to_cast(engine: &Bare, value: &str) -> Answer {
    let cast = Cast {
        expr: Some(expression(value).into()),
        eval_mode: cast::EvalMode::Try.into(),
        cast_to_type: Some(cast::CastToType::TypeStr("int".into())),
    };
    let cast = proto::Expression { common: None, expr_type: Some(ExprType::Cast(cast.into())) };
    let input = Some(query(engine, "SELECT 1").into());
    let project = proto::Project { input, expressions: vec![cast] };
    rows(engine, relation(RelType::Project(project.into()))).await
}

async fn select_parameter(engine: &Bare, value: &str) -> Answer {
    let named_arguments = [("p".into(), expression(value))].into();
    let select = proto::Sql { query: "SELECT :p".into(), named_arguments, ..Default::default() };
    rows(engine, relation(RelType::Sql(select))).await
}

async fn end_of_long_error(engine: &Bare) -> Answer {
    let raise = "SELECT raise_error(repeat('x', 2048) || 'end')";
    let error = sql(engine, raise).await.expect_err("an error");
    Ok(if error.ends_with("xxx...") { "cut".into() } else { error })
}

async fn fetch_error_details(engine: &Bare) -> Answer {
    let request = proto::FetchErrorDetailsRequest {
        session_id: engine.id.clone(),
        user_context: engine.user(),
        error_id: uuid::Uuid::new_v4().to_string(),
        ..Default::default()
    };
    let details = engine.call::<proto::FetchErrorDetailsResponse>("FetchErrorDetails", request);
    Ok(format!("{:?}", details.await?))
}

async fn chain_lambdas(engine: &Bare, depth: usize) -> Answer {
    let around = |inner, _| format!("transform(array({inner}), x -> x)[0]");
    sql(engine, &format!("SELECT {} v", (0..depth).fold("1".to_owned(), around))).await
}

/// Makes a checkpoint without naming a folder, and answers its id.
async fn checkpoint(engine: &Bare) -> Answer {
    let relation = Some(query(engine, "SELECT 1 v"));
    let create =
        proto::CheckpointCommand { relation, local: true, eager: true, storage_level: None };
    let responses = engine.execute(command(CommandType::CheckpointCommand(create))).await?;
    let id = responses.into_iter().find_map(|response| match response.response_type? {
        ResponseType::CheckpointCommandResult(result) => Some(result.relation?.relation_id),
        _ => None,
    });
    Ok(id.expect("a checkpoint"))
}

async fn checkpoint_and_remove(engine: &Bare) -> Answer {
    let stored = proto::CachedRemoteRelation { relation_id: checkpoint(engine).await? };
    let read = || rows(engine, relation(RelType::CachedRemoteRelation(stored.clone())));
    read().await?;
    let remove = proto::RemoveCachedRemoteRelationCommand { relation: Some(stored.clone()) };
    run(engine, command(CommandType::RemoveCachedRemoteRelationCommand(remove))).await?;
    Ok(if read().await.is_ok() { "kept" } else { "removed" }.into())
}

async fn release(engine: &Bare) -> Answer {
    engine.release().await.map(|()| String::new())
}

/// Makes and drops views of 4 MiB on a Sail of its own, whose memory no other spec moves.
async fn memory_of_dropped_views(_: &Bare) -> Answer {
    let session = Session::local().await.unwrap();
    let engine = Bare::new(session.local_url().unwrap());
    let warehouse = session.config("spark.sql.warehouse.dir").await.unwrap().unwrap();
    let pid = Path::new(warehouse.trim_start_matches("file:")).with_file_name("pid");
    let pid = std::fs::read_to_string(pid).unwrap();

    let text: ArrayRef = std::sync::Arc::new(StringArray::from(vec!["x".repeat(4 << 20)]));
    let batch = RecordBatch::try_from_iter([("v", text)]).unwrap();
    let mut writer = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(&batch).unwrap();
    let data = Some(writer.into_inner().unwrap().into());
    let input = Some(relation(RelType::LocalRelation(proto::LocalRelation { data, schema: None })));
    let view = proto::CreateDataFrameViewCommand { input, name: "v".into(), ..Default::default() };
    let cat_type =
        Some(catalog::CatType::DropTempView(proto::DropTempView { view_name: "v".into() }));
    let drop = relation(RelType::Catalog(proto::Catalog { cat_type }));

    let mut mebibytes = Vec::new();
    for views in [10, 30] {
        for _ in 0..views {
            run(&engine, command(CommandType::CreateDataframeView(view.clone()))).await?;
            assert_eq!(rows(&engine, drop.clone()).await?, "true");
        }
        let size = Command::new("ps").args(["-o", "rss=", "-p", &pid]).output().unwrap().stdout;
        mebibytes.push(String::from_utf8(size).unwrap().trim().parse::<i64>().unwrap() / 1024);
    }
    let growth = mebibytes[1] - mebibytes[0];
    Ok(if growth > 80 { "kept".into() } else { format!("{growth} MiB more for 120 MiB of rows") })
}
