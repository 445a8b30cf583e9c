//! A folder of plain files, which nothing can replace in one step.
//!
//! The rows are first staged and checked. Then the writer locks the folder with a [`Claim`],
//! records in the journal what it is about to do, and does it. If it is interrupted, readers see
//! that record and fail, and the next writer finishes or undoes the work.

mod claim;
mod copy;
mod expectations;
mod moving;
mod staging;
mod survey;

use std::collections::BTreeSet;

use colure_runtime::types::SqlType;

use claim::Claim;
pub(super) use expectations::Expectations;
pub(super) use staging::{Staging, check_shared, fresh_id};
pub(super) use survey::{Survey, format_of};

use super::columns::Output;
use super::request::Request;
use super::route::{Intent, Route, Target};
use super::table::CatalogTable;
use super::{SaveMode, conflict, refusal, unsettled, untouched};
use crate::storage::marks::journal::BESIDE;
use crate::storage::marks::store::RENAMING_COMMITTER;
use crate::storage::marks::{self, Commits, Copying, Entry, Files, Record, Store};
use crate::storage::{Listing, Location, partition};
use crate::{Error, ErrorKind, Result};

/// Spark's own commit protocols. Under these, a write's options can choose Hadoop's committer.
const STANDARD_COMMITS: [&str; 2] = [
    "org.apache.spark.sql.execution.datasources.SQLHadoopMapReduceCommitProtocol",
    "org.apache.spark.internal.io.cloud.PathOutputCommitProtocol",
];

/// What kind of target a folder in this store is.
pub(super) async fn kind(store: &Store) -> Result<Target> {
    if store.is_own_disk {
        return Ok(Target::OwnDisk);
    }
    let protocol =
        match Box::pin(store.session.config("spark.sql.sources.commitProtocolClass")).await {
            // A managed service may hide the setting.
            Err(error) if marks::store::is_final(&error) => None,
            protocol => protocol?,
        };
    Ok(Target::Files {
        has_standard_commit: protocol.is_some_and(|it| STANDARD_COMMITS.contains(&&*it)),
    })
}

/// A write whose target has passed every check.
pub(super) struct Delivery {
    pub store: Store,
    pub target: Location,
    pub intent: Intent,
    pub route: Route,
    pub request: Request,
    pub key_types: Vec<SqlType>,
    /// The folder as it was when it was checked.
    pub found: Survey,
    /// The column checks to repeat at the commit, since another writer may add files meanwhile. It
    /// is `None` for a table, whose columns the catalog fixes.
    pub expected: Option<Expectations>,
    /// The table that the folder belongs to.
    pub table: Option<CatalogTable>,
}

impl Delivery {
    pub async fn run(self, output: Output) -> Result<usize> {
        let mut staging = Staging::new(&self.store, &self.home()?, &fresh_id());
        if let Err(error) = Box::pin(self.stage(&mut staging, output)).await {
            return Err(staging.discard(error).await);
        }
        // Commit in a spawned task, so that dropping this future cannot leave the folder half
        // written.
        let commit =
            self.store.session.connection().runtime().spawn(Box::pin(self.commit(staging)));
        commit.await.unwrap_or_else(|error| {
            Err(unsettled(
                Error::new(ErrorKind::Cancelled, format!("the write's {error}")).with_source(error),
            ))
        })
    }

    /// The folder for the journal and the staged rows. A copy may empty the target's folder, so it
    /// uses a hidden one beside it.
    fn home(&self) -> Result<Location> {
        match (self.route, marks::split(&self.target)) {
            (Route::Move, _) => Ok(self.target.clone()),
            (_, Some((parent, name))) => Ok(parent.join(&format!("{BESIDE}{name}"))),
            (_, None) => Err(refusal(format!(
                "a write to `{}` is prepared beside it, so the path must end in a folder's name",
                self.target
            ))),
        }
    }

    async fn stage(&self, staging: &mut Staging, output: Output) -> Result<()> {
        let Request { session, options, keys, .. } = &self.request;
        let mut request = self.request.clone();
        // Some stores cannot rename the files that S3A's magic committer leaves, so use Hadoop's
        // classic one. Its quicker algorithm, version 2, is safe because nothing uses the staged
        // files before they are counted.
        if self.target.to_string().starts_with("s3a://") {
            let quicker = ("mapreduce.fileoutputcommitter.algorithm.version", "2");
            request.options = request.options.with_all([RENAMING_COMMITTER, quicker]);
        }
        match (&self.table, self.route) {
            (Some(table), _) if table.needs_own_insert() => {
                table.stage(staging, &request, output).await
            }
            (_, Route::Move) => staging.fill(&request, output, self.intent.is_counted).await,
            _ => {
                let request = Request::new(session, "parquet", &options.of_file_system());
                staging.fill(&request.partitioned(keys), output, self.intent.is_counted).await
            }
        }
    }

    async fn commit(self, mut staging: Staging) -> Result<usize> {
        let (new, old) = (staging.files.clone(), self.replaced(&self.found.files, &staging.files));
        // Another writer finishes a recorded move if all its new files are present, which always
        // holds if there are none. So a write that only deletes may take effect even after an early
        // error.
        let only_deletes = self.route == Route::Move && new.is_empty() && !old.is_empty();
        let early = |error| if only_deletes { unsettled(error) } else { untouched(error) };
        let record = match self.route {
            Route::Move => Record::Move { new: new.clone(), old: old.clone() },
            _ => Record::Nothing,
        };
        let entry = Entry::new(&self.target, &staging.home, &staging.id);
        let claim = match Claim::take(&self.store, entry, &record, self.route).await {
            Ok(claim) => claim,
            Err(error) => return Err(early(staging.discard(error).await)),
        };
        let outcome = match self.check_again(claim.entry(), &new, &old).await {
            Ok(files) => self.replace(&claim, &staging, &files, &old).await,
            Err(error) => {
                claim.release().await.ok();
                return Err(early(staging.discard(error).await));
            }
        };
        // If the outcome is unknown, leave the journal entry and the staged rows for the next
        // writer.
        staging.keep();
        if !outcome.as_ref().is_err_and(Error::is_outcome_unknown) {
            claim.release().await.map_err(unsettled)?;
            staging.remove(outcome.is_ok() && self.intent.mode == SaveMode::Overwrite).await;
        }
        outcome.map(|()| staging.rows)
    }

    /// Repeats the checks while holding the claim, before any row changes, since another writer may
    /// have committed meanwhile. It then readies a table for the commit, and returns the folder's
    /// current files.
    async fn check_again(&self, entry: &Entry, new: &Files, old: &Files) -> Result<Files> {
        let files = self.store.files(&self.target).await?;
        let is_taken =
            self.intent.mode == SaveMode::ErrorIfExists && !files.is_subset(&self.found.files);
        if is_taken || self.replaced(&files, new) != *old || !files.is_disjoint(new) {
            return Err(conflict(&self.target));
        }
        let is_as_checked = !self.found.files.is_empty() && self.found.files.is_subset(&files);
        if let Some(expected) = self.expected.as_ref().filter(|_| !is_as_checked && files != *old) {
            survey::check_addition(&self.target, &files, &self.request)?;
            expected.check_append(&self.target, &files).await?;
        }
        let cleared = self.cleared(old);
        if self.empties_folders() && !cleared.is_empty() && !self.intent.is_unguarded {
            survey::check_hidden(&self.store, &self.target, &cleared, &self.request.format).await?;
        }
        if let Some(table) = &self.table {
            Commits::announce(&self.store, entry).await?;
            table.add_partitions(&folders(new), self.intent.mode).await?;
        }
        Ok(files)
    }

    async fn replace(
        &self,
        claim: &Claim,
        staging: &Staging,
        files: &Files,
        old: &Files,
    ) -> Result<()> {
        let new = &staging.files;
        if self.route == Route::Move {
            moving::commit(claim, staging, old).await?;
        } else {
            let filled = folders(new);
            let copying = Copying {
                format: self.request.format.clone(),
                options: self.request.options.of_format(),
                cleared: self.cleared(old),
                kept: files
                    .difference(old)
                    .filter(|it| filled.contains(folder_of(it)))
                    .cloned()
                    .collect(),
                filled,
            };
            copy::commit(claim, staging, &copying).await.map_err(unsettled)?;
        }
        if self.found.is_marked_empty && !new.is_empty() {
            self.store.remove(&self.target.join(Listing::EMPTY_MARK)).await.map_err(unsettled)?;
        }
        match &self.table {
            Some(table) => table.finish(&folders(new), self.intent.mode).await.map_err(unsettled),
            None => Ok(()),
        }
    }

    /// Whether the engine must empty whole folders, because it cannot delete a single file.
    fn empties_folders(&self) -> bool {
        self.route == Route::Copy && !self.store.session.capabilities().has_hadoop_committers()
    }

    /// The paths that a copy deletes to remove the `old` files: the files themselves, or their
    /// folders.
    fn cleared(&self, old: &Files) -> Files {
        match self.intent.mode {
            _ if !self.empties_folders() => old.clone(),
            SaveMode::Overwrite if !old.is_empty() => Files::from([String::new()]),
            _ => folders(old),
        }
    }

    /// Those of the folder's `files` that this write replaces with the `new` ones.
    fn replaced(&self, files: &Files, new: &Files) -> Files {
        // Programs differ in how they name a partition: `é` or `%C3%A9`, `1` or `01`.
        let identity = |file: &String| -> Vec<String> {
            let values = partitions(file).zip(&self.key_types);
            values.map(|((_, value), ty)| partition::identity(value, ty)).collect()
        };
        match self.intent.mode {
            SaveMode::ErrorIfExists | SaveMode::Append => Files::new(),
            SaveMode::Overwrite => files.clone(),
            SaveMode::OverwritePartitions => {
                let wanted: BTreeSet<_> = new.iter().map(identity).collect();
                files.iter().filter(|file| wanted.contains(&identity(file))).cloned().collect()
            }
        }
    }
}

/// Leaves the mark of a dataset without rows, by which a reader tells it from a mistyped path.
async fn mark_empty(store: &Store, dataset: &Location) -> Result<()> {
    store.put(&dataset.join(Listing::EMPTY_MARK), "This dataset has no rows.".into()).await
}

fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn name_of(file: &str) -> &str {
    file.rsplit_once('/').map_or(file, |(_, name)| name)
}

fn folders(files: &Files) -> Files {
    files.iter().map(|file| folder_of(file).to_owned()).collect()
}

/// The name and the still escaped value of each partition that a file is in.
pub(super) fn partitions(file: &str) -> impl Iterator<Item = (&str, &str)> {
    folder_of(file).split('/').filter_map(|folder| folder.split_once('='))
}
