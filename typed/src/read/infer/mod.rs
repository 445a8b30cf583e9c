//! From a file or a table to the Rust source of a row type that reads it.

mod observed;
mod print;
mod stated;

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use colure_runtime::codec::decode_rows;
use colure_runtime::expr::Expr;
use colure_runtime::proto::Relation;
use colure_runtime::types::{Field, SqlField, SqlType, Struct, Type};
use futures::TryStreamExt;
use futures::future::BoxFuture;

use observed::Observed;

use super::columns::Column;
use super::files::{Files, Layout};
use super::parquet::{Footer, Nanoseconds, Typed, unless_refused};
use super::source::{Depth, Origin, Source};
use super::{Reader, csv, json};
use crate::plan::Plan;
use crate::storage::{self, Listing, Location, Paths, partition};
use crate::{Error, ErrorKind, Result, Row};

/// How many rows a preview shows.
const PREVIEW: usize = 5;

/// A row type for a file or a table, from [`Reader::infer`]. It prints as Rust source, with the
/// preview in a comment.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inferred {
    /// The `#[derive(Row)]` structs, of which the first is the row.
    pub source: String,
    /// The first rows as that type reads them, as a table.
    pub preview: String,
}

/// The columns that get no field, each with the reason.
type Omitted = Vec<(String, String)>;

impl Reader {
    /// The Rust source of a row type that reads these files, and a preview of their rows.
    ///
    /// The files' extension shows their format, and a log shows a Delta table. CSV and JSON are
    /// read to their end, so that the type fits every row. It fails as opening and reading them
    /// would, and with [`ErrorKind::Analysis`] if nothing shows the format.
    ///
    /// ```no_run
    /// # async fn look(session: colure::Session) -> colure::Result<()> {
    /// println!("{}", session.read().infer("sales.csv").await?);
    /// # Ok(()) }
    /// ```
    pub async fn infer(&self, paths: impl Paths) -> Result<Inferred> {
        let locations = self.locations(paths)?;
        let format = self.format_at(&locations[0]).await?;
        self.infer_from(Origin::Paths { format, locations }).await
    }

    /// As [`infer`](Self::infer), for files in the named format.
    ///
    /// It fails as opening and reading the files would, and with [`ErrorKind::Schema`] if they have
    /// no column that a row can hold.
    ///
    /// ```no_run
    /// # async fn look(session: colure::Session) -> colure::Result<()> {
    /// println!("{}", session.read().infer_format("csv", "export.dat").await?);
    /// # Ok(()) }
    /// ```
    pub async fn infer_format(&self, name: &str, paths: impl Paths) -> Result<Inferred> {
        self.infer_from(self.origin(&name.to_ascii_lowercase(), paths)?).await
    }

    /// As [`infer`](Self::infer), for a table or a view in the catalog.
    ///
    /// It fails as [`table`](Self::table) and an action on its rows would, and with
    /// [`ErrorKind::Schema`] if it has no column that a row can hold.
    ///
    /// ```no_run
    /// # async fn look(session: colure::Session) -> colure::Result<()> {
    /// println!("{}", session.read().infer_table("shop.sales").await?);
    /// # Ok(()) }
    /// ```
    pub async fn infer_table(&self, name: impl AsRef<str>) -> Result<Inferred> {
        self.infer_from(Origin::Table(name.as_ref().to_owned())).await
    }

    async fn format_at(&self, location: &Location) -> Result<String> {
        let listing = Listing::to_read(&self.session, location, &self.options).await?;
        let log = listing.location.base().join("_delta_log");
        if !listing.is_file()
            && !Listing::of(&self.session, &log, &self.options).await?.files.is_empty()
        {
            return Ok("delta".into());
        }
        let format = |extension: &str| match &*extension.to_ascii_lowercase() {
            "csv" | "tsv" | "psv" => Some("csv"),
            "json" | "jsonl" | "ndjson" => Some("json"),
            "parquet" | "pq" => Some("parquet"),
            other => ["orc", "avro", "arrow"].into_iter().find(|known| *known == other),
        };
        let names = listing.files.iter().filter_map(|file| file.location.segments().pop());
        let found = names
            .flat_map(|name| name.split('.').skip(1).collect::<Vec<_>>().into_iter().rev())
            .find_map(format);
        found.map(str::to_owned).ok_or_else(|| {
            let message = format!(
                "no extension shows the format of `{location}`: name it with `infer_format`"
            );
            Error::new(ErrorKind::Analysis, message)
        })
    }

    fn infer_from(&self, origin: Origin) -> BoxFuture<'static, Result<Inferred>> {
        let reader = Self { is_exact: false, ..self.clone() };
        Box::pin(async move {
            let mut omitted = Omitted::new();
            let fields = reader.fields(&origin, &mut omitted).await?;
            let Some(ty) = record(fields) else {
                let reasons: String =
                    omitted.iter().map(|(name, why)| format!("\n  - `{name}` {why}")).collect();
                return Err(Error::new(
                    ErrorKind::Schema,
                    format!("the source has no column that a row can hold{reasons}"),
                ));
            };
            let name = match &origin {
                Origin::Table(name) => name.rsplit('.').next(),
                Origin::Paths { locations, .. } => {
                    locations[0].segments().pop().and_then(|it| it.split('.').next())
                }
            };
            let source = print::source(name.unwrap_or_default(), &ty, &omitted);
            let plan = reader.plan(&origin, &ty).await?;
            Ok(Inferred {
                source,
                preview: crate::dataset::table(&reader.session, &plan, &ty, PREVIEW).await?,
            })
        })
    }

    async fn plan(&self, origin: &Origin, ty: &Type) -> Result<Arc<Plan>> {
        Source::open(self.clone(), "infer", origin.clone(), [ty.clone(), ty.clone()], None).await
    }

    async fn fields(&self, origin: &Origin, omitted: &mut Omitted) -> Result<Vec<Field>> {
        let (format, locations) = match origin {
            Origin::Paths { format, locations } if storage::FILE_FORMATS.contains(&&**format) => {
                (format, locations)
            }
            _ => {
                let columns = self.columns_of(&origin.relation(self)?, &Type::record([])).await?;
                return Ok(stated::fields(
                    &Vec::from_iter(columns.iter().map(Column::meant)),
                    "",
                    omitted,
                ));
            }
        };
        let listings = self.list(locations).await?;
        let sets = self.sets(&listings).await?;
        let mut fields = match &**format {
            "csv" => return self.csv_fields(origin, &sets, omitted).await,
            "json" => self.json_fields(&sets, omitted).await?,
            _ => stated_fields(&sets, format, omitted).await?,
        };
        for partition in partition_fields(&sets, omitted) {
            fields.retain(|field| field.column.to_lowercase() != partition.column.to_lowercase());
            fields.push(partition);
        }
        Ok(fields)
    }

    async fn csv_fields(
        &self,
        origin: &Origin,
        sets: &[Files<'_>],
        omitted: &mut Omitted,
    ) -> Result<Vec<Field>> {
        let mut columns = Vec::new();
        for sheet in csv::sheets(sets, None, Depth::Rows).await? {
            let own = Vec::from_iter(sheet.columns().iter().map(Column::meant));
            let is_new = |column: &&SqlField| !super::absent::is_named(&columns, &column.name);
            let new = Vec::from_iter(own.iter().filter(is_new).cloned());
            columns.extend(new);
        }
        let texts = stated::fields(&columns, "", omitted);
        let Some(ty) = record(texts.clone()) else { return Ok(Vec::new()) };
        let plan = self.plan(origin, &ty).await?;
        plan.prepare().await?;
        let rows = {
            let (frame, context) = plan.translate(self.session.capabilities())?;
            let cells = Expr::array(frame.row.columns(), SqlType::String);
            frame.into_columns(&context, vec![(Type::VALUE, cells)])?
        };
        let mut observed = vec![Observed::default(); texts.len()];
        self.for_each(rows, |cells: Vec<Option<String>>| {
            if cells.iter().any(Option::is_some) {
                observed
                    .iter_mut()
                    .zip(&cells)
                    .for_each(|(it, cell)| it.cell(cell.as_deref(), &self.csv));
            }
            Ok(())
        })
        .await?;
        let fields = texts.iter().zip(&observed);
        Ok(fields.filter_map(|(text, observed)| observed.field(text.column, "", omitted)).collect())
    }

    async fn json_fields(&self, sets: &[Files<'_>], omitted: &mut Omitted) -> Result<Vec<Field>> {
        let mut observed = Observed::default();
        for scan in json::scans(sets).await? {
            let records = scan.of_records(&self.session, observed::tagged)?;
            self.for_each(records, |record: String| observed.record(&record)).await?;
        }
        Ok(observed.members("", omitted))
    }

    async fn for_each<T: Row>(
        &self,
        rows: Relation,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut batches = self.session.batches(rows);
        while let Some(batch) = batches.try_next().await? {
            let mut rows = Vec::new();
            decode_rows(&batch, &mut rows)?;
            rows.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }
}

async fn stated_fields(
    sets: &[Files<'_>],
    format: &str,
    omitted: &mut Omitted,
) -> Result<Vec<Field>> {
    let mut all: Option<Vec<SqlField>> = None;
    for files in sets {
        // The engines describe some columns correctly only if given a row type, so derive a first
        // one from the footer.
        let (first, mut guide) = (&files.all[0], Vec::new());
        if format == "parquet"
            && let Some(tail) = unless_refused(files.tail(first).await)?
            && let Ok(Some(footer)) = Footer::parse(first, &tail)
        {
            guide = footer.columns(Nanoseconds::AsTime);
        }
        if guide.is_empty() && files.engine().keeps_arrow_types() {
            // No footer gave the column names, so a column that the engine cannot describe would be
            // left out unnoticed. Asking for the whole schema turns that into an error.
            let layout = Layout::inferred(format, &files.reader.options);
            files.reader.session.analyze_schema(files.scan_bare(&layout, &[first])?).await?;
        }
        let ty = record(stated::fields(&guide, "", &mut Vec::new())).unwrap_or(Type::record([]));
        for group in Typed::new(files, format, &ty).groups().await? {
            let mut columns = Vec::from_iter(group.columns.iter().map(Column::meant));
            let place =
                |name: &str| guide.iter().position(|it| *it.name == *name).unwrap_or(usize::MAX);
            columns.sort_by_key(|column| place(&column.name));
            all = Some(all.map_or(columns.clone(), |all| stated::united(&all, &columns)));
        }
        let known = all.get_or_insert_default();
        let undescribed = Vec::from_iter(
            guide.into_iter().filter(|it| !super::absent::is_named(known, &it.name)),
        );
        omitted.extend(
            undescribed.iter().map(|it| {
                (it.name.to_string(), "has a type that the engine cannot describe".into())
            }),
        );
    }
    Ok(stated::fields(&all.unwrap_or_default(), "", omitted))
}

fn partition_fields(sets: &[Files<'_>], omitted: &mut Omitted) -> Vec<Field> {
    let Some(first) = sets.first() else { return Vec::new() };
    let field = |(index, column): (usize, &Column)| {
        let mut observed = Observed::default();
        for file in sets.iter().flat_map(|files| &files.all) {
            let value = file.partition.get(index).filter(|value| *value != partition::NULL);
            observed.cell(value.map(String::as_str), &Default::default());
        }
        // Partition values are parsed without `#[row(format)]`, so one that needs a format stays
        // text.
        let field = observed.field(&column.found.name, "", omitted)?;
        let text = Type::Option(Type::String.into());
        Some(if field.format.is_some() {
            Field::new(field.name, field.column, text)
        } else {
            field
        })
    };
    first.partitions.iter().enumerate().filter_map(field).collect()
}

/// A struct of these fields, if there are any.
fn record(fields: Vec<Field>) -> Option<Type> {
    (!fields.is_empty()).then(|| Type::Struct(Arc::new(Struct::new(fields))))
}

/// A field that reads the column of this name.
fn field(column: &str, ty: Type, is_optional: bool) -> Field {
    /// A `Field` needs `&'static str` names, so they are leaked. This set leaks each name only
    /// once.
    static NAMES: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let column = names.get(column).copied().unwrap_or_else(|| String::from(column).leak());
    names.insert(column);
    Field::new(column, column, if is_optional { Type::Option(ty.into()) } else { ty })
}

impl fmt::Display for Inferred {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.source)?;
        self.preview
            .lines()
            .try_for_each(|line| write!(formatter, "\n// {}", print::commented(line)))
    }
}
