//! Keeps a query to the files that were checked, although the engine lists a folder by itself.
//!
//! Naming every file would do that too, but is slow for many. Spark keeps the listing of a view, so
//! there the scan is made a view. Sail lists at each query, so the folder is listed again
//! afterwards, and the action is repeated with named files if it has changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{Listing, Options, View};
use crate::{Error, ErrorKind, Result, Session};

/// The class of the error that makes [`again_if_changed`] repeat an action.
const CHANGED: &str = "COLURE_FOLDER_CHANGED";

/// What one inspection of a source has left for the queries that rely on it.
pub struct Checked {
    pub session: Session,
    pub options: Options,
    /// The views that the source's scans read.
    pub _views: Vec<View>,
    /// The folders that the engine will list again.
    pub unpinned: Vec<Listing>,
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
        self.0.iter().any(|checked| !checked.unpinned.is_empty())
    }

    /// Fails if the engine may have found other files than those that were checked. Call it once
    /// the engine has answered the query, with rows or with an error.
    pub async fn confirm(&self) -> Result<()> {
        for Checked { session, options, unpinned, names_files, .. } in self.0.iter().map(|it| &**it)
        {
            for before in unpinned {
                let now = Listing::of(session, &before.location, options).await?;
                if !now.urls().eq(before.urls()) {
                    names_files.store(true, Relaxed);
                    let message = format!("`{}` has changed during this query", before.location);
                    let error = Error::new(ErrorKind::Conflict, message).with_retryable(true);
                    return Err(error.with_class(Some(CHANGED.to_owned())));
                }
            }
        }
        Ok(())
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

/// Runs an action until no folder changes under it. That ends, since each change makes one more
/// source name its files.
pub async fn again_if_changed<T, F: Future<Output = Result<T>>>(
    action: impl Fn() -> F,
) -> Result<T> {
    loop {
        match action().await {
            Err(error) if error.error_class() == Some(CHANGED) => tracing::debug!("{error}"),
            outcome => return outcome,
        }
    }
}
