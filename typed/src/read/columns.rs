//! A source's columns, and how each becomes a value of its field.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::{Capabilities, schema, value};

use super::Part;
use crate::plan::Frame;
use crate::storage::partition::Partition;
use crate::storage::reshape::reshape;
use crate::storage::{Listing, parse, value_fault};
use crate::{Error, ErrorKind, Result, Session};

#[derive(Clone)]
pub(super) struct Column {
    /// As the engine delivers it.
    pub found: SqlField,
    pub form: Form,
}

#[derive(Clone)]
pub(super) enum Form {
    /// Values of this type, which the engine may deliver as another.
    Typed(SqlType),
    /// Text, to be parsed as its field's type.
    Text,
    Partition(Partition),
}

impl Column {
    pub fn typed(found: SqlField) -> Self {
        Self { form: Form::Typed(found.ty.clone()), found }
    }

    pub fn text(name: &str) -> Self {
        Self { found: SqlField::new(name, SqlType::String), form: Form::Text }
    }

    pub fn partition(listing: &Listing, name: &str, engine: Capabilities) -> Self {
        Self { form: Form::Partition(Partition::of(listing, name, engine)), ..Self::text(name) }
    }

    /// The column as values for a field of type `ty`.
    pub fn read(&self, column: &Expr, ty: &Type) -> (SqlField, Expr) {
        let name = &*self.found.name;
        let read = match &self.form {
            Form::Typed(meant) if *meant == self.found.ty => {
                return (self.found.clone(), column.clone());
            }
            Form::Typed(meant) => {
                let (converted, lost) = reshape(column, meant, &convert);
                let message =
                    format!("column `{name}` holds nanoseconds, and a row holds microseconds");
                converted.with_faults(&value_fault(&lost, message.as_str()))
            }
            Form::Text => parse::checked(column, column, &ty.stored(), name),
            Form::Partition(partition) => {
                parse::checked(&partition.text(column, &ty.stored()), column, &ty.stored(), name)
            }
        };
        (SqlField::new(name, read.ty().clone()), read)
    }
}

/// The columns as the engine reports them.
pub(super) async fn reported(session: &Session, source: Relation) -> Result<Vec<Column>> {
    let schema = session.analyze_schema(source).await?;
    Ok(schema::columns_from_proto(&schema).into_iter().map(Column::typed).collect())
}

/// The engine type of the field that would read the column `name`, of `count` in all.
pub(super) fn wanted(ty: &Type, name: &str, count: usize) -> Option<SqlType> {
    let is_lone = count == 1 && !matches!(ty.peeled(), Type::Struct(_));
    let mut fields = ty.columns().into_iter();
    let field = fields.find(|field| is_lone || field.column.to_lowercase() == name.to_lowercase());
    field.map(|field| field.ty.stored())
}

/// The place in `columns` of each of the row's, after checking that they fit.
pub(super) fn positions(ty: &Type, columns: &[Column], is_exact: bool) -> Result<Vec<usize>> {
    let meant = |column: &Column| {
        let ty = match &column.form {
            Form::Typed(meant) => Some(meant.clone()),
            _ => wanted(ty, &column.found.name, columns.len()).filter(parse::is_scalar),
        };
        SqlField { ty: ty.unwrap_or(SqlType::String), ..column.found.clone() }
    };
    let fields: Vec<_> = columns.iter().map(meant).collect();
    schema::check(ty, &fields, is_exact)
        .map_err(|mismatches| Error::new(ErrorKind::Schema, mismatches.to_string()))?;
    let bound = schema::bind(ty, &fields).into_iter().flatten();
    Ok(bound.filter_map(|bound| fields.iter().position(|it| std::ptr::eq(it, bound))).collect())
}

/// The column for each of the row's.
pub(super) fn bind(ty: &Type, columns: &[Column], is_exact: bool) -> Result<Vec<Column>> {
    Ok(positions(ty, columns, is_exact)?.into_iter().map(|at| columns[at].clone()).collect())
}

pub(super) fn found(columns: &[Column]) -> Vec<SqlField> {
    columns.iter().map(|column| column.found.clone()).collect()
}

/// The rows of `source`, given its column for each of the row's.
pub(super) fn part(source: Relation, ty: &Type, bound: Vec<Column>) -> Part {
    let ty = ty.clone();
    Box::new(move |context| {
        let (table, renamed) = Frame::rename(source.clone(), &found(&bound))?;
        let fields = bound.iter().zip(&renamed).zip(ty.columns());
        let read: Vec<_> =
            fields.map(|((column, expr), field)| column.read(expr, &field.ty)).collect();
        Ok(Frame::new(table, value::read_row(context.engine, &ty, &read), Faults::default()))
    })
}

fn convert(value: &Expr, meant: &SqlType) -> (Expr, Expr) {
    match (value.ty(), meant) {
        // Spark reads Parquet's nanoseconds only as a count.
        (SqlType::Long, SqlType::Timestamp | SqlType::TimestampNtz) => {
            (value.quotient(1000).time_of_micros(meant), value.remainder(1000).equals(0).not())
        }
        // Sail reads INT96, which is an instant, as its time in UTC. A cast would use the session's zone.
        (SqlType::TimestampNtz, SqlType::Timestamp) => {
            (value.micros().time_of_micros(meant), false.into())
        }
        (SqlType::Other(_), SqlType::Timestamp | SqlType::TimestampNtz) => {
            let time = value.cast(meant.clone());
            (time.clone(), Expr::call("!=", [value.clone(), time], SqlType::Boolean))
        }
        _ => (value.cast(meant.clone()), false.into()),
    }
}
