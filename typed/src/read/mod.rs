//! Sources.

pub(crate) mod binding;
mod columns;
mod csv;
mod header;
mod json;
mod memory;
mod parquet;
mod sail;
mod sql;

use std::sync::Arc;

use colure_runtime::Engine;
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::Type;
use futures::future::BoxFuture;
use futures::{StreamExt, TryStreamExt, stream};

use columns::Column;
pub use sql::Parameters;

use crate::plan::Frame;
use crate::storage::{self, Listing, Location, Options, Paths};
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
        let parts = self.files(&format, &locations, &T::row_type()).await?;
        if parts.is_empty() {
            return self.session.from_rows(Vec::new()).await;
        }
        Ok(dataset(&self.session, step.unwrap_or("format"), parts))
    }

    /// A table or a view in the catalog, such as `sales` or `shop.sales`.
    pub async fn table<T: Row>(&self, name: impl AsRef<str>) -> Result<TypedDataset<T>> {
        self.checked("table", storage::named_table(name.as_ref(), &self.options)).await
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
        Ok(dataset(&self.session, step, vec![self.typed(source, &T::row_type()).await?]))
    }

    /// A source whose engine knows the types of its columns.
    async fn typed(&self, source: Relation, ty: &Type) -> Result<Part> {
        let columns = self.columns_of(&source, ty).await?;
        Ok(columns::part(source, ty, columns::bind(ty, &columns, self.is_exact)?))
    }

    async fn columns_of(&self, source: &Relation, ty: &Type) -> Result<Vec<Column>> {
        match self.session.engine() {
            Engine::Sail => sail::columns(&self.session, source, ty, self.is_exact).await,
            Engine::Spark => columns::reported(&self.session, source.clone()).await,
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
                let paths = locations.iter().map(|path| path.for_writing(self.session.engine()));
                let source =
                    storage::scan(format, paths.collect::<Result<_>>()?, &self.options, &[]);
                return Ok(vec![self.typed(source, ty).await?]);
            }
            let list = |location| Listing::to_read(&self.session, location, &self.options);
            let mut listings = few_at_once(locations.iter().map(list).collect()).await?;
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
        let engine = reader.session.engine();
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
            // Sail always looks into subfolders, and Spark by default only into partitions.
            if engine == Engine::Spark && names.is_empty() {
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
    let parts: Arc<[Part]> = parts.into();
    TypedDataset::source(session, step, move |context| union(context, &parts, &T::row_type()))
}

/// Balanced, to keep the plan shallow.
fn union(context: &mut Context, parts: &[Part], ty: &Type) -> Result<Frame> {
    match parts {
        [] => Err(Error::new(ErrorKind::Internal, "a source without parts")),
        [only] => only(context),
        _ => {
            let (left, right) = parts.split_at(parts.len() / 2);
            let (left, right) = (union(context, left, ty)?, union(context, right, ty)?);
            left.union(context, right, ty)
        }
    }
}

async fn few_at_once<T>(requests: Vec<impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    stream::iter(requests).buffered(8).try_collect().await
}
