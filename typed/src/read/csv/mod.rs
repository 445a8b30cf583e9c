//! Reading CSV. The engines' readers bind cells by position and turn a bad cell into NULL, so they
//! are used only to split files into text. Colure matches the names, and parses the cells with
//! expressions.

pub(super) mod arriving;
mod grammar;
mod header;
mod split;
mod survey;

use std::collections::HashMap;

use colure_runtime::expr::Expr;
use colure_runtime::program::Context;
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::value;

use header::Header;
use split::Split;

use super::columns::{self, Column, Form};
use super::files::{File, Files, Layout, METADATA, TextScan, grouped};
use super::source::Depth;
use super::{Part, Reader, absent, few_at_once, rejects};
use crate::plan::Frame;
use crate::storage::Options;
use crate::text::cells::{self, Dialect};
use crate::{Error, ErrorKind, Result};

/// The column in which Spark gives the text of a row that has the wrong number of cells.
const UNFIT: &str = "_unfit_row";

impl Reader {
    /// Sets the character between CSV cells. By default the header shows which of `,`, `;`, `|`
    /// and the tab it is.
    ///
    /// Opening any other format then fails with [`Schema`](crate::ErrorKind::Schema), and opening
    /// CSV with [`Analysis`](crate::ErrorKind::Analysis) if the character cannot separate cells.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().delimiter(':').csv::<Sale>("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.csv.delimiter = Some(delimiter);
        self
    }

    /// Sets the CSV cell that means `None`, such as `NA`. An empty cell is then the empty string.
    ///
    /// Opening any other format then fails with [`Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().null_text("NA").csv::<Sale>("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn null_text(mut self, text: impl Into<String>) -> Self {
        self.csv.null_text = Some(text.into());
        self
    }

    /// Reads CSV numbers with a comma before the fraction: `12,5`.
    ///
    /// Opening any other format then fails with [`Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().decimal_comma().csv::<Sale>("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn decimal_comma(mut self) -> Self {
        self.csv.has_decimal_comma = true;
        self
    }

    /// Reads CSV numbers with this character between their thousands: `1,234.50`. A number may do
    /// without it. A space stands for the no-break spaces too.
    ///
    /// Opening a file fails with [`ErrorKind::Analysis`] if the character is also the decimal
    /// point.
    ///
    /// ```no_run
    /// # async fn open(session: colure::Session) -> colure::Result<()> {
    /// let german = session.read().decimal_comma().thousands_separator('.');
    /// let amounts = german.csv::<f64>("amounts.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn thousands_separator(mut self, separator: char) -> Self {
        self.csv.thousands_separator = Some(separator);
        self
    }

    /// Reads CSV files that have no header, and whose columns are the row's fields in order.
    ///
    /// Opening any other format then fails with [`Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().without_header().csv::<Sale>("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn without_header(mut self) -> Self {
        self.csv.has_no_header = true;
        self
    }

    /// Takes CSV text as it is, even where it shows a wrong encoding, an unclosed quote or mixed
    /// line ends.
    ///
    /// Opening any other format then fails with [`Schema`](crate::ErrorKind::Schema).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let sales = session.read().verbatim().csv::<Sale>("sales.csv").await?;
    /// # Ok(()) }
    /// ```
    pub fn verbatim(mut self) -> Self {
        self.csv.is_verbatim = true;
        self
    }
}

/// Files that have the same header.
pub(super) struct Sheet<'a> {
    files: &'a Files<'a>,
    group: Vec<&'a File>,
    header: Header,
}

/// What splits files into records and cells.
#[derive(Clone, Copy, PartialEq)]
enum Splitter {
    /// The engine's CSV parser. It is the fastest, but cannot give a record's original text.
    Engine,
    /// Regular expressions over each line. This works only if no cell has a line break.
    Lines,
    /// Regular expressions over each file's whole text, which the engine must hold in memory.
    Files,
}

/// A part for each header that the files have.
pub(super) async fn parts(sets: &[Files<'_>], ty: &Type, depth: Depth) -> Result<Vec<Part>> {
    let mut scans = scans(sets, ty, depth).await;
    // Opening may look at only some of the headers. Before reporting a mismatch look at all of
    // them, since a missing column may be in another file.
    if depth == Depth::Columns
        && scans.as_ref().is_err_and(|error| error.kind() == ErrorKind::Schema)
    {
        scans = self::scans(sets, ty, Depth::Rows).await;
    }
    let part = |scan: CsvScan| -> Part { Box::new(move |context| scan.open(context)) };
    Ok(scans?.into_iter().map(part).collect())
}

async fn scans(sets: &[Files<'_>], ty: &Type, depth: Depth) -> Result<Vec<CsvScan>> {
    let Some(reader) = sets.first().map(|files| files.reader) else { return Ok(Vec::new()) };
    cells::check(ty, &reader.options, ErrorKind::Schema)?;
    reader.csv.check_separators()?;
    let sheets = sheets(sets, Some(ty), depth).await?;
    let columns: Vec<_> = sheets.iter().map(Sheet::columns).collect();
    let everywhere: Vec<_> = columns.iter().map(Vec::as_slice).collect();
    let place = |(sheet, columns): (&Sheet, &Vec<Column>)| {
        let places = columns::places(ty, columns, &everywhere, reader.is_exact);
        places.map_err(|error| sheet.group[0].blame(error))
    };
    let places = sheets.iter().zip(&columns).map(place).collect::<Result<Vec<_>>>()?;
    let splitters = few_at_once(sheets.iter().map(|sheet| sheet.splitter(depth)).collect()).await?;
    let scans = sheets.iter().zip(places).zip(splitters);
    few_at_once(scans.map(|((sheet, places), splitter)| sheet.scan(ty, places, splitter)).collect())
        .await
}

/// Groups the files by their headers, and leaves out blank files.
pub(super) async fn sheets<'a>(
    sets: &'a [Files<'a>],
    ty: Option<&Type>,
    depth: Depth,
) -> Result<Vec<Sheet<'a>>> {
    let sheets = few_at_once(sets.iter().map(|files| files.sheets(ty, depth)).collect()).await?;
    let sheets: Vec<_> = sheets.into_iter().flatten().collect();
    match sets.first() {
        Some(files) if sheets.is_empty() && !files.reader.csv.has_no_header => {
            let message = format!("`{}` is empty: it has no header", files.listings[0].location);
            Err(Error::new(ErrorKind::Schema, message))
        }
        _ => Ok(sheets),
    }
}

impl<'a> Files<'a> {
    async fn sheets(&'a self, ty: Option<&Type>, depth: Depth) -> Result<Vec<Sheet<'a>>> {
        let mut sheets = Vec::new();
        // Sail assumes that all files of a scan are compressed like its first, so scan each kind
        // apart.
        for (_, files) in grouped(self.all.iter().map(|file| (file.compression(), file))) {
            let headers = match self.shared_header(&files, ty, depth).await? {
                Some(header) => vec![(header, files)],
                None => self.headers(&files, ty).await?,
            };
            sheets.extend(headers.into_iter().map(|(header, group)| Sheet {
                files: self,
                group,
                header,
            }));
        }
        Ok(sheets)
    }

    /// The first file's header, if all the files share it. This shortcut is tried only where
    /// reading each file's header would be costly.
    async fn shared_header(
        &self,
        files: &[&File],
        ty: Option<&Type>,
        depth: Depth,
    ) -> Result<Option<Header>> {
        if self.have_cheap_heads(files) {
            return Ok(None);
        }
        let head = self.heads(&files[..1]).await?.concat();
        let Some(header) =
            self.header(files[0], &head, ty)?.filter(|it| it.is_first && it.lines <= 1)
        else {
            return Ok(None);
        };
        // Without headers there is nothing to compare: a row of another width fails when it is
        // read.
        let is_shared = depth == Depth::Columns
            || self.reader.csv.has_no_header
            || self
                .all_start_with(files, first_line(&head).trim_matches(['\r', '\n', '\u{feff}']))
                .await?;
        Ok(is_shared.then_some(header))
    }

    async fn headers(
        &self,
        files: &[&'a File],
        ty: Option<&Type>,
    ) -> Result<Vec<(Header, Vec<&'a File>)>> {
        let heads = self.heads(files).await?;
        let (mut by_line, mut headers) = (HashMap::<_, Header>::new(), Vec::new());
        for (file, head) in files.iter().zip(&heads) {
            if let Some(header) = by_line.get(first_line(head)) {
                headers.push((header.clone(), *file));
            } else if let Some(header) = self.header(file, head, ty)? {
                if header.is_first && header.lines == 1 && !first_line(head).trim().is_empty() {
                    by_line.insert(first_line(head), header.clone());
                }
                headers.push((header, *file));
            }
        }
        Ok(grouped(headers))
    }

    fn header(&self, file: &File, head: &str, ty: Option<&Type>) -> Result<Option<Header>> {
        let mut header = self.reader.header(file, head, ty)?;
        if let Some(header) = header.as_mut().filter(|_| self.reader.csv.has_no_header) {
            let partitions = columns::found(&self.partitions);
            let fields = ty.iter().flat_map(|ty| ty.columns()).map(|field| field.column);
            let names: Vec<_> =
                fields.filter(|name| !absent::is_named(&partitions, name)).collect();
            // Count a column for every field, so that a first row which is too short becomes a
            // reject.
            let least = if self.reader.keeps_rejects { names.len() } else { 0 };
            let name =
                |at: usize| names.get(at).map_or(format!("column_{}", at + 1), |it| it.to_string());
            header.cells = (0..header.cells.len().max(least)).map(name).collect();
        }
        Ok(header)
    }
}

fn first_line(head: &str) -> &str {
    head.split_inclusive('\n').next().unwrap_or_default()
}

/// Options that make the CSV reader return whole lines, by naming control characters as its
/// delimiter and quote. Unlike the text reader, it can skip a header and accepts invalid UTF-8.
pub(super) fn whole_lines(options: &Options) -> Options {
    options.clone().with_all([
        ("sep", "\u{15}"),
        ("quote", "\u{16}"),
        ("escape", "\u{16}"),
        ("mode", "FAILFAST"),
        ("columnPruning", "false"),
    ])
}

impl Sheet<'_> {
    /// A column for each cell, and then the partition columns. A cell with a partition's name is
    /// renamed, so that the field reads the partition.
    pub fn columns(&self) -> Vec<Column> {
        let partitions = columns::found(&self.files.partitions);
        let cell = |name: &str| match absent::is_named(&partitions, name) {
            true => Column::text(&format!("{name} (in the file)")),
            false => Column::text(name),
        };
        self.header.names().map(cell).chain(self.files.partitions.iter().cloned()).collect()
    }

    async fn scan(
        &self,
        ty: &Type,
        places: Vec<Option<usize>>,
        splitter: Splitter,
    ) -> Result<CsvScan> {
        let reader = self.files.reader;
        let text = |name: &str| vec![SqlField::new(name, SqlType::String)];
        let (format, (options, columns)) = match splitter {
            Splitter::Engine => ("csv", self.engine_layout()),
            Splitter::Lines => {
                let skips_first = (!reader.csv.has_no_header).to_string();
                ("csv", (whole_lines(&reader.options).with("header", skips_first), text("_line")))
            }
            Splitter::Files if reader.alters_text() => {
                let message = "the options `comment`, `encoding` and `compression` work only on files \
                               that start with their header, and that the engine can split";
                return Err(self.group[0].blame(Error::new(ErrorKind::Schema, message)));
            }
            Splitter::Files
                if self.files.engine().fails_on_invalid_text()
                    && self.group[0].compression().is_none() =>
            {
                (
                    "binaryFile",
                    (reader.options.clone(), vec![SqlField::new("content", SqlType::Binary)]),
                )
            }
            Splitter::Files => {
                ("text", (reader.options.clone().with("wholeText", "true"), text("value")))
            }
        };
        Ok(CsvScan {
            source: self
                .files
                .scan_text(&Layout::declared(format, &options, &columns), &self.group)
                .await?,
            splitter,
            columns: self.columns(),
            places,
            header: self.header.clone(),
            dialect: reader.csv.clone(),
            ty: ty.clone(),
            keeps_rejects: reader.keeps_rejects,
        })
    }

    /// The options and the columns for the engine's own parser.
    fn engine_layout(&self) -> (Options, Vec<SqlField>) {
        let (has_header, mut names) = (!self.files.reader.csv.has_no_header, self.engine_names());
        let mut options = (self.files.reader.options.clone())
            .with_all([("multiLine", "true"), ("escape", "\"")])
            .with("header", has_header.to_string())
            .with("sep", char::from(self.header.delimiter));
        if self.files.engine().keeps_unfit_csv_rows() {
            // Spark notices a wrong number of cells only if it parses them all, so turn pruning
            // off.
            options = options
                .with_all([("mode", "PERMISSIVE"), ("columnPruning", "false")])
                .with_all([
                    ("columnNameOfCorruptRecord", UNFIT),
                    ("unescapedQuoteHandling", "RAISE_ERROR"),
                ])
                .with("lineSep", self.header.line_end)
                .with("enforceSchema", (!(has_header && names == self.header.cells)).to_string());
            names.push(UNFIT.to_owned());
        }
        (options, names.iter().map(|name| SqlField::new(name, SqlType::String)).collect())
    }

    /// The column names to declare to the engine: the header's, with a placeholder for each that is
    /// empty, repeated or reserved.
    fn engine_names(&self) -> Vec<String> {
        let partitions = self.files.partitions.iter().map(|column| &*column.found.name);
        let cells = self.header.cells.iter().map(String::as_str);
        let all: Vec<_> =
            cells.chain(partitions).chain([METADATA, UNFIT]).map(str::to_lowercase).collect();
        let name = |(index, cell): (usize, &String)| {
            let is_unique = all.iter().filter(|other| **other == all[index]).count() == 1;
            if is_unique && !cell.trim().is_empty() {
                cell.clone()
            } else {
                format!("_cell{index}")
            }
        };
        self.header.cells.iter().enumerate().map(name).collect()
    }
}

struct CsvScan {
    source: TextScan,
    splitter: Splitter,
    /// The cells and the partitions, as the file names them.
    columns: Vec<Column>,
    /// For each field of the row, its index in `columns`, or `None` if the files lack it.
    places: Vec<Option<usize>>,
    header: Header,
    dialect: Dialect,
    ty: Type,
    keeps_rejects: bool,
}

impl CsvScan {
    fn open(&self, context: &mut Context) -> Result<Frame> {
        let Split { mut frame, cells, text, file } = self.split(context)?;
        let (engine, mut has_required_cell) = (context.engine, false);
        let read = self.places.iter().zip(self.ty.columns()).map(|(place, field)| {
            let Some(place) = *place else { return Column::stand_in(engine, &field) };
            let (column, cell) = (&self.columns[place], &cells[place]);
            if column.form != Form::Text {
                return column.read(engine, cell, &field);
            }
            has_required_cell |= !field.ty.is_nullable() && !cells::can_be_empty(&field.ty);
            let value = self.dialect.read(engine, cell, &field, &column.found.name);
            (SqlField::new(&column.found.name, value.ty().clone()), value)
        });
        frame.row = value::read_row(engine, &self.ty, &read.collect::<Vec<_>>());
        // Skip rows of nothing but delimiters, which is how spreadsheets save an empty row.
        if has_required_cell {
            let is_filled =
                Expr::any(cells[..self.header.cells.len()].iter().map(Expr::is_not_null));
            frame.filter(&is_filled.or(frame.pending.occurs().is_true()));
        }
        match self.keeps_rejects {
            true => rejects::set_apart(&mut frame, &text, file.as_ref()),
            false => rejects::name_file(&mut frame, file.as_ref()),
        }
        Ok(frame)
    }

    /// Whether the files have one column, and the row takes it as text.
    fn is_one_text(&self) -> bool {
        let mut fields = self.places.iter().zip(self.ty.columns());
        self.header.cells.len() == 1
            && fields.all(|(place, it)| *place != Some(0) || cells::can_be_empty(&it.ty))
    }
}
