//! Unary requests: those with a single response.

use colure_runtime::Capabilities;
use prost::Message;
use spark_connect_proto as proto;
use spark_connect_proto::analyze_plan_request::explain::ExplainMode;
use spark_connect_proto::analyze_plan_request::{Analyze, Explain, Schema};
use spark_connect_proto::analyze_plan_response::Result as Analysis;

use super::Connection;
use super::retry::Backoff;
use super::transport::Prepared;
use crate::{Error, ErrorKind, Result};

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
                    Err(status) => Box::pin(backoff.after(status, self)).await?,
                }
            }
        })
        .await
    }

    pub async fn analyze_schema(&self, relation: proto::Relation) -> Result<proto::DataType> {
        let plan = Some(self.plan(relation)?);
        match self.analyze(Analyze::Schema(Schema { plan })).await? {
            Analysis::Schema(answer) => answer.schema,
            _ => None,
        }
        .ok_or_else(|| protocol_error("no schema"))
    }

    pub async fn set_cached(&self, relation: proto::Relation, is_cached: bool) -> Result<()> {
        use proto::analyze_plan_request::{Persist, Unpersist};

        let Some(proto::plan::OpType::Root(relation)) = self.plan(relation)?.op_type else {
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
        // In its simple mode, Spark's `explain` cuts the lists of fields short.
        let mode = match self.has(Capabilities::explains_partitions_only_when_extended) {
            true => ExplainMode::Extended,
            false => ExplainMode::Formatted,
        };
        self.explain(relation, mode).await
    }

    pub(super) async fn explain(
        &self,
        relation: proto::Relation,
        mode: ExplainMode,
    ) -> Result<String> {
        let request = Explain { plan: Some(self.plan(relation)?), explain_mode: mode.into() };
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
        let response = self.call::<proto::AnalyzePlanResponse>("AnalyzePlan", request).await;
        // The session is checked after the call, since the server may have restarted during it.
        self.check_session().await?;
        let response = response?;
        if !response.server_side_session_id.is_empty() {
            self.server_session_id.get_or_init(|| response.server_side_session_id);
        }
        response.result.ok_or_else(|| protocol_error("no analysis"))
    }
}
