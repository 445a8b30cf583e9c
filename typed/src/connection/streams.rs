//! The commands that start a stream and ask about it.

use std::sync::Arc;

use spark_connect_proto as proto;
use spark_connect_proto::command::CommandType;
use spark_connect_proto::execute_plan_response::ResponseType;
use spark_connect_proto::streaming_query_command::Command;
use spark_connect_proto::streaming_query_command_result::ResultType;

use super::Connection;
use super::calls::protocol_error;
use super::execution::Execution;
use crate::Result;

impl Connection {
    pub async fn start_stream(
        self: &Arc<Self>,
        start: proto::WriteStreamOperationStart,
    ) -> Result<proto::StreamingQueryInstanceId> {
        let command_type = Some(CommandType::WriteStreamOperationStart(start));
        match self.run_command(proto::Command { command_type }).await?.answer.take() {
            Some(ResponseType::WriteStreamOperationStartResult(started)) => started.query_id,
            _ => None,
        }
        .ok_or_else(|| protocol_error("no stream"))
    }

    pub async fn ask_stream(
        self: &Arc<Self>,
        id: &proto::StreamingQueryInstanceId,
        command: Command,
    ) -> Result<Option<ResultType>> {
        let question =
            proto::StreamingQueryCommand { query_id: Some(id.clone()), command: Some(command) };
        let command_type = Some(CommandType::StreamingQueryCommand(question));
        let plan = self.command_plan(proto::Command { command_type })?;
        let mut execution = Execution::new(self.clone(), plan);
        execution.is_quiet = true;
        self.in_time(async {
            while execution.next_chunk().await?.is_some() {}
            Ok(match execution.answer.take() {
                Some(ResponseType::StreamingQueryCommandResult(answer)) => answer.result_type,
                _ => None,
            })
        })
        .await
    }
}
