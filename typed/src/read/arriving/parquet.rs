//! Parquet files that arrive while a stream runs, and the client's check of their columns.

use std::collections::HashSet;

use colure_runtime::proto::Relation;
use colure_runtime::types::{Field, SqlField, SqlType, Type};
use tokio::sync::Mutex;

use super::footers::{Approved, LARGEST};
use super::{Folder, typed_part};
use crate::read::columns::{Column, Form};
use crate::read::files::{File, Files};
use crate::read::parquet::Footer;
use crate::read::{Part, Reader, absent, few_at_once, parquet};
use crate::storage::{Listing, Location};
use crate::{Error, ErrorKind, Result};

/// Of the files that are checked together, this many have their schemas approved.
const SAMPLE: usize = 4;
const NAME_FILTER: &str = "pathGlobFilter";

/// Checks each file that arrives, as a dataset's reader would.
pub(crate) struct Inspector {
    reader: Reader,
    folder: Location,
    ty: Type,
    /// The source column that is expected for each of the row's columns.
    declared: Vec<Column>,
    approved: Mutex<Approved>,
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
    let bound = Vec::from_iter(fields.iter().enumerate().map(column));
    let mut approved = Approved::default();
    approve(&mut approved, &sets).await?;
    let inspector = Inspector {
        reader: folder.reader.clone(),
        folder: folder.location.clone(),
        ty: ty.clone(),
        declared: bound.clone(),
        approved: Mutex::new(approved),
    };
    inspector.check_alike(&present)?;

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
    pub fn has_same_files(&self, other: &Self) -> bool {
        self.folder.join("") == other.folder.join("")
            && self.reader.options.get(NAME_FILTER) == other.reader.options.get(NAME_FILTER)
    }

    /// Fails if a file that is new since the last call does not fit.
    pub async fn check_new_files(&self) -> Result<Approved> {
        let mut approved = self.approved.lock().await;
        let mut new = Listing::of(&self.reader.session, &self.folder, &self.reader.options).await?;
        let present = HashSet::<_>::from_iter(new.urls());
        approved.files.retain(|url| present.contains(&**url));
        new.files.retain(|file| !approved.files.contains(&file.url));
        let new = [Listing { is_chosen: true, ..new }];
        let sets = self.reader.sets(&new).await?;
        self.check_alike(&parquet::bindings(&sets, &self.ty, &self.declared).await?)?;
        approve(&mut approved, &sets).await?;
        Ok(approved.clone())
    }

    /// The source that fails a batch with a file that is not `approved`.
    pub fn guard(&self, approved: &Approved) -> Result<Relation> {
        let Reader { session, options, .. } = &self.reader;
        let name_filter = options.get(NAME_FILTER).map(|pattern| (NAME_FILTER, pattern));
        let path = self.folder.for_reading(session.capabilities())?;
        approved.guard(path, &options.of_file_system().with_all(name_filter))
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

/// Adds files that fit, and the schemas of a few of them.
async fn approve(approved: &mut Approved, sets: &[Files<'_>]) -> Result<()> {
    for set in sets {
        let is_small = |file: &&File| file.stamp.is_some_and(|stamp| stamp.size <= LARGEST);
        let small = Vec::from_iter(set.all.iter().rev().filter(is_small));
        let sample = small.iter().step_by(small.len().div_ceil(SAMPLE).max(1));
        let tails = few_at_once(sample.map(|file| set.tail(file)).collect()).await?;
        approved
            .schemas
            .extend(tails.iter().filter_map(|it| Footer::schema_bytes(it).map(Vec::from)));
        approved.files.extend(set.listings.iter().flat_map(Listing::urls).map(String::from));
    }
    Ok(())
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
