//! Files that state their columns' types: Parquet above all.

use colure_runtime::types::{SqlType, Type};
use colure_runtime::{lower, schema};

use super::columns::{self, Column, Form};
use super::{Files, Part, Reader, sail};
use crate::Result;
use crate::storage::reshape::retype;
use crate::storage::{project, scan};

/// Files that do not say which calendar they use are in Rust's, whatever the session assumes.
const CALENDAR: [(&str, &str); 2] =
    [("datetimeRebaseMode", "CORRECTED"), ("int96RebaseMode", "CORRECTED")];
const NANOSECONDS_AS_COUNTS: (&str, &str) = ("spark.sql.legacy.parquet.nanosAsLong", "true");

impl Reader {
    pub(super) async fn typed_files(
        &self,
        format: &str,
        files: &Files<'_>,
        ty: &Type,
    ) -> Result<Part> {
        let engine = self.session.capabilities();
        let options = match (format, engine.rebases_old_dates()) {
            ("parquet", true) => files.options.or_else(CALENDAR),
            _ => files.options.clone(),
        };
        let mut source = scan(format, files.paths.clone(), &options, &[]);
        let (mut columns, has_nanoseconds) = match self.columns_of(&source, ty).await {
            Err(error) if error.to_string().contains("TIMESTAMP(NANOS") => {
                let connection = self.session.connection();
                let schema = connection.schema_with(source.clone(), NANOSECONDS_AS_COUNTS).await?;
                (schema::columns_from_proto(&schema).into_iter().map(Column::typed).collect(), true)
            }
            columns => (columns?, false),
        };
        let count = columns.len();
        for column in &mut columns {
            let name = column.found.name.clone();
            if let Some(partition) = files.partitions.iter().find(|it| it.found.name == name) {
                *column = partition.clone();
                continue;
            }
            let (Form::Typed(meant), Some(wanted)) =
                (&column.form, columns::wanted(ty, &name, count))
            else {
                continue;
            };
            let as_times =
                retype(meant, Some(&wanted), &mut |found, wanted| match (found, wanted) {
                    (SqlType::Long, Some(time @ (SqlType::Timestamp | SqlType::TimestampNtz)))
                        if has_nanoseconds =>
                    {
                        time.clone()
                    }
                    (SqlType::TimestampNtz, Some(SqlType::Timestamp))
                        if engine.keeps_arrow_types() =>
                    {
                        SqlType::Timestamp
                    }
                    _ => found.clone(),
                });
            if as_times != *meant && (has_nanoseconds || self.is_int96(format, files, column).await)
            {
                column.form = Form::Typed(as_times);
            }
        }
        let bound = columns::bind(ty, &columns, self.is_exact)?;
        if engine.infers_schema_by_job() && (format == "parquet" || !files.partitions.is_empty()) {
            source = scan(format, files.paths.clone(), &options, &columns::found(&bound));
        }
        Ok(columns::part(source, ty, bound))
    }

    /// Only an INT96 column changes its type with this option, to one that Sail cannot describe.
    async fn is_int96(&self, format: &str, files: &Files<'_>, column: &Column) -> bool {
        let options = files.options.clone().with("coerceInt96", "ns");
        let source = scan(format, files.paths.clone(), &options, &[]);
        let alone = project(source, vec![lower::column(&column.found.name)]);
        let described = self.session.analyze_schema(alone).await;
        !matches!(column.found.ty, SqlType::Other(_))
            && described.is_err_and(|error| sail::undescribed(&error).is_some())
    }
}
