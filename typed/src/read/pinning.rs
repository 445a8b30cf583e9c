//! What a source does to keep its scans to the files that it has checked. [`Checked`] says why.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use colure_runtime::proto::Relation;

use super::Reader;
use super::files::{File, Files};
use crate::Result;
use crate::storage::{Checked, Listing, Named, View, changed};

/// How the scans of some files are kept to them. Without any, each file is named to the engine.
#[derive(Default)]
pub(super) struct Pins {
    views: Vec<View>,
    /// Whether the engine lists the folders anew for each query.
    are_relisted: bool,
}

impl Files<'_> {
    /// What a source reads in place of `scan`, the scan of `group`. It fails with [`changed`] if
    /// the engine has found other files than those that were checked.
    pub async fn pinned(&self, scan: Relation, group: &[&File]) -> Result<Relation> {
        let is_of_folder =
            !self.listings.iter().all(Listing::is_file) && self.are_scanned_as_listed(group);
        let Some(pins) = self.pins.as_ref().filter(|_| is_of_folder) else { return Ok(scan) };
        let pins = || pins.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.engine().pins_files_of_views() {
            pins().are_relisted = true;
            return Ok(scan);
        }
        let view = View::create(&self.reader.session, scan).await?;
        let rows = view.relation();
        let found = self.reader.session.connection().input_files(rows.clone()).await?;
        let checked = HashSet::<_>::from_iter(self.listings.iter().flat_map(Listing::urls));
        if checked != found.iter().map(String::as_str).collect() {
            return Err(changed(&self.listings[0].location));
        }
        pins().views.push(view);
        Ok(rows)
    }
}

impl Reader {
    /// Gathers what the scans of `sets` rely on. It fails with [`changed`] if a listing was not
    /// whole.
    pub(super) async fn gather_pins(
        &self,
        sets: Vec<Files<'_>>,
        names_files: &Arc<AtomicBool>,
    ) -> Result<Checked> {
        let names_files = names_files.clone();
        let mut checked = Checked { names_files, ..Checked::nothing(&self.session, &self.options) };
        for set in sets {
            let pins = set.pins.map(Mutex::into_inner).and_then(Result::ok).unwrap_or_default();
            if pins.are_relisted {
                checked.relisted.extend(set.listings.iter().cloned());
            } else if pins.views.is_empty() {
                checked.named.extend(set.listings.iter().map(|listing| self.named(listing)));
            }
            checked.views.extend(pins.views);
        }
        // An engine that fails for a missing file needs no second look after the query.
        if self.session.capabilities().fails_to_list_absent_paths() {
            let named = std::mem::take(&mut checked.named);
            self.confirm_folders(named.iter().map(|named| &*named.0).collect()).await?;
        }
        Ok(checked)
    }

    /// Fails with [`changed`] if the listing of one of these folders is no longer whole.
    pub(super) async fn confirm_folders(&self, listings: Vec<&Listing>) -> Result<()> {
        let folders = listings.into_iter().filter(|listing| !listing.is_file());
        let folders = Vec::from_iter(folders.map(|listing| self.named(listing)));
        Named::confirm_all(&self.session, &folders).await
    }

    fn named(&self, listing: &Listing) -> Named {
        Named(Arc::new(listing.clone()), self.options.clone())
    }
}
