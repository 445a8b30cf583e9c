//! Where the writers of a folder announce themselves.
//!
//! An entry is the folder `_colure/{writer's id}`. Each renewal of its lease adds a subfolder,
//! named for the time at which the lease then ends. One of those subfolders holds the writer's
//! [`Record`].

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use super::{Files, Record, Store};
use crate::storage::Location;
use crate::{Error, ErrorKind, Result};

pub const JOURNAL: &str = "_colure";
/// The prefix of the hidden folder beside a dataset. Writes that may empty the dataset's own folder
/// keep their journal there.
pub const BESIDE: &str = ".colure-";

/// How long to wait for a live writer.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Entry {
    /// The dataset that is being written.
    pub dataset: Location,
    /// The folder that holds this entry's journal and its staged rows.
    pub home: Location,
    pub id: String,
    /// The end of its last lease.
    until: Duration,
}

impl Entry {
    pub fn new(dataset: &Location, home: &Location, id: &str) -> Self {
        Self { dataset: dataset.clone(), home: home.clone(), id: id.into(), until: Duration::ZERO }
    }

    pub fn folder(&self) -> Location {
        self.home.join(JOURNAL).join(&self.id)
    }

    /// Whether the journal is beside the dataset, and not in it.
    pub fn is_beside(&self) -> bool {
        self.home.segments() != self.dataset.segments()
    }

    pub fn is_alive(&self) -> bool {
        now() < self.until
    }

    pub async fn record(&self, store: &Store) -> Result<Record> {
        Ok(Record::parse(&store.lines(&self.folder()).await?))
    }

    /// Finds the journal entries in a listing, whose `files` are relative to `base`.
    pub fn all_in(base: &Location, files: &Files) -> Vec<Self> {
        let mut entries = BTreeMap::new();
        for file in files {
            let names: Vec<_> = file.split('/').collect();
            let [home @ .., JOURNAL, id, until, _] = &names[..] else { continue };
            let Ok(until) = until.parse().map(Duration::from_millis) else { continue };
            let mut dataset = home.to_vec();
            if let Some(name) = dataset.last_mut() {
                *name = name.strip_prefix(BESIDE).unwrap_or(name);
            }
            let [dataset, place] = [&dataset[..], home].map(|names| base.join(&names.join("/")));
            let entry = entries.entry(*id).or_insert_with(|| Self::new(&dataset, &place, id));
            entry.until = entry.until.max(until);
        }
        entries.into_values().collect()
    }
}

/// The time since 1970.
pub fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Paces the polling for live writers: the pauses grow, and waiting fails after [`PATIENCE`].
pub struct Waiting {
    since: tokio::time::Instant,
}

impl Waiting {
    pub fn start() -> Self {
        Self { since: tokio::time::Instant::now() }
    }

    pub async fn for_writer(&self, entry: &Entry) -> Result<()> {
        let waited = self.since.elapsed();
        if waited > PATIENCE {
            let left = entry.until.saturating_sub(now()).as_secs();
            let message = format!(
                "another writer has held `{}` for over {PATIENCE:?}. If it has stopped, its hold ends in {left} s",
                entry.dataset
            );
            return Err(Error::new(ErrorKind::Conflict, message).with_retryable(true));
        }
        let pause = (waited / 4).clamp(Duration::from_millis(20), Duration::from_secs(1));
        tokio::time::sleep(pause).await;
        Ok(())
    }
}
