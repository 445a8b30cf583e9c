//! Lists the files that a stream has committed. Its folder may also hold files of interrupted
//! batches.

use std::collections::HashSet;

use super::{Files, STREAM_LOG, Store};
use crate::storage::{Listing, Location, Options};
use crate::{Error, ErrorKind, Result};

/// The files at `path` that the stream's log names. `path` is the stream's folder or a pattern in
/// it.
pub(super) async fn listing(store: &Store, path: &Location, options: &Options) -> Result<Listing> {
    let folder = path.base();
    let damaged = |why: &str| {
        Error::new(ErrorKind::Analysis, format!("`{folder}` is the output of a stream, and {why}"))
    };
    let entries = store.files_in(&folder, vec![STREAM_LOG.to_owned()]).await?;
    let entries = current(&entries).ok_or_else(|| damaged("its log has a gap"))?;
    let entries = Vec::from_iter(entries.iter().map(|name| folder.join(name)));
    // Compare by file name alone: names are unique, and the folder may have moved since it was
    // logged.
    let mut names = HashSet::new();
    for line in store.lines_of(&entries).await? {
        if line != "v1" {
            let name = file_name(&line).ok_or_else(|| damaged("its log cannot be read"))?;
            names.insert(name);
        }
    }
    // List after reading the log. A file is written before it is committed, so none can be missed.
    let mut listing = Listing::of(&store.session, path, options).await?;
    listing
        .files
        .retain(|file| file.location.segments().last().is_some_and(|it| names.remove(*it)));
    match names.iter().min().filter(|_| !path.is_pattern()) {
        Some(name) => Err(damaged(&format!("its file `{name}` is missing"))),
        None => Ok(Listing { is_chosen: true, ..listing }),
    }
}

/// The log entries to read: the last `.compact` one, which sums up all before it, and those after
/// it. It is `None` if their numbers have a gap.
fn current(log: &Files) -> Option<Vec<&str>> {
    let numbered = log.iter().filter_map(|path| {
        let name = path.strip_prefix(STREAM_LOG)?.strip_prefix('/')?;
        let number = name.strip_suffix(".compact").unwrap_or(name).parse::<usize>().ok()?;
        Some((number, path.as_str()))
    });
    let mut entries = Vec::from_iter(numbered);
    entries.sort_unstable();
    let summary = entries.iter().rposition(|(_, path)| path.ends_with(".compact"));
    let first = summary.map_or(0, |at| entries[at].0);
    let entries = entries[summary.unwrap_or(0)..].iter().zip(first..);
    entries.map(|((number, path), expected)| (*number == expected).then_some(*path)).collect()
}

fn file_name(entry: &str) -> Option<String> {
    let entry: serde_json::Value = serde_json::from_str(entry).ok()?;
    Some((*Location::of_url(entry["path"].as_str()?).segments().last()?).to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_read_from_its_last_summary_and_has_no_gap() {
        let numbers = |names: &str| {
            let log = names.split(' ').map(|name| format!("{STREAM_LOG}/{name}")).collect();
            Some(current(&log)?.join(" ").replace(&format!("{STREAM_LOG}/"), ""))
        };
        assert_eq!(numbers("1 0 2").as_deref(), Some("0 1 2"));
        assert_eq!(numbers("8 9.compact 10 11").as_deref(), Some("9.compact 10 11"));
        assert_eq!([numbers("1 2"), numbers("9.compact 11")], [None, None]);
    }
}
