//! File operations where a dataset lives.
//!
//! On a local engine's disk, the program does them itself. Anywhere else it must ask the engine,
//! and Spark Connect has only reads and writes, so each operation is built from one of those.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::command::CommandType;
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::write_operation::{SaveMode, SaveType};
use colure_runtime::proto::{self, Relation};
use futures::{StreamExt, TryStreamExt, stream};
use percent_encoding::percent_decode_str;

use super::disk;
use crate::dataset::collect;
use crate::plan::relation;
use crate::storage::{Location, Options, project, scan};
use crate::{Error, ErrorKind, Result, Session};

/// Paths of files, relative to a folder. The empty path says that the folder is itself a file.
pub type Files = BTreeSet<String>;

/// How many requests to the engine run side by side.
pub const AT_ONCE: usize = 8;

/// A committer class that does not exist, used to delete a path. An overwrite in Spark deletes its
/// target and then fails to load this class, so it runs no job and leaves no folder.
const NO_COMMITTER: &str = "colure.DeleteThePathAndStopOnPurpose";
const COMMITTER: &str = "spark.sql.sources.outputCommitterClass";
const COMMITTER_FACTORY: &str = "mapreduce.outputcommitter.factory.class";

/// The option that chooses Hadoop's classic committer over an object store's own.
pub const RENAMING_COMMITTER: (&str, &str) =
    (COMMITTER_FACTORY, "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitterFactory");

#[derive(Clone)]
pub struct Store {
    pub session: Session,
    /// The user's options that concern the file system, such as credentials.
    pub options: Options,
    /// Whether the program shares the engine's disk, and the dataset is on it.
    pub is_own_disk: bool,
}

impl Store {
    pub fn new(session: &Session, dataset: &Location, options: &Options) -> Self {
        let is_own_disk = session.is_local() && dataset.on_disk().is_some();
        Self { session: session.clone(), options: options.of_file_system(), is_own_disk }
    }

    fn own_path(&self, location: &Location) -> Option<PathBuf> {
        location.on_disk().filter(|_| self.is_own_disk).map(Path::to_owned)
    }

    /// The files below a folder that are not hidden.
    pub async fn files(&self, folder: &Location) -> Result<Files> {
        if let Some(path) = self.own_path(folder) {
            return disk::run(path, disk::visible_files).await;
        }
        let path = folder.for_reading(self.session.capabilities())?;
        Ok(self.list(vec![path]).await?.iter().filter_map(|file| below(folder, file)).collect())
    }

    /// The files in some folders below `base`, which may be hidden or absent, in one request.
    pub async fn files_in(&self, base: &Location, folders: Vec<String>) -> Result<Files> {
        if let Some(path) = self.own_path(base) {
            return disk::run(path, move |base| disk::files_in(base, &folders)).await;
        }
        let engine = self.session.capabilities();
        let each = |folder: &String| base.join(folder).join("").for_reading(engine);
        let requests = match engine.fails_to_list_absent_paths() {
            // Hadoop's patterns cannot match a name with a colon, so list each folder separately.
            true if base.segments().concat().contains(':') || folders.concat().contains(':') => {
                folders.iter().map(|folder| Ok(vec![each(folder)?])).collect::<Result<_>>()?
            }
            true => vec![vec![base.join("").for_reading(engine)? + &alternatives(&folders)]],
            false => vec![folders.iter().map(each).collect::<Result<_>>()?],
        };
        let lists: Vec<_> = requests.into_iter().map(|paths| self.list(paths)).collect();
        let found: Vec<_> = stream::iter(lists).buffered(AT_ONCE).try_concat().await?;
        let relative = |file: &Location| {
            let inside = |it: &String| Some(format!("{it}/{}", below(&base.join(it), file)?));
            folders.iter().find_map(inside)
        };
        Ok(found.iter().filter_map(relative).collect())
    }

    /// Whether a stream's log exists at `log`, on an engine that hides it. Spark lists no files
    /// there, but does report whether the path exists.
    pub async fn hides_stream_log(&self, log: &Location) -> Result<bool> {
        let engine = self.session.capabilities();
        if self.is_own_disk || !engine.reads_stream_logs() {
            return Ok(false);
        }
        Ok(self.list_if_there(vec![log.for_reading(engine)?]).await?.is_some())
    }

    async fn list(&self, paths: Vec<String>) -> Result<Vec<Location>> {
        Ok(self.list_if_there(paths).await?.unwrap_or_default())
    }

    async fn list_if_there(&self, paths: Vec<String>) -> Result<Option<Vec<Location>>> {
        let options = self.options.clone().with("recursiveFileLookup", "true");
        let source = scan("binaryFile", paths, &options, &[]);
        match Box::pin(self.session.connection().input_files(source)).await {
            Err(error) if error.error_class() == Some("PATH_NOT_FOUND") => Ok(None),
            urls => Ok(Some(urls?.iter().map(|url| location_of(url)).collect())),
        }
    }

    /// Adds a file with this text to a folder. It appears whole or not at all.
    pub async fn put(&self, folder: &Location, text: String) -> Result<()> {
        if let Some(path) = self.own_path(folder) {
            return disk::run(path, move |folder| disk::put(folder, &text)).await;
        }
        self.put_by_engine(folder, &text, 1).await
    }

    /// Has the engine add `copies` such files, each from a task of its own.
    pub async fn put_by_engine(&self, folder: &Location, text: &str, copies: i32) -> Result<()> {
        self.write(texts(copies, text)?, SaveMode::Append, folder, []).await
    }

    /// The lines of the text files below a folder, in no order.
    pub async fn lines(&self, folder: &Location) -> Result<Vec<String>> {
        if let Some(path) = self.own_path(folder) {
            return disk::run(path, disk::lines).await;
        }
        let path = folder.join("").for_reading(self.session.capabilities())?;
        let options = self.options.clone().with("recursiveFileLookup", "true");
        let lines = project(scan("text", vec![path], &options, &[]), vec![lower::column("value")]);
        match collect(&self.session, lines).await {
            Err(error) if is_final(&error) && self.files(folder).await?.is_empty() => Ok(vec![]),
            lines => lines,
        }
    }

    /// The lines of these text files, in no order.
    pub async fn lines_of(&self, files: &[Location]) -> Result<Vec<String>> {
        if self.is_own_disk || files.is_empty() {
            let mut lines = Vec::new();
            for path in files.iter().filter_map(|file| self.own_path(file)) {
                lines.extend(disk::run(path, disk::text).await?.lines().map(String::from));
            }
            return Ok(lines);
        }
        let paths = files.iter().map(|file| file.for_reading(self.session.capabilities()));
        let source = scan("text", paths.collect::<Result<_>>()?, &self.options, &[]);
        collect(&self.session, project(source, vec![lower::column("value")])).await
    }

    /// Deletes a folder with all that it holds. On an engine with Hadoop's committers, `location`
    /// may also be a single file.
    pub async fn remove(&self, location: &Location) -> Result<()> {
        if let Some(path) = self.own_path(location) {
            return disk::run(path, disk::remove).await;
        }
        let stop = [(COMMITTER, NO_COMMITTER), (COMMITTER_FACTORY, NO_COMMITTER)];
        let stop = stop.into_iter().filter(|_| self.session.capabilities().has_hadoop_committers());
        match self.write(texts(0, "")?, SaveMode::Overwrite, location, stop).await {
            Err(error) if error.to_string().contains(NO_COMMITTER) => Ok(()),
            outcome => outcome,
        }
    }

    /// Deletes files of a folder.
    pub async fn remove_files(&self, folder: &Location, files: Files) -> Result<()> {
        if let Some(path) = self.own_path(folder) {
            return disk::run(path, move |folder| disk::remove_files(folder, &files)).await;
        }
        let locations: Vec<_> = files.iter().map(|file| folder.join(file)).collect();
        let removals: Vec<_> = locations.iter().map(|file| self.remove(file)).collect();
        stream::iter(removals).buffer_unordered(AT_ONCE).try_collect().await
    }

    /// Moves the contents of `staged` into `folder`. `staged` must be
    /// `_temporary/{attempt}/{any name}` in that folder, where Hadoop's committer looks for a job's
    /// finished tasks. An empty job with that attempt number then commits the files as its own.
    pub async fn move_up(&self, folder: &Location, staged: &Location, attempt: u32) -> Result<()> {
        if let Some((folder, staged)) = self.own_path(folder).zip(self.own_path(staged)) {
            return disk::run(folder, move |folder| disk::move_files(&staged, folder)).await;
        }
        let attempt = attempt.to_string();
        let committer = [
            (COMMITTER, "org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter"),
            RENAMING_COMMITTER,
            ("mapreduce.job.application.attempt.id", &attempt),
            ("mapreduce.fileoutputcommitter.algorithm.version", "1"),
            // Skip the clean-up, which would delete other writers' files in `_temporary`.
            ("mapreduce.fileoutputcommitter.cleanup.skipped", "true"),
        ];
        self.write(texts(0, "")?, SaveMode::Append, folder, committer).await
    }

    async fn write<'a>(
        &self,
        (rows, keys): (Relation, Vec<String>),
        mode: SaveMode,
        folder: &Location,
        options: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<()> {
        let options = self.options.clone().with_all(options).with_all([
            ("partitionOverwriteMode", "static"),
            ("mapreduce.fileoutputcommitter.marksuccessfuljobs", "false"),
        ]);
        let write = proto::WriteOperation {
            input: Some(rows),
            source: Some("text".into()),
            mode: mode.into(),
            partitioning_columns: keys,
            options: options.to_proto(),
            save_type: Some(SaveType::Path(folder.for_writing(self.session.capabilities())?)),
            ..Default::default()
        };
        let command_type = Some(CommandType::WriteOperation(write));
        self.session.command(proto::Command { command_type }).await
    }
}

/// Whether the error is a definite answer, so that the failed request is no longer running. After a
/// lost connection or a cancellation, it may still be.
pub fn is_final(error: &Error) -> bool {
    !matches!(error.kind(), ErrorKind::Connection | ErrorKind::Cancelled)
}

/// The location of a file, from the percent-encoded URL by which an engine lists it.
pub fn location_of(url: &str) -> Location {
    Location::literal(&percent_decode_str(url).decode_utf8_lossy())
}

/// The path from `folder` to `file`. The folder may be relative to a place that only the engine
/// knows.
fn below(folder: &Location, file: &Location) -> Option<String> {
    let (folder, file) = (folder.segments(), file.segments());
    let mut starts = [0].into_iter().chain((1..=file.len()).rev());
    let start = starts.find(|start| file[*start..].starts_with(&folder))?;
    Some(file[start + folder.len()..].join("/"))
}

/// A Hadoop pattern that matches just these paths.
fn alternatives(paths: &[String]) -> String {
    let escape = |character: char| {
        r"\*?[]{},".contains(character).then_some('\\').into_iter().chain([character])
    };
    // Hadoop takes one level of escapes off when it expands the alternatives.
    let escaped = |path: &String| path.chars().flat_map(escape).flat_map(escape).collect();
    format!("{{{}}}", paths.iter().map(escaped).collect::<Vec<String>>().join(","))
}

/// A relation of `count` rows that hold `text`, and the columns to partition its write by. With no
/// rows it has a partition column, since Spark would otherwise write an empty file.
fn texts(count: i32, text: &str) -> Result<(Relation, Vec<String>)> {
    let (end, num_partitions) = (count.into(), Some(count.max(1)));
    let range = proto::Range { end, step: 1, num_partitions, ..Default::default() };
    let keys = if count == 0 { vec!["key".to_owned()] } else { Vec::new() };
    let text = Lowerer::standalone(&Expr::from(text))?;
    let names = keys.iter().map(String::as_str).chain(["value"]);
    let columns = names.map(|name| lower::alias(text.clone(), name)).collect();
    Ok((project(relation(RelType::Range(range)), columns), keys))
}
