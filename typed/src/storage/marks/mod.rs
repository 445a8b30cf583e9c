//! Marks: the hidden files which show that a folder belongs to a table format or a stream, or that
//! a write to it is unfinished.

mod committed;
mod described;
pub mod disk;
mod hidden;
pub mod journal;
mod record;
pub mod store;
mod table;

use std::collections::BTreeSet;

use colure_runtime::proto::{self};

pub use described::{BEING_CREATED, Description, column_list, name_parts, quoted_parts};
pub use journal::Entry;
use journal::{BESIDE, JOURNAL, Waiting};
pub use record::{Copying, Record};
pub use store::{Files, Store};
pub use table::{Commits, check_table, refresh_table};

use super::{Listing, Location, Options, limit, named_table};
use crate::{Error, ErrorKind, Result, Session};

/// A hidden folder that stays until a new table's log has its first commit. The data files of an
/// interrupted first write would otherwise pass for a plain dataset.
pub const UNBORN: &str = "_colure-new-table";
pub const STREAM_LOG: &str = "_spark_metadata";
/// A hidden folder with the id of the checkpoint whose stream writes there.
pub const STREAM_OWNER: &str = "_colure-stream";
/// Each hidden folder that shows a format whose log decides which files count, with that format's
/// name.
const LOGS: [(&str, &str); 5] = [
    ("_delta_log", "delta"),
    (".hoodie", "hudi"),
    (STREAM_LOG, "stream"),
    (STREAM_OWNER, "stream"),
    (UNBORN, UNBORN),
];

/// The hidden files in and around a dataset's folder.
pub struct Marks {
    base: Location,
    /// The path from `base` to the dataset's folder. It ends in a slash unless it is empty.
    prefix: String,
    files: Files,
}

impl Marks {
    /// Looks for journals and for the hidden folders `names`, in `folder` and its `subfolders`. If
    /// `folder` is a partition, it also looks in the folders above, up to the dataset's root.
    pub async fn of(
        store: &Store,
        folder: &Location,
        subfolders: &Files,
        names: &[&str],
    ) -> Result<Self> {
        let (mut base, mut path) = (folder.clone(), Vec::new());
        while let Some((parent, name)) =
            split(&base).filter(|_| path.first().is_none_or(|it: &String| it.contains('=')))
        {
            base = parent;
            path.insert(0, name);
        }
        let prefix: String = path.iter().map(|name| format!("{name}/")).collect();
        let above = (path.len().min(1)..=path.len()).map(|depth| path[..depth].join("/"));
        let roots: Files =
            above.chain(subfolders.iter().map(|it| format!("{prefix}{it}"))).collect();
        let (mut inside, mut beside) = (Vec::new(), Vec::new());
        for root in &roots {
            let within = |name: &&str| format!("{root}/{name}").trim_start_matches('/').to_owned();
            inside.extend(names.iter().chain([&JOURNAL]).map(within));
            let (parent, name) = root.split_at(root.rfind('/').map_or(0, |slash| slash + 1));
            beside.extend((!name.is_empty()).then(|| format!("{parent}{BESIDE}{name}/{JOURNAL}")));
        }
        let files = match store.files_in(&base, [&inside[..], &beside].concat()).await {
            // The user may have access to the dataset's folder only, so retry without the folders
            // beside it.
            Err(error) if store::is_final(&error) => store.files_in(&base, inside).await,
            listed => listed,
        };
        Ok(Self { base, prefix, files: files? })
    }

    /// As [`Self::of`], and also looks for the logs of table formats and streams.
    pub async fn with_logs(
        store: &Store,
        folder: &Location,
        subfolders: &Files,
        names: &[&str],
    ) -> Result<Self> {
        Self::of(store, folder, subfolders, &[names, &LOGS.map(|(log, _)| log)].concat()).await
    }

    pub fn entries(&self) -> Vec<Entry> {
        Entry::all_in(&self.base, &self.files)
    }

    /// Whether the dataset's own folder has files in the hidden folder `name`.
    pub fn has(&self, name: &str) -> bool {
        let start = format!("{}{name}/", self.prefix);
        self.files.iter().any(|file| file.starts_with(&start))
    }

    /// The format whose log governs these files, if any, and its root folder. Iceberg has no hidden
    /// folder, so it is recognised from the `visible` files.
    pub fn logged_format<'a>(
        &self,
        mut visible: impl Iterator<Item = &'a str>,
    ) -> Option<(&'static str, Location)> {
        let logged = LOGS.iter().find_map(|(log, format)| {
            let root =
                self.files.iter().find_map(|file| Some(file.split_once(&format!("{log}/"))?.0))?;
            Some((*format, self.base.join(root)))
        });
        let is_iceberg =
            |file: &str| file.contains("metadata/") && file.ends_with(".metadata.json");
        logged
            .or_else(|| visible.any(is_iceberg).then(|| ("iceberg", self.base.join(&self.prefix))))
    }
}

/// Splits a folder's path into its parent and its name.
pub fn split(folder: &Location) -> Option<(Location, String)> {
    let parent = folder.sibling("")?;
    let parent = if parent.to_string().is_empty() { Location::literal(".") } else { parent };
    Some((parent, (*folder.segments().last()?).to_owned()))
}

/// What a folder in this format is, for a message.
pub fn described_as(format: &str) -> String {
    match format {
        "stream" => "the output of a Spark stream".to_owned(),
        UNBORN => "a Delta or Iceberg table whose first write has not finished".to_owned(),
        "delta" => "a Delta table".to_owned(),
        "iceberg" => "an Iceberg table".to_owned(),
        other => format!("a table in the format `{other}`"),
    }
}

/// Lists the files at a path, after waiting for any writer that is committing. It fails if reading
/// them would give wrong rows: they belong to a table format with a log, or a write was
/// interrupted.
pub async fn whole_listing(
    session: &Session,
    path: &Location,
    options: &Options,
) -> Result<Listing> {
    let waiting = Waiting::start();
    loop {
        let listed = Listing::to_read(session, path, options).await;
        let found = match &listed {
            Ok(listing) if listing.is_file() => Found::Whole,
            Ok(listing) => check_folder(session, listing, options).await?,
            // A write may have emptied the folder, and not filled it yet.
            Err(error) if error.error_class() == Some("PATH_NOT_FOUND") => {
                check_folder(session, &Listing::empty(path), options).await?
            }
            Err(_) => Found::Whole,
        };
        match found {
            Found::Writer(writer) => waiting.for_writer(&writer).await?,
            Found::Whole => return listed,
            Found::Stream => {
                return of_stream(session, listed.unwrap_or(Listing::empty(path)), options).await;
            }
        }
    }
}

enum Found {
    Whole,
    /// A live writer is committing to the folder.
    Writer(Entry),
    /// The output of a stream.
    Stream,
}

/// Narrows the engine's listing of a stream's folder to the files that the stream has committed.
async fn of_stream(session: &Session, listed: Listing, options: &Options) -> Result<Listing> {
    let (engine, path) = (session.capabilities(), &listed.location);
    let store = Store::new(session, path, options);
    // Spark looks for the log without unescaping the path, so it finds it only if nothing is
    // escaped.
    let is_plain = !path.is_pattern() && path.for_reading(engine)? == path.for_writing(engine)?;
    match engine.reads_stream_logs() {
        true if is_plain => Ok(listed),
        true if !store.is_own_disk => {
            let message = format!(
                "`{}` is the output of a stream, whose log Spark reads only for a path without `*?[]{{}}\\`",
                path.base()
            );
            Err(Error::new(ErrorKind::Analysis, message))
        }
        _ => committed::listing(&store, path, options).await,
    }
}

async fn check_folder(session: &Session, listing: &Listing, options: &Options) -> Result<Found> {
    let folder = listing.location.base();
    if folder.is_web() {
        return Ok(Found::Whole);
    }
    let store = Store::new(session, &folder, options);
    let (mut subfolders, mut visible) = (BTreeSet::new(), Vec::new());
    for file in &listing.files {
        let folders = file.folders.as_deref().unwrap_or_default();
        let plain = folders.iter().take_while(|name| !name.contains('=')).count();
        subfolders.extend((1..=plain).map(|depth| folders[..depth].join("/")));
        visible.extend((plain > 0).then(|| file.location.to_string()));
    }
    let marks = Marks::with_logs(&store, &folder, &subfolders, &[]).await?;
    let message = match marks.logged_format(visible.iter().map(String::as_str)) {
        Some(("stream", _)) if marks.has(STREAM_LOG) || marks.has(STREAM_OWNER) => {
            return Ok(Found::Stream);
        }
        Some(("stream", root)) => Some(format!(
            "`{root}` is the output of a Spark stream, and may hold files that were never committed: read that folder by itself"
        )),
        Some((UNBORN, root)) => Some(format!("`{root}` is {}", described_as(UNBORN))),
        Some((format, root)) => Some(format!(
            "`{root}` is {}, whose files include deleted rows: read it with `format({format:?}, path)`",
            described_as(format)
        )),
        None => None,
    };
    if let Some(message) = message {
        return Err(Error::new(ErrorKind::Analysis, message));
    }
    Ok(live_writer(&store, &marks).await?.map_or(Found::Whole, Found::Writer))
}

/// The writer that is committing now, if any. If there is none, it fails if an interrupted write
/// has left only part of its rows.
async fn live_writer(store: &Store, marks: &Marks) -> Result<Option<Entry>> {
    let entries = marks.entries();
    if let Some(writer) = entries.iter().find(|entry| entry.is_alive()) {
        return Ok(Some(writer.clone()));
    }
    for entry in entries {
        if !entry.record(store).await?.leaves_whole(&store.files(&entry.dataset).await?) {
            let message = format!(
                "a write to `{}` was interrupted, so it holds part of its rows. The next write to it \
                 finishes or undoes that one: run the write again, or append no rows",
                entry.dataset
            );
            return Err(Error::new(ErrorKind::Conflict, message));
        }
    }
    Ok(None)
}

/// Whether the catalog's table has a row.
pub async fn has_rows(session: &Session, name: &str) -> Result<bool> {
    has_any(session, named_table(name, &Options::default())).await
}

/// Whether a relation has a row.
pub async fn has_any(session: &Session, rows: proto::Relation) -> Result<bool> {
    let first = limit(rows, 1);
    let counts = futures::TryStreamExt::try_fold(session.batches(first), 0, |count, batch| {
        std::future::ready(Ok(count + batch.num_rows()))
    });
    Ok(counts.await? > 0)
}
