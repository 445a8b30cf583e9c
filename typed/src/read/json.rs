//! JSON Lines. The engines' readers turn a bad value into NULL or a long number into a float, so
//! lines are read as text and taken apart one level at a time, with every value still as text.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::lower::{self, Lowerer};
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::value::{self, Value, map_entries};
use colure_runtime::{schema, sql};

use super::columns::{self, Column, Form};
use super::header::{first_lines, not_utf8};
use super::{Files, Part, Reader};
use crate::plan::Frame;
use crate::storage::format::replaced;
use crate::storage::{parse, project, scan, value_fault};
use crate::{ErrorKind, Result};

const LINE: &str = "_line";
/// How many lines show which keys there are.
const SAMPLE: i32 = 100;
/// A string, or a number. Each becomes a string, `":text"` or `"1.50:"`, which no parser rounds.
const SCALAR: &str = r#""([^"\\]*+(?:\\.[^"\\]*+)*+)"|(-?[0-9][0-9.eE+-]*|NaN|-?Infinity)"#;
const TAG: &str = ":";

impl Reader {
    pub(super) async fn json_part(&self, files: &Files<'_>, ty: &Type) -> Result<Part> {
        let own = ["multiLine", "mode", "wholeText", "dateFormat", "timestampFormat", "encoding"];
        self.options.refuse(&own, ErrorKind::Schema, "Colure parses JSON Lines itself")?;
        let line = Column::text(LINE);
        let fields = columns::found(&[&[line], &files.partitions[..]].concat());
        let source = scan("text", files.paths.clone(), &files.options, &fields);
        self.check_keys(&source, files, ty).await?;
        let (partitions, is_exact) = (files.partitions.clone(), self.is_exact);
        let lines = JsonScan { source, fields, partitions, is_exact, ty: ty.clone() };
        Ok(Box::new(move |context| lines.open(context)))
    }

    /// Checks the keys of the first lines as columns. An `Option` may have no key at all.
    async fn check_keys(&self, source: &Relation, files: &Files<'_>, ty: &Type) -> Result<()> {
        let keys = project(source.clone(), vec![keys_of_line()?]);
        let sample = first_lines(&self.session, keys, SAMPLE).await.map_err(|error| {
            let is_encoding = error.to_string().contains("invalid UTF-8");
            if is_encoding { not_utf8(&files.listings[0].location) } else { error }
        })?;
        if sample.iter().any(|keys| keys == "\0") {
            return Err(not_utf8(&files.listings[0].location));
        }
        if sample.is_empty() {
            return Ok(());
        }
        let fields = ty.columns();
        let optional =
            fields.iter().filter(|field| field.ty.is_nullable()).map(|field| field.column);
        let mut columns = files.partitions.clone();
        for key in sample.iter().flat_map(|keys| keys.lines()).chain(optional) {
            if !columns.iter().any(|known| known.found.name.to_lowercase() == key.to_lowercase()) {
                let ty = columns::wanted(ty, key, 0).unwrap_or(SqlType::String);
                columns.push(Column { form: Form::Typed(ty), ..Column::text(key) });
            }
        }
        // As a struct, so that a row of one value must have the key `value`.
        let row = Type::record(fields.iter().map(|field| (field.column, field.ty.clone())));
        columns::positions(&row, &columns, self.is_exact).map(drop)
    }
}

/// A line's keys, one to a line, or NUL if it has one, as UTF-16 does.
fn keys_of_line() -> Result<colure_runtime::proto::Expression> {
    let line = trimmed(&Expr::column(LINE, SqlType::String));
    let keys = sql!(json_object_keys(&line) -> SqlType::array(SqlType::String));
    let is_wide = sql!(contains(&line, "\0") -> SqlType::Boolean);
    let keys = is_wide.select("\0", sql!(array_join(keys, "\n") -> SqlType::String));
    Ok(lower::alias(Lowerer::standalone(&keys)?, LINE))
}

struct JsonScan {
    source: Relation,
    /// The line, then the partitions.
    fields: Vec<SqlField>,
    partitions: Vec<Column>,
    is_exact: bool,
    ty: Type,
}

impl JsonScan {
    fn open(&self, context: &mut Context) -> Result<Frame> {
        let (table, texts) = Frame::rename(self.source.clone(), &self.fields)?;
        let line = trimmed(&texts[0]);
        let mut frame = Frame::new(table, Value::unit(), Faults::default());
        frame.filter(&line.equals("").not());

        // In brackets, or Spark would ignore whatever follows the first object.
        let listed = Expr::concat(["[".into(), replaced(&line, SCALAR, "\"$2:$1\""), "]".into()]);
        let objects = from_json(&listed, SqlType::array(members()));
        // As a generator's column it is parsed once, however many filters use it.
        let once = Expr::array([objects.clone()], objects.ty().clone());
        let opaque = Type::List(Type::String.into());
        frame.flatten(context, &Value::list(opaque.clone(), once), &opaque)?;
        let objects = frame.row.expr();
        let object = objects.at(0).only_if(&objects.count().equals(1));

        let malformed = Expr::concat([
            "the line `".into(),
            parse::excerpt(&line),
            "` is not one JSON object: JSON Lines has a whole object on each line".into(),
        ]);
        frame.pending = value_fault(&object.is_null(), malformed);
        if context.engine.passes_invalid_utf8() {
            let is_damaged = sql!(is_valid_utf8(&texts[0]) -> SqlType::Boolean).not();
            let fault =
                value_fault(&is_damaged, "a line is not UTF-8 text: save the file as UTF-8");
            frame.pending = frame.pending.union(&fault);
        }
        let decoder = Decoder { is_exact: self.is_exact };
        let problem =
            decoder.key_problem(&object, self.ty.columns().iter().map(|it| it.column), "a line");
        frame.pending = frame.pending.union(&value_fault(&problem.is_not_null(), &problem));

        let read = self.ty.columns().into_iter().map(|field| {
            if let Some(found) = schema::find(&self.fields[1..], field.column)
                && let Some(position) = self.fields[1..].iter().position(|it| it == found)
            {
                return self.partitions[position].read(&texts[position + 1], &field.ty);
            }
            let (value, problem) =
                decoder.value(&member(&object, field.column), &field.ty.stored(), field.column);
            let value = value.with_faults(&value_fault(&problem.is_not_null(), &problem));
            (SqlField::new(field.column, value.ty().clone()), value)
        });
        frame.row = value::read_row(context.engine, &self.ty, &read.collect::<Vec<_>>());
        Ok(frame)
    }
}

/// Turns a node, which is the text of a JSON value or NULL, into a value and a problem: the message
/// for a node that does not fit, and otherwise NULL.
struct Decoder {
    is_exact: bool,
}

impl Decoder {
    fn value(&self, node: &Expr, ty: &SqlType, path: &str) -> (Expr, Expr) {
        let starts = |text: &str| sql!(startswith(node, text) -> SqlType::Boolean);
        let nested = |opening: &str, ty| from_json(&node.only_if(&starts(opening)), ty);
        let (value, shaped, inner) = match ty {
            SqlType::Array(element) => {
                let items = nested("[", SqlType::array(SqlType::String));
                let (array, problem) = self.elements(&items, element, &format!("{path}[]"));
                (array, items, problem)
            }
            SqlType::Struct(fields) => {
                let object = nested("{", members());
                let decoded = fields.iter().map(|field| {
                    let path = format!("{path}.{}", field.name);
                    let (value, problem) =
                        self.value(&member(&object, &field.name), &field.ty, &path);
                    ((&*field.name, value), problem)
                });
                let (values, problems): (Vec<_>, Vec<_>) = decoded.unzip();
                let names = fields.iter().map(|field| &*field.name);
                let keys = self.key_problem(&object, names, &format!("column `{path}`"));
                let problem =
                    Expr::call("coalesce", [keys].into_iter().chain(problems), SqlType::String);
                (Expr::structure(values).only_if(&object.is_not_null()), object, problem)
            }
            SqlType::Map(key, value) => {
                let (keys, values, problem) = match parse::is_scalar(key) {
                    true => {
                        let object = nested("{", members());
                        let decode = |function: &str, ty: &SqlType, part: &str| {
                            let nodes = Expr::call(
                                function,
                                [object.clone()],
                                SqlType::array(SqlType::String),
                            );
                            self.elements(&nodes, ty, &format!("{path}[{part}]"))
                        };
                        let (keys, values) =
                            (decode("map_keys", key, "key"), decode("map_values", value, "value"));
                        (keys.0, values.0, keys.1.or_else(values.1))
                    }
                    false => {
                        let (entries, problem) = self.value(node, &ty.entries(), path);
                        let part = |index| entries.transform(|entry| entry.field(index));
                        (part(0), part(1), problem)
                    }
                };
                let is_unsound = keys.exists(Expr::is_null).or(has_repeats(&keys));
                let message = format!("column `{path}` has a key that is missing or repeated");
                let problem = problem.or_else(Expr::from(message.as_str()).only_if(&is_unsound));
                let [sound_keys, values] = [&keys, &values].map(|it| it.only_if(&is_unsound.not()));
                let ty = SqlType::map(keys.ty().element(), values.ty().element());
                (sql!(map_from_arrays(sound_keys, values) -> ty), keys, problem)
            }
            _ => {
                let text = untagged(node).only_if(&starts("{").or(starts("[")).not());
                let value = parse::value(&text, ty);
                (value.clone(), value, Expr::null(SqlType::String))
            }
        };
        let shown = starts("{").select("{…}", starts("[").select("[…]", untagged(node)));
        let unfit = node.is_not_null().and(shaped.is_null());
        (value, unfit.select(parse::complaint(path, &shown, &parse::expected(ty)), inner))
    }

    fn elements(&self, nodes: &Expr, ty: &SqlType, path: &str) -> (Expr, Expr) {
        // Sail's `from_json` fails if all the arrays of a batch are empty, so each gets a NULL more.
        let null = Expr::array([Expr::null(SqlType::String)], SqlType::String);
        let padded = sql!(concat(nodes, &null) -> nodes.ty().clone()).or_else(null);
        let problems = padded.transform(|node| self.value(node, ty, path).1);
        let values = padded.transform(|node| self.value(node, ty, path).0);
        let count = nodes.count().only_if(&nodes.is_not_null()).or_else(0);
        let values = sql!(slice(&values, 1, count) -> values.ty().clone());
        (values.only_if(&nodes.is_not_null()), problems.keep(Expr::is_not_null).at(0))
    }

    /// Of a repeated key Sail has already kept the last, and Spark would take the first.
    fn key_problem<'a>(
        &self,
        object: &Expr,
        names: impl Iterator<Item = &'a str>,
        place: &str,
    ) -> Expr {
        let keys = sql!(map_keys(object) -> SqlType::array(SqlType::String));
        let repeats =
            Expr::from(format!("{place} repeats a key").as_str()).only_if(&has_repeats(&keys));
        if !self.is_exact {
            return repeats;
        }
        let known: Vec<_> = names.map(|name| format!("{TAG}{}", name.to_lowercase())).collect();
        let is_extra = |key: &Expr| {
            sql!(lower(key) -> SqlType::String)
                .is_in(known.iter().map(|it| it.as_str().into()))
                .not()
        };
        let extra = untagged(&keys.keep(is_extra).at(0));
        let before = format!("{place} has the key `");
        repeats.or_else(Expr::concat([
            before.as_str().into(),
            extra,
            "`, which is not in the row type".into(),
        ]))
    }
}

fn members() -> SqlType {
    SqlType::map(SqlType::String, SqlType::String)
}

/// The node under this key, or else under one that differs only in letter case.
fn member(object: &Expr, name: &str) -> Expr {
    let key = format!("{TAG}{name}");
    let is_alike = |entry: &Expr| {
        sql!(lower(entry.field(0)) -> SqlType::String).equals(key.to_lowercase().as_str())
    };
    sql!(map_contains_key(object, key.as_str()) -> SqlType::Boolean).select(
        sql!(try_element_at(object, key.as_str()) -> SqlType::String),
        map_entries(object).keep(is_alike).at(0).field(1),
    )
}

fn has_repeats(array: &Expr) -> Expr {
    sql!(array_distinct(array) -> array.ty().clone()).count().below(array.count())
}

/// The nodes inside `text`, or NULL if it is malformed.
fn from_json(text: &Expr, ty: SqlType) -> Expr {
    let strict = sql!(map("allowSingleQuotes", "false") -> members());
    sql!(from_json(text, ty.to_string().as_str(), strict) -> ty)
}

fn untagged(node: &Expr) -> Expr {
    sql!(startswith(node, TAG) -> SqlType::Boolean).select(
        sql!(substring(node, 2) -> SqlType::String),
        sql!(btrim(node, TAG) -> SqlType::String),
    )
}

fn trimmed(line: &Expr) -> Expr {
    sql!(btrim(line, " \t\r\u{feff}") -> SqlType::String)
}
