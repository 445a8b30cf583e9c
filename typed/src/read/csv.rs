//! CSV. The engines bind cells by position and turn a bad one into NULL, so they only split the
//! file into text: names are matched here, and cells are parsed by expressions.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::{Capabilities, sql, value};

use super::columns::{self, Column, Form};
use super::header::Header;
use super::{Files, Part, Reader, few_at_once};
use crate::plan::Frame;
use crate::storage::cells::{self, Dialect};
use crate::storage::{DataFile, Options, parse, scan, value_fault};
use crate::{Error, ErrorKind, Result};

/// With more files than this, Spark checks the later headers against the first as it reads them.
const SPARK_HEADERS: usize = 8;

impl Reader {
    /// Sets the character between CSV cells. By default the header shows which of `,`, `;`, `|`
    /// and the tab it is.
    pub fn delimiter(mut self, delimiter: char) -> Self {
        self.csv.delimiter = Some(delimiter);
        self
    }

    /// Sets the CSV cell that means `None`, such as `NA`. An empty cell is then the empty string.
    pub fn null_text(mut self, text: impl Into<String>) -> Self {
        self.csv.null_text = Some(text.into());
        self
    }

    /// Reads CSV numbers with a comma before the fraction: `12,5`.
    pub fn decimal_comma(mut self) -> Self {
        self.csv.has_decimal_comma = true;
        self
    }

    /// Reads CSV files that have no header, and whose columns are the row's fields in order.
    pub fn without_header(mut self) -> Self {
        self.csv.has_no_header = true;
        self
    }

    /// Takes CSV text as it is, even where it shows a wrong encoding, an unclosed quote or mixed line ends.
    pub fn verbatim(mut self) -> Self {
        self.csv.is_verbatim = true;
        self
    }

    /// A part for each header that the files have.
    pub(super) async fn csv_parts(&self, files: &Files<'_>, ty: &Type) -> Result<Vec<Part>> {
        cells::check(ty, &self.options, ErrorKind::Schema)?;
        let engine = self.session.capabilities();
        let all: Vec<_> = files.listings.iter().flat_map(|listing| &listing.files).collect();
        if engine.checks_csv_headers()
            && all.len() > SPARK_HEADERS
            && !self.csv.has_no_header
            && let Some(header) = self.header(&all[0].location, ty).await?
            && engine_names(&header, files) == header.cells
        {
            return Ok(vec![self.csv_part(files, &files.paths, all[0], &header, ty)?]);
        }
        let headers = few_at_once(all.iter().map(|file| self.header(&file.location, ty)).collect());
        let mut groups: Vec<(Header, Vec<&DataFile>)> = Vec::new();
        for (header, file) in headers.await?.into_iter().zip(all) {
            let Some(mut header) = header else { continue };
            if self.csv.has_no_header {
                header.cells = positional_names(ty, files, header.cells.len());
            }
            match groups.iter_mut().find(|(known, _)| *known == header) {
                Some((_, files)) => files.push(file),
                None => groups.push((header, vec![file])),
            }
        }
        match &groups[..] {
            [] => {
                let message =
                    format!("`{}` is empty: it has no header", files.listings[0].location);
                if self.csv.has_no_header {
                    Ok(Vec::new())
                } else {
                    Err(Error::new(ErrorKind::Schema, message))
                }
            }
            [(header, alike)] => {
                Ok(vec![self.csv_part(files, &files.paths, alike[0], header, ty)?])
            }
            [(_, first), (_, second), ..] if !files.partitions.is_empty() => {
                let message = format!(
                    "`{}` and `{}` differ in their headers or line ends, which the files of a \
                     partitioned folder must share",
                    first[0].location, second[0].location
                );
                Err(Error::new(ErrorKind::Schema, message))
            }
            _ => (groups.iter())
                .map(|(header, alike)| {
                    let paths = alike.iter().map(|file| file.location.for_reading(engine));
                    self.csv_part(files, &paths.collect::<Result<Vec<_>>>()?, alike[0], header, ty)
                })
                .collect(),
        }
    }

    fn csv_part(
        &self,
        files: &Files,
        paths: &[String],
        example: &DataFile,
        header: &Header,
        ty: &Type,
    ) -> Result<Part> {
        let cells = header.cells.iter().map(|cell| Column::text(cell.trim()));
        let columns: Vec<_> = cells.chain(files.partitions.iter().cloned()).collect();
        let positions = columns::positions(ty, &columns, self.is_exact).map_err(|error| {
            error.map_message(|text| format!("in `{}`, {text}", example.location))
        })?;
        let names = engine_names(header, files);
        let options = self.csv_options(&files.options, header, names == header.cells);
        let fields = names.iter().map(|name| SqlField::new(name, SqlType::String));
        let fields: Vec<_> = fields.chain(columns::found(&files.partitions)).collect();
        let source = scan("csv", paths.to_vec(), &options, &fields);
        let (header, dialect, ty) = (header.clone(), self.csv.clone(), ty.clone());
        let file = CsvScan { source, fields, columns, positions, header, dialect, ty };
        Ok(Box::new(move |context| file.open(context.engine)))
    }

    fn csv_options(&self, options: &Options, header: &Header, checks_names: bool) -> Options {
        let has_header = !self.csv.has_no_header;
        let options = (options.clone())
            .with_all([("multiLine", "true"), ("escape", "\"")])
            .with("header", has_header.to_string())
            .with("sep", char::from(header.delimiter));
        match self.session.capabilities().forgives_damaged_csv() {
            false => options,
            // Spark counts a row's cells only if it parses them all.
            true => options
                .with_all([("mode", "FAILFAST"), ("columnPruning", "false")])
                .with("unescapedQuoteHandling", "RAISE_ERROR")
                .with("lineSep", header.line_end)
                .with("enforceSchema", (!(checks_names && has_header)).to_string()),
        }
    }
}

/// The header's names, but for those that a schema cannot have.
fn engine_names(header: &Header, files: &Files) -> Vec<String> {
    let partitions = files.partitions.iter().map(|column| &*column.found.name);
    let all: Vec<_> =
        header.cells.iter().map(|cell| &**cell).chain(partitions).map(str::to_lowercase).collect();
    let name = |(index, cell): (usize, &String)| {
        let is_unique = all.iter().filter(|other| **other == all[index]).count() == 1;
        if is_unique && !cell.trim().is_empty() { cell.clone() } else { format!("_cell{index}") }
    };
    header.cells.iter().enumerate().map(name).collect()
}

fn positional_names(ty: &Type, files: &Files, count: usize) -> Vec<String> {
    let fields = ty.columns().into_iter().map(|field| field.column.to_owned());
    let in_file = fields.filter(|name| !files.partitions.iter().any(|it| *it.found.name == **name));
    let in_file: Vec<_> = in_file.collect();
    (0..count).map(|at| in_file.get(at).cloned().unwrap_or(format!("column {}", at + 1))).collect()
}

struct CsvScan {
    source: Relation,
    /// The cells and the partitions, as the engine names them and as the file does.
    fields: Vec<SqlField>,
    columns: Vec<Column>,
    /// Which of them each of the row's fields reads.
    positions: Vec<usize>,
    header: Header,
    dialect: Dialect,
    ty: Type,
}

impl CsvScan {
    fn open(&self, engine: Capabilities) -> Result<Frame> {
        let (table, texts) = Frame::rename(self.source.clone(), &self.fields)?;
        let mut has_required_cell = false;
        let read = self.positions.iter().zip(self.ty.columns()).map(|(&position, field)| {
            let (column, text) = (&self.columns[position], &texts[position]);
            if !matches!(column.form, Form::Text) {
                return column.read(text, &field.ty);
            }
            has_required_cell |= !field.ty.is_nullable() && !cells::can_be_empty(&field.ty);
            let cell = match self.header.is_padded() {
                true => {
                    sql!(nullif(sql!(btrim(text, " ") -> SqlType::String), "") -> SqlType::String)
                }
                false => text.clone(),
            };
            let value = self.dialect.read(&cell, &field.ty, &column.found.name);
            (SqlField::new(&column.found.name, value.ty().clone()), value)
        });
        let row = value::read_row(engine, &self.ty, &read.collect::<Vec<_>>());
        let cells = &texts[..self.header.cells.len()];
        let mut frame = Frame::new(table, row, self.damage(cells, engine));
        // Spreadsheets save an empty row as its delimiters.
        if has_required_cell {
            frame.filter(&Expr::any(cells.iter().map(Expr::is_not_null)));
        }
        Ok(frame)
    }

    /// Both engines let an unclosed quote in the last column swallow the rest of the file.
    fn damage(&self, cells: &[Expr], engine: Capabilities) -> Faults {
        let ([_, .., last] | [last], false) = (cells, self.dialect.is_verbatim) else {
            return Faults::default();
        };
        let name = &self.columns[cells.len() - 1].found.name;
        let fault = |condition: Expr, cause: &str| {
            let expected =
                format!("a whole cell: {cause}. If it is right, read with `.verbatim()`");
            value_fault(&condition, parse::complaint(name, last, &expected))
        };
        let delimiter = format!(r"\x{:02x}", self.header.delimiter);
        let row = format!(r"(?:[^\n{delimiter}]*{delimiter}){{{}}}[^\n]*", cells.len() - 1);
        let ends_in_row = sql!(rlike(last, format!(r"\n{row}\n*\z").as_str()) -> SqlType::Boolean);

        let ends_line = sql!(endswith(last, "\n") -> SqlType::Boolean);
        let unclosed = Expr::all([(cells.len() > 1).into(), ends_line, ends_in_row]);
        let keeps_return = engine.keeps_carriage_returns() && self.header.line_end == "\n";
        let mixed = sql!(endswith(last, "\r") -> SqlType::Boolean).and(keeps_return);
        fault(unclosed, "its quote seems not to be closed")
            .union(&fault(mixed, "the file seems to mix LF and CRLF line ends"))
    }
}
