//! Questions about a source's files.

use spark_connect_proto as proto;
use spark_connect_proto::analyze_plan_request::{Analyze, InputFiles, Schema};
use spark_connect_proto::analyze_plan_response::Result as Analysis;
use spark_connect_proto::config_request::{Set, operation::OpType};

use super::Connection;
use super::calls::protocol_error;
use crate::Result;

impl Connection {
    /// The URLs of the files that a relation reads.
    pub async fn input_files(&self, relation: proto::Relation) -> Result<Vec<String>> {
        let plan = Some(self.plan(relation)?);
        match Box::pin(self.analyze(Analyze::InputFiles(InputFiles { plan }))).await? {
            Analysis::InputFiles(answer) => Ok(answer.files),
            _ => Err(protocol_error("no files")),
        }
    }

    /// A relation's schema under another setting, from a copy of the session that only this call
    /// sees.
    pub async fn schema_with(
        &self,
        relation: proto::Relation,
        (key, value): (&str, &str),
    ) -> Result<proto::DataType> {
        let (session_id, user_context) = (uuid::Uuid::new_v4().to_string(), self.user_context());
        let clone = proto::CloneSessionRequest {
            session_id: self.session_id.clone(),
            user_context: user_context.clone(),
            new_session_id: Some(session_id.clone()),
            ..Default::default()
        };
        self.call::<proto::CloneSessionResponse>("CloneSession", clone).await?;
        let pairs = vec![proto::KeyValue { key: key.to_owned(), value: Some(value.to_owned()) }];
        let set = proto::ConfigRequest {
            session_id: session_id.clone(),
            client_observed_server_side_session_id: None,
            ..self.config_request(OpType::Set(Set { pairs, silent: None }))
        };
        let question = proto::AnalyzePlanRequest {
            session_id: session_id.clone(),
            user_context: user_context.clone(),
            analyze: Some(Analyze::Schema(Schema { plan: Some(self.plan(relation)?) })),
            ..Default::default()
        };
        let answer = async {
            self.call::<proto::ConfigResponse>("Config", set).await?;
            self.call::<proto::AnalyzePlanResponse>("AnalyzePlan", question).await
        };
        let answer = answer.await;
        let release =
            proto::ReleaseSessionRequest { session_id, user_context, ..Default::default() };
        self.call::<proto::ReleaseSessionResponse>("ReleaseSession", release).await.ok();
        match answer?.result {
            Some(Analysis::Schema(answer)) => answer.schema,
            _ => None,
        }
        .ok_or_else(|| protocol_error("no schema"))
    }
}
