//! Reading JSON. The engines' readers turn a bad value into NULL and a long number into a float. So
//! records are read as text, and expressions take them apart and parse each value.

use colure_runtime::expr::{Expr, Faults};
use colure_runtime::ops::json::Decoder;
use colure_runtime::ops::json::syntax::{self, MAX_DEPTH, Numbers, Object};
use colure_runtime::program::Context;
use colure_runtime::proto::Relation;
use colure_runtime::types::{SqlField, SqlType, Type};
use colure_runtime::value::{self, Value};
use colure_runtime::{schema, sql};

use super::arriving::Folder;
use super::columns::{self, Column, Form};
use super::files::{File, Files, Layout, TextScan, grouped};
use super::{Part, Reader, few_at_once, not_utf8, rejects};
use crate::dataset::collect;
use crate::plan::Frame;
use crate::storage::{Location, limit, value_fault};
use crate::text::format::replaced;
use crate::text::parse;
use crate::{ErrorKind, Result, Session};

/// How many records are sampled to check their keys against the row type.
const SAMPLE: i32 = 100;

/// The parts of a JSON source. Files of JSON Lines and files that hold one array are scanned apart.
pub(super) async fn parts(sets: &[Files<'_>], ty: &Type) -> Result<Vec<Part>> {
    let Some(reader) = sets.first().map(|files| files.reader) else { return Ok(Vec::new()) };
    let (is_exact, keeps_rejects) = (reader.is_exact, reader.keeps_rejects);
    let scans = scans(sets).await?;
    let checks =
        scans.iter().map(|scan| scan.check_keys(&reader.session, ty, is_exact && !keeps_rejects));
    few_at_once(checks.collect()).await?;
    Ok(scans.into_iter().map(|scan| scan.part(reader, ty)).collect())
}

/// The part for a stream's folder. New files are read as arrays if there are files already and all
/// of them are arrays, and otherwise as JSON Lines.
pub(super) async fn arriving(folder: &Folder<'_>, ty: &Type) -> Result<Part> {
    refuse_options(folder.reader)?;
    let sets = folder.unless_rejected(folder.present().await)?;
    folder.unless_rejected(parts(&sets, ty).await)?;
    let present = folder.unless_rejected(scans(&sets).await)?;
    let is_array = !present.is_empty() && present.iter().all(|scan| scan.is_array);
    let (source, place) =
        (folder.scan_text(ty, is_array).await?, Location::literal(&folder.name()));
    Ok(JsonScan { source, is_array, partitions: folder.partitions.clone(), place }
        .part(folder.reader, ty))
}

fn refuse_options(reader: &Reader) -> Result<()> {
    let own = ["multiLine", "mode", "wholeText", "dateFormat", "timestampFormat", "encoding"];
    reader.options.refuse(&own, ErrorKind::Schema, "Colure parses JSON itself")
}

pub(super) async fn scans(sets: &[Files<'_>]) -> Result<Vec<JsonScan>> {
    let scans = few_at_once(sets.iter().map(scans_of).collect()).await?;
    Ok(scans.into_iter().flatten().collect())
}

async fn scans_of(files: &Files<'_>) -> Result<Vec<JsonScan>> {
    refuse_options(files.reader)?;
    let mut scans = Vec::new();
    // Sail assumes that all files of a scan are compressed like its first, so scan each kind apart.
    for (_, alike) in grouped(files.all.iter().map(|file| (file.compression(), file))) {
        for (is_array, group) in grouped(are_arrays(files, &alike).await?.into_iter().zip(alike)) {
            let options = files.reader.options.clone().with("wholeText", is_array.to_string());
            let columns = [SqlField::new("_line", SqlType::String)];
            scans.push(JsonScan {
                source: files
                    .scan_text(&Layout::declared("text", &options, &columns), &group)
                    .await?,
                is_array,
                partitions: files.partitions.clone(),
                place: if group.len() == 1 {
                    &group[0].location
                } else {
                    &files.listings[0].location
                }
                .clone(),
            });
        }
    }
    Ok(scans)
}

/// For each file, whether it holds one array. If looking at all of them is costly, they are assumed
/// to be like the first, and one that differs fails when it is read.
async fn are_arrays(files: &Files<'_>, group: &[&File]) -> Result<Vec<bool>> {
    let is_cheap = files.have_cheap_heads(group)
        && (files.are_on_disk()
            || group.iter().filter(|file| !file.is_small()).count() <= super::files::FEW);
    let asked = if is_cheap { group } else { &group[..1] };
    let is_array = |(file, head): (&&File, String)| {
        let start = head.trim_start_matches('\u{feff}').trim_start();
        if start.chars().take(4).any(|it| it == '\0') {
            return Err(not_utf8(&file.location));
        }
        Ok(start.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']'])))
    };
    let answers =
        asked.iter().zip(files.heads(asked).await?).map(is_array).collect::<Result<Vec<_>>>()?;
    Ok(answers.into_iter().cycle().take(group.len()).collect())
}

pub(super) struct JsonScan {
    pub source: TextScan,
    pub is_array: bool,
    pub partitions: Vec<Column>,
    /// The file or the folder, for a message.
    pub place: Location,
}

/// A frame of records.
struct Opened {
    frame: Frame,
    text: Expr,
    partitions: Vec<Expr>,
    file: Option<Expr>,
}

impl JsonScan {
    pub fn part(self, reader: &Reader, ty: &Type) -> Part {
        let (ty, is_exact, keeps_rejects) = (ty.clone(), reader.is_exact, reader.keeps_rejects);
        Box::new(move |context| self.rows(context, &ty, is_exact, keeps_rejects))
    }

    fn open(&self, context: &mut Context) -> Result<Opened> {
        let (table, mut partitions, file) = self.source.open()?;
        let raw = partitions.remove(0);
        let trimmed = sql!(btrim(&raw, " \t\r\n\u{feff}") -> SqlType::String);
        let is_bare = sql!(startswith(&raw, "{") -> SqlType::Boolean)
            .and(sql!(endswith(&raw, "}") -> SqlType::Boolean));
        let mut text = is_bare.select(&raw, trimmed);
        let mut frame = Frame::new(table, Value::unit(), Faults::default());
        frame.filter(&text.equals("").not());
        let mut is_damaged = Expr::from(false);
        if context.engine.passes_invalid_utf8() && !context.engine.lacks_utf8_test() {
            is_damaged = sql!(is_valid_utf8(&raw) -> SqlType::Boolean).not();
        } else if context.engine.passes_invalid_utf8() {
            // A regular expression decodes invalid bytes as U+FFFD, so this replacement changes the
            // text only if it is not UTF-8.
            is_damaged = replaced(&raw, "\u{fffd}", "\u{fffd}").equals(&raw).not();
        }
        if self.is_array {
            frame.filter(&parse::matches(&text, r"\[\s*\]").not());
            if is_damaged.as_bool().is_none() {
                is_damaged = frame.table(context)?.add_columns(&[is_damaged])?.remove(0);
            }
            text = elements(context, &mut frame, &text)?;
        }
        frame.pending = value_fault(&is_damaged, "the text is not UTF-8: save the file as UTF-8");
        Ok(Opened { frame, text, partitions, file })
    }

    /// A relation of one column that `make` computes from each record's text.
    pub fn of_records(&self, session: &Session, make: fn(&Expr) -> Expr) -> Result<Relation> {
        let mut context = Context::new(session.capabilities());
        let Opened { mut frame, text, .. } = self.open(&mut context)?;
        frame.pending = Faults::default();
        frame.into_columns(&context, vec![(Type::VALUE, make(&text))])
    }

    /// Checks the keys of the first records against the row type, as if they were columns. The key
    /// of an `Option` or of a field with a default may be absent.
    async fn check_keys(&self, session: &Session, ty: &Type, is_exact: bool) -> Result<()> {
        let keys = self.of_records(
            session,
            |text| sql!(json_object_keys(text) -> SqlType::array(SqlType::String)),
        )?;
        let sample = collect::<Option<Vec<String>>>(session, limit(keys, SAMPLE)).await.map_err(
            |error| {
                if error.to_string().contains("invalid UTF-8") {
                    not_utf8(&self.place)
                } else {
                    error
                }
            },
        )?;
        if sample.iter().all(Option::is_none) {
            return Ok(());
        }
        let fields = ty.columns();
        let optional =
            fields.iter().filter(|field| field.ty.is_nullable() || field.default.is_some());
        let mut columns = self.partitions.clone();
        let keys = sample.iter().flatten().flatten().map(String::as_str);
        for key in keys.chain(optional.map(|field| field.column)) {
            if !columns.iter().any(|known| known.found.name.to_lowercase() == key.to_lowercase()) {
                let ty = columns::wanted(ty, key, 0).unwrap_or(SqlType::String);
                columns.push(Column { form: Form::Typed(ty), ..Column::text(key) });
            }
        }
        // Check against a struct, so that a row of one plain value needs the key `value`.
        let row = Type::record(fields.iter().map(|field| (field.column, field.ty.clone())));
        let checked = columns::positions(&row, &columns, is_exact);
        checked
            .map(drop)
            .map_err(|error| error.map_message(|text| format!("in `{}`, {text}", self.place)))
    }

    fn rows(
        &self,
        context: &mut Context,
        ty: &Type,
        is_exact: bool,
        keeps_rejects: bool,
    ) -> Result<Frame> {
        let Opened { mut frame, text, partitions, file } = self.open(context)?;
        let fields = ty.columns();
        let decoder = Decoder::of_records(context.engine, &fields, is_exact);
        // Exploding an array of one element makes the engine split the record once, and not again
        // in each filter that uses a field.
        let parts = decoder.record_parts(&text, &fields, Numbers::Lenient);
        let once = Expr::array([parts.clone()], parts.ty().clone());
        let list = Type::List(Type::String.into());
        frame.flatten(context, &Value::list(list.clone(), once), &list)?;
        let parts = frame.row.expr();
        let object = Object::of_record(&text, &parts);

        let rule = format!(
            "` is not one JSON object, nested at most {MAX_DEPTH} deep: a file has a whole object on \
             each line, or is one array of objects"
        );
        let malformed = Expr::concat(["the text `".into(), parse::excerpt(&text), (&*rule).into()]);
        let problem = decoder.key_problem(&object, &fields, "a record");
        frame.pending = (frame.pending)
            .union(&value_fault(&parts.is_null(), malformed))
            .union(&value_fault(&problem.is_not_null(), &problem));

        let names = columns::found(&self.partitions);
        let read = fields.into_iter().map(|field| {
            let found = schema::find(&names, field.column);
            if let Some(place) = names.iter().position(|it| Some(it) == found) {
                return self.partitions[place].read(context.engine, &partitions[place], &field);
            }
            let (value, problem) = decoder.field(&object, &field, field.column);
            let value = value.with_faults(&value_fault(&has_message(&problem), &problem));
            (SqlField::new(field.column, value.ty().clone()), value)
        });
        frame.row = value::read_row(context.engine, ty, &read.collect::<Vec<_>>());
        match keeps_rejects {
            true => rejects::set_apart(&mut frame, &text, file.as_ref()),
            false => rejects::name_file(&mut frame, file.as_ref()),
        }
        Ok(frame)
    }
}

/// The condition that `problem`, a message or NULL, is not NULL. If it is a `CASE` of one arm, that
/// arm's condition is used, so that the engine need not plan the costly message twice.
fn has_message(problem: &Expr) -> Expr {
    let arms = problem.arms().filter(|(_, otherwise)| otherwise.is_null().as_bool() == Some(true));
    match arms.map(|(arms, _)| Vec::from_iter(arms)).as_deref() {
        Some([(condition, _)]) => condition.is_true(),
        _ => problem.is_not_null(),
    }
}

/// Explodes the frame from one row for each file to one for each element of its array. A malformed
/// array stays one record.
fn elements(context: &mut Context, frame: &mut Frame, text: &Expr) -> Result<Expr> {
    let valid = text.only_if(&syntax::is_valid(text, Numbers::Lenient));
    let elements = syntax::parts(context.engine, &valid, "[")
        .or_else(Expr::array([text.clone()], SqlType::String));
    frame.flatten(context, &Value::list(Type::String, elements), &Type::String)?;
    Ok(frame.row.expr())
}
