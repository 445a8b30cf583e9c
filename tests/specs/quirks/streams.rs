//! Running streams.

use spark_connect_proto::command::CommandType;
use spark_connect_proto::execute_plan_response::ResponseType;
use spark_connect_proto::relation::RelType;
use spark_connect_proto::write_stream_operation_start::Trigger;
use spark_connect_proto::{self as proto, read, streaming_query_command};

use super::steps::*;

quirks! {
    ignores_stream_checkpoints:
        start_and_stop(ticks()),
        list("checkpoint") => gives("") else has("metadata"),
        start_and_stop(with_watermark(ticks())) => fails("watermark") else works();
    lacks_frequency_counts on Spark:
        explain("SELECT approx_top_k(id, 2, 8) FROM range(3)")
            => fails("UNRESOLVED_ROUTINE") else works();
}

fn ticks() -> proto::Relation {
    let source = read::DataSource { format: Some("rate".into()), ..Default::default() };
    let read_type = Some(read::ReadType::DataSource(source));
    relation(RelType::Read(proto::Read { read_type, is_streaming: true }))
}

fn with_watermark(rows: proto::Relation) -> proto::Relation {
    relation(RelType::WithWatermark(Box::new(proto::WithWatermark {
        input: Some(rows.into()),
        event_time: "timestamp".into(),
        delay_threshold: "1 second".into(),
    })))
}

/// Runs a stream for a moment, with its checkpoint in `@/checkpoint`.
async fn start_and_stop(engine: &Bare, rows: proto::Relation) -> Answer {
    let start = proto::WriteStreamOperationStart {
        input: Some(rows),
        format: "console".into(),
        options: [("checkpointLocation".into(), engine.fill("@/checkpoint"))].into(),
        trigger: Some(Trigger::ProcessingTimeInterval("1 hour".into())),
        ..Default::default()
    };
    let responses = engine.execute(command(CommandType::WriteStreamOperationStart(start))).await?;
    let query_id = responses.into_iter().find_map(|response| match response.response_type? {
        ResponseType::WriteStreamOperationStartResult(started) => started.query_id,
        _ => None,
    });
    let stop = Some(streaming_query_command::Command::Stop(true));
    let stop = proto::StreamingQueryCommand { query_id, command: stop };
    run(engine, command(CommandType::StreamingQueryCommand(stop))).await
}
