//! Files that state their columns' types: Parquet above all.

mod bulk;
mod describe;
mod footer;
mod groups;

use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType, Type};

pub(super) use describe::{CALENDAR, Typed};
pub(super) use footer::{Footer, Nanoseconds};
use groups::Group;

use super::absent::is_named;
use super::columns::{self, Column, Form};
use super::files::{File, Files, Layout};
use super::{Part, few_at_once};
use crate::storage::{Listing, Location};
use crate::{ErrorKind, Result};

/// A part for each set of columns that the files have.
pub(super) async fn parts(sets: &[Files<'_>], format: &str, ty: &Type) -> Result<Vec<Part>> {
    let sets: Vec<_> = sets.iter().map(|files| Typed::new(files, format, ty)).collect();
    let groups = few_at_once(sets.iter().map(Typed::groups).collect()).await?;
    let everywhere: Vec<_> = groups.iter().flatten().map(|group| &group.columns[..]).collect();
    let mut parts = Vec::new();
    for (set, groups) in sets.iter().zip(&groups) {
        let bound = set.bind(groups, &everywhere)?;
        let all: Vec<_> = groups.iter().flat_map(|group| group.files.iter().copied()).collect();
        if let Some(common) = common(ty, &bound)
            && let Some(source) = set.declared(&all, &common).await?
        {
            parts.push(columns::part(set.files.pinned(source, &all).await?, ty, common));
            continue;
        }
        for (group, bound) in groups.iter().zip(bound) {
            let source = set.files.pinned(set.scan(group, &bound).await?, &group.files).await?;
            parts.push(columns::part(source, ty, set.without_nulls(group, bound)));
        }
    }
    Ok(parts)
}

/// Groups Parquet files by their columns, and gives one file of each group with the column that
/// each field reads there. `elsewhere` has the columns of the source's other files.
pub(super) async fn bindings(
    sets: &[Files<'_>],
    ty: &Type,
    elsewhere: &[Column],
) -> Result<Vec<(Location, Vec<Column>)>> {
    let mut bindings = Vec::new();
    for files in sets {
        let set = Typed::new(files, "parquet", ty);
        let groups = set.groups().await?;
        let everywhere = groups.iter().map(|group| &group.columns[..]).chain([elsewhere]);
        let firsts = groups.iter().map(|group| group.files[0].location.clone());
        bindings.extend(firsts.zip(set.bind(&groups, &Vec::from_iter(everywhere))?));
    }
    Ok(bindings)
}

impl Typed<'_> {
    fn bind(&self, groups: &[Group], everywhere: &[&[Column]]) -> Result<Vec<Vec<Column>>> {
        let bind = |group: &Group| {
            let (columns, is_exact) = (self.with_partitions(group), self.files.reader.is_exact);
            let bound = columns::bind_among(self.ty, &columns, everywhere, is_exact);
            bound.map_err(|error| group.files[0].blame(error))
        };
        groups.iter().map(bind).collect()
    }

    /// The group's columns and the partition columns. A partition replaces a stored column of its
    /// name.
    pub fn with_partitions(&self, group: &Group) -> Vec<Column> {
        let names = columns::found(&self.files.partitions);
        let own = group.columns.iter().filter(|column| !is_named(&names, &column.found.name));
        own.chain(&self.files.partitions).cloned().collect()
    }

    /// Marks the columns that every footer declares required as non-null, which saves their NULL
    /// checks. That is safe only if the engine is given each file by name: in a folder it could
    /// find a new one.
    fn without_nulls(&self, group: &Group, mut bound: Vec<Column>) -> Vec<Column> {
        let is_named = self.files.listings.iter().all(Listing::is_file)
            || !self.files.are_scanned_as_listed(&group.files);
        if is_named && self.files.engine().takes_columns_for_nullable() {
            let stored = bound.iter_mut().filter(|column| matches!(column.form, Form::Typed(_)));
            let required = stored
                .filter(|column| group.required.iter().any(|name| **name == *column.found.name));
            required.for_each(|column| column.found.nullable = false);
        }
        bound
    }

    async fn scan(&self, group: &Group<'_>, bound: &[Column]) -> Result<Relation> {
        let own = stored(bound);
        let inferred = Layout { columns: &own, ..Layout::inferred(self.format, &self.options) };
        if self.files.engine().infers_schema_by_job() {
            // Always declare at least one column. Given none, Spark would infer them, which can
            // fail.
            let nothing = [SqlField::new("_none", SqlType::Int)];
            let columns = if own.is_empty() { &nothing[..] } else { &own };
            let layout = Layout::declared(self.format, &self.options, columns);
            let is_declared =
                !matches!(self.format, "text" | "xml") || !self.files.partitions.is_empty();
            return self.files.scan(&Layout { is_declared, ..layout }, &group.files);
        }
        if group.files.len() == 1 && self.files.partitions.is_empty() {
            return self.files.scan(&inferred, &group.files);
        }
        if self.files.are_scanned_as_listed(&group.files) {
            let folder = self.files.scan_as_listed(&inferred)?;
            if self.is_sampled_well(&folder, group).await? {
                return Ok(folder);
            }
            if let Some(folder) = self.declared(&group.files, bound).await? {
                return Ok(folder);
            }
        }
        self.files.scan_by_name(&inferred, &group.files)
    }

    /// Whether the schema that the engine infers from its sample of the folder has the group's
    /// columns.
    async fn is_sampled_well(&self, folder: &Relation, group: &Group<'_>) -> Result<bool> {
        let (own, partitions) =
            (columns::found(&group.columns), columns::found(&self.files.partitions));
        if partitions.iter().any(|partition| is_named(&own, &partition.name)) {
            return Ok(false);
        }
        let sampled = unless_refused(self.files.reader.columns_of(folder, self.ty).await)?;
        let sampled = columns::found(&sampled.unwrap_or_default());
        Ok(!sampled.is_empty() && own.iter().all(|column| sampled.contains(column)))
    }

    /// A scan with declared columns, or `None` if the engine would not read these files exactly
    /// that way.
    async fn declared(&self, files: &[&File], bound: &[Column]) -> Result<Option<Relation>> {
        let own = stored(bound);
        let is_converted = |column: &Column| matches!(&column.form, Form::Typed(meant) if *meant != column.found.ty);
        if own.is_empty() || self.format != "parquet" || bound.iter().any(is_converted) {
            return Ok(None);
        }
        let source = self.files.scan(&Layout::declared(self.format, &self.options, &own), files)?;
        let is_valid =
            !self.files.engine().keeps_arrow_types() || self.is_valid(source.clone()).await?;
        Ok(is_valid.then_some(source))
    }
}

/// The columns that are read from the files themselves.
fn stored(bound: &[Column]) -> Vec<SqlField> {
    let own = bound.iter().filter(|column| matches!(column.form, Form::Typed(_)));
    own.map(|column| column.found.clone()).collect()
}

/// One binding that serves several groups of files, so that one scan can read them all. It exists
/// if they differ only in nullability, or in lacking the column of an `Option`.
fn common(ty: &Type, bindings: &[Vec<Column>]) -> Option<Vec<Column>> {
    let [first, _, ..] = bindings else { return None };
    let column = |(index, field): (usize, &colure_runtime::types::Field)| {
        let (absent, present): (Vec<_>, Vec<_>) = bindings
            .iter()
            .map(|bound| bound[index].loosened())
            .partition(|it| it.form == Form::Absent);
        let Some(one) = present.first() else { return Some(first[index].clone()) };
        let is_common = present.iter().all(|other| other == one)
            && (absent.is_empty() || field.ty.is_nullable());
        is_common.then(|| one.clone())
    };
    ty.columns().iter().enumerate().map(column).collect()
}

/// Turns the engine's rejection of a request into `None`. A failure to reach it stays an error.
pub(super) fn unless_refused<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::Connection | ErrorKind::Cancelled | ErrorKind::Setup
            ) =>
        {
            Err(error)
        }
        answer => Ok(answer.ok()),
    }
}
