//! The requests that have one answer.

use colure_runtime::Engine;
use prost::Message;
use spark_connect_proto as proto;
use spark_connect_proto::analyze_plan_request::explain::ExplainMode;
use spark_connect_proto::analyze_plan_request::{Analyze, Explain, Schema};
use spark_connect_proto::analyze_plan_response::Result as Analysis;

use super::Connection;
use super::retry::Backoff;
use super::status::is_transient;
use super::transport::{HEALTH_CHECK, Prepared, within};
use crate::{Error, ErrorKind, Result};

const SUPPORTED_MAJOR_VERSION: &str = "4";

pub(super) fn protocol_error(problem: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Internal, format!("the server's answer breaks the protocol: {problem}"))
}

impl Connection {
    /// Makes a request that is safe to repeat.
    pub(super) async fn call<M: Message + Default + 'static>(
        &self,
        method: &'static str,
        request: impl Message,
    ) -> Result<M> {
        self.ensure_open()?;
        let request = Prepared::new(request);
        self.in_time(async {
            let mut backoff = Backoff::default();
            loop {
                let mut link = self.transport.link();
                let call = self.transport.unary(method, &request);
                match self.unless_stalled(&mut link, call).await {
                    Ok(response) => return Ok(response),
                    Err(status) => backoff.after(status, self).await?,
                }
            }
        })
        .await
    }

    /// Checks the server's version, which it returns, and finds out which engine it is.
    pub(super) async fn handshake(&self) -> Result<String> {
        // Not a call in the session, since creating that can take a live server a long time.
        let greeting = self.transport.unary::<()>(HEALTH_CHECK, &());
        match within(self.options.connect_timeout, greeting).await {
            Err(status) if is_transient(&status) => {
                return Err(self.unreachable(&status));
            }
            _ => {}
        }
        let Analysis::SparkVersion(answer) =
            self.analyze(Analyze::SparkVersion(Default::default())).await?
        else {
            return Err(protocol_error("no version"));
        };
        let version = answer.version;
        if version.split('.').next() != Some(SUPPORTED_MAJOR_VERSION) {
            let server = self.server();
            let message = format!("{server} runs Spark {version}, and Colure supports Spark 4");
            return Err(Error::new(ErrorKind::Setup, message));
        }
        // Sail passes for Spark in its version and its settings, but not in its operators.
        let range = proto::Range { end: 1, step: 1, ..Default::default() };
        let range = proto::Relation {
            rel_type: Some(proto::relation::RelType::Range(range)),
            ..Default::default()
        };
        let is_sail = self.explain(range, ExplainMode::Simple).await?.contains("RangeExec");
        // Sail reports the version of whichever PySpark is beside it.
        if !is_sail && is_early_spark_4(&version) {
            let server = self.server();
            let message =
                format!("{server} runs Spark {version}, and Colure supports Spark 4 from 4.2 on");
            return Err(Error::new(ErrorKind::Setup, message));
        }
        self.engine.get_or_init(|| if is_sail { Engine::Sail } else { Engine::Spark });
        Ok(version)
    }

    pub async fn analyze_schema(&self, relation: proto::Relation) -> Result<proto::DataType> {
        let plan = Some(self.plan(relation));
        match self.analyze(Analyze::Schema(Schema { plan })).await? {
            Analysis::Schema(answer) => answer.schema,
            _ => None,
        }
        .ok_or_else(|| protocol_error("no schema"))
    }

    pub async fn set_cached(&self, relation: proto::Relation, is_cached: bool) -> Result<()> {
        use proto::analyze_plan_request::{Persist, Unpersist};

        let Some(proto::plan::OpType::Root(relation)) = self.plan(relation).op_type else {
            return Ok(());
        };
        let relation = Some(relation);
        let request = match is_cached {
            true => Analyze::Persist(Persist { relation, storage_level: None }),
            false => Analyze::Unpersist(Unpersist { relation, blocking: Some(true) }),
        };
        self.analyze(request).await.map(drop)
    }

    pub async fn physical_plan(&self, relation: proto::Relation) -> Result<String> {
        // Spark cuts field lists short in the simple mode; Sail names its partition filters
        // only in the logical plans of the extended one.
        let mode = match self.engine() {
            Engine::Spark => ExplainMode::Formatted,
            Engine::Sail => ExplainMode::Extended,
        };
        self.explain(relation, mode).await
    }

    async fn explain(&self, relation: proto::Relation, mode: ExplainMode) -> Result<String> {
        let request = Explain { plan: Some(self.plan(relation)), explain_mode: mode.into() };
        match self.analyze(Analyze::Explain(request)).await? {
            Analysis::Explain(answer) => Ok(self.secrets.scrub(&answer.explain_string)),
            _ => Err(protocol_error("no plan")),
        }
    }

    pub(super) async fn analyze(&self, question: Analyze) -> Result<Analysis> {
        let request = proto::AnalyzePlanRequest {
            session_id: self.session_id.clone(),
            client_observed_server_side_session_id: self.observed_session_id(),
            user_context: self.user_context(),
            client_type: None,
            analyze: Some(question),
        };
        let response: proto::AnalyzePlanResponse = self.call("AnalyzePlan", request).await?;
        if !response.server_side_session_id.is_empty() {
            self.server_session_id.get_or_init(|| response.server_side_session_id);
        }
        response.result.ok_or_else(|| protocol_error("no analysis"))
    }
}

/// On 4.0 not all that is written reads back equal, and 4.1 is untested.
fn is_early_spark_4(version: &str) -> bool {
    matches!(version.split('.').nth(1), Some("0" | "1"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn spark_is_supported_from_4_2() {
        let early = ["4.0.5", "4.1.0-preview1", "4.2.1", "4.10.0"].map(super::is_early_spark_4);
        assert_eq!(early, [true, true, false, false]);
    }
}
