//! A source of files or a table. It is inspected when opened, and again before each action.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use colure_runtime::program::Context;
use colure_runtime::types::Type;
use futures::future::BoxFuture;

use super::files::{File, Files};
use super::peek::{dangling_link, stamp_on_disk};
use super::{Part, Reader, csv, few_at_once, json, parquet};
use crate::plan::{self, Frame, Plan};
use crate::storage::{self, Checked, Listing, Location, again_if_changed, is_changed, marks, view};
use crate::{Error, ErrorKind, Result, ignored};

/// Up to this many paths are each scanned on their own.
const SEPARATE_PATHS: usize = 16;

#[derive(Clone)]
pub(super) enum Origin {
    Paths { format: String, locations: Vec<Location> },
    Table(String),
}

/// How thoroughly the files are inspected.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    /// Enough to check the columns, when the source is opened.
    Columns,
    /// All that it takes to read the rows exactly.
    Rows,
}

pub(super) struct Source {
    reader: Reader,
    origin: Origin,
    ty: Type,
    /// The type of the plan's rows: `ty`, or a pair of it and a reject if rejects are kept.
    rows: Type,
    /// A plan without rows, which is used when there are no files.
    empty: Option<Arc<Plan>>,
    last: Mutex<Arc<Look>>,
    /// Whether each file must be named to the engine, which would otherwise list its folder again.
    names_files: Arc<AtomicBool>,
}

/// The result of inspecting the source.
struct Look {
    parts: Vec<Part>,
    files: Vec<File>,
    depth: Depth,
    checked: Option<Arc<Checked>>,
}

impl Source {
    /// Opens the source and checks its columns against `ty`. The returned plan has rows of the type
    /// `rows`, and reads `empty` when there are no files.
    ///
    /// Boxed, so that it is compiled once and not for each row type.
    pub fn open(
        reader: Reader,
        step: &'static str,
        origin: Origin,
        [ty, rows]: [Type; 2],
        empty: Option<Arc<Plan>>,
    ) -> BoxFuture<'static, Result<Arc<Plan>>> {
        Box::pin(async move {
            let format = match &origin {
                Origin::Paths { format, .. } => format.clone(),
                _ => "a table".to_owned(),
            };
            ignored::refuse_dialect(&format, &reader.csv, ErrorKind::Schema)?;
            let nothing =
                Look { parts: Vec::new(), files: Vec::new(), depth: Depth::Columns, checked: None };
            let source = Arc::new(Self {
                reader,
                origin,
                ty,
                rows,
                empty,
                last: Arc::new(nothing).into(),
                names_files: Arc::default(),
            });
            source.look(Depth::Columns).await?;
            // Check this after `look`, which refuses some of the same options with a more helpful
            // message.
            let Reader { session, options, .. } = &source.reader;
            ignored::refuse_in_read(session.engine(), &format, options)?;
            Ok(Plan::source(step, source))
        })
    }

    fn last(&self) -> Arc<Look> {
        self.last.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    async fn look(&self, depth: Depth) -> Result<()> {
        let look = match &self.origin {
            Origin::Paths { format, locations } if storage::FILE_FORMATS.contains(&&**format) => {
                let names_files = self.names_files.load(Relaxed);
                let look = match self.look_at_files(format, locations, depth, names_files).await {
                    Err(error) if is_changed(&error) => {
                        again_if_changed(|| self.look_at_files(format, locations, depth, true))
                            .await
                    }
                    look => look,
                };
                match look? {
                    Some(changed) => changed,
                    None => return Ok(()),
                }
            }
            origin => {
                let Reader { session, options, .. } = &self.reader;
                let mut checked = Checked::nothing(session, options);
                if let Origin::Table(name) = origin {
                    checked.table = marks::check_table(session, name, options).await?;
                    checked.named = view::files_behind(session, name).await?;
                }
                let part = self.reader.typed(origin.relation(&self.reader)?, &self.ty).await?;
                Look {
                    parts: vec![part],
                    files: Vec::new(),
                    depth,
                    checked: Some(Arc::new(checked)),
                }
            }
        };
        *self.last.lock().unwrap_or_else(PoisonError::into_inner) = Arc::new(look);
        Ok(())
    }

    /// Inspects the files, or returns `None` if they have not changed since a look that was deep
    /// enough.
    async fn look_at_files(
        &self,
        format: &str,
        locations: &[Location],
        depth: Depth,
        names_files: bool,
    ) -> Result<Option<Look>> {
        let last = self.last();
        if last.depth >= depth && self.names_unchanged_files(locations, &last.files).await? {
            return Ok(None);
        }
        let mut listings = self.reader.list(locations).await?;
        listings.iter_mut().for_each(|it| it.is_chosen |= names_files && !it.is_file());
        let look = self.inspect(format, &listings, depth, names_files).await;
        // A write that has committed since the listing may be the cause of an error.
        if look.as_ref().is_err_and(marks::store::is_final) {
            self.reader.confirm_folders(listings.iter().collect()).await?;
        }
        look
    }

    /// As [`Self::look_at_files`], once they are listed.
    async fn inspect(
        &self,
        format: &str,
        listings: &[Listing],
        depth: Depth,
        names_files: bool,
    ) -> Result<Option<Look>> {
        let last = self.last();
        let mut sets = self.reader.sets(listings).await?;
        let files: Vec<_> = sets.iter().flat_map(|set| set.all.iter().cloned()).collect();
        let is_relisted = last.checked.as_ref().is_some_and(|it| !it.relisted.is_empty());
        let is_usable = last.depth >= depth && !(names_files && is_relisted);
        if is_usable && last.files == files && files.iter().all(|it| it.stamp.is_some()) {
            return Ok(None);
        }
        sets.iter_mut().for_each(|set| set.pins = Some(Mutex::default()));
        let (parts, depth) = match format {
            "csv" => (csv::parts(&sets, &self.ty, depth).await?, depth),
            "json" => (json::parts(&sets, &self.ty).await?, Depth::Rows),
            _ => (parquet::parts(&sets, format, &self.ty).await?, Depth::Rows),
        };
        let checked = Some(Arc::new(self.reader.gather_pins(sets, &self.names_files).await?));
        Ok(Some(Look { parts, files, depth, checked }))
    }

    /// Whether the paths are just these files, on this machine's disk and as they were. That spares
    /// a request to the engine for each.
    async fn names_unchanged_files(&self, locations: &[Location], files: &[File]) -> Result<bool> {
        let own = files.iter().map(|file| Some((file.location.on_disk()?.to_owned(), file.stamp?)));
        let are_named = locations.iter().eq(files.iter().map(|file| &file.location));
        match own.collect::<Option<Vec<_>>>() {
            Some(own) if are_named && self.reader.session.is_local() => {
                let is_same =
                    |(path, stamp): &(PathBuf, _)| stamp_on_disk(path).ok() == Some(*stamp);
                self.reader.blocking(move || Ok(own.iter().all(is_same))).await
            }
            _ => Ok(false),
        }
    }
}

impl plan::Source for Source {
    fn open(&self, context: &mut Context) -> Result<Frame> {
        match (&self.last().parts[..], &self.empty) {
            ([], Some(empty)) => empty.lower(context),
            (parts, _) => union(context, parts, &self.rows),
        }
    }

    fn names(&self) -> Vec<String> {
        match &self.origin {
            Origin::Paths { locations, .. } => locations.iter().map(Location::to_string).collect(),
            Origin::Table(name) => vec![marks::name_parts(name).join(".")],
        }
    }

    fn refresh(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(self.look(Depth::Rows))
    }

    fn checked(&self) -> Option<Arc<Checked>> {
        self.last().checked.clone()
    }
}

impl Origin {
    /// The rows, as the engine itself reads them.
    pub fn relation(&self, reader: &Reader) -> Result<colure_runtime::proto::Relation> {
        Ok(match self {
            Self::Table(name) => storage::named_table(name, &reader.options),
            Self::Paths { format, locations } => {
                let engine = reader.session.capabilities();
                let paths = locations.iter().map(|path| path.for_writing(engine));
                storage::scan(format, paths.collect::<Result<_>>()?, &reader.options, &[])
            }
        })
    }
}

impl Reader {
    /// Lists the files at each path, and fails unless they make up a complete dataset.
    pub(super) async fn list(&self, locations: &[Location]) -> Result<Vec<Listing>> {
        few_at_once(locations.iter().map(|location| self.list_one(location)).collect()).await
    }

    async fn list_one(&self, location: &Location) -> Result<Listing> {
        let listing = marks::whole_listing(&self.session, location, &self.options).await?;
        if !listing.is_file() {
            self.check_links(&listing).await?;
        }
        Ok(listing)
    }

    /// Fails on a symbolic link whose target is missing. The engines silently skip such a link, so
    /// it can be found only in a folder on this machine's disk.
    async fn check_links(&self, listing: &Listing) -> Result<()> {
        let (base, pattern) = (listing.location.base(), listing.location.clone());
        let first = listing.files.first().and_then(|file| file.location.on_disk());
        let (Some(folder), Some(first)) = (base.on_disk(), first) else { return Ok(()) };
        let (folder, first) = (folder.to_owned(), first.to_owned());
        self.blocking(move || {
            let is_matched = |link: &std::path::PathBuf| {
                let names = link.strip_prefix(&folder).unwrap_or(link).iter();
                pattern.matches(&names.filter_map(|name| name.to_str()).collect::<Vec<_>>())
            };
            match first.exists().then(|| dangling_link(&folder)).flatten().filter(is_matched) {
                Some(link) => Err(Error::new(
                    ErrorKind::Analysis,
                    format!("`{}` is a link to a file that does not exist", link.display()),
                )),
                None => Ok(()),
            }
        })
        .await
    }

    /// Groups the files into sets that one scan can read. Many unpartitioned paths share a set.
    /// Otherwise each path has its own, since Spark cannot scan two partitioned folders together.
    pub(super) async fn sets<'a>(&'a self, listings: &'a [Listing]) -> Result<Vec<Files<'a>>> {
        let is_together = listings.len() > SEPARATE_PATHS
            && listings.iter().all(|it| !it.files.is_empty() && it.partition_names().is_empty());
        let sets = listings.chunks(if is_together { listings.len() } else { 1 });
        let sets = few_at_once(sets.map(|listings| Files::new(self, listings)).collect());
        Ok(sets.await?.into_iter().flatten().collect())
    }

    /// Runs work on this machine's disk in a blocking thread, so that it does not hold up other
    /// tasks.
    pub(super) async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let done = self.session.connection().runtime().spawn_blocking(work).await;
        done.map_err(|error| Error::caused_by(ErrorKind::Internal, error))?
    }
}

pub(super) fn union(context: &mut Context, parts: &[Part], ty: &Type) -> Result<Frame> {
    match parts {
        [] => Err(Error::new(ErrorKind::Internal, "a source without parts")),
        [only] => only(context),
        _ => {
            let frames = parts.iter().map(|part| part(context)).collect::<Result<_>>()?;
            Frame::union(context, frames, ty)
        }
    }
}
