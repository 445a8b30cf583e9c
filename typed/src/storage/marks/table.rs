//! What a reader of a catalog's table must know about the writes to it.
//!
//! The engine lists a table's files by itself, at a moment that the client cannot see. So each
//! write leaves a new mark in the journal before it changes a file, and a reader compares the
//! journal before and after its query.

use super::journal::{JOURNAL, Waiting};
use super::{Description, Entry, Files, Marks, Store, has_rows, live_writer, quoted_parts, store};
use crate::storage::{FILE_FORMATS, Location, Options, changed};
use crate::{Error, ErrorKind, Result, Session};

/// The folder in the journal whose one file gets a new name with each commit.
const LAST_COMMIT: &str = "last";

/// The journal of a table of plain files, at a moment when no writer was committing.
#[derive(Clone)]
pub struct Commits {
    store: Store,
    folder: Location,
    files: Files,
}

impl Commits {
    /// Tells readers that the writer of `entry` is about to change the table's files.
    pub async fn announce(store: &Store, entry: &Entry) -> Result<()> {
        let mark = entry.home.join(JOURNAL).join(LAST_COMMIT);
        store.remove(&mark).await?;
        store.put(&mark, entry.id.clone()).await
    }

    /// Waits for any writer that is committing. `known` is the journal as it was at an earlier such
    /// moment.
    async fn settled(store: Store, folder: Location, mut known: Files) -> Result<Self> {
        let waiting = Waiting::start();
        loop {
            let marks = Marks::of(&store, &folder, &Files::new(), &[]).await?;
            match live_writer(&store, &marks).await? {
                Some(writer) => waiting.for_writer(&writer).await?,
                None if marks.files == known => return Ok(Self { store, folder, files: known }),
                // One listing may show a writer's mark and yet miss its entry, so look again.
                None => known = marks.files,
            }
        }
    }

    /// Whether Colure has ever written the table.
    pub fn exist(&self) -> bool {
        !self.files.is_empty()
    }

    /// Fails with [`changed`] if a write has begun to commit since.
    pub async fn confirm(&self) -> Result<()> {
        let now = Marks::of(&self.store, &self.folder, &Files::new(), &[]).await?;
        if now.files == self.files {
            return Ok(());
        }
        let advice = "a table that is written more often than a query takes needs Delta or Iceberg";
        Err(changed(&self.folder).map_message(|text| format!("{text}: {advice}")))
    }
}

/// Fails if a write to the catalog's table is unfinished. For a table of plain files, it has the
/// engine see the finished ones, and returns them.
pub async fn check_table(
    session: &Session,
    name: &str,
    options: &Options,
) -> Result<Option<Commits>> {
    let quoted = quoted_parts(name).join(".");
    let table = match Description::of(session, &quoted).await {
        // Leave the error to the read, whose message is better. Some readable tables cannot be
        // described.
        Err(error) if store::is_final(&error) => return Ok(None),
        described => described?,
    };
    let is_plain = table.format().is_some_and(|it| it == "hive" || FILE_FORMATS.contains(&&*it));
    let mut commits = None;
    if let Some(folder) = table.folder().filter(|_| is_plain) {
        let known = session.memory().journals.get(&quoted).cloned().unwrap_or_default();
        let store = Store::new(session, &folder, options);
        let now = Commits::settled(store, folder, known.clone()).await?;
        if now.files != known {
            refresh_table(session, &quoted).await?;
            session.memory().journals.insert(quoted, now.files.clone());
        }
        commits = Some(now);
    }
    if table.creator().is_some() && !has_rows(session, name).await? {
        let message = format!(
            "the write that created `{name}` has not finished. If it was interrupted, run it again"
        );
        return Err(Error::new(ErrorKind::Conflict, message));
    }
    Ok(commits)
}

/// Makes the engine forget the files that it has seen in the table with this quoted name.
pub async fn refresh_table(session: &Session, quoted: &str) -> Result<()> {
    match session.capabilities().caches_table_listings() {
        true => session.execute(format!("REFRESH TABLE {quoted}")).await,
        false => Ok(()),
    }
}
