//! Sources.

mod absent;
pub(crate) mod arriving;
pub(crate) mod binding;
mod columns;
mod csv;
mod files;
mod infer;
mod json;
mod memory;
mod parquet;
mod peek;
mod pinning;
mod rejects;
mod sail;
mod source;
mod sql;

use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::Type;
use futures::{StreamExt, TryStreamExt, stream};

use columns::Column;
pub use infer::Inferred;
pub use rejects::{Records, Reject};
use source::{Origin, Source, union};
pub use sql::Parameters;

use crate::plan::Frame;
use crate::storage::{self, Location, Options, Paths};
use crate::{Error, ErrorKind, Result, Row, Session, TypedDataset};

/// Rows that one scan reads. A source is the union of its parts.
type Part = Box<dyn Fn(&mut Context) -> Result<Frame> + Send + Sync>;

/// Reads files and tables, from [`Session::read`].
///
/// The columns are checked against the row type at once, and again by each action, which reads the
/// rows.
///
/// Opening a source fails with [`ErrorKind::Schema`] if its columns do not fit the row type or an
/// option does nothing in its format, with [`ErrorKind::Analysis`] if it does not exist, and with
/// [`ErrorKind::Conflict`] if a write to it is unfinished.
#[derive(Debug, Clone)]
#[must_use]
pub struct Reader {
    session: Session,
    options: Options,
    is_exact: bool,
    keeps_rejects: bool,
    csv: crate::text::cells::Dialect,
}

impl Session {
    /// A reader of files and tables.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().parquet::<Sale>("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn read(&self) -> Reader {
        let (options, csv) = Default::default();
        Reader { session: self.clone(), options, is_exact: false, keeps_rejects: false, csv }
    }
}

impl Reader {
    /// Makes a column that the row type lacks an error. By default it is dropped.
    ///
    /// That error is of the kind [`Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().exact().csv::<Sale>("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// Passes an option to the engine's reader.
    ///
    /// Opening fails with [`Schema`](crate::ErrorKind::Schema) if Parquet, CSV or JSON would ignore
    /// the option, or if a method here sets it.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().option("comment", "#").csv::<Sale>("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn option(self, name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { options: self.options.with(name, value), ..self }
    }

    /// Parquet files, or folders of them.
    ///
    /// It fails as [opening any source](Reader) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().parquet::<Sale>(["sales/2023", "sales/2024"]).await?;
    /// # Ok(()) }
    /// ```
    pub async fn parquet<T: Row>(&self, paths: impl Paths) -> Result<TypedDataset<T>> {
        self.format("parquet", paths).await
    }

    /// CSV files, or folders of them. Fields bind to the names in each file's header.
    ///
    /// It fails as [opening any source](Reader) does. A cell that does not fit its field fails an
    /// action with [`Value`](crate::ErrorKind::Value).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().csv::<Sale>("inbox/*.csv").await?;
    /// # Ok(()) }
    /// ```
    pub async fn csv<T: Row>(&self, paths: impl Paths) -> Result<TypedDataset<T>> {
        self.format("csv", paths).await
    }

    /// JSON files, or folders of them. Each holds an object on each line, or one array of objects.
    ///
    /// It fails as [opening any source](Reader) does. A value that does not fit its field fails an
    /// action with [`Value`](crate::ErrorKind::Value).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().json::<Sale>("sales.jsonl").await?;
    /// # Ok(()) }
    /// ```
    pub async fn json<T: Row>(&self, paths: impl Paths) -> Result<TypedDataset<T>> {
        self.format("json", paths).await
    }

    /// Files in any format that the engine has, such as `delta` or `orc`.
    ///
    /// It fails as [opening any source](Reader) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().format::<Sale>("delta", "sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn format<T: Row>(&self, name: &str, paths: impl Paths) -> Result<TypedDataset<T>> {
        let format = name.to_ascii_lowercase();
        let step = ["parquet", "csv", "json"].into_iter().find(|known| *known == format);
        self.open(step.unwrap_or("format"), self.origin(&format, paths)?, T::row_type()).await
    }

    /// A table or a view in the catalog, such as `sales` or `shop.sales`.
    ///
    /// It fails as [opening any source](Reader) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().table::<Sale>("shop.sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn table<T: Row>(&self, name: impl AsRef<str>) -> Result<TypedDataset<T>> {
        self.open("table", Origin::Table(name.as_ref().to_owned()), T::row_type()).await
    }

    /// A source that has no path, such as `jdbc`, and is set up by its [options](Self::option).
    ///
    /// It fails as [opening any source](Reader) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let reader = session.read().option("url", "jdbc:postgresql://localhost/shop");
    /// let sales = reader.option("dbtable", "sales").source::<Sale>("jdbc").await?;
    /// # Ok(()) }
    /// ```
    pub async fn source<T: Row>(&self, format: &str) -> Result<TypedDataset<T>> {
        crate::ignored::refuse_dialect(format, &self.csv, ErrorKind::Schema)?;
        self.checked("source", storage::scan(format, Vec::new(), &self.options, &[])).await
    }

    pub(crate) async fn checked<T: Row>(
        &self,
        step: &'static str,
        source: Relation,
    ) -> Result<TypedDataset<T>> {
        Ok(TypedDataset::source(&self.session, step, self.typed(source, &T::row_type()).await?))
    }

    fn origin(&self, format: &str, paths: impl Paths) -> Result<Origin> {
        Ok(Origin::Paths { format: format.to_owned(), locations: self.locations(paths)? })
    }

    fn locations(&self, paths: impl Paths) -> Result<Vec<Location>> {
        let paths = paths.paths();
        if paths.is_empty() {
            return Err(Error::new(ErrorKind::Analysis, "the list of paths to read is empty"));
        }
        paths.iter().map(|path| Location::new(&self.session, path, ErrorKind::Analysis)).collect()
    }

    /// The dataset of a source whose records are read as `ty`.
    async fn open<T: Row>(
        &self,
        step: &'static str,
        origin: Origin,
        ty: Type,
    ) -> Result<TypedDataset<T>> {
        let empty = self.session.from_rows::<T>([]).await?.plan().clone();
        let plan =
            Source::open(self.clone(), step, origin, [ty, T::row_type()], Some(empty)).await?;
        Ok(TypedDataset::of_plan(&self.session, plan))
    }

    /// The part for a source whose column types the engine reports, checked against `ty`.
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

    fn option_named(&self, name: &str) -> Option<String> {
        let mut options = self.options.to_proto().into_iter();
        options.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, it)| it.to_lowercase())
    }

    /// Whether an option, such as `encoding`, makes the text that the engine sees differ from the
    /// file's bytes.
    fn alters_text(&self) -> bool {
        let names = ["comment", "encoding", "charset", "compression"];
        names.into_iter().any(|name| self.option_named(name).is_some())
    }
}

fn not_utf8(file: &Location) -> Error {
    let message = format!("`{file}` is not UTF-8 text: if it is UTF-16, save it as UTF-8");
    Error::new(ErrorKind::Value, message)
}

fn dataset<T: Row>(session: &Session, step: &'static str, parts: Vec<Part>) -> TypedDataset<T> {
    TypedDataset::source(session, step, move |context| union(context, &parts, &T::row_type()))
}

async fn few_at_once<T>(requests: Vec<impl Future<Output = Result<T>>>) -> Result<Vec<T>> {
    stream::iter(requests).buffered(8).try_collect().await
}
