//! One named file on the program's own disk.

use std::io::{self, Write};
use std::path::Path;

use arrow::array::AsArray;
use arrow::datatypes::DataType;
use colure_runtime::expr::Expr;
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self};
use colure_runtime::sql;
use colure_runtime::types::SqlType;
use futures::{FutureExt, TryStreamExt};
use tempfile::NamedTempFile;

use super::columns::{self, Output};
use super::folder::{Staging, fresh_id};
use super::request::Request;
use super::stated::with_stated_times;
use super::{Job, Writer, refusal};
use crate::dataset::collect;
use crate::plan::relation;
use crate::storage::marks::Store;
use crate::storage::{Location, again_if_changed, project, scan};
use crate::text::{cells, format};
use crate::{Error, ErrorKind, Result, Row, TypedDataset};

/// A constant partition column, which makes Sail put all the rows into one file.
const ONE_FILE: &str = "colure_file";
/// A text that starts with one of these is a formula to a spreadsheet.
const FORMULA_STARTS: [&str; 6] = ["=", "+", "-", "@", "\t", "\r"];

/// Writes a dataset as one file on the program's own disk, from [`TypedDataset::export`].
///
/// The rows keep their order if the dataset is sorted. The file appears only when it is complete,
/// and each method returns its number of rows. A file that exists is an [`ErrorKind::Write`]
/// without [`overwrite`](Self::overwrite), and a failing query fails as in any action.
///
/// ```no_run
/// # use colure::prelude::*;
/// # #[derive(Row)] struct Sale { shop: String, amount: Decimal }
/// # async fn job(sales: TypedDataset<Sale>) -> colure::Result<()> {
/// let by_shop = query!(sales.sort_by_key(|s| s.shop.clone()));
/// by_shop.export().overwrite().spreadsheet_csv("report.csv").await?;
/// # Ok(()) }
/// ```
#[must_use]
#[derive(Debug)]
pub struct Export<T> {
    writer: Writer<T>,
    overwrites: bool,
}

impl<T: Row> TypedDataset<T> {
    /// A writer of these rows to one named file.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.export().csv("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn export(&self) -> Export<T> {
        Export { writer: self.write(), overwrites: false }
    }
}

impl<T: Row> Export<T> {
    /// Replaces the file if it exists.
    ///
    /// A failed export leaves the old file.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.export().overwrite().csv("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn overwrite(self) -> Self {
        Self { overwrites: true, ..self }
    }

    /// Sets the character between CSV cells, in place of the comma.
    ///
    /// The export fails with [`Write`](crate::ErrorKind::Write) if its format is not CSV.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.export().delimiter('\t').csv("sales.tsv").await?;
    /// # Ok(()) }
    /// ```
    pub fn delimiter(self, delimiter: char) -> Self {
        Self { writer: self.writer.delimiter(delimiter), ..self }
    }

    /// Sets the CSV cell for `None`, such as `\N`, in place of the empty cell.
    ///
    /// The export fails with [`Write`](crate::ErrorKind::Write) if its format is not CSV.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.export().null_text("NA").csv("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn null_text(self, text: impl Into<String>) -> Self {
        Self { writer: self.writer.null_text(text), ..self }
    }

    /// A CSV file with a header, which reads back equal.
    ///
    /// It fails as [any export](Export) does, and is refused for a field that is a struct or a
    /// collection.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// let rows = sales.export().csv("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub async fn csv(self, path: impl AsRef<Path>) -> Result<usize> {
        self.writer.job.export(Kind::Csv, path.as_ref(), self.overwrites).boxed().await
    }

    /// A CSV file for people, with the byte-order mark by which Excel knows UTF-8. A text that
    /// starts like a formula gets a `'` before it, and `None` and the empty text are both an empty
    /// cell.
    ///
    /// It fails as [`csv`](Self::csv) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.export().spreadsheet_csv("report.csv").await?;
    /// # Ok(()) }
    /// ```
    pub async fn spreadsheet_csv(self, path: impl AsRef<Path>) -> Result<usize> {
        self.writer.job.export(Kind::Spreadsheet, path.as_ref(), self.overwrites).boxed().await
    }

    /// A JSON Lines file.
    ///
    /// It fails as [any export](Export) does, and with [`Value`](crate::ErrorKind::Value) for a NaN
    /// or an infinity.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.export().json("sales.jsonl").await?;
    /// # Ok(()) }
    /// ```
    pub async fn json(self, path: impl AsRef<Path>) -> Result<usize> {
        self.writer.job.export(Kind::ByEngine("json"), path.as_ref(), self.overwrites).boxed().await
    }

    /// A Parquet file. Sail cannot write one for no rows, which is an error there.
    ///
    /// Otherwise it fails as [any export](Export) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(sales: TypedDataset<Sale>) -> colure::Result<()> {
    /// sales.export().parquet("sales.parquet").await?;
    /// # Ok(()) }
    /// ```
    pub async fn parquet(self, path: impl AsRef<Path>) -> Result<usize> {
        self.writer
            .job
            .export(Kind::ByEngine("parquet"), path.as_ref(), self.overwrites)
            .boxed()
            .await
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Csv,
    Spreadsheet,
    /// A format that the engine writes.
    ByEngine(&'static str),
}

impl Job {
    async fn export(&self, kind: Kind, path: &Path, overwrites: bool) -> Result<usize> {
        again_if_changed(|| self.export_once(kind, path, overwrites)).await
    }

    async fn export_once(&self, kind: Kind, path: &Path, overwrites: bool) -> Result<usize> {
        let failed = |error: io::Error| {
            refusal(format!("cannot write `{}`: {error}", path.display())).with_source(error)
        };
        if let Kind::ByEngine(format) = kind {
            self.refuse_ignored(format)?;
        }
        if path.to_string_lossy().contains("://") {
            return Err(refusal("an export goes to the program's own disk: `write` takes a URL"));
        }
        if !overwrites && path.exists() {
            return Err(refusal(format!(
                "`{}` already exists: `.overwrite()` replaces it",
                path.display()
            )));
        }
        let folder = std::path::absolute(path).map_err(failed)?.with_file_name("");
        let mut file = hidden_file(&folder, path).map_err(failed)?;
        self.plan.prepare().await?;
        let rows = match kind {
            Kind::ByEngine(format) => {
                self.export_by_engine(format, &folder, &mut file, &failed).await?
            }
            _ => {
                let checks = self.plan.checks();
                let exported = self.export_csv(kind == Kind::Spreadsheet, &mut file, &failed);
                checks.confirmed(exported.await).await?
            }
        };
        file.as_file().sync_all().map_err(failed)?;
        let persisted = if overwrites { file.persist(path) } else { file.persist_noclobber(path) };
        persisted.map(|_| rows).map_err(|error| failed(error.error))
    }

    async fn export_csv(
        &self,
        is_for_people: bool,
        file: &mut NamedTempFile,
        failed: &(dyn Fn(io::Error) -> Error + Sync),
    ) -> Result<usize> {
        cells::check(&self.ty, &self.options, ErrorKind::Write)?;
        let fields = self.ty.columns();
        let output = match is_for_people {
            false => self.file_output("csv", &fields, &[])?,
            true => self.output(
                &Vec::from_iter(fields.iter().map(|field| (field.column, field))),
                &mut |field, value| {
                    let value = columns::stored(value, field);
                    let text = match value.ty() {
                        SqlType::String => defused(&value),
                        _ => format::text(&with_stated_times(
                            self.session.capabilities(),
                            &value,
                            field,
                        )),
                    };
                    Ok(text.or_else(self.csv.null_text.as_deref().unwrap_or_default()))
                },
            )?,
        };
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(self.csv.delimiter()?.unwrap_or(b','));
        if is_for_people {
            builder.terminator(csv::Terminator::CRLF);
            file.write_all("\u{feff}".as_bytes()).map_err(failed)?;
        }
        let mut writer = builder.from_writer(file);
        let header = fields.iter().map(|field| {
            match FORMULA_STARTS.iter().any(|it| field.column.starts_with(it)) {
                true if is_for_people => format!("'{}", field.column),
                _ => field.column.to_owned(),
            }
        });
        writer.write_record(header).map_err(|error| failed(error.into()))?;
        let (mut batches, mut rows) = (self.session.batches(output.rows), 0);
        while let Some(batch) = batches.try_next().await? {
            let texts = batch
                .columns()
                .iter()
                .map(|column| arrow::compute::cast(column, &DataType::Utf8View));
            let texts: Vec<_> =
                texts.collect::<Result<_, _>>().map_err(|error| failed(io::Error::other(error)))?;
            for row in 0..batch.num_rows() {
                let cells = texts.iter().map(|column| {
                    if column.is_null(row) { "" } else { column.as_string_view().value(row) }
                });
                writer.write_record(cells).map_err(|error| failed(error.into()))?;
            }
            rows += batch.num_rows();
        }
        writer.flush().map(|()| rows).map_err(failed)
    }

    /// Has the engine write the file, and copies it into `file`. A local engine writes beside the
    /// destination. A remote one writes in its warehouse folder, and the bytes are then downloaded.
    async fn export_by_engine(
        &self,
        format: &str,
        folder: &Path,
        file: &mut NamedTempFile,
        failed: &(dyn Fn(io::Error) -> Error + Sync),
    ) -> Result<usize> {
        let id = fresh_id();
        let place = match self.session.is_local() {
            true => Location::new(&self.session, folder, ErrorKind::Write)?,
            // Sail does not report this setting while it has its default value.
            false => Location::literal(
                &Box::pin(self.session.config("spark.sql.warehouse.dir"))
                    .await?
                    .unwrap_or("spark-warehouse".into()),
            ),
        };
        let home = place.join(&format!(".colure-export-{id}"));
        let mut staging =
            Staging::new(&Store::new(&self.session, &home, &self.options), &home, &id);
        let exported = async {
            let output = self.file_output(format, &self.ty.columns(), &[])?;
            let request = self.file_request(format, &[])?;
            self.stage_one_file(&mut staging, &request, output).await?;
            match Vec::from_iter(&staging.files)[..] {
                [] if format == "json" => Ok(()),
                [] => Err(refusal(
                    "the dataset has no rows, and this engine writes no Parquet file for none",
                )),
                [name] => self.fetch(&staging, name, file, failed).await,
                _ => Err(refusal(format!(
                    "the engine wrote {} files in place of one",
                    staging.files.len()
                ))),
            }
        };
        match exported.await {
            Ok(()) => staging.remove(false).await,
            Err(error) => return Err(staging.discard(error).await),
        }
        Ok(staging.rows)
    }

    async fn stage_one_file(
        &self,
        staging: &mut Staging,
        request: &Request,
        output: Output,
    ) -> Result<()> {
        let Output { rows, columns, checks } = output;
        if !self.session.capabilities().spreads_rows_over_files() {
            let input = Some(rows.into());
            let one_task = proto::Repartition { input, num_partitions: 1, shuffle: Some(false) };
            let rows = relation(RelType::Repartition(one_task.into()));
            return staging.fill(request, Output { rows, columns, checks }, true).await;
        }
        let key = lower::alias(Lowerer::standalone(&Expr::from("all"))?, ONE_FILE);
        let all = columns.iter().map(|column| lower::column(&column.name)).chain([key]).collect();
        let keyed = Output { rows: project(rows, all), columns, checks };
        staging.fill(&request.partitioned(&[ONE_FILE.into()]), keyed, true).await
    }

    async fn fetch(
        &self,
        staging: &Staging,
        name: &str,
        file: &mut NamedTempFile,
        failed: &(dyn Fn(io::Error) -> Error + Sync),
    ) -> Result<()> {
        let staged = staging.folder().join(name);
        if let Some(path) = staged.on_disk().filter(|_| staging.store.is_own_disk) {
            return std::fs::File::open(path)
                .and_then(|mut it| io::copy(&mut it, file))
                .map(drop)
                .map_err(failed);
        }
        let source = scan(
            "binaryFile",
            vec![staged.for_reading(self.session.capabilities())?],
            &self.options,
            &[],
        );
        let contents =
            collect::<Vec<u8>>(&self.session, project(source, vec![lower::column("content")]))
                .await?;
        contents.iter().try_for_each(|bytes| file.write_all(bytes)).map_err(failed)
    }
}

/// Creates the temporary file that is later renamed to `path`. If `path` exists, the new file gets
/// its permissions.
fn hidden_file(folder: &Path, path: &Path) -> io::Result<NamedTempFile> {
    std::fs::create_dir_all(folder)?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let file = tempfile::Builder::new().prefix(".colure-").make_in(folder, create)?;
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// The text in a form that no spreadsheet runs as a formula.
fn defused(text: &Expr) -> Expr {
    let first = sql!(substring(text, 1, 1) -> SqlType::String);
    first
        .is_in(FORMULA_STARTS.map(Expr::from))
        .is_true()
        .select(Expr::concat(["'".into(), text.clone()]), text)
}
