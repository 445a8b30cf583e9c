//! A table's earlier versions.

use chrono::{DateTime, SecondsFormat, Utc};
use colure_runtime::lower;

use super::{Format, Place};
use crate::dataset::collect;
use crate::storage::marks::{Description, Store};
use crate::storage::{Location, Options, project, scan};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset, TypedTable};

const DELTA_LOG: &str = "_delta_log";

impl<T: Row> TypedTable<T> {
    /// The current version: its number in Delta, and its snapshot's id in Iceberg.
    ///
    /// It fails with [`ErrorKind::Analysis`] for an Iceberg table that was never written to.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64, is_open: bool }
    /// # async fn job(table: TypedTable<Account>) -> colure::Result<()> {
    /// let before = table.version().await?;
    /// query!(table.delete(|a| !a.is_open)).await?;
    /// let deleted = table.at_version(before).await?.count().await? - table.count().await?;
    /// # Ok(()) }
    /// ```
    pub async fn version(&self) -> Result<i64> {
        let message = || format!("`{}` has no version yet", self.place.shown);
        let found = Box::pin(self.place.version(self.session())).await?;
        found.ok_or_else(|| Error::new(ErrorKind::Analysis, message()))
    }

    /// The rows of a [`version`](Self::version), whatever is committed later.
    ///
    /// It fails with the engine's error if the table does not have that version, and with
    /// [`ErrorKind::Schema`] if `T` does not fit its columns.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64 }
    /// # async fn job(table: TypedTable<Account>) -> colure::Result<()> {
    /// let first_rows = table.at_version(0).await?.collect().await?;
    /// # Ok(()) }
    /// ```
    pub async fn at_version(&self, version: i64) -> Result<TypedDataset<T>> {
        self.read_with("versionAsOf", version.to_string()).await
    }

    /// The rows of the last version that was committed at or before `time`, to the millisecond.
    ///
    /// It fails as [`at_version`](Self::at_version) does, and for a time before the first commit.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Account { id: i64 }
    /// # async fn job(table: TypedTable<Account>, now: DateTime<Utc>) -> colure::Result<()> {
    /// let yesterday = table.at_time(now - TimeDelta::days(1)).await?;
    /// # Ok(()) }
    /// ```
    pub async fn at_time(&self, time: DateTime<Utc>) -> Result<TypedDataset<T>> {
        // Get the current version first. Otherwise a commit made during the read could be returned
        // as if it were older than `time`.
        let current = self.version().await?;
        match self
            .read_with("timestampAsOf", time.to_rfc3339_opts(SecondsFormat::Millis, true))
            .await
        {
            Err(error) if error.error_class() == Some("DELTA_TIMESTAMP_GREATER_THAN_COMMIT") => {
                self.at_version(current).await
            }
            other => other,
        }
    }

    async fn read_with(&self, option: &str, value: String) -> Result<TypedDataset<T>> {
        let reader = self.session().read().option(option, value);
        match (&self.place.path, &self.place.folder) {
            (Some(_), Some(folder)) => reader.format("delta", folder.to_string()).await,
            _ => reader.table(&self.place.name).await,
        }
    }
}

impl Place {
    async fn version(&self, session: &Session) -> Result<Option<i64>> {
        #[derive(Row)]
        struct Commit {
            version: i64,
        }
        let tells_versions = !session.capabilities().hides_table_versions();
        match (self.format, &self.folder) {
            (Format::Delta, Some(folder)) if !tells_versions => last_commit(session, folder).await,
            (Format::Delta, _) => {
                let last = session.sql::<Commit>(format!("DESCRIBE HISTORY {} LIMIT 1", self.name));
                Ok(last.await?.first().await?.map(|commit| commit.version))
            }
            (Format::Iceberg, _) => {
                let description = Description::of(session, &self.name).await?;
                let property = |name: &str| {
                    let all = description.fact("Table Properties")?.split(['[', ',', ']']);
                    all.filter_map(|it| it.trim().split_once('='))
                        .find(|it| it.0 == name)
                        .map(|it| it.1)
                };
                match property("metadata_location").filter(|_| !tells_versions) {
                    Some(metadata) => current_snapshot(session, metadata).await,
                    None => Ok(property("current-snapshot-id").and_then(|id| id.parse().ok())),
                }
            }
        }
    }
}

/// The latest version of a Delta table, from its log, where each commit is a file `<version>.json`.
async fn last_commit(session: &Session, folder: &Location) -> Result<Option<i64>> {
    let store = Store::new(session, folder, &Options::default());
    let files = store.files(&folder.join(DELTA_LOG)).await?;
    Ok(files.iter().filter_map(|file| file.strip_suffix(".json")?.parse().ok()).max())
}

async fn current_snapshot(session: &Session, metadata: &str) -> Result<Option<i64>> {
    let file = scan("binaryFile", vec![metadata.to_owned()], &Options::default(), &[]);
    let content =
        collect::<Vec<u8>>(session, project(file, vec![lower::column("content")])).await?;
    let metadata: serde_json::Value =
        serde_json::from_slice(&content.concat()).map_err(|error| {
            Error::new(ErrorKind::Analysis, format!("a table's metadata is not JSON: {error}"))
        })?;
    Ok(metadata["current-snapshot-id"].as_i64().filter(|id| *id >= 0))
}
