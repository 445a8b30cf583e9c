//! Starts a stream's query in Spark, with a guard for each folder of Parquet files.

use std::sync::Arc;

use colure_runtime::proto;
use colure_runtime::proto::relation::RelType;
use futures::FutureExt;

use crate::plan::relation;
use crate::read::arriving::{Approved, Arriving, Inspector};
use crate::storage::{Pairing, union};
use crate::{Error, ErrorKind, Result, Session};

/// A guard must list its folder after the source that it guards, or a file could slip between the
/// two. Between batches, Spark keeps the order of the plan only for this many sources.
const MOST_IN_ORDER: usize = 4;

/// The Parquet folders of a stream, each with the inspectors of the sources that read it.
#[derive(Default)]
pub(super) struct Guards(Vec<Vec<Arc<Inspector>>>);

impl Guards {
    /// `lists_once` says that Spark lists the sources only at the start, which it does in order.
    pub fn of(sources: &[Arriving], lists_once: bool) -> Result<Self> {
        let mut folders: Vec<Vec<Arc<Inspector>>> = Vec::new();
        for inspector in sources.iter().filter_map(|source| source.inspector.clone()) {
            match folders.iter_mut().find(|known| known[0].has_same_files(&inspector)) {
                Some(known) => known.push(inspector),
                None => folders.push(vec![inspector]),
            }
        }
        if !folders.is_empty() && !lists_once && sources.len() + folders.len() > MOST_IN_ORDER {
            let message = format!(
                "a stream that waits for Parquet files can have {MOST_IN_ORDER} sources, where each \
                 Parquet folder counts once more, and this one has {}: use `Trigger::AvailableNow`, \
                 or stream the folders into Delta tables and read those",
                sources.len() + folders.len()
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(Self(folders))
    }

    /// How many sources the guards add, after the stream's own.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Checks the new files of each folder. It fails with [`ErrorKind::Schema`] if one does not
    /// fit.
    pub async fn inspect(&self) -> Result<Vec<Approved>> {
        let mut all = Vec::new();
        for inspectors in &self.0 {
            let mut approved = inspectors[0].check_new_files().boxed().await?;
            for inspector in &inspectors[1..] {
                approved = approved.and(&inspector.check_new_files().boxed().await?);
            }
            all.push(approved);
        }
        Ok(all)
    }
}

/// All that it takes to start a stream again.
pub(super) struct Starter {
    pub session: Session,
    /// The command, without the guards.
    pub command: proto::WriteStreamOperationStart,
    pub guards: Guards,
}

impl Starter {
    pub async fn start(&self, approved: &[Approved]) -> Result<proto::StreamingQueryInstanceId> {
        let mut command = self.command.clone();
        let mut rows = command.input.take().unwrap_or_default();
        for (inspectors, approved) in self.guards.0.iter().zip(approved) {
            // A guard gives no rows, but the union has every batch run it.
            let guard = inspectors[0].guard(approved)?;
            rows = relation(union(self.session.capabilities(), rows, guard, Pairing::NameOrNull));
        }
        // The other sinks commit a batch as a whole. Kafka gets rows as they come, so a shuffle
        // must make them wait for the guards.
        if command.format == "kafka" && !approved.is_empty() {
            let tasks = self.session.config("spark.sql.shuffle.partitions").boxed().await?;
            let num_partitions = tasks.and_then(|it| it.parse().ok()).unwrap_or(200);
            let shuffle = proto::Repartition {
                input: Some(rows.into()),
                num_partitions,
                shuffle: Some(true),
            };
            rows = relation(RelType::Repartition(shuffle.into()));
        }
        command.input = Some(rows);
        self.session.connection().start_stream(command).boxed().await
    }
}
