//! A query's rows as Parquet in a hidden folder, from which the engine copies them to their target.

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::write_operation::SaveMode;
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::SqlField;

use super::columns::Output;
use super::request::Request;
use super::{Job, refusal};
use crate::connection::OUTCOME_UNKNOWN;
use crate::plan::relation;
use crate::storage::{Listing, Location, Options, project, scan};
use crate::{Error, ErrorKind, Result, Session};

/// The start of the name of a folder that holds a write in progress.
pub(super) const PREFIX: &str = ".colure-";

pub(super) struct Staging {
    session: Session,
    options: Options,
    pub folder: Location,
    /// Those in the files, without the partitions.
    columns: Vec<SqlField>,
}

impl Job {
    pub(super) async fn stage_beside(
        &self,
        target: &Location,
        output: Output,
        keys: &[String],
    ) -> Result<Staging> {
        let folder = target.sibling(&fresh_name()).ok_or_else(|| {
            refusal(format!("a write to `{target}` is prepared beside it, so the path must end in a folder's name"))
        })?;
        self.stage(folder, output, keys).await
    }

    pub(super) async fn stage_in_warehouse(&self, output: Output) -> Result<Staging> {
        let warehouse = self.session.config("spark.sql.warehouse.dir").await?;
        // Sail does not report its default.
        let warehouse = warehouse.unwrap_or_else(|| "spark-warehouse".to_owned());
        self.stage(Location::literal(&warehouse).join(&fresh_name()), output, &[]).await
    }

    async fn stage(&self, folder: Location, output: Output, keys: &[String]) -> Result<Staging> {
        let Output { rows, mut columns } = output;
        columns.retain(|column| !keys.iter().any(|key| **key == *column.name));
        let options = self.options.of_file_system();
        let request = Request::new(&self.session, "parquet", &options).partitioned(keys);
        let staging = Staging { session: self.session.clone(), options, folder, columns };
        match request.to_folder(rows, SaveMode::ErrorIfExists, &staging.folder).await {
            Ok(()) => Ok(staging),
            Err(error) => {
                // A write whose connection is lost may still be running, and the folder is out of reach.
                if error.kind() != ErrorKind::Connection {
                    staging.remove().await;
                }
                Err(untouched(error))
            }
        }
    }
}

impl Staging {
    pub fn rows(&self) -> Result<Relation> {
        self.rows_in(&self.folder)
    }

    pub fn rows_in(&self, folder: &Location) -> Result<Relation> {
        let path = folder.join("").for_reading(self.session.capabilities())?;
        Ok(scan("parquet", vec![path], &self.options, &self.columns))
    }

    pub async fn listing(&self) -> Result<Listing> {
        Listing::of(&self.session, &self.folder, &self.options).await
    }

    /// Removes the rows if they have reached their target, and otherwise says where they are.
    pub async fn finish(self, outcome: Result<()>) -> Result<()> {
        if outcome.is_ok() {
            self.remove().await;
        }
        outcome.map_err(|error| {
            let kept = format!(
                "The target may be incomplete, and the new rows are kept as Parquet in `{}`",
                self.folder
            );
            error.map_message(|text| format!("{text}. {kept}"))
        })
    }

    async fn remove(&self) {
        if let Err(error) = clear(&self.session, &self.folder, &self.options).await {
            tracing::warn!("cannot remove `{}`: {error}", self.folder);
        }
        // No engine removes the folder itself. A folder here with this unique name can only be it.
        if let Some(path) = self.folder.on_disk() {
            std::fs::remove_dir_all(path).ok();
        }
    }
}

/// An error while staging, whose effect on the target is not in doubt.
pub(super) fn untouched(error: Error) -> Error {
    error.map_message(|text| text.replace(OUTCOME_UNKNOWN, "The target is untouched"))
}

fn fresh_name() -> String {
    format!("{PREFIX}{}", uuid::Uuid::new_v4().simple())
}

/// Deletes a folder's files in the only way that the protocol has: by overwriting them with nothing.
pub(super) async fn clear(session: &Session, folder: &Location, options: &Options) -> Result<()> {
    let options = options.clone().with("mapreduce.fileoutputcommitter.marksuccessfuljobs", "false");
    // Without partitions, Spark would write a file for the schema.
    let request = Request::new(session, "parquet", &options).partitioned(&["key".to_owned()]);
    request.to_folder(texts(0, &["key", "value"])?, SaveMode::Overwrite, folder).await
}

/// Leaves the mark of a dataset without rows, if `folder` has no files.
pub(super) async fn mark_if_empty(
    session: &Session,
    folder: &Location,
    options: &Options,
) -> Result<()> {
    let options = options.of_file_system();
    if Listing::of(session, folder, &options).await?.exists(session, &options).await? {
        return Ok(());
    }
    let mark = folder.join(Listing::EMPTY_MARK);
    Request::new(session, "text", &options)
        .to_folder(texts(1, &["value"])?, SaveMode::Append, &mark)
        .await
}

fn texts(count: i64, columns: &[&str]) -> Result<Relation> {
    let range = proto::Range { end: count, step: 1, num_partitions: Some(1), ..Default::default() };
    let text = Lowerer::standalone(&Expr::from("This dataset has no rows."))?;
    let columns = columns.iter().map(|name| lower::alias(text.clone(), name));
    Ok(project(relation(RelType::Range(range)), columns.collect()))
}
