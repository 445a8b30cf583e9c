//! The [`Store`](super::Store)'s operations on the program's own disk. Another writer may delete a
//! file at any moment, so a missing one is no error.

use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Files;
use crate::{Error, ErrorKind, Result};

/// Runs an operation off the runtime's threads.
pub(super) async fn run<T: Send + 'static>(
    path: PathBuf,
    operation: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
) -> Result<T> {
    let shown = path.display().to_string();
    let outcome = tokio::task::spawn_blocking(move || operation(&path)).await;
    outcome.unwrap_or_else(|stopped| Err(stopped.into())).map_err(|error| {
        Error::new(ErrorKind::Execution, format!("cannot use `{shown}`: {error}"))
            .with_source(error)
    })
}

/// Whether the engines leave a file or a folder of this name out of a dataset.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name.starts_with('_') && !name.contains('=') && !is_summary(name)
}

/// Whether a file sums up a Parquet dataset's footers, and so must go when that is overwritten.
pub fn is_summary(name: &str) -> bool {
    ["_metadata", "_common_metadata"].contains(&name)
}

fn unless_absent<T: Default>(outcome: io::Result<T>) -> io::Result<T> {
    match outcome {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(T::default()),
        other => other,
    }
}

fn walk(folder: &Path, prefix: &str, keeps: fn(&str) -> bool, found: &mut Files) -> io::Result<()> {
    for entry in unless_absent(fs::read_dir(folder).map(Some))?.into_iter().flatten() {
        let entry = entry?;
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
        if keeps(&name) && path.is_dir() {
            walk(&path, &format!("{prefix}{name}/"), keeps, found)?;
        } else if keeps(&name) && path.symlink_metadata().is_ok() {
            found.insert(format!("{prefix}{name}"));
        }
    }
    Ok(())
}

pub(super) fn visible_files(folder: &Path) -> io::Result<Files> {
    let mut found = Files::from_iter(folder.is_file().then(String::new));
    walk(folder, "", |name| !is_hidden(name), &mut found).map(|()| found)
}

pub(super) fn files_in(base: &Path, folders: &[String]) -> io::Result<Files> {
    let mut found = Files::new();
    for folder in folders {
        walk(&base.join(folder), &format!("{folder}/"), |name| !is_hidden(name), &mut found)?;
    }
    Ok(found)
}

pub(super) fn put(folder: &Path, text: &str) -> io::Result<()> {
    in_folder(folder, || {
        let name = format!("{}.txt", uuid::Uuid::new_v4().simple());
        let hidden = folder.join(format!(".{name}"));
        let mut file = fs::File::create(&hidden)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(hidden, folder.join(name))
    })
}

/// Creates a folder and runs `operation`. It retries, since another writer may remove the folder or
/// a parent of it while that is still empty.
fn in_folder(folder: &Path, operation: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let attempt = || fs::create_dir_all(folder).and_then(|()| operation());
    (0..3).fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()))
}

pub(super) fn lines(folder: &Path) -> io::Result<Vec<String>> {
    let mut lines = Vec::new();
    for file in visible_files(folder)? {
        lines.extend(
            unless_absent(fs::read_to_string(folder.join(file)))?.lines().map(String::from),
        );
    }
    Ok(lines)
}

pub(super) fn text(file: &Path) -> io::Result<String> {
    fs::read_to_string(file)
}

pub(super) fn remove(folder: &Path) -> io::Result<()> {
    unless_absent(fs::remove_dir_all(folder))
}

/// Deletes Hadoop's checksums with the files, and the folders that end up empty.
pub(super) fn remove_files(folder: &Path, files: &Files) -> io::Result<()> {
    for file in files {
        let path = folder.join(file);
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        unless_absent(fs::remove_file(&path))?;
        unless_absent(fs::remove_file(path.with_file_name(format!(".{name}.crc"))))?;
        let mut above = path.ancestors().skip(1).take_while(|above| *above != folder);
        above.try_for_each(fs::remove_dir).ok();
    }
    Ok(())
}

pub(super) fn move_files(from: &Path, to: &Path) -> io::Result<()> {
    let mut files = Files::new();
    walk(from, "", |_| true, &mut files)?;
    for file in files {
        let destination = to.join(&file);
        in_folder(destination.parent().unwrap_or(to), || {
            fs::rename(from.join(&file), &destination)
        })?;
    }
    Ok(())
}

/// Removes the empty folders at and below `path`, which the engines leave behind.
pub fn prune(path: &Path) {
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()))
        .for_each(|entry| prune(&entry.path()));
    fs::remove_dir(path).ok();
}
