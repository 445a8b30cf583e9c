//! The commit that moves staged files into their folder, and then deletes the old ones.
//!
//! The write counts as committed once all its files have arrived. Each step works on uniquely named
//! files, so a step that runs twice or late does no harm.

use std::time::Duration;

use super::claim::Claim;
use super::{Staging, mark_empty};
use crate::Result;
use crate::storage::marks::store::is_final;
use crate::storage::marks::{Entry, Files, Record, Store};
use crate::storage::{Location, changed};
use crate::write::{conflict, refusal, unsettled};

/// How long to let an object store finish the copies that a move has started.
const COPYING: Duration = Duration::from_secs(2);

pub(super) enum Settled {
    Done,
    Undone,
    /// Another writer has finished or undone this write, and may have replaced its files since.
    ByAnother,
}

pub(super) async fn commit(claim: &Claim, staging: &Staging, old: &Files) -> Result<()> {
    let (store, entry) = (claim.store(), claim.entry());
    let moved = match staging.files.is_empty() {
        true => Ok(()),
        false => store.move_up(&entry.dataset, &staging.folder(), staging.attempt()).await,
    };
    if let Some(lost) = moved.as_ref().err().filter(|error| !is_final(error)) {
        return Err(unsettled(lost.clone()));
    }
    match settle(entry, staging, &staging.files, old).await.map_err(unsettled)? {
        Settled::Done => Ok(()),
        Settled::Undone => {
            let Err(cause) = moved else { return Err(conflict(&entry.dataset)) };
            // Some object stores go on listing the deleted work folder of the job that staged the
            // files, and may drop it in the middle of the move. The failed move has deleted the
            // staged files, so the write must start over.
            let error = match cause.to_string().contains(&staging.work_folder()) {
                true => changed(&staging.folder()),
                false => conflict(&entry.dataset),
            };
            Err(error.map_message(|text| format!("{text}, or its files cannot be moved: {cause}")))
        }
        Settled::ByAnother => Err(unsettled(conflict(&entry.dataset))),
    }
}

/// Finishes the write if all its files have arrived, and otherwise undoes it.
pub(super) async fn settle(
    entry: &Entry,
    staging: &Staging,
    new: &Files,
    old: &Files,
) -> Result<Settled> {
    let (store, dataset) = (&staging.store, &entry.dataset);
    let mut files = store.files(dataset).await?;
    if !new.is_subset(&files) {
        // A move may still be running. Deleting the staged files ensures that no more of them
        // arrive.
        staging.destroy().await?;
        if dataset.to_string().contains("://") {
            tokio::time::sleep(COPYING).await;
        }
        files = store.files(dataset).await?;
    }
    if new.is_subset(&files) {
        if files.is_subset(old) {
            mark_empty(store, dataset).await?;
        }
        return remove(store, dataset, old & &files).await.map(|()| Settled::Done);
    }
    // If the record is gone, another writer has settled this write. A missing file may then have
    // arrived and been replaced, so nothing can be undone safely.
    if entry.record(store).await? == Record::Nothing {
        return Ok(Settled::ByAnother);
    }
    remove(store, dataset, new & &files).await.map(|()| Settled::Undone)
}

async fn remove(store: &Store, dataset: &Location, files: Files) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    if !store.is_own_disk && !store.session.capabilities().has_hadoop_committers() {
        return Err(refusal(format!(
            "a write to `{dataset}` was interrupted, and this engine cannot delete single files to \
             mend it: write to it once from Spark or from a local session"
        )));
    }
    store.remove_files(dataset, files.clone()).await?;
    match store.files(dataset).await?.intersection(&files).next() {
        Some(left) => Err(refusal(format!("the engine has not deleted `{}`", dataset.join(left)))),
        None => Ok(()),
    }
}
