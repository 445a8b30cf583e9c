//! Keeps a query to the files that were checked, although the engine lists a folder by itself.
//!
//! Naming every file would do that too, but is slow for many. Spark keeps the listing of a view, so
//! there the scan is made a view. Sail lists at each query, so the folder is listed again
//! afterwards, and the action is repeated with named files if it has changed. Sail also skips a
//! named file that is gone, which the same second listing shows. A catalog's table is watched
//! through its [`Commits`].

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use futures::{StreamExt, TryStreamExt, stream};

use super::marks::store::{AT_ONCE, is_final};
use super::marks::{Commits, Files, Store};
use super::{DataFile, Listing, Location, Options, View, names};
use crate::{Error, ErrorKind, Result, Session};

/// The class of the error that makes [`again_if_changed`] repeat an action.
const CHANGED: &str = "COLURE_FOLDER_CHANGED";
const ATTEMPTS: usize = 4;

/// What one inspection of a source has left for the queries that rely on it.
pub struct Checked {
    pub session: Session,
    pub options: Options,
    /// The views that the source's scans read.
    pub views: Vec<View>,
    /// The folders that the engine will list again.
    pub relisted: Vec<Listing>,
    /// The files that are named to an engine that would skip a missing one.
    pub named: Vec<Named>,
    pub table: Option<Commits>,
    /// Tells the source to name its files from now on.
    pub names_files: Arc<AtomicBool>,
}

impl Checked {
    /// An inspection that has left nothing to confirm.
    pub fn nothing(session: &Session, options: &Options) -> Self {
        Self {
            session: session.clone(),
            options: options.clone(),
            views: Vec::new(),
            relisted: Vec::new(),
            named: Vec::new(),
            table: None,
            names_files: Arc::default(),
        }
    }

    async fn confirm(&self) -> Result<()> {
        for before in &self.relisted {
            let now = Listing::of(&self.session, &before.location, &self.options).await?;
            if !now.urls().eq(before.urls()) {
                self.names_files.store(true, Relaxed);
                return Err(changed(&before.location));
            }
        }
        Named::confirm_all(&self.session, &self.named).await?;
        match &self.table {
            Some(commits) => commits.confirm().await,
            None => Ok(()),
        }
    }
}

/// A listing whose files a scan names one by one, and the options to list it with.
#[derive(Clone)]
pub struct Named(pub Arc<Listing>, pub Options);

impl Named {
    /// Fails with [`changed`] if a file is gone, or if a listing has only a part of some write.
    pub async fn confirm_all(session: &Session, all: &[Self]) -> Result<()> {
        let checks = Vec::from_iter(all.iter().map(|named| named.confirm(session)));
        stream::iter(checks).buffered(AT_ONCE).try_collect().await
    }

    async fn confirm(&self, session: &Session) -> Result<()> {
        let Self(before, options) = self;
        let (path, store) = (&before.location, Store::new(session, &before.location, options));
        // The program's own disk shows more quickly than the engine that nothing has changed.
        let own = Files::from_iter(before.files.iter().map(|file| file.names_below().join("/")));
        if store.is_own_disk && !path.is_pattern() && store.files(path).await? == own {
            return Ok(());
        }
        let now = Listing::of(session, path, options).await?;
        if stays_whole(before, &now) { Ok(()) } else { Err(changed(path)) }
    }
}

/// Whether every file is still there, and no other file of the same write has joined it. A whole
/// write can commit while a folder is being listed, which the journal then no longer shows. Files
/// of other writes do not matter, so a folder that keeps growing can be read.
fn stays_whole(before: &Listing, now: &Listing) -> bool {
    let write_of =
        |file: &DataFile| names::write_id(file.location.segments().last()?).map(String::from);
    let known = HashSet::<_>::from_iter(before.urls());
    let writes = HashSet::<_>::from_iter(before.files.iter().filter_map(write_of));
    let (kept, added): (Vec<_>, Vec<_>) = now.files.iter().partition(|it| known.contains(&*it.url));
    kept.len() == known.len()
        && added.into_iter().filter_map(write_of).all(|write| !writes.contains(&write))
}

/// The inspections of all the sources of a query. It must be kept until the query has run.
#[derive(Clone, Default)]
pub struct Checks(pub Vec<Arc<Checked>>);

impl Checks {
    /// Whether [`Self::confirm`] is apt to fail, so that the query's rows must be staged until it
    /// has passed. A table that Colure has never written is spared that.
    pub fn are_provisional(&self) -> bool {
        self.0.iter().any(|checked| {
            let is_written = checked.table.as_ref().is_some_and(Commits::exist);
            is_written || !checked.relisted.is_empty() || !checked.named.is_empty()
        })
    }

    /// The files that the engine would skip if they were gone.
    pub fn named(&self) -> Vec<Named> {
        self.0.iter().flat_map(|checked| checked.named.iter().cloned()).collect()
    }

    /// Fails if the engine may have found other files than those that were checked. Call it once
    /// the engine has answered the query, with rows or with an error.
    pub async fn confirm(&self) -> Result<()> {
        // Ask every source, even after a failure, so that each one learns to name its files.
        let checks = Vec::from_iter(self.0.iter().map(|checked| checked.confirm()));
        let outcomes: Vec<_> = stream::iter(checks).buffered(AT_ONCE).collect().await;
        outcomes.into_iter().collect()
    }

    /// The outcome of the query, if it is [confirmed](Self::confirm). An unchecked file may also be
    /// the cause of an error.
    pub async fn confirmed<T>(&self, outcome: Result<T>) -> Result<T> {
        if outcome.as_ref().err().is_none_or(is_final) {
            Box::pin(self.confirm()).await?;
        }
        outcome
    }

    /// Confirms a query whose rows have reached their target already, so that it cannot be
    /// repeated.
    pub async fn confirm_written(&self) -> Result<()> {
        Box::pin(self.confirm()).await.map_err(|error| {
            let message =
                format!("the rows are written, but may not be those of the query: {error}");
            Error::new(error.kind(), message).with_unknown_outcome(true)
        })
    }
}

/// The error for a folder that no longer holds what was listed. The action has had no effect.
pub fn changed(folder: &Location) -> Error {
    let message = format!("`{folder}` has changed during this query");
    Error::new(ErrorKind::Conflict, message)
        .with_retryable(true)
        .with_class(Some(CHANGED.to_owned()))
}

pub fn is_changed(error: &Error) -> bool {
    error.error_class() == Some(CHANGED)
}

/// Runs an action, and repeats it a few times while a folder changes under it.
pub async fn again_if_changed<T, F: Future<Output = Result<T>>>(
    action: impl Fn() -> F,
) -> Result<T> {
    for _ in 1..ATTEMPTS {
        match action().await {
            Err(error) if is_changed(&error) => tracing::debug!("{error}"),
            outcome => return outcome,
        }
    }
    action().await
}
