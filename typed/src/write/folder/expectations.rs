//! Whether the columns of a folder's files agree with those that a write brings.

use colure_runtime::schema::{columns_from_proto, find};
use colure_runtime::types::{SqlField, SqlType};
use futures::future::try_join_all;

use super::name_of;
use super::survey::{format_of, is_a_part};
use crate::storage::marks::store::{is_final, location_of};
use crate::storage::marks::{Files, Store, disk};
use crate::storage::{Location, scan};
use crate::write::columns::Output;
use crate::write::conflict;
use crate::write::matching::{self, Match};
use crate::write::request::Request;
use crate::{Error, Result};

/// The most CSV or JSON files whose columns are read, when those of the first file are not enough.
const SAMPLE: usize = 16;

pub(in crate::write) struct Expectations {
    pub request: Request,
    /// The columns of the new files.
    pub columns: Vec<SqlField>,
    /// The names of the `Option` fields' columns.
    pub optional: Vec<&'static str>,
    pub adds_columns: bool,
}

impl Expectations {
    /// Fails if the new files could not be read as one dataset with the existing `files`. Returns
    /// the columns of the existing files.
    pub async fn check_append(&self, target: &Location, files: &Files) -> Result<Vec<SqlField>> {
        let files: Vec<_> = data_files(files).collect();
        let format = &self.request.format;
        let Some(first) = files.first().filter(|_| !["text", "xml"].contains(&&**format)) else {
            return Ok(Vec::new());
        };
        let mut stored = self.stored(target, format, &files[..1]).await?;
        let lacks =
            |stored: &[SqlField]| self.columns.iter().any(|it| find(stored, &it.name).is_none());
        // The first file may lack a column that a later write has added, so look at the others too.
        if files.len() > 1 && (stored.is_empty() || format != "json" && lacks(&stored)) {
            stored = self.stored(target, format, &files).await?;
        }
        if stored.is_empty() {
            return Ok(stored);
        }
        let is_new = |column: &&SqlField| {
            self.optional.contains(&&*column.name) && find(&stored, &column.name).is_none()
        };
        let (new, own): (Vec<_>, Vec<_>) = self.columns.iter().partition(is_new);
        let own: Vec<_> = own.into_iter().cloned().collect();
        let (file, how) = (target.join(first), matched(format));
        matching::check(&file, &own, &stored, how)?;
        let absent = match how {
            Match::Keys => matching::lacking(&stored, &own),
            _ if self.adds_columns => Vec::new(),
            _ => new.iter().map(|column| column.name.to_string()).collect(),
        };
        let hint = if how == Match::Keys { "" } else { ": `.add_columns()` adds it" };
        let absent = absent.iter().map(|name| format!("`{name}` is not in the target{hint}"));
        matching::refuse(&file, &Vec::from_iter(absent)).map(|()| stored)
    }

    /// Fails if the overwrite would lose a column of the old files. That is allowed only for what
    /// looks like a deliberate replacement: an engine wrote the old files, the query does not read
    /// them, and the new rows have a column of their own.
    pub async fn check_overwrite(
        &self,
        target: &Location,
        files: &Files,
        output: &Output,
    ) -> Result<()> {
        let files: Vec<_> = data_files(files).collect();
        let Some(first) = files.first() else { return Ok(()) };
        let format = format_of(name_of(first)).unwrap_or(&self.request.format);
        if ["text", "xml"].contains(&format) {
            return Ok(());
        }
        let is_read = self.is_read(&files, output).await?;
        let mut stored = match self
            .stored(target, format, if is_read { &files } else { &files[..1] })
            .await
        {
            // Unreadable files have no columns to protect, and an overwrite must be able to replace
            // them.
            Err(error) if !is_read && is_final(&error) => return Ok(()),
            Err(error) if is_final(&error) => {
                let doubt = "an overwrite of its own input may lose columns, so allow that with `.drop_columns()`";
                return Err(error.map_message(|text| {
                    format!("cannot learn the columns of `{target}`: {doubt}. {text}")
                }));
            }
            stored => stored?,
        };
        let keys = super::partitions(first).map(|(name, _)| SqlField::new(name, SqlType::String));
        stored.extend(keys);
        let lost = matching::lacking_anywhere(&output.columns, &stored);
        let is_narrower = matching::lacking(&stored, &output.columns).is_empty();
        let is_by_hand = !files.iter().all(|file| is_a_part(name_of(file)));
        match !lost.is_empty() && (is_read || is_narrower || is_by_hand) {
            true => Err(matching::would_drop(target, &lost)),
            false => Ok(()),
        }
    }

    /// Whether the query reads any of these files. Only file names are compared, since the query
    /// may reach them by another path.
    async fn is_read(&self, files: &[&String], output: &Output) -> Result<bool> {
        let read = match Box::pin(
            self.request.session.connection().input_files(output.rows.clone()),
        )
        .await
        {
            Err(error) if is_final(&error) => return Ok(false),
            read => read?,
        };
        let names: Files =
            read.iter().map(|url| name_of(&location_of(url).to_string()).to_owned()).collect();
        Ok(files.iter().any(|file| names.contains(name_of(file))))
    }

    /// The union of these files' columns, without the partition columns.
    async fn stored(
        &self,
        target: &Location,
        format: &str,
        files: &[&String],
    ) -> Result<Vec<SqlField>> {
        let session = &self.request.session;
        let options = match format {
            "csv" => {
                let delimiter = self.request.options.get("sep").unwrap_or(",");
                let csv = [
                    ("sep", delimiter),
                    ("header", "true"),
                    ("multiLine", "true"),
                    ("escape", "\""),
                    ("inferSchema", "false"),
                ];
                self.request.options.of_file_system().with_all(csv)
            }
            _ => self
                .request
                .options
                .of_file_system()
                .with_all((files.len() > 1).then_some(("mergeSchema", "true"))),
        };
        // An engine can merge the schemas of files that store one, but takes a CSV header from one
        // file only. So text files are sampled one by one.
        let groups: Vec<_> = match format {
            "csv" | "json" => files.chunks(1).step_by(files.len().div_ceil(SAMPLE)).collect(),
            _ => vec![files],
        };
        let mut questions = Vec::new();
        for group in groups {
            let paths =
                group.iter().map(|file| target.join(file).for_reading(session.capabilities()));
            questions.push(session.analyze_schema(scan(
                format,
                paths.collect::<Result<_>>()?,
                &options,
                &[],
            )));
        }
        let schemas = match try_join_all(questions).await {
            Err(error) => return Err(self.unless_deleted(target, files, error).await),
            Ok(schemas) => schemas,
        };
        let mut stored: Vec<SqlField> = Vec::new();
        for mut column in schemas.iter().flat_map(columns_from_proto) {
            if format == "csv" {
                column.name = column.name.trim_start_matches('\u{feff}').trim().into();
            }
            let is_key = self.request.keys.iter().any(|key| **key == *column.name);
            if !is_key && !stored.iter().any(|known| known.name == column.name) {
                stored.push(column);
            }
        }
        Ok(stored)
    }

    /// Turns a read's `error` into a conflict if another writer has deleted one of the files
    /// meanwhile.
    async fn unless_deleted(&self, target: &Location, files: &[&String], error: Error) -> Error {
        let store = Store::new(&self.request.session, target, &self.request.options);
        let is_deleted = |now: Files| files.iter().any(|file| !now.contains(*file));
        match is_final(&error) && store.files(target).await.is_ok_and(is_deleted) {
            true => conflict(target),
            false => error,
        }
    }
}

fn data_files(files: &Files) -> impl Iterator<Item = &String> {
    files.iter().filter(|file| !disk::is_summary(name_of(file)))
}

fn matched(format: &str) -> Match {
    match format {
        "parquet" => Match::Types,
        "json" => Match::Keys,
        // ORC and Avro give some types back as others.
        _ => Match::Names,
    }
}
