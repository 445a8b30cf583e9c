//! Riding out a bad network: noticing a stall, trying again, and giving up in time.

use std::time::Duration;

use spark_connect_proto as proto;
use tokio::time::{Instant, sleep, timeout};
use tonic::Status;

use super::Connection;
use super::status::{is_transient, retry_delay};
use super::transport::{Link, within};
use crate::{Error, ErrorKind, Result};

const FIRST_WAIT: Duration = Duration::from_millis(20);
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// The most that a server may ask a client to wait, as in PySpark.
const LONGEST_ASKED_WAIT: Duration = Duration::from_secs(600);

/// The state of retrying a call: since when it has been failing, and how long to wait next.
#[derive(Default)]
pub(super) struct Backoff {
    since: Option<Instant>,
    wait: Duration,
}

impl Backoff {
    /// Waits until the next try is due, or returns the error to give up with.
    pub async fn after(&mut self, status: Status, connection: &Connection) -> Result<()> {
        let failing_for = self.since.get_or_insert_with(Instant::now).elapsed();
        let engine_died = connection.local_engine().is_some_and(|engine| engine.death().is_some());
        if !is_transient(&status) {
            return Err(connection.error(&status).await);
        }
        if engine_died || failing_for >= connection.options.retry_timeout {
            return Err(connection.unreachable(&status));
        }
        tracing::debug!(cause = %connection.unreachable(&status), "retrying");
        // The jitter keeps the clients of a restarted server from returning all at once.
        let jitter = fastrand::f64() / 2.0;
        let asked = retry_delay(&status).unwrap_or_default().min(LONGEST_ASKED_WAIT);
        sleep(self.wait.mul_f64(1.0 - jitter).max(asked)).await;
        self.wait = (self.wait * 2).clamp(FIRST_WAIT, LONGEST_WAIT);
        connection.ensure_open()
    }
}

impl Connection {
    /// Waits for `call` as long as the server shows signs of life.
    ///
    /// A slow query is as silent as a dead connection, so a small request is sent now and then to
    /// tell them apart. HTTP/2 pings would do too, but gRPC servers hang up on a client that pings
    /// often.
    pub(super) async fn unless_stalled<T>(
        &self,
        link: &mut Link,
        call: impl Future<Output = tonic::Result<T>>,
    ) -> tonic::Result<T> {
        let half = self.options.stall_timeout / 2;
        let stall = async {
            loop {
                sleep(half).await;
                let request = self.config_request(proto::config_request::operation::OpType::Get(
                    Default::default(),
                ));
                let probe = self.transport.unary::<proto::ConfigResponse>("Config", &request);
                match within(half, probe).await {
                    Err(status) if is_transient(&status) => break status,
                    _ => {}
                }
            }
        };
        tokio::select! {
            biased;
            answer = call => answer,
            status = stall => {
                self.transport.reconnect();
                Err(status)
            }
            // Another call found the stall and reconnected. This call is still on the old
            // connection, which its probe no longer tests, so it must fail too.
            _ = link.changed() => Err(Status::unavailable("the connection stalled")),
        }
    }

    /// Applies the request timeout to a whole action.
    ///
    /// The action is boxed to save stack: in a debug build, each enclosing future would copy it
    /// there.
    pub(super) fn in_time<T, F: Future<Output = Result<T>>>(
        &self,
        action: F,
    ) -> impl Future<Output = Result<T>> + use<T, F> {
        let (action, limit) = (Box::pin(action), self.options.request_timeout);
        async move {
            let Some(limit) = limit else { return action.await };
            timeout(limit, action).await.unwrap_or_else(|_| {
                let message = format!("cancelled at the request timeout of {limit:?}");
                Err(Error::new(ErrorKind::Cancelled, message))
            })
        }
    }
}
