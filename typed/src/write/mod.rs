//! Sinks.
//!
//! Both engines delete a target before they run the query that replaces it, and Sail leaves broken
//! files after a failure. So a write computes its rows in a hidden folder first, and touches the
//! target only once they are all there.

mod columns;
mod files;
mod local;
mod request;
mod staging;
mod table;
mod table_partitions;

use std::path::Path;

use colure_runtime::check::{Own, Token};
use colure_runtime::program::Program;
use colure_runtime::proto::Relation;
use colure_runtime::proto::write_operation::{SaveMode as EngineMode, SaveType};
use colure_runtime::types::Type;
use futures::FutureExt;

use request::Request;

use crate::plan::Plan;
use crate::storage::cells::Dialect;
use crate::storage::{FILE_FORMATS, Location, Options};
use crate::{Error, ErrorKind, Result, Row, Session, Translated, TypedDataset};

/// Formats that commit a write as a whole, or not at all.
const TRANSACTIONAL_FORMATS: [&str; 3] = ["delta", "iceberg", "hudi"];

/// What a write does when its target exists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SaveMode {
    /// Fails, and touches nothing.
    #[default]
    ErrorIfExists,
    /// Adds the rows.
    Append,
    /// Replaces all the rows, once the query has succeeded.
    Overwrite,
    /// Replaces the partitions that the query has rows for, and keeps the others.
    OverwritePartitions,
}

/// Writes a dataset to files or to a table, from [`TypedDataset::write`].
#[must_use]
pub struct Writer<T> {
    job: Job,
    row: std::marker::PhantomData<fn() -> T>,
}

/// A writer without its row type, so that its code is compiled once.
struct Job {
    session: Session,
    plan: std::sync::Arc<Plan>,
    ty: Type,
    mode: SaveMode,
    partition_by: Option<Program>,
    options: Options,
    csv: Dialect,
    table_format: Option<String>,
}

impl<T: Row> TypedDataset<T> {
    /// A writer of these rows.
    pub fn write(&self) -> Writer<T> {
        let (mode, partition_by, options, csv, table_format) = Default::default();
        let (session, plan, ty) = (self.session().clone(), self.plan().clone(), T::row_type());
        let job = Job { session, plan, ty, mode, partition_by, options, csv, table_format };
        Writer { job, row: std::marker::PhantomData }
    }
}

impl<T: Row> Writer<T> {
    /// Sets what happens when the target exists.
    pub fn mode(mut self, mode: SaveMode) -> Self {
        self.job.mode = mode;
        self
    }

    /// Puts the rows in a folder for each value of a field, or of a tuple of fields.
    pub fn partition_by<K: Row>(mut self, fields: impl Translated<(Own<T>,), K>) -> Self {
        self.job.partition_by = Some(Token::redeem(fields));
        self
    }

    /// Passes an option to the engine's writer, such as `compression`.
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.job.options = self.job.options.with(name, value);
        self
    }

    /// Sets the character between CSV cells, in place of the comma.
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.job.csv.delimiter = Some(delimiter);
        self
    }

    /// Sets the CSV cell for `None`, such as `\N`, in place of the empty cell.
    pub fn null_text(mut self, text: impl Into<String>) -> Self {
        self.job.csv.null_text = Some(text.into());
        self
    }

    /// Sets the format of a table that [`table`](Self::table) creates, in place of Parquet.
    pub fn table_format(mut self, name: impl Into<String>) -> Self {
        self.job.table_format = Some(name.into().to_ascii_lowercase());
        self
    }

    /// Writes a folder of Parquet files.
    pub async fn parquet(self, path: impl AsRef<Path>) -> Result<()> {
        self.format("parquet", path).await
    }

    /// Writes a folder of CSV files, each with a header.
    pub async fn csv(self, path: impl AsRef<Path>) -> Result<()> {
        self.format("csv", path).await
    }

    /// Writes a folder of JSON Lines files.
    pub async fn json(self, path: impl AsRef<Path>) -> Result<()> {
        self.format("json", path).await
    }

    /// Writes in any format that the engine has, such as `delta` or `orc`.
    pub async fn format(self, name: &str, path: impl AsRef<Path>) -> Result<()> {
        let target = Location::new(&self.job.session, path.as_ref(), ErrorKind::Write)?;
        let format = name.to_ascii_lowercase();
        match FILE_FORMATS.contains(&&*format) {
            true => self.job.write_files(&format, &target).boxed().await,
            false => self.job.write_other(&format, Some(&target)).boxed().await,
        }
    }

    /// Writes to a sink that has no path, such as `jdbc`, and is set up by its [options](Self::option).
    pub async fn sink(self, format: &str) -> Result<()> {
        self.job.write_other(&format.to_ascii_lowercase(), None).boxed().await
    }

    /// Creates a table in the catalog, or writes to its columns by name.
    pub async fn table(self, name: impl AsRef<str>) -> Result<()> {
        self.job.write_table(name.as_ref()).boxed().await
    }
}

impl Job {
    fn request(&self, format: &str, keys: &[String]) -> Result<Request> {
        let own = ["path", "partitionOverwriteMode"];
        self.options.refuse(
            &own,
            ErrorKind::Write,
            "the writer's methods set the target and the mode",
        )?;
        Ok(Request::new(&self.session, format, &self.options).partitioned(keys))
    }

    /// A format whose files Colure does not know, and so leaves to the engine.
    async fn write_other(&self, format: &str, target: Option<&Location>) -> Result<()> {
        let keys = self.keys()?;
        let request = self.request(format, &keys)?;
        let output =
            self.output(&mut |field, value| Ok(columns::for_engine(value, field, &keys, true)))?;
        let path =
            target.map(|target| target.for_writing(self.session.capabilities())).transpose()?;
        let save = async |rows: Relation, mode| {
            request.send(rows, mode, path.clone().map(SaveType::Path)).await
        };
        match (self.mode, target) {
            (SaveMode::ErrorIfExists, _) => {
                save(output.rows, EngineMode::ErrorIfExists).await.map_err(|error| {
                    let exists = error.to_string().contains("already exists");
                    if exists { refusal(error.to_string()) } else { error }
                })
            }
            (SaveMode::Append, _) => save(output.rows, EngineMode::Append).await,
            (SaveMode::Overwrite, _) if TRANSACTIONAL_FORMATS.contains(&format) => {
                save(output.rows, EngineMode::Overwrite).await
            }
            (SaveMode::Overwrite, _) => {
                let staging = match target {
                    Some(target) => self.stage_beside(target, output, &[]).await?,
                    None => self.stage_in_warehouse(output).await?,
                };
                let outcome = save(staging.rows()?, EngineMode::Overwrite).await;
                staging.finish(outcome).await
            }
            (SaveMode::OverwritePartitions, _) => Err(refusal(format!(
                "an engine may delete every partition of a `{format}` path when asked to overwrite \
                 some: write to it as a table"
            ))),
        }
    }
}

impl<T> std::fmt::Debug for Writer<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Job { mode, options, .. } = &self.job;
        formatter
            .debug_struct("Writer")
            .field("mode", mode)
            .field("options", options)
            .finish_non_exhaustive()
    }
}

fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Write, message)
}

fn exists(target: impl std::fmt::Display) -> Error {
    refusal(format!(
        "`{target}` already exists: set `.mode(SaveMode::Overwrite)` to replace it, or `SaveMode::Append` to add to it"
    ))
}
