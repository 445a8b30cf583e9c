//! CSV files that arrive while a stream runs. The client cannot inspect their headers beforehand,
//! so each file is read as one text, and expressions in the query find its header and its
//! delimiter.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::program::Context;
use colure_runtime::types::{Field, SqlField, SqlType, Type};
use colure_runtime::value::{self, Value};
use colure_runtime::{schema, sql};

use super::grammar::Grammar;
use super::header::{DELIMITERS, Header};
use super::split::{about_row, unquoted};
use crate::plan::Frame;
use crate::read::arriving::Folder;
use crate::read::columns::{self, Column};
use crate::read::files::TextScan;
use crate::read::peek::LINES;
use crate::read::source::Depth;
use crate::read::{Part, rejects};
use crate::storage::value_fault;
use crate::text::cells::{self, Dialect};
use crate::text::format::replaced;
use crate::{ErrorKind, Result};

/// A line that is not blank, and the blank ones above it.
const FILLED_LINE: &str = r"(?:[ \t\r\n]*[^ \t\r\n][^\r\n]*+)";

pub(in crate::read) async fn part(folder: &Folder<'_>, ty: &Type) -> Result<Part> {
    let reader = folder.reader;
    cells::check(ty, &reader.options, ErrorKind::Schema)?;
    reader.csv.check_separators()?;
    let remedy = "a stream reads CSV as UTF-8, and every line of it";
    reader.options.refuse(&["comment", "encoding", "charset"], ErrorKind::Schema, remedy)?;
    let present = async { super::parts(&folder.present().await?, ty, Depth::Columns).await };
    folder.unless_rejected(present.await)?;
    let names = columns::found(&folder.partitions);
    let is_cell = |field: &Field| schema::find(&names, field.column).is_none();
    let scan = ArrivingCsv {
        source: folder.scan_text(ty, true).await?,
        delimiters: reader.csv.delimiter()?.map_or(DELIMITERS.to_vec(), |it| vec![it]),
        partitions: folder.partitions.clone(),
        in_cells: ty.columns().into_iter().filter(is_cell).collect(),
        dialect: reader.csv.clone(),
        ty: ty.clone(),
        is_exact: reader.is_exact,
        keeps_rejects: reader.keeps_rejects,
    };
    Ok(Box::new(move |context| scan.open(context)))
}

struct ArrivingCsv {
    source: TextScan,
    /// The delimiters that a file may use.
    delimiters: Vec<u8>,
    partitions: Vec<Column>,
    /// The fields that are read from cells, and not from partition folders.
    in_cells: Vec<Field>,
    dialect: Dialect,
    ty: Type,
    is_exact: bool,
    keeps_rejects: bool,
}

/// A possible header: one of a file's first lines, split by one delimiter. The header is the least
/// candidate by `array_min`, so the struct's fields are in the order of their weight in that
/// choice.
struct Candidate(Expr);

impl Candidate {
    const FIELDS: [&str; 8] =
        ["is_unfit", "missing", "row", "narrowness", "delimiter", "is_padded", "filled", "names"];

    fn get(&self, name: &str) -> Expr {
        self.0.field(Self::FIELDS.iter().position(|it| *it == name).unwrap_or(usize::MAX))
    }
}

impl ArrivingCsv {
    fn open(&self, context: &mut Context) -> Result<Frame> {
        let (table, mut partitions, file) = self.source.open()?;
        let mut frame = Frame::new(table, Value::unit(), Faults::default());
        // `generate` makes the engine compute each of these values once for each file, not at every
        // use.
        let table = frame.table(context)?;
        let text = table.generate(&replaced(&partitions.remove(0), r"\A\x{feff}", ""))?;
        let top = text.first_match(format!(r"\A{FILLED_LINE}{{0,{LINES}}}").as_str(), 0);
        let lines = table.generate(&top.all_matches(r"[ \t]*[^ \t\r\n][^\r\n]*+"))?;
        table.filter(&lines.count().above(0))?;
        let candidates = table.generate(&self.candidates(&lines))?;
        let least = sql!(array_min(&candidates) -> candidates.ty().element());
        let header = Candidate(table.generate(&least)?);
        let places = self.places(&header.get("names"));
        let places = table.generate(&Expr::array(places, SqlType::Int))?;
        let problem = table.generate(&self.problem(&header, &candidates, &places))?;
        let of_file = ["delimiter", "is_padded"]
            .map(|name| header.get(name))
            .into_iter()
            .chain([header.get("names").count()]);
        let of_file = table.add_columns(&Vec::from_iter(of_file))?;
        let (delimiter, is_padded, width) = (&of_file[0], &of_file[1], &of_file[2]);
        let pattern = |of: &dyn Fn(&Header) -> String| self.pattern(delimiter, is_padded, of);

        let above = header.get("row").plus(i32::from(!self.dialect.has_no_header));
        let above = above.cast(SqlType::String);
        let above =
            Expr::concat([format!(r"\A{FILLED_LINE}{{").as_str().into(), above, "}".into()]);
        let body = sql!(regexp_replace(&text, above, "") -> SqlType::String);
        let records = body.all_matches(pattern(&|it| Grammar::tolerant(it).record_or_line()));
        frame.flatten(context, &Value::list(Type::String, records), &Type::String)?;
        let record = sql!(btrim(frame.row.expr(), "\r\n") -> SqlType::String);
        // If the row is a single text column, a line of spaces is a value and not a blank line.
        let is_one_text =
            width.equals(1).and(self.in_cells.iter().all(|it| cells::can_be_empty(&it.ty)));
        let spaces = Expr::case(
            [
                (is_one_text.or(delimiter.equals(" ")), "".into()),
                (delimiter.equals("\t"), " ".into()),
            ],
            " \t".into(),
        );
        frame.filter(&sql!(btrim(&record, spaces) -> SqlType::String).equals("").not());

        let cells = split(&record, delimiter, pattern(&|it| Grammar::tolerant(it).ended_cell()));
        let cells = frame.table(context)?.generate(&cells)?;
        let whole = pattern(&|it| format!(r"\A(?:{})\z", Grammar::tolerant(it).record()));
        let unclosed = "has a quote that is not closed, or text after a closing quote";
        let ragged = "has more or fewer cells than its header, as a total below the table or a \
                      delimiter outside quotes would give";
        frame.pending = value_fault(&problem.is_not_null(), &problem)
            .union(&value_fault(&record.has_match(whole).not(), about_row(&record, unclosed)))
            .union(&value_fault(&cells.count().equals(width).not(), about_row(&record, ragged)));
        frame.row = self.row(context, &cells, &places, is_padded, &partitions);
        // If a record does not fit its header, none of its cells can be trusted, so every field
        // fails.
        frame.row = frame.row.clone().with_faults(&frame.pending);
        // Skip rows of nothing but delimiters, which is how spreadsheets save an empty row.
        if self.in_cells.iter().any(|it| !it.ty.is_nullable() && !cells::can_be_empty(&it.ty)) {
            let is_filled = cells.exists(|cell| unquoted(cell, is_padded).is_not_null());
            frame.filter(&is_filled.or(frame.pending.occurs().is_true()));
        }
        match self.keeps_rejects {
            true => rejects::set_apart(&mut frame, &record, file.as_ref()),
            false => rejects::name_file(&mut frame, file.as_ref()),
        }
        Ok(frame)
    }

    fn row(
        &self,
        context: &Context,
        cells: &Expr,
        places: &Expr,
        is_padded: &Expr,
        partitions: &[Expr],
    ) -> Value {
        let (engine, names) = (context.engine, columns::found(&self.partitions));
        let read = self.ty.columns().into_iter().map(|field| {
            let Some(at) = self.in_cells.iter().position(|it| it.column == field.column) else {
                let found = schema::find(&names, field.column);
                let at = names.iter().position(|it| Some(it) == found).unwrap_or_default();
                return self.partitions[at].read(engine, &partitions[at], &field);
            };
            let place = places.at(at as i32);
            let cell = unquoted(&cells.at(&place), is_padded);
            let mut value = self.dialect.read(engine, &cell, &field, field.column);
            if is_optional(&field) {
                let faults = value.faults().under(&place.is_not_null());
                let stand_in = Column::stand_in(engine, &field).1;
                value = place.is_null().select(stand_in, value).replace_faults(faults);
            }
            (SqlField::new(field.column, value.ty().clone()), value)
        });
        value::read_row(engine, &self.ty, &read.collect::<Vec<_>>())
    }

    /// An expression that picks, by the file's delimiter and padding, the pattern that `of` builds
    /// for them.
    fn pattern(&self, delimiter: &Expr, is_padded: &Expr, of: &dyn Fn(&Header) -> String) -> Expr {
        let arms = self.delimiters.iter().map(|byte| {
            let [padded, plain] = [true, false].map(|it| of(&Header::of_style(*byte, it)));
            (delimiter.equals(text_of(*byte)), is_padded.select(padded.as_str(), plain.as_str()))
        });
        Expr::case(arms, "".into())
    }

    fn candidates(&self, lines: &Expr) -> Expr {
        let may_be_lower =
            !self.dialect.has_no_header && matches!(self.ty.peeled(), Type::Struct(_));
        let rows = (0..if may_be_lower { LINES as i32 } else { 1 }).map(Expr::from);
        let rows = Expr::array(rows, SqlType::Int).keep(|row| row.below(lines.count()));
        let lists = self.delimiters.iter().map(|byte| {
            rows.transform(|row| lines.at(row).bound(|line| self.candidate(line, row, *byte)))
        });
        let lists = Vec::from_iter(lists);
        let ty = lists.first().map_or(SqlType::Null, |list| list.ty().clone());
        Expr::call("concat", lists, ty)
    }

    fn candidate(&self, line: &Expr, row: &Expr, byte: u8) -> Expr {
        let pattern = Grammar::tolerant(&Header::of_style(byte, true)).ended_cell();
        let cells = split(line, &text_of(byte), pattern.as_str().into());
        let names = cells.transform(|cell| {
            let name = unquoted(cell, &true.into()).or_else("");
            sql!(lower(sql!(btrim(name, " \t") -> SqlType::String)) -> SqlType::String)
        });
        let is_bare = |cell: &Expr| sql!(startswith(cell, " ") -> SqlType::Boolean).not();
        let rest = sql!(slice(&cells, 2, cells.count()) -> cells.ty().clone());
        let quoted_space = Expr::concat([text_of(byte), "\" ".into()]);
        let is_padded = (cells.count().above(1).and(rest.exists(is_bare).not()))
            .and(sql!(contains(line, quoted_space) -> SqlType::Boolean).not());
        names.bound(|names| {
            let places = self.places(names);
            let lacks = |(place, field): (&Expr, &Field)| place.is_null().and(!is_optional(field));
            let missing = Expr::array(places.clone(), SqlType::Int).keep(Expr::is_null).count();
            // A line below the first can be the header only if it names at least one field, and all
            // the required ones.
            let is_partial = Expr::any(places.iter().zip(&self.in_cells).map(lacks))
                .or(missing.equals(places.len() as i32));
            let values = [
                row.above(0).and(is_partial),
                missing,
                row.clone(),
                Expr::from(0).minus(names.count()),
                text_of(byte),
                is_padded,
                names.keep(|name| name.equals("").not()).count(),
                names.clone(),
            ];
            Expr::structure(Candidate::FIELDS.into_iter().zip(values))
        })
    }

    /// For each field, the index of its cell among the header's `names`, or NULL.
    fn places(&self, names: &Expr) -> Vec<Expr> {
        let is_lone = names.count().equals(1).and(!matches!(self.ty.peeled(), Type::Struct(_)));
        let place = |(at, field): (usize, &Field)| {
            if self.dialect.has_no_header {
                return Expr::from(at as i32).only_if(&names.count().above(at as i32));
            }
            let found = sql!(array_position(names, lowered(field)) -> SqlType::Long);
            let found = found.minus(1).try_cast(SqlType::Int).only_if(&found.above(0));
            is_lone.select(0, found)
        };
        self.in_cells.iter().enumerate().map(place).collect()
    }

    /// Why the file's header does not fit the row type, or NULL.
    fn problem(&self, header: &Candidate, candidates: &Expr, places: &Expr) -> Expr {
        let names = header.get("names");
        let say = |condition: Expr, text: String| (condition, Expr::from(text.as_str()));
        let mut arms = Vec::new();
        for (at, field) in self.in_cells.iter().enumerate() {
            let (name, is_missing) = (field.column, places.at(at as i32).is_null());
            let is_needed = !is_optional(field);
            arms.push(say(is_missing.and(is_needed), format!("the header has no column `{name}`")));
            let is_twice = names.keep(|it| it.equals(lowered(field))).count().above(1);
            let is_twice = is_twice.and(!self.dialect.has_no_header);
            arms.push(say(is_twice, format!("the header has the column `{name}` twice")));
        }
        let found = places.keep(Expr::is_not_null).count();
        let is_foreign = found.equals(0).and(!self.in_cells.is_empty());
        arms.push(say(is_foreign, "the header names no field of the row type".into()));
        let has_more = found.below(names.count()).and(self.is_exact);
        arms.push(say(has_more, "the header has a column that the row type lacks".into()));
        let has_wide_title = candidates.exists(|above| {
            let above = Candidate(above.clone());
            Expr::all([
                above.get("delimiter").equals(header.get("delimiter")),
                above.get("row").below(header.get("row")),
                above.get("filled").at_least(header.get("filled")),
            ])
        });
        arms.push(say(has_wide_title, "a row above the header is as wide: remove it".into()));
        Expr::case(arms, Expr::null(SqlType::String))
    }
}

fn is_optional(field: &Field) -> bool {
    field.ty.is_nullable() || field.default.is_some()
}

fn lowered(field: &Field) -> Expr {
    field.column.to_lowercase().as_str().into()
}

fn text_of(delimiter: u8) -> Expr {
    char::from(delimiter).to_string().as_str().into()
}

/// A record's cells, with their quotes.
fn split(record: &Expr, delimiter: &Expr, ended_cell: Expr) -> Expr {
    let ended = Expr::concat([record.clone(), delimiter.clone()]);
    sql!(regexp_extract_all(ended, ended_cell, 1) -> SqlType::array(SqlType::String))
}
