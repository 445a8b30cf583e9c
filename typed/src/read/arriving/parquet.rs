//! Parquet files that arrive while a stream runs.
//!
//! A stream gives Spark the schema in advance. For some types Spark then accepts any column of the
//! same width, so the decimal 1.25 would be read as the integer 125. Such fields are read through a
//! type that Spark does check against each file, and the client inspects each new file too.

use std::collections::HashSet;

use colure_runtime::types::{Field, Int, SqlField, SqlType, Type};
use tokio::sync::Mutex;

use super::{Folder, typed_part};
use crate::read::columns::{Column, Form};
use crate::read::{Part, Reader, absent, parquet};
use crate::storage::{Listing, Location};
use crate::text::reshape::retype;
use crate::{Error, ErrorKind, Result};

/// Checks each file that arrives, as a dataset's reader would.
pub(crate) struct Inspector {
    reader: Reader,
    folder: Location,
    ty: Type,
    /// The source column that is expected for each of the row's columns.
    declared: Vec<Column>,
    checked: Mutex<HashSet<Location>>,
}

pub(super) async fn part(folder: &Folder<'_>, ty: &Type) -> Result<(Part, Inspector)> {
    let sets = folder.present().await?;
    let present = parquet::bindings(&sets, ty, &[]).await?;
    let column = |(at, field): (usize, &Field)| {
        let is_it = |it: &&Column| absent::is_named(std::slice::from_ref(&it.found), field.column);
        match folder.partitions.iter().find(is_it) {
            Some(partition) => partition.clone(),
            None => declared(field, present.iter().map(|(_, bound)| &bound[at])),
        }
    };
    let fields = ty.columns();
    let mut bound = Vec::from_iter(fields.iter().enumerate().map(column));
    let checked = sets.iter().flat_map(|set| &set.all).map(|file| file.location.clone());
    let inspector = Inspector {
        reader: folder.reader.clone(),
        folder: folder.location.clone(),
        ty: ty.clone(),
        declared: bound.clone(),
        checked: Mutex::new(checked.collect()),
    };
    inspector.check_alike(&present)?;
    if !folder.reader.session.capabilities().lacks_parquet_widening() {
        bound.iter_mut().zip(&fields).for_each(|(column, field)| make_strict(column, &field.ty));
    }

    let own = bound.iter().filter(|column| is_stored(column));
    let own = Vec::from_iter(own.map(|column| column.found.clone()));
    // Only optional fields need the guard. Any other field already fails on the NULL that it reads
    // when its value is in a folder's name.
    let is_optional = |column: &SqlField| {
        fields.iter().any(|it| it.ty.is_nullable() && column.name.eq_ignore_ascii_case(it.column))
    };
    let options = folder.reader.options.or_else(parquet::CALENDAR);
    let source = folder.scan("parquet", &options, ty, &own, is_optional).await?;
    Ok((typed_part(source, ty, bound, folder.reader.keeps_rejects), inspector))
}

impl Inspector {
    /// Fails if a file that is new since the last call does not fit.
    pub async fn check_new_files(&self) -> Result<()> {
        let mut checked = self.checked.lock().await;
        let mut new = Listing::of(&self.reader.session, &self.folder, &self.reader.options).await?;
        new.files.retain(|file| !checked.contains(&file.location));
        let new = [Listing { is_chosen: true, ..new }];
        let sets = self.reader.sets(&new).await?;
        self.check_alike(&parquet::bindings(&sets, &self.ty, &self.declared).await?)?;
        checked.extend(new[0].files.iter().map(|file| file.location.clone()));
        Ok(())
    }

    /// Fails if a file needs another conversion for a column than the declared one, since a scan
    /// converts all its files in the same way.
    fn check_alike(&self, bindings: &[(Location, Vec<Column>)]) -> Result<()> {
        for (file, bound) in bindings {
            for ((field, own), common) in self.ty.columns().iter().zip(bound).zip(&self.declared) {
                let needed = declared(field, [own].into_iter());
                let is_alike = (&needed.found.ty, &needed.form) == (&common.found.ty, &common.form);
                if is_stored(own) && is_stored(common) && !is_alike {
                    let message = format!(
                        "in `{file}`, column `{}` is stored in another way than in the stream's other files",
                        own.found.name
                    );
                    return Err(Error::new(ErrorKind::Schema, message));
                }
            }
        }
        Ok(())
    }
}

/// Declares integer columns as decimals and date columns as timestamps, because Spark then refuses
/// a file that stores another type there. It would also refuse unsigned integers of up to 32 bits,
/// so fields of those types are read as 64-bit integers, and only their range is checked.
fn make_strict(column: &mut Column, ty: &Type) {
    let Form::Typed(meant) = &column.form else { return };
    let is_unsigned = ty.contains(&|ty| matches!(ty, Type::Int(Int::U8 | Int::U16 | Int::U32)));
    column.found.ty = retype(&column.found.ty, Some(meant), &mut |found, meant| match found {
        _ if meant != Some(found) => found.clone(),
        SqlType::Byte | SqlType::Short | SqlType::Int | SqlType::Long if is_unsigned => {
            SqlType::Long
        }
        SqlType::Byte | SqlType::Short | SqlType::Int => SqlType::decimal(10, 0),
        SqlType::Long => SqlType::decimal(20, 0),
        SqlType::Date => SqlType::TimestampNtz,
        _ => found.clone(),
    });
}

fn is_stored(column: &Column) -> bool {
    matches!(column.form, Form::Typed(_))
}

/// The column that the engine is told to expect. It has the widest type that the field holds,
/// unless an existing file has a column that needs converting, whose type is then used.
fn declared<'a>(field: &Field, present: impl Iterator<Item = &'a Column>) -> Column {
    let stored = field.ty.stored();
    let mut present = present.filter(|column| is_stored(column)).peekable();
    let name = present.peek().map_or(field.column, |column| &column.found.name);
    let widest = Column::typed(SqlField::new(name, stored.clone()));
    let is_converted = |column: &&Column| {
        let meant = column.meant().ty;
        let is_nested = matches!(meant, SqlType::Struct(_) | SqlType::Array(_) | SqlType::Map(..));
        meant != SqlType::Null && (meant != column.found.ty || !is_nested && !stored.holds(&meant))
    };
    present.find(is_converted).unwrap_or(&widest).loosened()
}
