//! Telling the server what it may forget. These calls run in the background and are not retried,
//! since a server also clears away the operations that nobody reads.

use std::sync::Arc;
use std::time::Duration;

use colure_runtime::Capabilities;
use spark_connect_proto as proto;
use spark_connect_proto::interrupt_request::{Interrupt, InterruptType};
use spark_connect_proto::release_execute_request::{Release, ReleaseAll, ReleaseUntil};

use super::Connection;
use super::execution::Stage;
use super::transport::within;

const PAUSE_BETWEEN_INTERRUPTS: Duration = Duration::from_millis(500);

impl Connection {
    pub(super) fn release_until(&self, operation_id: &str, response_id: &str) {
        let until = Release::ReleaseUntil(ReleaseUntil { response_id: response_id.to_owned() });
        self.runtime().spawn(self.release_execute(operation_id.to_owned(), until));
    }

    /// Cancels the operation if it still runs.
    pub(super) fn release_operation(self: &Arc<Self>, operation_id: String, stage: Stage) {
        let connection = self.clone();
        self.runtime().spawn(async move {
            // An interrupt can arrive before the operation itself, so retry if the server has not
            // answered yet.
            let tries = match stage {
                Stage::Unsent | Stage::Complete => 0,
                Stage::Running => 1,
                Stage::Sent => 4,
            };
            for earlier in 0..tries {
                tokio::time::sleep(PAUSE_BETWEEN_INTERRUPTS * earlier).await;
                if connection.is_released() || connection.interrupt(&operation_id).await {
                    break;
                }
            }
            if !connection.is_released() {
                connection.release_execute(operation_id, Release::ReleaseAll(ReleaseAll {})).await;
            }
        });
    }

    fn is_released(&self) -> bool {
        self.ensure_open().is_err()
            && !self.joined
            && !self.has(Capabilities::cannot_release_sessions)
    }

    /// Asks the server to interrupt the operation, and returns whether the server knew it.
    async fn interrupt(&self, operation_id: &str) -> bool {
        let request = proto::InterruptRequest {
            session_id: self.session_id.clone(),
            user_context: self.user_context(),
            interrupt_type: InterruptType::OperationId.into(),
            interrupt: Some(Interrupt::OperationId(operation_id.to_owned())),
            ..Default::default()
        };
        let call = self.transport.unary::<proto::InterruptResponse>("Interrupt", &request);
        let answer = within(self.options.stall_timeout, call).await;
        answer.is_ok_and(|answer| !answer.interrupted_ids.is_empty())
    }

    fn release_execute(
        &self,
        operation_id: String,
        release: Release,
    ) -> impl Future<Output = ()> + use<> {
        let request = proto::ReleaseExecuteRequest {
            session_id: self.session_id.clone(),
            user_context: self.user_context(),
            operation_id,
            release: Some(release),
            ..Default::default()
        };
        let call = self.transport.unary::<()>("ReleaseExecute", &request);
        let call = within(self.options.stall_timeout, call);
        async {
            if let Err(status) = call.await {
                tracing::debug!(code = ?status.code(), "a release failed");
            }
        }
    }
}
