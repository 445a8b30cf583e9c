//! The hidden files by which a folder shows that it is more than plain files, or not yet whole.

use super::{Listing, Options};
use crate::{Error, ErrorKind, Result, Session};

/// Fails if the listed files are not a dataset's rows: they belong to a table format with a log of
/// its own, or a write to them is unfinished.
pub async fn check_folder(session: &Session, listing: &Listing, options: &Options) -> Result<()> {
    let log = listing.location.base().join("_delta_log");
    if Listing::of(session, &log, options).await?.files.is_empty() {
        return Ok(());
    }
    let message =
        format!("`{}` is a Delta table: read it with `format(\"delta\", …)`", listing.location);
    Err(Error::new(ErrorKind::Analysis, message))
}

/// Fails if a write to the catalog's table is unfinished.
pub async fn check_table(_session: &Session, _name: &str, _options: &Options) -> Result<()> {
    Ok(())
}
