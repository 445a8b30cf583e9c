//! Sinks.
//!
//! [`route`] chooses how a write reaches its target, and each route has a module of its own. All
//! give one guarantee: `Ok` means that every row is stored, and an error leaves the old rows or
//! says that the outcome is unknown.

mod columns;
mod database;
mod errors;
mod export;
mod files;
mod folder;
mod logged;
mod matching;
mod request;
mod route;
mod stated;
mod streamed;
mod table;

use std::path::Path;

use colure_runtime::check::{Own, Token};
use colure_runtime::program::Program;
use colure_runtime::proto::write_operation::{SaveMode as EngineMode, SaveType};
use colure_runtime::types::Type;
use futures::FutureExt;

use errors::{conflict, exists, left_to_connector, refusal, unsettled, untouched};
pub use export::Export;
use request::Request;
use route::{Intent, Route, Target};
pub(crate) use streamed::Streamed;

use crate::plan::Plan;
use crate::storage::{Checks, FILE_FORMATS, Location, Options, again_if_changed};
use crate::text::cells::Dialect;
use crate::{ErrorKind, Result, Row, Session, Translated, TypedDataset, ignored};

/// Formats whose log commits a write as a whole, or not at all.
const LOGGED_FORMATS: [&str; 3] = ["delta", "iceberg", "hudi"];

/// What a write does when its target exists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SaveMode {
    /// Fails, and touches nothing.
    #[default]
    ErrorIfExists,
    /// Adds the rows.
    Append,
    /// Replaces all the rows, once the query has succeeded.
    Overwrite,
    /// Replaces the partitions that the query has rows for, and keeps the others.
    OverwritePartitions,
}

/// Writes a dataset to files, a table or a database, from [`TypedDataset::write`].
///
/// `Ok` means that all the rows are stored. After an error the target has its old rows, unless
/// [`is_outcome_unknown`](crate::Error::is_outcome_unknown) says otherwise. A dropped future leaves
/// the old rows or the new.
///
/// A write fails with [`ErrorKind::Write`] if it is refused, [`ErrorKind::Schema`] if the row type
/// does not fit the target, [`ErrorKind::Conflict`] if another writer came first, and as any action
/// does if its query fails.
///
/// ```no_run
/// # use colure::prelude::*;
/// # #[derive(Row)] struct Sale { day: NaiveDate, amount: Decimal }
/// # async fn job(sales: TypedDataset<Sale>) -> colure::Result<()> {
/// let writer = sales.write().partition_by(expr!(|s| s.day)).mode(SaveMode::OverwritePartitions);
/// let rows: usize = writer.counted().parquet("sales").await?;
/// # Ok(()) }
/// ```
#[must_use]
pub struct Writer<T, R = ()> {
    job: Job,
    report: fn(usize) -> R,
    row: std::marker::PhantomData<fn() -> T>,
}

/// The part of a writer that has no type parameters, so that its code is compiled once. Its writing
/// methods return a number of rows, which is meaningful only if `intent.is_counted` is set.
struct Job {
    session: Session,
    plan: std::sync::Arc<Plan>,
    ty: Type,
    intent: Intent,
    partition_by: Option<Program>,
    options: Options,
    csv: Dialect,
    table_format: Option<String>,
    adds_columns: bool,
    drops_columns: bool,
}

impl<T: Row> TypedDataset<T> {
    /// A writer of these rows.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn write(&self) -> Writer<T> {
        let job = Job {
            session: self.session().clone(),
            plan: self.plan().clone(),
            ty: T::row_type(),
            intent: Intent::default(),
            partition_by: None,
            options: Options::default(),
            csv: Dialect::default(),
            table_format: None,
            adds_columns: false,
            drops_columns: false,
        };
        Writer { job, report: drop, row: std::marker::PhantomData }
    }
}

impl<T: Row, R> Writer<T, R> {
    /// Sets what happens when the target exists.
    ///
    /// The write fails with [`Write`](crate::ErrorKind::Write) if the target cannot be written
    /// safely in that mode.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().mode(SaveMode::Append).parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn mode(mut self, mode: SaveMode) -> Self {
        self.job.intent.mode = mode;
        self
    }

    /// Puts the rows in a folder for each value of a field, or of a tuple of fields.
    ///
    /// The write fails with [`Write`](crate::ErrorKind::Write) unless the closure gives some of the
    /// row's own fields, but not all of them. A float, bytes, a struct or a collection cannot name
    /// a folder, and fails it too.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { day: NaiveDate, amount: Decimal }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().partition_by(expr!(|s| s.day)).parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn partition_by<K: Row>(mut self, fields: impl Translated<(Own<T>,), K>) -> Self {
        self.job.partition_by = Some(Token::redeem(fields));
        self
    }

    /// Passes an option to the engine's writer, such as `compression`.
    ///
    /// The write fails with [`Write`](crate::ErrorKind::Write) if Parquet, CSV or JSON would ignore
    /// the option, or if a method here sets it.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().option("compression", "zstd").parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn option(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.job.options = self.job.options.with(name, value);
        self
    }

    /// Sets the character between CSV cells, in place of the comma.
    ///
    /// The write fails with [`Write`](crate::ErrorKind::Write) if its format is not CSV, and with
    /// [`Analysis`](crate::ErrorKind::Analysis) if the character cannot separate cells.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().delimiter(';').csv("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.job.csv.delimiter = Some(delimiter);
        self
    }

    /// Sets the CSV cell for `None`, such as `\N`, in place of the empty cell.
    ///
    /// The write fails with [`Write`](crate::ErrorKind::Write) if its format is not CSV.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().null_text("NA").csv("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn null_text(mut self, text: impl Into<String>) -> Self {
        self.job.csv.null_text = Some(text.into());
        self
    }

    /// Sets the format of a table that [`table`](Self::table) creates, in place of Parquet.
    ///
    /// The write fails with [`Write`](crate::ErrorKind::Write) if its target is a path or a sink,
    /// or if the format is one of text.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().table_format("delta").table("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn table_format(mut self, name: impl Into<String>) -> Self {
        self.job.table_format = Some(name.into().to_ascii_lowercase());
        self
    }

    /// Lets the write add the `Option` fields that a folder or a Delta table lacks as new columns.
    /// The old rows read them as `None`.
    ///
    /// A new field that is no `Option` still fails the write with
    /// [`Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().mode(SaveMode::Append).add_columns().parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn add_columns(mut self) -> Self {
        self.job.adds_columns = true;
        self
    }

    /// Lets an overwrite drop the target's columns that the row type lacks, with their values.
    ///
    /// Without it, such an overwrite fails and touches nothing.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().mode(SaveMode::Overwrite).drop_columns().parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn drop_columns(mut self) -> Self {
        self.job.drops_columns = true;
        self
    }

    /// Leaves a table or a sink that Colure cannot write safely to its connector, **without the
    /// guarantee**: a failed overwrite may leave it empty. A folder of files is always guarded.
    ///
    /// Without it, such a write fails with [`Write`](crate::ErrorKind::Write).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().mode(SaveMode::Append).unguarded().table("legacy.sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn unguarded(mut self) -> Self {
        self.job.intent.is_unguarded = true;
        self
    }

    /// Makes the write return the number of rows that it has stored. The query still runs once.
    ///
    /// The write fails with [`Write`](crate::ErrorKind::Write) if it is left to a connector, which
    /// reports no count.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let rows: usize = sales.write().counted().parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub fn counted(mut self) -> Writer<T, usize> {
        self.job.intent.is_counted = true;
        Writer { job: self.job, report: |rows| rows, row: self.row }
    }

    /// Writes a folder of Parquet files.
    ///
    /// It fails as [any write](Writer) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().parquet("sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn parquet(self, path: impl AsRef<Path>) -> Result<R> {
        self.format("parquet", path).await
    }

    /// Writes a folder of CSV files, each with a header.
    ///
    /// It fails as [any write](Writer) does, and is refused for a field that is a struct or a
    /// collection.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().csv("sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn csv(self, path: impl AsRef<Path>) -> Result<R> {
        self.format("csv", path).await
    }

    /// Writes a folder of JSON Lines files.
    ///
    /// It fails as [any write](Writer) does, and with [`Value`](crate::ErrorKind::Value) for a NaN
    /// or an infinity.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().json("sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn json(self, path: impl AsRef<Path>) -> Result<R> {
        self.format("json", path).await
    }

    /// Writes in any format that the engine has, such as `delta` or `orc`.
    ///
    /// It fails as [any write](Writer) does. A format that Colure does not know needs
    /// [`unguarded`](Self::unguarded).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().format("delta", "sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn format(self, name: &str, path: impl AsRef<Path>) -> Result<R> {
        let target = Location::new(&self.job.session, path.as_ref(), ErrorKind::Write)?;
        let format = name.to_ascii_lowercase();
        self.job.refuse_ignored(&format)?;
        let write = || match &*format {
            plain if FILE_FORMATS.contains(&plain) => self.job.write_files(plain, &target).boxed(),
            log if LOGGED_FORMATS.contains(&log) => {
                self.job.write_logged_path(log, &target).boxed()
            }
            other => self.job.write_other(other, Some(&target)).boxed(),
        };
        again_if_changed(write).await.map(self.report)
    }

    /// Writes to a sink that has no path, such as `jdbc`, and is set up by its
    /// [options](Self::option).
    ///
    /// It fails as [any write](Writer) does. A sink that Colure does not know needs
    /// [`unguarded`](Self::unguarded).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let writer = sales.write().option("url", "jdbc:postgresql://localhost/shop");
    /// writer.option("dbtable", "sales").sink("jdbc").await?;
    /// # Ok(()) }
    /// ```
    pub async fn sink(self, format: &str) -> Result<R> {
        let format = format.to_ascii_lowercase();
        self.job.refuse_ignored(&format)?;
        let write = || match &*format {
            "jdbc" => self.job.write_database().boxed(),
            other => self.job.write_other(other, None).boxed(),
        };
        again_if_changed(write).await.map(self.report)
    }

    /// Creates a table in the catalog, or writes to its columns by name.
    ///
    /// It fails as [any write](Writer) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.write().mode(SaveMode::Append).table("shop.sales").await?;
    /// # Ok(()) }
    /// ```
    pub async fn table(self, name: impl AsRef<str>) -> Result<R> {
        ignored::refuse_dialect("a table", &self.job.csv, ErrorKind::Write)?;
        let name = name.as_ref();
        again_if_changed(|| self.job.write_table(name).boxed()).await.map(self.report)
    }
}

impl Job {
    fn route(&self, target: Target) -> Result<Route> {
        route::choose(target, self.intent, self.session.capabilities()).map_err(refusal)
    }

    /// Fails if a method was called that a path or a sink in this format has no use for.
    fn refuse_ignored(&self, format: &str) -> Result<()> {
        if self.table_format.is_some() {
            return Err(refusal(format!(
                "`table_format` is for `table`, and this writes {format}"
            )));
        }
        ignored::refuse_dialect(format, &self.csv, ErrorKind::Write)
    }

    fn request(&self, format: &str, keys: &[String]) -> Result<Request> {
        let own = ["path", "partitionOverwriteMode"];
        let remedy = "the writer's methods set the target and the mode";
        self.options.refuse(&own, ErrorKind::Write, remedy)?;
        Ok(Request::new(&self.session, format, &self.options).partitioned(keys))
    }

    /// Writes in a format that Colure does not know, by leaving the write to that format's
    /// connector.
    async fn write_other(&self, format: &str, target: Option<&Location>) -> Result<usize> {
        let (keys, engine) = (self.keys()?, self.session.capabilities());
        let request = self.request(format, &keys)?;
        self.route(if format == "noop" { Target::Nowhere } else { Target::Connector })?;
        let path = target.map(|target| target.for_writing(engine)).transpose()?;
        let output = match format {
            "noop" => self.output_to_drop().await?,
            _ => self.output_for_engine(&keys).await?,
        };
        let sent = request.send(output.rows, self.engine_mode(), path.map(SaveType::Path)).await;
        sent.map_err(left_to_connector)?;
        if format == "noop" { Ok(0) } else { self.confirm_sent(&output.checks).await }
    }

    /// Confirms the sources of rows that a connector has stored. An unguarded write is spared that,
    /// since it may itself have replaced them.
    async fn confirm_sent(&self, checks: &Checks) -> Result<usize> {
        if !self.intent.is_unguarded {
            checks.confirm_written().await?;
        }
        Ok(0)
    }

    fn engine_mode(&self) -> EngineMode {
        match self.intent.mode {
            SaveMode::ErrorIfExists => EngineMode::ErrorIfExists,
            SaveMode::Append => EngineMode::Append,
            SaveMode::Overwrite | SaveMode::OverwritePartitions => EngineMode::Overwrite,
        }
    }
}

impl<T, R> std::fmt::Debug for Writer<T, R> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Writer")
            .field("mode", &self.job.intent.mode)
            .field("options", &self.job.options)
            .finish_non_exhaustive()
    }
}
