//! The top of a CSV file: its header, its delimiter and its line ends.

use colure_runtime::proto::relation::RelType;
use colure_runtime::proto::{self, Relation};
use colure_runtime::types::{SqlField, SqlType, Type};

use super::Reader;
use crate::plan::relation;
use crate::storage::{Location, scan};
use crate::{Error, ErrorKind, Result, Session};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down a header is looked for, to say that it is not on the first line.
const LINES: i32 = 20;
/// A reader of CSV that finds no cells. Unlike that of text, it never splits a file.
const WHOLE_LINES: [(&str, &str); 7] = [
    ("header", "false"),
    ("multiLine", "true"),
    ("sep", "\u{1c}"),
    ("quote", "\u{1d}"),
    ("escape", "\u{1d}"),
    ("mode", "PERMISSIVE"),
    ("allowTruncatedRows", "true"),
];

#[derive(Clone, PartialEq)]
pub(super) struct Header {
    pub cells: Vec<String>,
    pub delimiter: u8,
    /// Known on Spark only. Sail takes any line end anywhere.
    pub line_end: &'static str,
}

impl Header {
    /// Whether a space follows each delimiter.
    pub fn is_padded(&self) -> bool {
        self.cells.len() > 1 && self.cells[1..].iter().all(|cell| cell.starts_with(' '))
    }
}

/// The first lines of a source with one column of text.
pub(super) async fn first_lines(
    session: &Session,
    source: Relation,
    limit: i32,
) -> Result<Vec<String>> {
    let first = proto::Limit { input: Some(source.into()), limit };
    let lines: Vec<Option<String>> =
        crate::dataset::collect(session, relation(RelType::Limit(first.into()))).await?;
    Ok(lines.into_iter().flatten().collect())
}

pub(super) fn not_utf8(file: &Location) -> Error {
    let message = format!("`{file}` is not UTF-8 text: if it is UTF-16, save it as UTF-8");
    Error::new(ErrorKind::Value, message)
}

impl Reader {
    /// The header of a file, unless the file is blank.
    pub(super) async fn header(&self, file: &Location, ty: &Type) -> Result<Option<Header>> {
        let engine = self.session.capabilities();
        let mut options = self.options.clone().with_all(WHOLE_LINES);
        if engine.keeps_carriage_returns() {
            options = options.with("lineSep", "\n");
        }
        let line = [SqlField::new("line", SqlType::String)];
        let source = scan("csv", vec![file.for_reading(engine)?], &options, &line);
        let lines = first_lines(&self.session, source, LINES).await?;
        let text = lines.join("\n");
        if lines.first().is_some_and(|line| line.contains('\0')) {
            return Err(not_utf8(file));
        }
        let line_end = match &lines[..] {
            [only] if only.trim_end().contains('\r') => "\r",
            // The last may lack its end, and one inside quotes may end otherwise.
            [first, ..] if first.ends_with('\r') => "\r\n",
            _ => "\n",
        };
        let delimiters = self.csv.delimiter()?.map_or(DELIMITERS.to_vec(), |chosen| vec![chosen]);
        let candidates = delimiters.into_iter().flat_map(|delimiter| {
            let mut builder = csv::ReaderBuilder::new();
            builder.has_headers(false).flexible(true).delimiter(delimiter);
            let records = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
            let rows = if self.csv.has_no_header { 1 } else { LINES as usize };
            records.take(rows).enumerate().map(move |(row, record)| {
                (
                    row,
                    Header {
                        cells: record.iter().map(str::to_owned).collect(),
                        delimiter,
                        line_end,
                    },
                )
            })
        });
        let fields: Vec<_> = ty.columns().iter().map(|field| field.column.to_lowercase()).collect();
        let best = candidates.min_by_key(|(row, header)| {
            let names: Vec<_> =
                header.cells.iter().map(|cell| cell.trim().to_lowercase()).collect();
            let missing = fields.iter().filter(|field| !names.contains(field)).count();
            // A later row is the header only if it names every field.
            (
                *row > 0 && (missing > 0 || !matches!(ty.peeled(), Type::Struct(_))),
                missing,
                *row,
                std::cmp::Reverse(names.len()),
            )
        });
        match best {
            Some((row @ 1.., _)) => {
                let message = format!(
                    "the header of `{file}` is its row {}, not its first: remove the rows above it",
                    row + 1
                );
                Err(Error::new(ErrorKind::Schema, message))
            }
            _ => Ok(best.map(|(_, header)| header).filter(|_| !text.trim().is_empty())),
        }
    }
}
