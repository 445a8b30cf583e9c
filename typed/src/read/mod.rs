//! Sources.

pub(crate) mod binding;
mod columns;
mod csv;
mod header;
mod json;
mod memory;
mod parquet;
mod sail;
mod source;
mod sql;

use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::Type;
use futures::future::BoxFuture;
use futures::{StreamExt, TryStreamExt, stream};

use columns::Column;
use source::{Origin, Source, union};
pub use sql::Parameters;

use crate::plan::Frame;
use crate::storage::{self, Listing, Location, Options, Paths, marks};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

/// Rows that one scan reads. A source is the union of its parts.
type Part = Box<dyn Fn(&mut Context) -> Result<Frame> + Send + Sync>;

/// Reads files and tables, from [`Session::read`].
///
/// The columns are checked against the row type at once, and the rows are read by an action.
#[derive(Debug, Clone)]
#[must_use]
pub struct Reader {
    session: Session,
    options: Options,
    is_exact: bool,
    csv: storage::cells::Dialect,
}

impl Session {
    /// A reader of files and tables.
    pub fn read(&self) -> Reader {
        let (options, csv) = Default::default();
        Reader { session: self.clone(), options, is_exact: false, csv }
    }
}

impl Reader {
    /// Up to this many paths are each checked on their own.
    const SEPARATE_PATHS: usize = 16;

    /// Makes a column that the row type lacks an error. By default it is dropped.
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// Passes an option to the engine's reader.
    pub fn option(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { options: self.options.with(name, value), ..self }
    }

    /// Parquet files, or folders of them.
    pub async fn parquet<T: Row>(&self, paths: impl Paths) -> Result<TypedDataset<T>> {
        self.format("parquet", paths).await
    }

    /// CSV files, or folders of them. Fields bind to the names in each file's header.
    pub async fn csv<T: Row>(&self, paths: impl Paths) -> Result<TypedDataset<T>> {
        self.format("csv", paths).await
    }

    /// JSON Lines files, or folders of them.
    pub async fn json<T: Row>(&self, paths: impl Paths) -> Result<TypedDataset<T>> {
        self.format("json", paths).await
    }

    /// Files in any format that the engine has, such as `delta` or `orc`.
    pub async fn format<T: Row>(&self, name: &str, paths: impl Paths) -> Result<TypedDataset<T>> {
        let locate =
            |path: &std::path::PathBuf| Location::new(&self.session, path, ErrorKind::Analysis);
        let locations = paths.paths().iter().map(locate).collect::<Result<Vec<_>>>()?;
        if locations.is_empty() {
            return Err(Error::new(ErrorKind::Analysis, "the list of paths to read is empty"));
        }
        let format = name.to_ascii_lowercase();
        let step = ["parquet", "csv", "json"].into_iter().find(|known| *known == format);
        self.open(step.unwrap_or("format"), Origin::Paths { format, locations }).await
    }

    /// A table or a view in the catalog, such as `sales` or `shop.sales`.
    pub async fn table<T: Row>(&self, name: impl AsRef<str>) -> Result<TypedDataset<T>> {
        self.open("table", Origin::Table(name.as_ref().to_owned())).await
    }

    /// A source that has no path, such as `jdbc`, and is set up by its [options](Self::option).
    pub async fn source<T: Row>(&self, format: &str) -> Result<TypedDataset<T>> {
        self.checked("source", storage::scan(format, Vec::new(), &self.options, &[])).await
    }

    pub(crate) async fn checked<T: Row>(
        &self,
        step: &'static str,
        source: Relation,
    ) -> Result<TypedDataset<T>> {
        Ok(TypedDataset::source(&self.session, step, self.typed(source, &T::row_type()).await?))
    }

    async fn open<T: Row>(&self, step: &'static str, origin: Origin) -> Result<TypedDataset<T>> {
        let empty = self.session.from_rows::<T>([]).await?.plan().clone();
        let plan = Source::open(self.clone(), step, origin, T::row_type(), empty).await?;
        Ok(TypedDataset::of_plan(&self.session, plan))
    }

    /// A source whose engine knows the types of its columns.
    async fn typed(&self, source: Relation, ty: &Type) -> Result<Part> {
        let columns = self.columns_of(&source, ty).await?;
        Ok(columns::part(source, ty, columns::bind(ty, &columns, self.is_exact)?))
    }

    async fn columns_of(&self, source: &Relation, ty: &Type) -> Result<Vec<Column>> {
        match self.session.capabilities().keeps_arrow_types() {
            true => sail::columns(&self.session, source, ty, self.is_exact).await,
            false => columns::reported(&self.session, source.clone()).await,
        }
    }

    /// Boxed, so that it is compiled once and not for each row type.
    fn files<'a>(
        &'a self,
        format: &'a str,
        locations: &'a [Location],
        ty: &'a Type,
    ) -> BoxFuture<'a, Result<Vec<Part>>> {
        Box::pin(async move {
            if !storage::FILE_FORMATS.contains(&format) {
                let paths =
                    locations.iter().map(|path| path.for_writing(self.session.capabilities()));
                let source =
                    storage::scan(format, paths.collect::<Result<_>>()?, &self.options, &[]);
                return Ok(vec![self.typed(source, ty).await?]);
            }
            let list = |location| Listing::to_read(&self.session, location, &self.options);
            let mut listings = few_at_once(locations.iter().map(list).collect()).await?;
            let check = |listing| marks::check_folder(&self.session, listing, &self.options);
            let folders = listings.iter().filter(|listing| !listing.is_file());
            few_at_once(folders.map(check).collect()).await?;
            listings.retain(|listing| !listing.files.is_empty());
            // Spark cannot scan two partitioned folders as one.
            let is_together = listings.len() > Self::SEPARATE_PATHS
                && listings.iter().all(|listing| listing.partition_names().is_empty());
            let mut parts = Vec::new();
            for listings in listings.chunks(if is_together { listings.len() } else { 1 }) {
                let files = Files::new(self, listings)?;
                match format {
                    "csv" => parts.extend(self.csv_parts(&files, ty).await?),
                    "json" => parts.push(self.json_part(&files, ty).await?),
                    _ => parts.push(self.typed_files(format, &files, ty).await?),
                }
            }
            Ok(parts)
        })
    }
}

/// Paths that one scan reads.
struct Files<'a> {
    listings: &'a [Listing],
    paths: Vec<String>,
    options: Options,
    partitions: Vec<Column>,
}

impl<'a> Files<'a> {
    fn new(reader: &Reader, listings: &'a [Listing]) -> Result<Self> {
        let engine = reader.session.capabilities();
        let paths = listings.iter().map(|listing| listing.paths(engine));
        let (mut options, mut partitions) = (reader.options.clone(), Vec::new());
        for listing in listings {
            let names = listing.partition_names();
            if let Some(file) = listing.files.iter().find(|file| file.partition_names() != names) {
                let message = format!(
                    "the files in `{}` are not all partitioned alike: by {names:?}, but `{}` by {:?}",
                    listing.location,
                    file.location,
                    file.partition_names()
                );
                return Err(Error::new(ErrorKind::Schema, message));
            }
            if engine.skips_plain_subfolders() && names.is_empty() {
                options = options.with("recursiveFileLookup", "true");
            }
            partitions.extend(names.iter().map(|name| Column::partition(listing, name, engine)));
        }
        Ok(Self {
            listings,
            paths: paths.collect::<Result<Vec<_>>>()?.concat(),
            options,
            partitions,
        })
    }
}

fn dataset<T: Row>(session: &Session, step: &'static str, parts: Vec<Part>) -> TypedDataset<T> {
    TypedDataset::source(session, step, move |context| union(context, &parts, &T::row_type()))
}

async fn few_at_once<T>(requests: Vec<impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    stream::iter(requests).buffered(8).try_collect().await
}
