//! Rows that the engine stores in place of the plan that gave them.

use std::sync::{Arc, PoisonError};

use colure_runtime::Capabilities;
use spark_connect_proto as proto;
use spark_connect_proto::command::CommandType;
use spark_connect_proto::relation::RelType;

use super::calls::protocol_error;
use super::{Connection, walk};
use crate::Result;
use crate::plan::relation;

/// The setting that tells Sail where to store checkpoints. Without it, Sail cannot make one.
const PLACE: &str = "execution.checkpoint.path";

/// A handle on a checkpoint, which removes it when dropped. Sail ignores that request and keeps the
/// rows until the session ends, so for a local Sail the files are deleted directly.
pub(crate) struct Checkpoint {
    connection: Arc<Connection>,
    id: String,
}

impl Checkpoint {
    /// Computes and stores the rows, unless the server has no place for them.
    pub async fn create(
        connection: &Arc<Connection>,
        rows: proto::Relation,
    ) -> Result<Option<Self>> {
        if connection.has(Capabilities::lacks_checkpoints) {
            return Ok(None);
        }
        let create = proto::CheckpointCommand {
            relation: Some(rows),
            eager: true,
            local: connection.has(Capabilities::checkpoints_on_executors),
            ..Default::default()
        };
        let command = proto::Command { command_type: Some(CommandType::CheckpointCommand(create)) };
        match Box::pin(connection.command_result(command)).await {
            Ok(Some(proto::Relation {
                rel_type: Some(RelType::CachedRemoteRelation(it)), ..
            })) => Ok(Some(Self { connection: connection.clone(), id: it.relation_id })),
            Ok(_) => Err(protocol_error("no checkpoint")),
            Err(error) if error.to_string().contains(PLACE) => Ok(None),
            Err(error) => Err(error.with_unknown_outcome(false)),
        }
    }

    pub fn relation(&self) -> proto::Relation {
        let relation_id = self.id.clone();
        relation(RelType::CachedRemoteRelation(proto::CachedRemoteRelation { relation_id }))
    }
}

impl Drop for Checkpoint {
    fn drop(&mut self) {
        let connection = &self.connection;
        let mut kept = connection.kept_checkpoints.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.remove(&self.id) {
            return;
        }
        if connection.has(Capabilities::checkpoints_on_executors) {
            let relation = Some(proto::CachedRemoteRelation { relation_id: self.id.clone() });
            let remove = proto::RemoveCachedRemoteRelationCommand { relation };
            let command_type = Some(CommandType::RemoveCachedRemoteRelationCommand(remove));
            let owner = connection.clone();
            connection
                .runtime
                .spawn(async move { owner.command(proto::Command { command_type }).await });
        } else if let Some(engine) = connection.local_engine() {
            let folder = engine.checkpoints().join(connection.session_id()).join(&self.id);
            connection.runtime.spawn_blocking(|| std::fs::remove_dir_all(folder));
        }
    }
}

impl Connection {
    /// Makes the checkpoints that `root` reads last as long as the session.
    pub fn keep_checkpoints(&self, root: &mut proto::Relation) {
        let mut kept = self.kept_checkpoints.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pending = vec![root];
        while let Some(relation) = pending.pop() {
            match &mut relation.rel_type {
                Some(RelType::CachedRemoteRelation(it)) => {
                    kept.insert(it.relation_id.clone());
                }
                Some(step) => pending.extend(walk::parts(step).unwrap_or_default().0),
                None => {}
            }
        }
    }
}
