//! The files under a path, as the engine sees them. The client may not share its file system.

use colure_runtime::Capabilities;

use super::{Location, Options, scan};
use crate::{Error, ErrorKind, Result, Session};

/// A file that is not hidden.
#[derive(Clone)]
pub struct DataFile {
    /// As the engine has spelled it.
    pub url: String,
    pub location: Location,
    /// The folders between the listed path and the file, or `None` if that path is the file.
    pub folders: Option<Vec<String>>,
}

impl DataFile {
    /// The name and the still escaped value of each `name=value` folder above the file.
    pub fn partitions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.folders.iter().flatten().filter_map(|folder| folder.split_once('='))
    }

    /// The names that lead from the listed path to the file. There are none if that is the file.
    pub fn names_below(&self) -> Vec<&str> {
        let depth = self.folders.as_ref().map_or(0, |folders| folders.len() + 1);
        let mut names = self.location.segments();
        names.split_off(names.len() - depth)
    }

    pub fn partition_names(&self) -> Vec<&str> {
        self.partitions().map(|(name, _)| name).collect()
    }
}

/// A path and its files.
#[derive(Clone)]
pub struct Listing {
    pub location: Location,
    pub files: Vec<DataFile>,
    /// Whether the engine is known to have nothing there, not even an empty folder.
    pub is_absent: bool,
    /// Whether `files` is only a selection of those at the path, so that the engine must get them
    /// by name.
    pub is_chosen: bool,
}

impl Listing {
    /// A hidden folder that a write of no rows leaves behind. On Sail and on object stores, nothing
    /// else tells an empty dataset from a mistyped path.
    pub const EMPTY_MARK: &str = "_empty";

    pub fn empty(location: &Location) -> Self {
        Self { location: location.clone(), files: Vec::new(), is_absent: true, is_chosen: false }
    }

    pub async fn of(session: &Session, location: &Location, options: &Options) -> Result<Self> {
        let options = options.clone().with("recursiveFileLookup", "true");
        let engine = session.capabilities();
        let listed =
            if engine.wildcards_cross_folders() { location.base() } else { location.clone() };
        let path = listed.for_reading(engine)?;
        let source = scan("binaryFile", vec![path], &options, &[]);
        let (mut urls, is_absent) = match session.connection().input_files(source).await {
            Err(error) if error.error_class() == Some("PATH_NOT_FOUND") => (Vec::new(), true),
            listed => (listed?, false),
        };
        urls.sort();
        let locations: Vec<_> = urls.iter().map(|url| Location::of_url(url)).collect();
        let depth = match locations.first() {
            Some(first) => depth_of(session, &location.base(), first, &options).await?,
            None => None,
        };
        let file = |(location, url): (Location, String)| {
            let names = location.segments();
            let below = depth.and_then(|depth| Some(names.get(depth..)?.split_last()?.1));
            let folders = below.map(|names| names.iter().map(|name| (*name).to_owned()).collect());
            DataFile { url, folders, location }
        };
        let is_matched = |file: &DataFile| location.matches(&file.names_below());
        let files = locations.into_iter().zip(urls).map(file).filter(is_matched).collect();
        Ok(Self { location: location.clone(), files, is_absent, is_chosen: false })
    }

    pub fn urls(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.url)
    }

    /// What to give the engine so that it reads these files.
    pub fn paths(&self, engine: Capabilities) -> Result<Vec<String>> {
        match self.is_chosen || engine.wildcards_cross_folders() && self.location.is_pattern() {
            true => self.files.iter().map(|file| file.location.for_reading(engine)).collect(),
            false => Ok(vec![self.location.for_reading(engine)?]),
        }
    }

    /// The files to read: those at the path itself, or else those that its wildcards match.
    pub async fn to_read(session: &Session, path: &Location, options: &Options) -> Result<Self> {
        let listing = match (Self::of(session, path, options).await, path.as_pattern()) {
            (Ok(listing), _) if listing.exists(session, options).await? => return Ok(listing),
            (_, Some(pattern)) => Self::of(session, &pattern, options).await?,
            (listing, None) => listing?,
        };
        if listing.files.is_empty() {
            let message = format!("there are no files at `{path}`");
            let class = Some("PATH_NOT_FOUND".to_owned());
            return Err(Error::new(ErrorKind::Analysis, message).with_class(class));
        }
        if listing.files.iter().any(|file| file.partitions().next().is_some()) {
            let message = format!(
                "`{path}` matches partition folders, whose values a pattern would lose: read `{}`, and filter its rows",
                listing.location.base()
            );
            return Err(Error::new(ErrorKind::Analysis, message));
        }
        Ok(listing)
    }

    /// Whether there are files, or the mark of a dataset without rows.
    pub async fn exists(&self, session: &Session, options: &Options) -> Result<bool> {
        if self.is_absent || !self.files.is_empty() {
            return Ok(!self.is_absent);
        }
        let mark = self.location.join(Self::EMPTY_MARK);
        Ok(!Self::of(session, &mark, &options.of_file_system()).await?.files.is_empty())
    }

    /// Whether the path is one file, and no folder.
    pub fn is_file(&self) -> bool {
        matches!(&self.files[..], [only] if only.folders.is_none())
    }

    /// The names of the partition columns, outermost first.
    pub fn partition_names(&self) -> Vec<&str> {
        self.files.first().map(DataFile::partition_names).unwrap_or_default()
    }
}

/// How many leading segments of a listed file's path belong to `base`, which may be relative.
async fn depth_of(
    session: &Session,
    base: &Location,
    file: &Location,
    options: &Options,
) -> Result<Option<usize>> {
    let (own, names) = (base.segments(), file.segments());
    let mut depths = (own.len()..=names.len()).filter(|depth| names[..*depth].ends_with(&own));
    if !base.is_relative() || depths.clone().count() < 2 {
        return Ok(depths.next());
    }
    // A relative `base` occurs in the path more than once, and only the engine knows its working
    // directory. So try each depth, and ask the engine whether that path leads to the file.
    for depth in depths.rev() {
        let path =
            if depth == names.len() { base.clone() } else { base.join(&names[depth..].join("/")) };
        let source =
            scan("binaryFile", vec![path.for_reading(session.capabilities())?], options, &[]);
        let found = session.connection().input_files(source).await;
        if matches!(found.as_deref(), Ok([url]) if Location::of_url(url) == *file)
            && (depth < names.len() || !own.is_empty())
        {
            return Ok(Some(depth));
        }
    }
    Ok(None)
}
