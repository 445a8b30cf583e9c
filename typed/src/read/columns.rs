//! A source's columns, and how each becomes a value of its field.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::{Field, SqlField, SqlType, Type};
use colure_runtime::{Capabilities, schema, value};

use super::{Part, absent};
use crate::plan::{Frame, Table};
use crate::storage::partition::Partition;
use crate::storage::{Listing, value_fault};
use crate::text::parse;
use crate::text::reshape::reshape;
use crate::{Error, ErrorKind, Result, Session};

#[derive(Clone, PartialEq)]
pub(super) struct Column {
    /// The name and the type with which the engine delivers the column.
    pub found: SqlField,
    pub form: Form,
}

#[derive(Clone, PartialEq)]
pub(super) enum Form {
    /// The values really have this type, though the engine may deliver them as another.
    Typed(SqlType),
    /// Text, to be parsed as its field's type.
    Text,
    Partition(Partition),
    /// Not in the source, so that its field takes its default, or `None`.
    Absent,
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

    /// The same column, with it and all its nested parts marked as nullable.
    pub fn loosened(&self) -> Self {
        let found = SqlField::new(&self.found.name, loosened(&self.found.ty));
        match &self.form {
            Form::Typed(meant) => Self { found, form: Form::Typed(loosened(meant)) },
            form => Self { found, form: form.clone() },
        }
    }

    /// The column's name, with the real type of its values if the source stores one.
    pub fn meant(&self) -> SqlField {
        match &self.form {
            Form::Typed(meant) => SqlField { ty: meant.clone(), ..self.found.clone() },
            _ => self.found.clone(),
        }
    }

    /// The values of a field whose column the source lacks.
    pub fn stand_in(engine: Capabilities, field: &Field) -> (SqlField, Expr) {
        let value = absent::stand_in(engine, field);
        (SqlField::new(field.column, value.ty().clone()), value)
    }

    /// Converts `column`, as the engine delivers it, to the values of `field`.
    pub fn read(&self, engine: Capabilities, column: &Expr, field: &Field) -> (SqlField, Expr) {
        let (name, ty) = (&*self.found.name, &field.ty);
        let read = match &self.form {
            Form::Typed(meant) if *meant == self.found.ty => {
                let filled = absent::filled(engine, column, ty);
                return (SqlField { ty: filled.ty().clone(), ..self.found.clone() }, filled);
            }
            Form::Typed(meant) => {
                let (converted, lost) = reshape(column, meant, &convert);
                let message = format!(
                    "column `{name}` holds nanoseconds, a year beyond chrono's, or another value \
                     that its field cannot hold"
                );
                absent::filled(engine, &converted, ty)
                    .with_faults(&value_fault(&lost, message.as_str()))
            }
            Form::Absent => return Self::stand_in(engine, field),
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

/// The engine type of the field that would read the column `name`. `count` is the number of columns
/// in the source: a row that is no struct reads a lone column whatever its name.
pub(super) fn wanted(ty: &Type, name: &str, count: usize) -> Option<SqlType> {
    let is_lone = count == 1 && !matches!(ty.peeled(), Type::Struct(_));
    let mut fields = ty.columns().into_iter();
    let field = fields.find(|field| is_lone || field.column.to_lowercase() == name.to_lowercase());
    field.map(|field| field.ty.stored())
}

/// Checks that `columns` fit the row type, and gives each field's index among them. It is `None`
/// for a field that may be missing, which depends on `everywhere`: the columns of all the source's
/// files.
pub(super) fn places(
    ty: &Type,
    columns: &[Column],
    everywhere: &[&[Column]],
    is_exact: bool,
) -> Result<Vec<Option<usize>>> {
    let meant = |column: &Column| match &column.form {
        Form::Typed(_) => column.meant(),
        _ => {
            let ty = wanted(ty, &column.found.name, columns.len()).filter(parse::is_scalar);
            SqlField { ty: ty.unwrap_or(SqlType::String), ..column.found.clone() }
        }
    };
    let own: Vec<_> = columns.iter().map(meant).collect();
    // Only files that share a column with this one count as other versions of the same schema.
    let is_related = |other: &&&[Column]| {
        other.iter().any(|it| {
            !matches!(it.form, Form::Partition(_)) && absent::is_named(&own, &it.found.name)
        })
    };
    let others: Vec<Vec<_>> = everywhere
        .iter()
        .filter(is_related)
        .map(|other| other.iter().map(Column::meant).collect())
        .collect();
    let is_lone = own.len() == 1 && !matches!(ty.peeled(), Type::Struct(_));
    let fields = match &own[..] {
        [only] if is_lone => {
            let types: Vec<_> = others.iter().flatten().map(|other| &other.ty).collect();
            vec![SqlField { ty: absent::completed_type(ty, &only.ty, &types), ..only.clone() }]
        }
        _ => absent::completed(
            &ty.columns(),
            &own,
            &Vec::from_iter(others.iter().map(Vec::as_slice)),
        ),
    };
    schema::check(ty, &fields, is_exact)
        .map_err(|mismatches| Error::new(ErrorKind::Schema, mismatches.to_string()))?;
    let place =
        |bound: &SqlField| fields[..own.len()].iter().position(|it| std::ptr::eq(it, bound));
    Ok(schema::bind(ty, &fields).into_iter().flatten().map(place).collect())
}

/// The places in `columns` of those that the row reads, after checking that they fit.
pub(super) fn positions(ty: &Type, columns: &[Column], is_exact: bool) -> Result<Vec<usize>> {
    Ok(places(ty, columns, &[], is_exact)?.into_iter().flatten().collect())
}

/// Checks that `columns` fit the row type, and gives the column that each field reads.
pub(super) fn bind(ty: &Type, columns: &[Column], is_exact: bool) -> Result<Vec<Column>> {
    bind_among(ty, columns, &[], is_exact)
}

/// As [`bind`], for one group of a source's files. `everywhere` has the columns of all the groups.
pub(super) fn bind_among(
    ty: &Type,
    columns: &[Column],
    everywhere: &[&[Column]],
    is_exact: bool,
) -> Result<Vec<Column>> {
    let column = |(place, field): (Option<usize>, Field)| match place {
        Some(place) => columns[place].clone(),
        None => {
            Column { found: SqlField::new(field.column, field.ty.stored()), form: Form::Absent }
        }
    };
    Ok(places(ty, columns, everywhere, is_exact)?
        .into_iter()
        .zip(ty.columns())
        .map(column)
        .collect())
}

pub(super) fn found(columns: &[Column]) -> Vec<SqlField> {
    columns.iter().map(|column| column.found.clone()).collect()
}

/// A part that reads `source`, where `bound` has the column for each field of `ty`.
pub(super) fn part(source: Relation, ty: &Type, bound: Vec<Column>) -> Part {
    let ty = ty.clone();
    Box::new(move |context| Ok(open(context, &source, &ty, &bound)?.0))
}

/// The frame of a [`part`], and the source's columns that it reads, before any conversion.
pub(super) fn open(
    context: &Context,
    source: &Relation,
    ty: &Type,
    bound: &[Column],
) -> Result<(Frame, Vec<Expr>)> {
    let present: Vec<_> =
        bound.iter().filter(|it| it.form != Form::Absent).map(|it| it.found.clone()).collect();
    let (table, renamed) = match present.is_empty() {
        true => (Table::new(source.clone()), Vec::new()),
        false => Frame::rename(source.clone(), &present)?,
    };
    let mut left = renamed.iter();
    let read = bound.iter().zip(ty.columns()).map(|(column, field)| {
        match (column.form != Form::Absent).then(|| left.next()).flatten() {
            Some(expr) => column.read(context.engine, expr, &field),
            None => Column::stand_in(context.engine, &field),
        }
    });
    let row = value::read_row(context.engine, ty, &read.collect::<Vec<_>>());
    Ok((Frame::new(table, row, Faults::default()), renamed))
}

fn loosened(ty: &SqlType) -> SqlType {
    match ty {
        SqlType::Array(element) => SqlType::array(loosened(element)),
        SqlType::Map(key, value) => SqlType::map(loosened(key), loosened(value)),
        SqlType::Struct(fields) => {
            SqlType::structure(fields.iter().map(|it| SqlField::new(&it.name, loosened(&it.ty))))
        }
        plain => plain.clone(),
    }
}

/// Converts a delivered value to the type `meant`, and gives a condition that is true if that loses
/// information. NULLs and times beyond chrono's range are tested separately, because the arithmetic
/// for times without a zone would turn them into a limit of that range.
fn convert(value: &Expr, meant: &SqlType) -> (Expr, Expr) {
    match (value.ty(), meant) {
        (_, SqlType::Null) => (Expr::null(SqlType::Null), false.into()),
        // Spark can read a Parquet time in nanoseconds only as an integer.
        (SqlType::Long, SqlType::Timestamp | SqlType::TimestampNtz) => {
            let time = value.quotient(1000).time_of_micros(meant);
            (time.only_if(&value.is_not_null()), value.remainder(1000).equals(0).not())
        }
        // Sail reads an INT96 instant as a time without a zone, in UTC. Convert it through
        // microseconds, since a cast would apply the session's zone.
        (SqlType::TimestampNtz, SqlType::Timestamp) => {
            let time = value.micros().time_of_micros(meant).only_if(&value.is_not_null());
            (time, value.equals(value.clamped(Expr::TIMES)).not())
        }
        (SqlType::Other(_), SqlType::Timestamp | SqlType::TimestampNtz) => {
            let time = value.cast(meant.clone());
            (time.clone(), Expr::call("!=", [value.clone(), time], SqlType::Boolean))
        }
        // A stream reads dates and integers as these wider types, to have Spark check each file.
        (SqlType::TimestampNtz, SqlType::Date) => {
            let date = value.cast(SqlType::Date);
            let midnight = date.cast(SqlType::TimestampNtz);
            (date, value.equals(midnight).not())
        }
        (SqlType::Decimal(_) | SqlType::Long, _) if meant.integer_range().is_some() => {
            let integer = value.try_cast(meant.clone());
            (integer.clone(), value.is_not_null().and(integer.is_null()))
        }
        _ => (value.cast(meant.clone()), false.into()),
    }
}
