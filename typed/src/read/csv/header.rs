//! The top of a CSV file: its header, its delimiter, its line ends, and what stands above them.

use std::cmp::Reverse;

use colure_runtime::types::Type;

use crate::read::files::File;
use crate::read::{Reader, not_utf8};
use crate::{Error, ErrorKind, Result};

pub(super) const DELIMITERS: [u8; 4] = *b",;\t|";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::read) struct Header {
    pub cells: Vec<String>,
    pub delimiter: u8,
    /// The line ending. It is detected only for an engine that must be told it, and is `\n`
    /// otherwise.
    pub line_end: &'static str,
    /// How many lines that are not blank come before the first row.
    pub lines: usize,
    /// Whether only empty lines are above the header, which the engines' own CSV parsers require.
    pub is_first: bool,
    /// Whether a space follows each delimiter.
    pub is_padded: bool,
}

/// A record near the top of a file, as one delimiter splits it.
struct Candidate {
    cells: Vec<String>,
    /// The byte offsets of the record in the text.
    start: usize,
    end: usize,
}

impl Header {
    /// A header without cells, for building a grammar from just a delimiter and a padding.
    pub fn of_style(delimiter: u8, is_padded: bool) -> Self {
        Self { cells: Vec::new(), delimiter, line_end: "\n", lines: 0, is_first: true, is_padded }
    }

    /// The names of its columns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| name(cell))
    }
}

impl Candidate {
    fn all(text: &str, from: usize, delimiter: u8) -> Vec<Self> {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(delimiter);
        let mut reader = builder.from_reader(&text.as_bytes()[from..]);
        let (mut record, mut start, mut all) = (csv::StringRecord::new(), from, Vec::new());
        while reader.read_record(&mut record).unwrap_or(false) {
            let end = from + reader.position().byte() as usize;
            if !text[start..end].trim_matches(BLANK).is_empty() {
                all.push(Self { cells: record.iter().map(str::to_owned).collect(), start, end });
            }
            start = end;
        }
        all
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.trim().is_empty()).count()
    }
}

const BLANK: [char; 4] = [' ', '\t', '\r', '\n'];

/// The column name in a header's cell. The parser keeps quotes that follow a space, so they are
/// removed here.
fn name(cell: &str) -> &str {
    let quoted =
        cell.strip_prefix(' ').and_then(|it| it.trim().strip_prefix('"')?.strip_suffix('"'));
    quoted.unwrap_or(cell).trim()
}

impl Reader {
    /// Finds the header in `head`, a file's first lines, or `None` if they are blank. Without a row
    /// type to match names with, it is the first row that is as wide as the table.
    pub(super) fn header(
        &self,
        file: &File,
        head: &str,
        ty: Option<&Type>,
    ) -> Result<Option<Header>> {
        let text = head.strip_prefix('\u{feff}').unwrap_or(head);
        let first_line = text.split('\n').find(|line| !line.is_empty()).unwrap_or_default();
        if first_line.contains('\0') {
            return Err(not_utf8(&file.location));
        }
        let (stated, from) = stated_delimiter(text).map_or((None, 0), |(it, end)| (Some(it), end));
        let delimiters =
            self.csv.delimiter()?.or(stated).map_or(DELIMITERS.to_vec(), |it| vec![it]);
        let tables: Vec<_> =
            delimiters.into_iter().map(|it| (it, Candidate::all(text, from, it))).collect();
        let Some((delimiter, rows, row)) = self.choose(&tables, ty) else { return Ok(None) };
        let found = &rows[row];
        if rows[..row].iter().any(|above| above.filled() >= found.filled()) {
            let message = format!(
                "the header of `{}` is its row {}, and a row above it is as wide: remove the rows above it",
                file.location,
                row + 1
            );
            return Err(Error::new(ErrorKind::Schema, message));
        }
        let line_end = match first_line.trim_end_matches('\r') {
            _ if !self.session.capabilities().keeps_carriage_returns() => "\n",
            line if line.contains('\r') => "\r",
            line if line.len() < first_line.len() => "\r\n",
            _ => "\n",
        };
        let before_rows = &text[..if self.csv.has_no_header { from } else { found.end }];
        let quoted_space = format!("{}\" ", char::from(delimiter));
        Ok(Some(Header {
            cells: found.cells.clone(),
            delimiter,
            line_end,
            lines: before_rows
                .split(['\r', '\n'])
                .filter(|it| !it.trim_matches(BLANK).is_empty())
                .count(),
            is_first: text[..found.start].trim_matches(['\r', '\n']).is_empty(),
            is_padded: found.cells.len() > 1
                && found.cells[1..].iter().all(|cell| cell.starts_with(' '))
                && !text[found.start..found.end].contains(&quoted_space),
        }))
    }

    /// The delimiter, the rows that it gives, and the header's place among them.
    fn choose<'a>(
        &self,
        tables: &'a [(u8, Vec<Candidate>)],
        ty: Option<&Type>,
    ) -> Option<(u8, &'a [Candidate], usize)> {
        let Some(ty) = ty else {
            let guesses = tables.iter().filter_map(|(delimiter, rows)| {
                let (row, fit) = guess(rows)?;
                Some((fit, (*delimiter, &rows[..], if self.csv.has_no_header { 0 } else { row })))
            });
            return guesses.min_by_key(|(fit, _)| Reverse(*fit)).map(|(_, choice)| choice);
        };
        let may_be_lower = !self.csv.has_no_header && matches!(ty.peeled(), Type::Struct(_));
        let fields: Vec<_> = (ty.columns().iter())
            .map(|it| (it.column.to_lowercase(), it.ty.is_nullable() || it.default.is_some()))
            .collect();
        let choices = tables.iter().flat_map(|(delimiter, rows)| {
            let count = if may_be_lower { rows.len() } else { rows.len().min(1) };
            (0..count).map(|row| (*delimiter, &rows[..], row))
        });
        choices.min_by_key(|(_, rows, row)| {
            let names: Vec<_> = rows[*row].cells.iter().map(|it| name(it).to_lowercase()).collect();
            let missing: Vec<_> = fields.iter().filter(|(name, _)| !names.contains(name)).collect();
            // A row below the first can be the header only if it names at least one field, and all
            // the required ones.
            let is_whole =
                missing.len() < fields.len() && missing.iter().all(|(_, is_optional)| *is_optional);
            (*row > 0 && !is_whole, missing.len(), *row, Reverse(names.len()))
        })
    }
}

/// Guesses the header: the first row that has the most common width and is not a title. Also
/// returns a score of how well the delimiter fits, where greater is better.
fn guess(rows: &[Candidate]) -> Option<(usize, (bool, usize, usize))> {
    let count = |width: usize| rows.iter().filter(|row| row.cells.len() == width).count();
    let width =
        rows.iter().map(|row| row.cells.len()).max_by_key(|width| (count(*width), *width))?;
    let is_title = |row: &Candidate| {
        row.filled() == 0 || width > 2 && row.filled() == 1 && !row.cells[0].is_empty()
    };
    let row = rows.iter().position(|row| row.cells.len() == width && !is_title(row)).unwrap_or(0);
    Some((row, (width > 1, count(width), width)))
}

/// The delimiter that a first line such as `sep=;` states for spreadsheets, and where that line
/// ends.
fn stated_delimiter(text: &str) -> Option<(u8, usize)> {
    let line = text.split(['\r', '\n']).next()?;
    match line.trim_matches('"').as_bytes() {
        [name @ .., delimiter] if name.eq_ignore_ascii_case(b"sep=") => {
            Some((*delimiter, line.len()))
        }
        _ => None,
    }
}
