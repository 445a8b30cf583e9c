//! What a source does to keep its scans to the files that it has checked. [`Checked`] says why.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use colure_runtime::proto::Relation;

use super::Reader;
use super::files::{File, Files};
use crate::Result;
use crate::storage::{Checked, Listing, View, changed};

/// How the scans of some files are kept to them. Without any, each file is named to the engine.
#[derive(Default)]
pub(super) struct Pins {
    views: Vec<View>,
    /// Whether the engine lists the folders anew for each query.
    are_relisted: bool,
}

impl Files<'_> {
    /// What a source reads in place of `scan`, the scan of `group`. It fails with [`changed`] if the
    /// engine has found other files than those that were checked.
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
    /// Gathers what the scans of `sets` rely on.
    pub(super) fn gather_pins(
        &self,
        sets: Vec<Files<'_>>,
        names_files: &Arc<AtomicBool>,
    ) -> Checked {
        let (mut views, mut relisted, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for set in sets {
            let pins = set.pins.map(Mutex::into_inner).and_then(Result::ok).unwrap_or_default();
            let folders = set.listings.iter().filter(|listing| !listing.is_file()).cloned();
            if pins.are_relisted {
                relisted.extend(folders);
            } else if !self.session.capabilities().fails_to_list_absent_paths() {
                named.extend(folders);
            }
            views.extend(pins.views);
        }
        let (session, options) = (self.session.clone(), self.options.clone());
        Checked {
            session,
            options,
            _views: views,
            relisted,
            named,
            names_files: names_files.clone(),
        }
    }
}
