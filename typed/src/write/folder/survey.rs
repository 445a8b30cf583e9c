//! What a folder holds before a write, and whether the write may go there.

use super::claim::Claim;
use super::{folder_of, fresh_id, name_of, partitions};
use crate::Result;
use crate::storage::marks::journal::Waiting;
use crate::storage::marks::{self, Entry, Files, Marks, Record, Store, disk};
use crate::storage::{Listing, Location, names};
use crate::write::request::Request;
use crate::write::route::Route;
use crate::write::{SaveMode, exists, refusal, untouched};

/// Hidden folders that mark a version-controlled directory. They are looked for by name, since the
/// engines' listings leave hidden names out.
const REPOSITORIES: [&str; 3] = [".git", ".hg", ".svn"];

pub(in crate::write) struct Survey {
    pub files: Files,
    pub is_marked_empty: bool,
    /// Whether the first write of a Delta or Iceberg table has started here, and not finished.
    pub is_unborn: bool,
    /// If the folder belongs to a format with a log, such as Delta: that format, and its root
    /// folder.
    pub log: Option<(&'static str, Location)>,
    repositories: Vec<String>,
}

impl Survey {
    /// Inspects the folder. It first waits for any writer that is committing, and finishes or
    /// undoes an interrupted write.
    pub async fn of(store: &Store, target: &Location) -> Result<Self> {
        let (waiting, none) = (Waiting::start(), Files::new());
        let names = [&REPOSITORIES[..], &[Listing::EMPTY_MARK]].concat();
        loop {
            let stream_log = target.join(marks::STREAM_LOG);
            let (is_stream, marks, files) = tokio::join!(
                store.hides_stream_log(&stream_log),
                Marks::with_logs(store, target, &none, &names),
                store.files(target)
            );
            let files = files?;
            if files.contains("") {
                return Err(refusal(format!(
                    "`{target}` is a file, and a write makes a folder of files: `export` makes one file"
                )));
            }
            let (marks, stream) = (marks?, is_stream?.then(|| ("stream", target.clone())));
            let Some(other) = marks.entries().into_iter().next() else {
                return Ok(Self {
                    is_marked_empty: marks.has(Listing::EMPTY_MARK),
                    is_unborn: marks.has(marks::UNBORN),
                    log: marks.logged_format(files.iter().map(String::as_str)).or(stream),
                    repositories: REPOSITORIES
                        .into_iter()
                        .filter(|name| marks.has(name))
                        .map(String::from)
                        .collect(),
                    files,
                });
            };
            if other.is_alive() {
                waiting.for_writer(&other).await?;
                continue;
            }
            let route = if other.is_beside() { Route::Copy } else { Route::Move };
            let own = Entry::new(&other.dataset, &other.home, &fresh_id());
            let claim =
                Claim::take(store, own, &Record::Nothing, route).await.map_err(untouched)?;
            claim.release().await.map_err(untouched)?;
            waiting.for_writer(&other).await?;
        }
    }

    /// Fails unless the request may write to this path.
    pub fn check(&self, target: &Location, mode: SaveMode, request: &Request) -> Result<()> {
        if let Some((format, root)) = &self.log {
            return Err(refusal(format!(
                "`{root}` is {}, so its readers would not see `{}` files that are put there: write \
                 in its own format, or to another path",
                marks::described_as(format),
                request.format
            )));
        }
        match mode {
            SaveMode::ErrorIfExists if self.is_marked_empty || !self.files.is_empty() => {
                Err(exists(target))
            }
            SaveMode::Overwrite => self.check_ownership(target, &request.format),
            _ => check_addition(target, &self.files, request),
        }
    }

    fn check_ownership(&self, target: &Location, format: &str) -> Result<()> {
        let is_own = |file: &str| {
            let (name, mut folders) = (name_of(file), folder_of(file).split_terminator('/'));
            folders.all(|folder| folder.contains('='))
                && (format_of(name) == Some(format) || is_a_part(name))
        };
        let foreign = self.files.iter().filter(|file| !is_own(file));
        let foreign: Files =
            foreign.chain(&self.repositories).map(|file| outermost_foreign(file)).collect();

        refuse_to_delete(target, &foreign, format)
    }
}

/// Fails if emptying these folders of a dataset would delete a hidden file that no engine has made.
pub(super) async fn check_hidden(
    store: &Store,
    target: &Location,
    folders: &Files,
    format: &str,
) -> Result<()> {
    const OF_ENGINES: [&str; 7] =
        ["_SUCCESS", "_temporary", "_colure", "_empty", "_started_", "_committed_", ".DS_Store"];
    let is_foreign = |name: &str| {
        disk::is_hidden(name)
            && !name.ends_with(".crc")
            && !OF_ENGINES.iter().any(|start| name.starts_with(start))
    };
    let files = match store.files_with_hidden(target).await {
        Ok(files) if !files.is_empty() => files,
        Err(error) if !marks::store::is_final(&error) => return Err(error),
        unlisted => {
            let cause = unlisted.err().map(|error| format!(" ({error})")).unwrap_or_default();
            return Err(refusal(format!(
                "this engine can only empty a whole folder, and it cannot tell which hidden files \
                 `{target}` holds{cause}. Write Delta, or accept with `.unguarded()` that they are deleted"
            )));
        }
    };
    let inside = |file: &String, folder: &String| match folder.is_empty() {
        true => Some(file.clone()),
        false => file.strip_prefix(&format!("{folder}/")).map(String::from),
    };
    let foreign = files.iter().filter(|file| {
        let below = folders.iter().find_map(|folder| inside(file, folder));
        below.is_some_and(|path| {
            path.split('/').find(|it| disk::is_hidden(it)).is_some_and(is_foreign)
        })
    });
    refuse_to_delete(target, &foreign.map(|file| outermost_foreign(file)).collect(), format)
}

fn refuse_to_delete(target: &Location, foreign: &Files, format: &str) -> Result<()> {
    if foreign.is_empty() {
        return Ok(());
    }
    let more = if foreign.len() > 5 { " and more" } else { "" };
    let some = Vec::from_iter(foreign.iter().take(5).map(|name| format!("`{name}`"))).join(", ");
    Err(refusal(format!(
        "`{target}` holds {some}{more}, which an overwrite would have to delete, and which is no \
         part of a `{format}` dataset: check the path, or move that away"
    )))
}

/// Fails if the request's files would differ from the existing `files` in format or partitioning.
pub(super) fn check_addition(target: &Location, files: &Files, request: &Request) -> Result<()> {
    let Request { format, keys, .. } = request;
    for file in files.iter().filter(|file| !disk::is_summary(name_of(file))) {
        // Any text format may be saved as `.txt`.
        let is_other = |other: &&str| {
            other != format && (*other != "text" || !["csv", "json"].contains(&&**format))
        };
        if let Some(other) = format_of(name_of(file)).filter(is_other) {
            return Err(refusal(format!(
                "`{}` is a `{other}` file, and `{format}` files beside it would make the folder unreadable",
                target.join(file)
            )));
        }
        let names: Vec<_> = partitions(file).map(|(name, _)| name).collect();
        if names != *keys || !keys.is_empty() && folder_of(file).split('/').count() != keys.len() {
            return Err(refusal(format!(
                "`{}` is partitioned by {names:?}, and this write by {keys:?}: make `partition_by` match, or overwrite it all",
                target.join(file)
            )));
        }
    }
    Ok(())
}

/// The format that a file's name shows.
pub(in crate::write) fn format_of(name: &str) -> Option<&'static str> {
    const COMPRESSIONS: [&str; 8] = ["gz", "bz2", "zst", "zstd", "xz", "lz4", "snappy", "deflate"];
    let name = name.to_lowercase();
    let mut extensions = name.split_once('.')?.1.rsplit('.');
    Some(match extensions.find(|extension| !COMPRESSIONS.contains(extension))? {
        "parquet" | "parq" | "pq" => "parquet",
        "csv" | "tsv" => "csv",
        "json" | "jsonl" | "ndjson" => "json",
        "arrow" | "feather" | "ipc" => "arrow",
        "orc" => "orc",
        "avro" => "avro",
        "xml" => "xml",
        "txt" => "text",
        _ => return None,
    })
}

/// Whether the name is one that Spark, Hive or Sail gives to the files of a dataset.
pub(super) fn is_a_part(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let is_of_sail = names::is_of_sail(stem) && format_of(name).is_some();
    names::is_of_spark(stem) || names::is_of_hive(name) || is_of_sail || disk::is_summary(name)
}

/// The path to show for a foreign file: its own, cut after the first name that is not a partition.
fn outermost_foreign(file: &str) -> String {
    let names: Vec<_> = file.split('/').collect();
    let depth = names.iter().position(|name| !name.contains('=')).unwrap_or(names.len() - 1);
    names[..=depth].join("/")
}
