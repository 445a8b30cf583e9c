//! The columns that typed files have, as the engine will deliver them.

use colure_runtime::expr::Expr;
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::{lower, schema};

use super::footer::{Footer, Nanoseconds};
use crate::Result;
use crate::dataset::collect;
use crate::read::columns::{self, Column, Form};
use crate::read::files::{File, Files, Layout};
use crate::read::peek::select;
use crate::read::sail;
use crate::storage::{Options, limit, project};
use crate::text::reshape::retype;

/// Options that read a file which names no calendar as proleptic Gregorian, like chrono, whatever
/// the session's setting.
pub(in crate::read) const CALENDAR: [(&str, &str); 2] =
    [("datetimeRebaseMode", "CORRECTED"), ("int96RebaseMode", "CORRECTED")];
const NANOSECONDS_AS_COUNTS: (&str, &str) = ("spark.sql.legacy.parquet.nanosAsLong", "true");
/// With this option Sail reads INT96 as a type that it cannot describe, which tells it apart from
/// other times.
pub(super) const INT96_APART: (&str, &str) = ("coerceInt96", "ns");

/// Files of one format that are read as one row type.
pub(in crate::read) struct Typed<'a> {
    pub(super) files: &'a Files<'a>,
    pub(super) format: &'a str,
    pub(super) options: Options,
    pub(super) ty: &'a Type,
}

impl<'a> Typed<'a> {
    pub fn new(files: &'a Files<'a>, format: &'a str, ty: &'a Type) -> Self {
        let options = match format == "parquet" && files.engine().rebases_old_dates() {
            true => files.reader.options.or_else(CALENDAR),
            false => files.reader.options.clone(),
        };
        Self { files, format, options, ty }
    }

    /// A scan whose columns the engine infers from all of these files.
    pub(super) fn merged(&self, group: &[&File], option: (&str, &str)) -> Result<Relation> {
        let options = self.options.clone().with_all([option]);
        self.files.scan_bare(&Layout::inferred(self.format, &options), group)
    }

    /// Whether the engine accepts the relation, even if it cannot describe the columns.
    pub(super) async fn is_valid(&self, source: Relation) -> Result<bool> {
        let constant = select(source, &[&Expr::from(1)])?;
        Ok(super::unless_refused(self.files.reader.session.analyze_schema(constant).await)?
            .is_some())
    }

    /// The columns that any of the files has. It fails if two give a column different types.
    pub(super) async fn describe(
        &self,
        group: &[&File],
        footer: Option<&Footer>,
    ) -> Result<Vec<Column>> {
        let source = self.merged(group, ("mergeSchema", "true"))?;
        let described = self.files.reader.columns_of(&source, self.ty).await;
        if self.format != "parquet" {
            return described;
        }
        let engine = self.files.engine();
        let error = match described {
            Ok(columns) if engine.keeps_arrow_types() => {
                return self.with_int96(group, columns).await;
            }
            Ok(columns) if engine.describes_voids_as_integers() => {
                return self.with_voids(group, footer, columns).await;
            }
            Err(error) if engine.refuses_files_for_one_column() => error,
            described => return described,
        };
        let is_costly = footer.is_none() && !matches!(group, [only] if only.is_small());
        if is_costly
            && !engine.lacks_session_clones()
            && error.to_string().contains("TIMESTAMP(NANOS")
            && let Some(columns) = self.with_nanoseconds(group, source).await?
        {
            return Ok(columns);
        }
        Ok(match (footer, group) {
            (Some(footer), _) => self.stated(footer),
            (None, [only]) => {
                self.stated(&Footer::parse(only, &self.files.tail(only).await?)?.ok_or(error)?)
            }
            (None, _) => return Err(error),
        })
    }

    /// The columns as the footer states them. A time in nanoseconds is delivered as an integer, and
    /// stays one if its field is an integer.
    fn stated(&self, footer: &Footer) -> Vec<Column> {
        let (found, meant) =
            (footer.columns(Nanoseconds::AsCount), footer.columns(Nanoseconds::AsTime));
        let count = found.len();
        let column = |(found, meant): (SqlField, SqlField)| {
            let wanted = columns::wanted(self.ty, &found.name, count);
            let mut counts = Vec::new();
            retype(&found.ty, wanted.as_ref(), &mut |ty, wanted| {
                counts.push(*ty == SqlType::Long && wanted == Some(ty));
                ty.clone()
            });
            let mut counts = counts.into_iter();
            let meant = retype(&meant.ty, None, &mut |ty, _| match counts.next() {
                Some(true) => SqlType::Long,
                _ => ty.clone(),
            });
            let delivered = retype(&found.ty, None, &mut |ty, _| match ty {
                SqlType::Null => SqlType::Int,
                other => other.clone(),
            });
            Column { found: SqlField { ty: delivered, ..found }, form: Form::Typed(meant) }
        };
        found.into_iter().zip(meant).map(column).collect()
    }

    /// Corrects the untyped columns of only NULLs, which Spark describes as `int`, from the footer.
    /// If no footer is at hand, a single file's is fetched when an `int` would not fit its field.
    async fn with_voids(
        &self,
        group: &[&File],
        footer: Option<&Footer>,
        mut columns: Vec<Column>,
    ) -> Result<Vec<Column>> {
        let is_suspect = |column: &Column| {
            let wanted = columns::wanted(self.ty, &column.found.name, columns.len());
            any_leaf(&column.found.ty, wanted.as_ref(), |ty, wanted| {
                *ty == SqlType::Int && wanted.is_some_and(|wanted| !wanted.holds(ty))
            })
        };
        let footer = match (footer, group) {
            (None, [only]) if columns.iter().any(is_suspect) => {
                Footer::parse(only, &self.files.tail(only).await?)?
            }
            _ => footer.cloned(),
        };
        let mut stated = footer.map(|it| it.columns(Nanoseconds::AsCount)).unwrap_or_default();
        stated.retain(|field| any_leaf(&field.ty, None, |ty, _| *ty == SqlType::Null));
        for column in &mut columns {
            let Some(stated) = schema::find(&stated, &column.found.name) else { continue };
            column.form =
                Form::Typed(retype(&column.found.ty, Some(&stated.ty), &mut |ty, stated| {
                    stated.filter(|stated| **stated == SqlType::Null).unwrap_or(ty).clone()
                }));
        }
        Ok(columns)
    }

    /// Describes large files with times in nanoseconds without fetching a footer, by having Spark
    /// report those as `bigint`. It is `None` if a real `bigint` could be mistaken for a time.
    async fn with_nanoseconds(
        &self,
        group: &[&File],
        source: Relation,
    ) -> Result<Option<Vec<Column>>> {
        let session = &self.files.reader.session;
        let schema = session.connection().schema_with(source, NANOSECONDS_AS_COUNTS).await;
        let Some(schema) = super::unless_refused(schema)? else { return Ok(None) };
        let found = schema::columns_from_proto(&schema);
        let mut columns = Vec::new();
        for field in &found {
            let wanted = columns::wanted(self.ty, &field.name, found.len());
            let meant = retype(&field.ty, wanted.as_ref(), &mut |ty, wanted| match (ty, wanted) {
                (SqlType::Long, Some(time @ (SqlType::Timestamp | SqlType::TimestampNtz))) => {
                    time.clone()
                }
                _ => ty.clone(),
            });
            if meant != field.ty
                && (field.ty != SqlType::Long || self.has_integers(group, field).await?)
            {
                return Ok(None);
            }
            columns.push(Column { found: field.clone(), form: Form::Typed(meant) });
        }
        Ok(Some(columns))
    }

    /// Whether the column holds real integers in any file. Read as a decimal, integers give rows,
    /// while Spark skips a file in which the column is a time.
    async fn has_integers(&self, group: &[&File], field: &SqlField) -> Result<bool> {
        let options = self.options.clone().with("ignoreCorruptFiles", "true");
        let column = [SqlField::new(&field.name, SqlType::decimal(20, 0))];
        let rows =
            self.files.scan_bare(&Layout::declared(self.format, &options, &column), group)?;
        let first =
            select(limit(rows, 1), &[&Expr::column(&field.name, column[0].ty.clone()).is_null()])?;
        Ok(!collect::<bool>(&self.files.reader.session, first).await?.is_empty())
    }

    /// Corrects the INT96 columns, which are instants but which Sail describes as times without a
    /// zone.
    async fn with_int96(&self, group: &[&File], mut columns: Vec<Column>) -> Result<Vec<Column>> {
        let count = columns.len();
        for column in &mut columns {
            let wanted = columns::wanted(self.ty, &column.found.name, count);
            let Form::Typed(meant) = &column.form else { continue };
            let as_instants =
                retype(meant, wanted.as_ref(), &mut |ty, wanted| match (ty, wanted) {
                    (SqlType::TimestampNtz, Some(SqlType::Timestamp)) => SqlType::Timestamp,
                    _ => ty.clone(),
                });
            if as_instants == *meant || matches!(column.found.ty, SqlType::Other(_)) {
                continue;
            }
            let alone =
                project(self.merged(group, INT96_APART)?, vec![lower::column(&column.found.name)]);
            let described = self.files.reader.session.analyze_schema(alone).await;
            if described.is_err_and(|error| sail::undescribed(&error).is_some()) {
                column.form = Form::Typed(as_instants);
            }
        }
        Ok(columns)
    }
}

/// Whether `test` holds at any place that [`retype`] visits.
fn any_leaf(
    ty: &SqlType,
    guide: Option<&SqlType>,
    test: impl Fn(&SqlType, Option<&SqlType>) -> bool,
) -> bool {
    let mut is_found = false;
    retype(ty, guide, &mut |ty, guide| {
        is_found |= test(ty, guide);
        ty.clone()
    });
    is_found
}
