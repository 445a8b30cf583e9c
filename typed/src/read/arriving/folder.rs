//! A folder into which files arrive.
//!
//! Spark takes a stream's partition columns from the folders that exist when it starts, and guesses
//! their types. So its partition discovery is turned off, and the values are parsed from the path
//! of each row's file.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::proto::Relation;
use colure_runtime::sql;
use colure_runtime::types::{SqlField, SqlType, Type};

use super::streaming;
use crate::read::Reader;
use crate::read::columns::{self, Column, Form};
use crate::read::files::{Files, METADATA, TextScan, metadata};
use crate::storage::partition::Partition;
use crate::storage::{Listing, Location, Options, project, scan, value_fault};
use crate::text::format::replaced;
use crate::text::parse;
use crate::{Error, ErrorKind, Result};

/// By default, Spark silently skips a file that is more than a week older than the newest one.
pub(super) const ANY_AGE: (&str, &str) = ("maxFileAge", "36500d");

pub(in crate::read) struct Folder<'a> {
    pub reader: &'a Reader,
    pub location: Location,
    /// The files that are there already, if any.
    listing: Option<Listing>,
    pub partitions: Vec<Column>,
}

impl<'a> Folder<'a> {
    pub async fn open(reader: &'a Reader, path: Location, partitions: &[String]) -> Result<Self> {
        let listing = match reader.list(std::slice::from_ref(&path)).await {
            Err(error) if error.error_class() == Some("PATH_NOT_FOUND") => None,
            listed => listed?.pop(),
        };
        if listing.as_ref().is_some_and(Listing::is_file) {
            let message = format!("`{path}` is a file, and a stream reads a folder");
            return Err(Error::new(ErrorKind::Analysis, message));
        }
        let location = match &listing {
            Some(listing) => listing.location.clone(),
            None => path.as_pattern().unwrap_or(path),
        };
        let mut names = Vec::from_iter(listing.iter().flat_map(Listing::partition_names));
        for name in partitions {
            if !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                names.push(name);
            }
        }
        let column =
            |name| Column { form: Form::Partition(Partition::default()), ..Column::text(name) };
        let partitions = names.into_iter().map(column).collect();
        Ok(Self { reader, location, listing, partitions })
    }

    pub fn name(&self) -> String {
        self.location.to_string().trim_end_matches('/').to_owned()
    }

    /// The files that already exist, so that they can be checked as a dataset's files are.
    pub async fn present(&self) -> Result<Vec<Files<'_>>> {
        self.reader.sets(self.listing.as_slice()).await
    }

    /// Ignores a schema or value error from checking the existing files if the reader keeps
    /// rejects, since a bad file must not stop such a stream.
    pub fn unless_rejected<T: Default>(&self, checked: Result<T>) -> Result<T> {
        match checked {
            Err(error)
                if self.reader.keeps_rejects
                    && matches!(error.kind(), ErrorKind::Schema | ErrorKind::Value) =>
            {
                Ok(T::default())
            }
            checked => checked,
        }
    }

    /// Reads the files as text, with one row for each line, or for each file if `is_whole`.
    pub async fn scan_text(&self, ty: &Type, is_whole: bool) -> Result<TextScan> {
        let options = self.reader.options.clone().with("wholeText", is_whole.to_string());
        let own = [SqlField::new("_line", SqlType::String)];
        let relation = self.scan("text", &options, ty, &own, |_| true).await?;
        Ok(TextScan::of_urls(relation, [&own[..], &columns::found(&self.partitions)].concat()))
    }

    /// Reads the files' `own` columns, the partition values and Spark's file metadata column. The
    /// columns that `is_guarded` picks raise an error for a file in an unknown partition folder.
    pub async fn scan(
        &self,
        format: &str,
        options: &Options,
        ty: &Type,
        own: &[SqlField],
        is_guarded: impl Fn(&SqlField) -> bool,
    ) -> Result<Relation> {
        let session = &self.reader.session;
        let options = options.or_else([ANY_AGE]).with("recursiveFileLookup", "true");
        let paths = vec![self.location.for_reading(session.capabilities())?];
        let source = streaming(scan(format, paths, &options, own));
        let outputs = {
            let url = Expr::column(METADATA, metadata().ty).field(0);
            let unknown = self.unknown_partitions(&url, ty);
            let own = own.iter().map(|field| {
                let column = Expr::column(&field.name, field.ty.clone());
                (&field.name, if is_guarded(field) { column.raising(&unknown) } else { column })
            });
            let partitions = self.partitions.iter().map(|it| &it.found.name);
            let all = own.chain(partitions.map(|name| (name, partition_text(&url, name))));
            let named =
                all.map(|(name, value)| Ok(lower::alias(Lowerer::standalone(&value)?, name)));
            named.chain([Ok(lower::column(METADATA))]).collect::<Result<_>>()?
        };
        let relation = project(source, outputs);
        // Analyse the plan now, so that a missing folder fails here and not when the stream starts.
        session.analyze_schema(relation.clone()).await?;
        Ok(relation)
    }

    /// A fault for a file in a partition folder that is named after a field, but was not known when
    /// the stream started. Without it, that field would silently read as `None`.
    fn unknown_partitions(&self, url: &Expr, ty: &Type) -> Faults {
        let above = self.location.segments();
        let known = self.partitions.iter().map(|column| &*column.found.name);
        let known = known.chain(above.iter().filter_map(|name| Some(name.split_once('=')?.0)));
        let known = Vec::from_iter(known.map(str::to_lowercase));
        let lowered = sql!(lower(url) -> SqlType::String);
        let fields = ty.columns().into_iter().filter(|field| parse::is_scalar(&field.ty.stored()));
        let names = fields.map(|field| field.column.to_lowercase());
        let tests = names.filter(|name| !known.contains(name));
        let tests = tests.map(|name| contains(&lowered, &folder_start(&name)));
        let remedy = "` is in a partition folder of a kind that did not exist when the stream \
                      started: start it again, or name the folders with `partitions`";
        let message = Expr::concat(["`".into(), url.clone(), remedy.into()]);
        value_fault(&contains(url, "=").and(Expr::any(tests)), message)
    }
}

fn contains(text: &Expr, part: &str) -> Expr {
    sql!(contains(text, part) -> SqlType::Boolean)
}

/// The text `/name=` that starts a partition folder's name, escaped as in a URL.
fn folder_start(name: &str) -> String {
    format!("/{}=", name.replace('%', "%25").replace(' ', "%20"))
}

/// Extracts the value of the partition `name` from a file's URL. It is decoded twice, since it was
/// escaped once for the folder's name and again for the URL.
fn partition_text(url: &Expr, name: &str) -> Expr {
    let start = folder_start(name);
    let rest = sql!(substring_index(url, start.as_str(), -1) -> SqlType::String);
    let escaped = sql!(substring_index(rest, "/", 1) -> SqlType::String);
    let decoded = |text: &Expr| {
        let text = replaced(text, "%(?![0-9a-fA-F]{2})", "%25");
        sql!(url_decode(sql!(replace(text, "+", "%2B") -> SqlType::String)) -> SqlType::String)
    };
    let text = contains(&escaped, "%").select(decoded(&decoded(&escaped)), &escaped);
    text.only_if(&contains(url, &start))
}
