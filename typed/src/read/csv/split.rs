//! From a scan of CSV files to each record's cells.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::Context;
use colure_runtime::sql;
use colure_runtime::types::{SqlType, Type};
use colure_runtime::value::Value;

use super::grammar::Grammar;
use super::{CsvScan, Splitter};
use crate::Result;
use crate::plan::Frame;
use crate::storage::value_fault;
use crate::text::format::replaced;
use crate::text::parse;

/// A frame of records, whose pending faults are those of a record as a whole.
pub(super) struct Split {
    pub frame: Frame,
    /// The cells, each NULL if it is empty, followed by the partition columns.
    pub cells: Vec<Expr>,
    /// The record as it is written, where that is known.
    pub text: Expr,
    pub file: Option<Expr>,
}

impl CsvScan {
    pub(super) fn split(&self, context: &mut Context) -> Result<Split> {
        let (table, mut columns, file) = self.source.open()?;
        let mut frame = Frame::new(table, Value::unit(), Faults::default());
        let text = match self.splitter {
            Splitter::Engine => {
                let unfit = context
                    .engine
                    .keeps_unfit_csv_rows()
                    .then(|| columns.remove(self.header.cells.len()));
                self.check_engine_cells(context, &mut frame, &columns, unfit.as_ref());
                return Ok(Split { frame, cells: columns, text: "".into(), file });
            }
            Splitter::Lines => columns[0].clone(),
            Splitter::Files => self.records(context, &mut frame, &columns[0])?,
        };
        let text = sql!(btrim(text, "\r\n\u{feff}") -> SqlType::String);
        frame.filter(&parse::matches(&text, self.blank()).not());
        let cells = self.cells(context, &mut frame, &text)?;
        columns.splice(..1, cells);
        Ok(Split { frame, cells: columns, text, file })
    }

    /// The pattern of a blank line, which is skipped. Spaces and tabs count as blank unless they
    /// are the delimiter, or the row is a single text column, where they are a value.
    fn blank(&self) -> &'static str {
        match self.header.delimiter {
            b' ' => "",
            _ if self.is_one_text() => "",
            b'\t' => " *",
            _ => "[ \t]*",
        }
    }

    /// Explodes the frame from one row for each file to one row for each record below the header.
    fn records(&self, context: &mut Context, frame: &mut Frame, content: &Expr) -> Result<Expr> {
        let text = match content.ty() {
            SqlType::Binary => sql!(make_valid_utf8(content) -> SqlType::String),
            _ => content.clone(),
        };
        let top =
            format!(r"\A\x{{feff}}?(?:[ \t\r\n]*[^ \t\r\n][^\r\n]*+){{{}}}", self.header.lines);
        let pattern = Grammar::tolerant(&self.header).record_or_line();
        let records = all_matches(&replaced(&text, &top, ""), &pattern, 0);
        frame.flatten(context, &Value::list(Type::String, records), &Type::String)?;
        Ok(frame.row.expr())
    }

    fn cells(&self, context: &mut Context, frame: &mut Frame, record: &Expr) -> Result<Vec<Expr>> {
        let (grammar, width) = (Grammar::tolerant(&self.header), self.header.cells.len());
        let ended = Expr::concat([
            record.clone(),
            char::from(self.header.delimiter).to_string().as_str().into(),
        ]);
        let cells = all_matches(&ended, &grammar.ended_cell(), 1);
        // Exploding an array of one element makes the engine split the record once, and not again
        // in each filter that uses a cell.
        let once = Expr::array([cells.clone()], cells.ty().clone());
        let list = Type::List(Type::String.into());
        frame.flatten(context, &Value::list(list.clone(), once), &list)?;
        let cells = frame.row.expr();

        let is_malformed = parse::matches(record, &grammar.record()).not();
        let cause = "has a quote that is not closed, or text after a closing quote";
        frame.pending = value_fault(&is_malformed, about_row(record, cause))
            .union(&value_fault(&cells.count().equals(width as i32).not(), self.ragged(record)));
        Ok((0..width)
            .map(|index| unquoted(&cells.at(index as i32), &self.header.is_padded.into()))
            .collect())
    }

    fn ragged(&self, record: &Expr) -> Expr {
        let cause = format!(
            "has more or fewer cells than the {} of its header, as a total below the table or a \
             delimiter outside quotes would give",
            self.header.cells.len()
        );
        about_row(record, &cause)
    }

    /// Drops blank rows and adds the faults of damaged ones, for cells that the engine's parser has
    /// split. `unfit` is the text of a row that has the wrong number of cells.
    fn check_engine_cells(
        &self,
        context: &Context,
        frame: &mut Frame,
        columns: &[Expr],
        unfit: Option<&Expr>,
    ) {
        let cells = &columns[..self.header.cells.len()];
        let is_blank = parse::matches(&cells[0], self.blank()).is_true();
        if cells.len() == 1 && !self.is_one_text() {
            frame.filter(&is_blank.not());
        }
        if let Some(unfit) = unfit {
            let text = sql!(btrim(unfit, "\r\n") -> SqlType::String);
            let is_blank = is_blank.or(cells[0].is_null()).and(parse::matches(&text, self.blank()));
            frame.filter(&is_blank.is_true().not());
            frame.pending = value_fault(&unfit.is_not_null(), self.ragged(&text));
        }
        frame.pending = frame.pending.union(&self.damage(context, cells));
    }

    /// Faults for damage that shows only in the last cell: an unclosed quote, which both engines
    /// let swallow the rest of the file, and mixed line ends.
    fn damage(&self, context: &Context, cells: &[Expr]) -> Faults {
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
        let keeps_return = context.engine.keeps_carriage_returns() && self.header.line_end == "\n";
        let mixed = sql!(endswith(last, "\r") -> SqlType::Boolean).and(keeps_return);
        fault(unclosed, "its quote seems not to be closed")
            .union(&fault(mixed, "the file seems to mix LF and CRLF line ends"))
    }
}

fn all_matches(text: &Expr, pattern: &str, group: i32) -> Expr {
    sql!(regexp_extract_all(text, pattern, group) -> SqlType::array(SqlType::String))
}

/// A cell's text, or NULL if it is empty.
pub(super) fn unquoted(cell: &Expr, is_padded: &Expr) -> Expr {
    let trimmed = sql!(btrim(cell, " ") -> SqlType::String);
    let bare = &is_padded.select(&trimmed, cell);
    let length = sql!(length(&trimmed) -> SqlType::Int).minus(2).try_cast(SqlType::Int);
    let inside =
        sql!(substring(&trimmed, 2, sql!(greatest(length, 0) -> SqlType::Int)) -> SqlType::String);
    let text = sql!(startswith(bare, "\"") -> SqlType::Boolean)
        .select(sql!(replace(inside, "\"\"", "\"") -> SqlType::String), bare);
    sql!(nullif(text, "") -> SqlType::String)
}

pub(super) fn about_row(record: &Expr, cause: &str) -> Expr {
    Expr::concat(["the row `".into(), parse::excerpt(record), format!("` {cause}").as_str().into()])
}
