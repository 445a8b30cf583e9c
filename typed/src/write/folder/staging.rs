//! Staging: writing a query's rows to a hidden folder in or beside the target, before the commit.

use std::time::Duration;

use colure_runtime::proto::Relation;
use colure_runtime::proto::write_operation::SaveMode;
use colure_runtime::types::SqlField;
use futures::future::join_all;

use crate::storage::marks::journal::now;
use crate::storage::marks::store::is_final;
use crate::storage::marks::{self, Files, Store, disk};
use crate::storage::{Location, scan};
use crate::write::columns::Output;
use crate::write::request::{Request, count};
use crate::write::{conflict, refusal, untouched};
use crate::{Error, Result};

/// Hadoop's committer moves files only out of a folder with this name.
const TEMPORARY: &str = "_temporary";
/// The age after which another writer's staged files count as abandoned.
const STALE: Duration = Duration::from_secs(48 * 3600);
/// The time for the tasks of a cancelled query to stop.
const CANCELLING: Duration = Duration::from_secs(1);

/// A writer's id: the time in seconds, so that ids sort by age, and a random part.
pub(in crate::write) fn fresh_id() -> String {
    format!("{:011}_{:016x}", now().as_secs(), uuid::Uuid::new_v4().as_u64_pair().1)
}

/// One writer's staged files. Dropping it deletes them, unless [`Self::keep`] was called.
pub(in crate::write) struct Staging {
    pub store: Store,
    pub home: Location,
    pub id: String,
    /// The staged files, relative to [`Self::folder`].
    pub files: Files,
    /// Zero if the rows were not counted.
    pub rows: usize,
    /// The ids of other writers that have staged files here.
    others: Files,
    is_kept: bool,
}

impl Staging {
    pub fn new(store: &Store, home: &Location, id: &str) -> Self {
        let (store, home, id) = (store.clone(), home.clone(), id.to_owned());
        Self { store, home, id, files: Files::new(), rows: 0, others: Files::new(), is_kept: false }
    }

    /// A handle on another writer's staged files. Dropping it does not delete them.
    pub fn of_another(store: &Store, home: &Location, id: &str) -> Self {
        let mut staging = Self::new(store, home, id);
        staging.keep();
        staging
    }

    pub fn keep(&mut self) {
        self.is_kept = true;
    }

    /// The Hadoop job attempt number under which the files are staged. It is derived from the id,
    /// and is at least 1000 so that it cannot clash with a real job's.
    pub fn attempt(&self) -> u32 {
        let random = self.id.get(self.id.len().saturating_sub(7)..).unwrap_or_default();
        1000 + u32::from_str_radix(random, 16).unwrap_or_default()
    }

    fn attempt_folder(&self) -> Location {
        self.home.join(&format!("{TEMPORARY}/{}", self.attempt()))
    }

    pub fn folder(&self) -> Location {
        self.home.join(&self.relative_folder())
    }

    pub fn relative_folder(&self) -> String {
        format!("{TEMPORARY}/{}/rows", self.attempt())
    }

    /// The end of the path of the folder in which the job that stages the files keeps its own work.
    pub fn work_folder(&self) -> String {
        format!("{}/{TEMPORARY}", self.relative_folder())
    }

    /// A marker that is written before the rows, and whose absence shows that staged files were
    /// lost. Any other Spark job on the folder deletes all of `_temporary` when it ends, and
    /// Hadoop's committer would not notice.
    fn witness(&self) -> Location {
        self.witnesses().join(&self.id)
    }

    fn witnesses(&self) -> Location {
        self.home.join(TEMPORARY).join("writers")
    }

    /// Runs the query into the folder, and checks that all its rows are there.
    pub async fn fill(
        &mut self,
        request: &Request,
        output: Output,
        is_counted: bool,
    ) -> Result<()> {
        let (to, columns) = (request.path(&self.folder())?, output.columns_without(&request.keys));
        let write = request.send_observed(output.rows.clone(), SaveMode::ErrorIfExists, to);
        let staged = self.scan(request, "", &columns)?;
        self.fill_with(write, output, staged, is_counted).await
    }

    /// As [`Self::fill`], where `write` stores the rows and `staged` reads them back.
    pub async fn fill_with(
        &mut self,
        write: impl Future<Output = Result<Option<usize>>>,
        Output { rows: query, checks, .. }: Output,
        staged: Relation,
        is_counted: bool,
    ) -> Result<()> {
        let session = self.store.session.clone();
        self.store.put(&self.witness(), "A write is in progress.".into()).await?;
        let observed = match checks.confirmed(write.await).await {
            Err(error) if is_final(&error) && !self.list().await? => return Err(self.lost().await),
            observed => observed?,
        };
        if !self.list().await? {
            return Err(self.lost().await);
        }
        if !self.files.is_empty() && (is_counted || observed.is_some()) {
            self.rows = match count(&session, staged).await {
                Err(error) if is_final(&error) && !self.list().await? => {
                    return Err(self.lost().await);
                }
                rows => rows?,
            };
        }
        match observed {
            Some(rows) if rows == self.rows => Ok(()),
            Some(rows) => {
                check_shared(&self.store, &self.home).await?;
                let message = format!(
                    "the query gave {rows} rows, and the files that it wrote in `{}` hold {}",
                    self.home, self.rows
                );
                // With too few rows, another writer may have deleted the files but not yet the
                // witness.
                Err(match self.rows < rows {
                    true => conflict(&self.home).map_message(|text| format!("{text}: {message}")),
                    false => refusal(message),
                })
            }
            None if self.files.is_empty() && marks::has_any(&session, query).await? => {
                Err(self.lost().await)
            }
            None => check_shared(&self.store, &self.home).await,
        }
    }

    /// Lists the staged files and the other writers. Returns whether this writer's witness still
    /// exists.
    async fn list(&mut self) -> Result<bool> {
        self.files = self.store.files(&self.folder()).await?;
        let witnesses = self.store.files(&self.witnesses()).await?;
        let folders = witnesses.iter().filter_map(|file| Some(file.split_once('/')?.0));
        self.others = folders.filter(|name| started(name).is_some()).map(String::from).collect();
        Ok(self.others.remove(&self.id))
    }

    async fn lost(&self) -> Error {
        check_shared(&self.store, &self.home).await.err().unwrap_or_else(|| conflict(&self.home))
    }

    /// The staged rows below a subfolder, without their partitions' values.
    pub fn scan(
        &self,
        request: &Request,
        subfolder: &str,
        columns: &[SqlField],
    ) -> Result<Relation> {
        let folder = self.folder().join(subfolder).join("");
        let path = folder.for_reading(self.store.session.capabilities())?;
        Ok(scan(&request.format, vec![path], &request.reading_options(), columns))
    }

    /// Deletes the staged rows, so that nobody can move them into the target any more.
    pub async fn destroy(&self) -> Result<()> {
        self.store.remove(&self.attempt_folder()).await
    }

    /// Cleans up after an error that has left the target as it was.
    pub async fn discard(mut self, error: Error) -> Error {
        // Delete now only if the query is known to have ended. If it may still run, or the engine
        // is out of reach, `Drop` deletes the files later.
        if is_final(&error) || self.store.is_own_disk && !error.is_outcome_unknown() {
            self.remove(false).await;
        }
        untouched(error)
    }

    /// Deletes this writer's staged files, and the stale ones of other writers. After an overwrite
    /// it deletes those of all other writers, stale or not.
    pub async fn remove(&mut self, is_overwrite: bool) {
        self.keep();
        let is_swept =
            |id: &&String| is_overwrite || started(id).is_some_and(|at| at + STALE < now());
        let ids = self.others.iter().filter(is_swept).chain([&self.id]);
        let all: Vec<_> = ids.map(|id| Self::of_another(&self.store, &self.home, id)).collect();
        join_all(all.iter().map(Self::delete).collect::<Vec<_>>()).await;
    }

    async fn delete(&self) {
        let folders = [self.witness(), self.attempt_folder()];
        // Delete the witness first, so that its writer cannot mistake partly deleted rows for
        // complete.
        for folder in &folders {
            if let Err(error) = self.store.remove(folder).await {
                return tracing::warn!("cannot remove `{folder}`: {error}");
            }
        }
        tidy(&folders, &[self.witnesses(), self.home.join(TEMPORARY), self.home.clone()]);
    }
}

/// Removes the empty folders that an engine leaves on this machine's disk. The `own` folders belong
/// to one writer and are pruned recursively. A `shared` folder is removed only if it is empty.
pub(super) fn tidy(own: &[Location], shared: &[Location]) {
    own.iter().filter_map(Location::on_disk).for_each(disk::prune);
    for folder in shared.iter().filter_map(Location::on_disk) {
        std::fs::remove_dir(folder).ok();
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if !self.is_kept {
            let left = Self::of_another(&self.store, &self.home, &self.id);
            self.store.session.connection().runtime().spawn(async move {
                tokio::time::sleep(CANCELLING).await;
                left.delete().await;
            });
        }
    }
}

fn started(id: &str) -> Option<Duration> {
    id.split_once('_')?.0.parse().ok().map(Duration::from_secs)
}

/// Fails if `folder` is on a disk that a Spark cluster's executors do not share with its driver.
/// Spark would report a write there as a success, and the rows would be gone.
pub(in crate::write) async fn check_shared(store: &Store, folder: &Location) -> Result<()> {
    const TASKS: u8 = 16;
    if folder.to_string().contains("://") || !store.session.capabilities().has_hadoop_committers() {
        return Ok(());
    }
    let master = Box::pin(store.session.config("spark.master")).await?.unwrap_or_default();
    if master == "local" || master.starts_with("local[") {
        return Ok(());
    }
    let probe = Staging::of_another(store, folder, &fresh_id());
    let written = store.put_by_engine(&probe.witness(), "A test.", TASKS.into()).await;
    let found = store.files(&probe.witness()).await;
    probe.delete().await;
    written.map_err(untouched)?;
    if found?.len() == usize::from(TASKS) {
        return Ok(());
    }
    Err(refusal(format!(
        "the cluster's executors do not share `{folder}` with its driver, so rows written there \
         would be lost: use storage that all its hosts see, such as `s3a://…`"
    )))
}
