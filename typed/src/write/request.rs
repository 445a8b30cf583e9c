//! The command that writes a relation.

use colure_runtime::Engine;
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::write_operation::{SaveMode, SaveType};
use colure_runtime::proto::{self, Relation};

use crate::storage::{Location, Options};
use crate::{Result, Session};

/// Spark's default is INT96, which other readers take for a time without a zone.
const TIMESTAMPS: (&str, &str) = ("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");

#[derive(Clone)]
pub(super) struct Request {
    session: Session,
    format: Option<String>,
    pub options: Options,
    pub keys: Vec<String>,
}

impl Request {
    /// An empty `format` is that of the table which is written to.
    pub fn new(session: &Session, format: &str, options: &Options) -> Self {
        let options = match (session.engine(), format) {
            (Engine::Spark, "parquet") => options.clone().with_all([TIMESTAMPS]),
            _ => options.clone(),
        };
        let format = (!format.is_empty()).then(|| format.to_owned());
        Self { session: session.clone(), format, options, keys: Vec::new() }
    }

    pub fn partitioned(&self, keys: &[String]) -> Self {
        Self { keys: keys.to_vec(), ..self.clone() }
    }

    pub async fn to_folder(&self, rows: Relation, mode: SaveMode, folder: &Location) -> Result<()> {
        self.save_folder(rows, mode, folder, "static").await
    }

    /// On Spark only, which stages these writes itself.
    pub async fn to_partitions(&self, rows: Relation, folder: &Location) -> Result<()> {
        self.save_folder(rows, SaveMode::Overwrite, folder, "dynamic").await
    }

    /// The session's setting must not decide which partitions an overwrite deletes.
    async fn save_folder(
        &self,
        rows: Relation,
        mode: SaveMode,
        folder: &Location,
        scope: &str,
    ) -> Result<()> {
        let options = self.options.clone().with("partitionOverwriteMode", scope);
        let path = SaveType::Path(folder.for_writing(self.session.capabilities())?);
        Self { options, ..self.clone() }.send(rows, mode, Some(path)).await
    }

    pub async fn send(
        &self,
        rows: Relation,
        mode: SaveMode,
        save_type: Option<SaveType>,
    ) -> Result<()> {
        let write = proto::WriteOperation {
            input: Some(rows),
            source: self.format.clone(),
            mode: mode.into(),
            partitioning_columns: self.keys.clone(),
            options: self.options.to_proto(),
            save_type,
            ..Default::default()
        };
        self.session
            .command(proto::Command { command_type: Some(CommandType::WriteOperation(write)) })
            .await
    }
}
