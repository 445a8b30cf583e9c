//! The files of a source, and scans of some of them.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;

use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType};
use colure_runtime::{Capabilities, sql};
use percent_encoding::percent_decode_str;

use super::Reader;
use super::columns::{self, Column};
use super::peek::Stamp;
use super::pinning::Pins;
use crate::plan::{Frame, Table};
use crate::storage::{DataFile, Listing, Location, Options, all_of, project, scan};
use crate::text::format::replaced;
use crate::{Error, ErrorKind, Result};

/// Up to this many files are named to the engine one by one, so that it reads exactly those that
/// were checked. Given more paths, Spark would start a job to list them.
pub(super) const FEW: usize = 32;
/// Spark's hidden column that describes a row's file. Sail has none, so there Colure adds a column
/// of this name with the file's name.
pub(super) const METADATA: &str = "_metadata";

#[derive(Clone, PartialEq)]
pub(super) struct File {
    pub location: Location,
    /// The values of its partition columns.
    pub partition: Vec<String>,
    pub stamp: Option<Stamp>,
}

/// Files that are partitioned alike, and the paths that they were listed from.
pub(super) struct Files<'a> {
    pub reader: &'a Reader,
    pub listings: &'a [Listing],
    pub all: Vec<File>,
    pub partitions: Vec<Column>,
    /// Set if the scans give a source its rows, and so must be [pinned](Self::pinned).
    pub pins: Option<Mutex<Pins>>,
}

impl File {
    /// The extension by which the engines choose to decompress it.
    pub fn compression(&self) -> Option<&'static str> {
        let name = self.location.segments().last()?.to_ascii_lowercase();
        let known = [".gz", ".bz2", ".xz", ".zst", ".zstd", ".lz4", ".snappy", ".deflate"];
        known.into_iter().find(|extension| name.ends_with(extension))
    }

    /// Prefixes the error's message with this file's path.
    pub fn blame(&self, error: Error) -> Error {
        error.map_message(|text| format!("in `{}`, {text}", self.location))
    }
}

impl<'a> Files<'a> {
    /// Collects the listed files and their stamps, or returns `None` if there is no data file.
    pub async fn new(reader: &'a Reader, listings: &'a [Listing]) -> Result<Option<Self>> {
        let engine = reader.session.capabilities();
        let (mut all, mut partitions) = (Vec::new(), Vec::new());
        for listing in listings {
            let files: Vec<_> = listing.files.iter().filter(|file| !is_summary(file)).collect();
            let names = files.first().map(|file| file.partition_names()).unwrap_or_default();
            if let Some(file) = files.iter().find(|file| file.partition_names() != names) {
                let message = format!(
                    "the files in `{}` are not all partitioned alike: by {names:?}, but `{}` by {:?}",
                    listing.location,
                    file.location,
                    file.partition_names()
                );
                return Err(Error::new(ErrorKind::Schema, message));
            }
            partitions.extend(names.iter().map(|name| Column::partition(listing, name, engine)));
            all.extend(files.into_iter().map(|file| {
                let decode = |(_, value)| percent_decode_str(value).decode_utf8_lossy().into();
                let partition = file.partitions().map(decode).collect();
                File { location: file.location.clone(), partition, stamp: None }
            }));
        }
        let mut files = Self { reader, listings, all, partitions, pins: None };
        if files.all.is_empty() {
            return Ok(None);
        }
        files.stamp().await?;
        Ok(Some(files))
    }

    pub fn engine(&self) -> Capabilities {
        self.reader.session.capabilities()
    }

    /// The listed paths, spelled for the engine.
    pub fn paths(&self) -> Result<Vec<String>> {
        let paths = self.listings.iter().map(|listing| listing.paths(self.engine()));
        Ok(paths.collect::<Result<Vec<_>>>()?.concat())
    }

    /// Whether `group` is everything that the engine would read from the listed paths.
    pub fn are_all(&self, group: &[&File]) -> bool {
        !self.listings.iter().any(|listing| listing.is_chosen)
            && group.len() == self.listings.iter().map(|listing| listing.files.len()).sum::<usize>()
    }

    /// Whether [`Self::scan`] gives the engine the listed paths, and not each file by name.
    pub fn are_scanned_as_listed(&self, group: &[&File]) -> bool {
        let is_named = self.listings.iter().all(Listing::is_file);
        self.are_all(group) && (is_named || group.len() > FEW || !self.partitions.is_empty())
    }

    /// The rows of some of the files, with their partition columns.
    pub fn scan(&self, layout: &Layout, group: &[&File]) -> Result<Relation> {
        match self.are_scanned_as_listed(group) {
            true => self.scan_as_listed(layout),
            false => self.scan_by_name(layout, group),
        }
    }

    /// The rows of whatever is at the listed paths, with their partition columns.
    pub fn scan_as_listed(&self, layout: &Layout) -> Result<Relation> {
        let mut options = layout.options.clone();
        if self.engine().skips_plain_subfolders() && self.partitions.is_empty() {
            options = options.with("recursiveFileLookup", "true");
        }
        Ok(scan(layout.format, self.paths()?, &options, &self.declared(layout)))
    }

    /// As [`Self::scan`], with each file named to the engine.
    pub fn scan_by_name(&self, layout: &Layout, group: &[&File]) -> Result<Relation> {
        if self.partitions.is_empty() {
            return self.scan_bare(layout, group);
        }
        if self.engine().loses_partitions_of_named_files() {
            let folders = grouped(group.iter().map(|file| (&file.partition, *file)));
            let scans =
                folders.iter().map(|(_, files)| self.scan_with_constants(layout, files, None));
            return Ok(all_of(self.engine(), scans.collect::<Result<_>>()?));
        }
        let base = self.listings[0].location.for_writing(self.engine())?;
        let options = layout.options.clone().with("basePath", base);
        Ok(scan(layout.format, self.names(group)?, &options, &self.declared(layout)))
    }

    /// The rows of these files, without partition columns.
    pub fn scan_bare(&self, layout: &Layout, group: &[&File]) -> Result<Relation> {
        let columns = if layout.is_declared { layout.columns } else { &[] };
        Ok(scan(layout.format, self.names(group)?, layout.options, columns))
    }

    /// As [`Self::scan`], with the name of each row's file where the engine can tell it.
    pub async fn scan_text(&self, layout: &Layout<'_>, group: &[&File]) -> Result<TextScan> {
        let (relation, naming) = match group {
            [only] => (self.scan(layout, group)?, Naming::Only(only.location.to_string())),
            _ if self.engine().names_files_of_rows() => {
                // A view hides that column unless it selects it.
                let names =
                    [layout.columns, &columns::found(&self.partitions), &[metadata()]].concat();
                let outputs = names.iter().map(|it| lower::column(&it.name)).collect();
                (project(self.scan(layout, group)?, outputs), Naming::Url)
            }
            _ if self.reader.keeps_rejects && group.len() <= FEW => {
                let named = |file: &&File| {
                    self.scan_with_constants(layout, &[file], Some(file.location.to_string()))
                };
                (
                    all_of(self.engine(), group.iter().map(named).collect::<Result<_>>()?),
                    Naming::Constant,
                )
            }
            _ => (self.scan(layout, group)?, Naming::Unknown),
        };
        let columns = [layout.columns, &columns::found(&self.partitions)].concat();
        Ok(TextScan { relation: self.pinned(relation, group).await?, columns, naming })
    }

    /// Scans files of one partition folder, and adds their partition values, and `file_name` if
    /// given, as constant columns.
    fn scan_with_constants(
        &self,
        layout: &Layout,
        group: &[&File],
        file_name: Option<String>,
    ) -> Result<Relation> {
        let mut outputs: Vec<_> = layout.columns.iter().map(|it| lower::column(&it.name)).collect();
        let names = self.partitions.iter().map(|column| &*column.found.name);
        for (name, value) in
            names.zip(&group[0].partition).chain(file_name.iter().map(|it| (METADATA, it)))
        {
            outputs.push(lower::alias(Lowerer::standalone(&value.as_str().into())?, name));
        }
        Ok(project(self.scan_bare(layout, group)?, outputs))
    }

    fn names(&self, group: &[&File]) -> Result<Vec<String>> {
        group.iter().map(|file| file.location.for_reading(self.engine())).collect()
    }

    fn declared(&self, layout: &Layout) -> Vec<SqlField> {
        match layout.is_declared {
            true => [layout.columns, &columns::found(&self.partitions)].concat(),
            false => Vec::new(),
        }
    }
}

/// How the engine is to read files.
#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    pub format: &'a str,
    pub options: &'a Options,
    /// The columns to read from inside the files, without the partition columns.
    pub columns: &'a [SqlField],
    /// Whether the engine is told the columns. Otherwise it infers them.
    pub is_declared: bool,
}

impl<'a> Layout<'a> {
    pub fn declared(format: &'a str, options: &'a Options, columns: &'a [SqlField]) -> Self {
        Self { format, options, columns, is_declared: true }
    }

    pub fn inferred(format: &'a str, options: &'a Options) -> Self {
        Self { format, options, columns: &[], is_declared: false }
    }
}

/// A scan of CSV or JSON files.
pub(super) struct TextScan {
    relation: Relation,
    /// The columns inside the files, followed by the partition columns.
    columns: Vec<SqlField>,
    naming: Naming,
}

/// Where the name of a row's file comes from.
enum Naming {
    Unknown,
    Only(String),
    Constant,
    Url,
}

impl TextScan {
    /// For a relation that also has Spark's hidden column, from which each row's file is taken.
    pub fn of_urls(relation: Relation, columns: Vec<SqlField>) -> Self {
        Self { relation, columns, naming: Naming::Url }
    }

    /// For a relation whose text column [`METADATA`] says where each row comes from.
    pub fn of_named(relation: Relation, columns: Vec<SqlField>) -> Self {
        Self { relation, columns, naming: Naming::Constant }
    }

    /// The table, its columns, and the name of the row's file.
    pub fn open(&self) -> Result<(Table, Vec<Expr>, Option<Expr>)> {
        let hidden = match self.naming {
            Naming::Constant => Some(SqlField::new(METADATA, SqlType::String)),
            Naming::Url => Some(metadata()),
            Naming::Unknown | Naming::Only(_) => None,
        };
        let columns = [&self.columns, hidden.as_slice()].concat();
        let (table, mut columns) = Frame::rename(self.relation.clone(), &columns)?;
        let file = match &self.naming {
            Naming::Unknown => None,
            Naming::Only(name) => Some(name.as_str().into()),
            Naming::Constant => columns.pop(),
            Naming::Url => columns.pop().map(|metadata| {
                // Spell the URL as a `Location` displays it: without `file:`, a user or a password.
                let url = replaced(&metadata.field(0), r"\Afile:(?://)?|(://)[^/]*@", "$1");
                sql!(url_decode(sql!(replace(url, "+", "%2B") -> SqlType::String)) -> SqlType::String)
            }),
        };
        Ok((table, columns, file))
    }
}

/// The parts of Spark's hidden column that Colure uses: a file's URL, size and time of change.
pub(super) fn metadata() -> SqlField {
    let fields = [
        SqlField::new("file_path", SqlType::String),
        SqlField::new("file_size", SqlType::Long),
        SqlField::new("file_modification_time", SqlType::Timestamp),
    ];
    SqlField::new(METADATA, SqlType::structure(fields))
}

/// Whether this is one of Parquet's summary files, which the engines list among the data files.
fn is_summary(file: &DataFile) -> bool {
    matches!(file.location.segments().last(), Some(&("_metadata" | "_common_metadata")))
}

/// The items under each distinct key, in the order of their first appearance.
pub(super) fn grouped<K: Clone + Eq + Hash, T>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (key, item) in items {
        let place = *places.entry(key).or_insert_with_key(|key: &K| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
