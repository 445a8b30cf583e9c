//! Keeps a query to the files that were checked, although the engine lists a folder by itself.
//!
//! Naming every file would do that too, but is slow for many. Spark keeps the listing of a view, so
//! there the scan is made a view. Sail lists at each query, so the folder is listed again
//! afterwards, and the action is repeated with named files if it has changed. Sail also skips a
//! named file that is gone, which the same second listing shows.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Listing, Location, Options, View};
use crate::{Error, ErrorKind, Result, Session};

/// The class of the error that makes [`again_if_changed`] repeat an action.
const CHANGED: &str = "COLURE_FOLDER_CHANGED";
const ATTEMPTS: usize = 4;

/// What one inspection of a source has left for the queries that rely on it.
pub struct Checked {
    pub session: Session,
    pub options: Options,
    /// The views that the source's scans read.
    pub _views: Vec<View>,
    /// The folders that the engine will list again.
    pub relisted: Vec<Listing>,
    /// The folders whose files are named to an engine that would skip a missing one.
    pub named: Vec<Listing>,
    /// Tells the source to name its files from now on.
    pub names_files: Arc<AtomicBool>,
}

/// The inspections of all the sources of a query. It must be kept until the query has run.
#[derive(Clone, Default)]
pub struct Checks(pub Vec<Arc<Checked>>);

impl Checks {
    /// Whether [`Self::confirm`] can fail, so that the query's rows must not be committed before
    /// it.
    pub fn are_provisional(&self) -> bool {
        self.0.iter().any(|checked| !checked.relisted.is_empty() || !checked.named.is_empty())
    }

    /// Fails if the engine may have found other files than those that were checked. Call it once
    /// the engine has answered the query, with rows or with an error.
    pub async fn confirm(&self) -> Result<()> {
        let mut outcome = Ok(());
        for checked in &self.0 {
            let list = |before: &Listing| {
                let folder = before.location.clone();
                async move { Listing::of(&checked.session, &folder, &checked.options).await }
            };
            for before in &checked.relisted {
                if !list(before).await?.urls().eq(before.urls()) {
                    checked.names_files.store(true, Relaxed);
                    outcome = Err(changed(&before.location));
                }
            }
            for before in &checked.named {
                let now = list(before).await?;
                let now = HashSet::<_>::from_iter(now.urls());
                if !before.urls().all(|url| now.contains(url)) {
                    outcome = Err(changed(&before.location));
                }
            }
        }
        outcome
    }

    /// The outcome of the query, if it is [confirmed](Self::confirm). An unchecked file may also be
    /// the cause of an error.
    pub async fn confirmed<T>(&self, outcome: Result<T>) -> Result<T> {
        if outcome.as_ref().err().is_none_or(super::marks::store::is_final) {
            Box::pin(self.confirm()).await?;
        }
        outcome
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
