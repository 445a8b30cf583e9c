//! From JSON to the columns of a row type, one level at a time. `native.rs` does the same in Rust.

use super::flat;
use super::outline::Form;
use super::syntax::{self, Numbers, Object, starts};
use crate::expr::Expr;
use crate::ops::spelled;
use crate::types::{Enum, Field, SqlField, SqlType, Type};
use crate::{Capabilities, schema, sql, value};

/// Turns a node, which is NULL if it is missing, into a value and a problem: the message for a node
/// that does not fit, and otherwise NULL. The value is a column as a source would have it.
#[derive(Debug)]
pub struct Decoder {
    pub(super) engine: Capabilities,
    /// Whether a key that the type lacks is a problem.
    is_exact: bool,
    /// Whether a decimal or a time that a column holds, but Rust does not, is a problem.
    is_for_rust: bool,
    /// For a wide row, the one lambda that reads every scalar of a type.
    readers: Vec<(SqlType, Expr)>,
}

/// Up to this many fields, each gets its own inline reader. That is faster per row, but planning
/// time is quadratic in the number of fields.
const WIDE: usize = 64;

impl Decoder {
    /// For a closure, which gives Rust's values.
    pub(super) fn for_rust(engine: Capabilities) -> Self {
        Self { engine, is_exact: false, is_for_rust: true, readers: Vec::new() }
    }

    /// For the records of a file.
    pub fn of_records(engine: Capabilities, fields: &[Field], is_exact: bool) -> Self {
        let mut decoder = Self { engine, is_exact, is_for_rust: false, readers: Vec::new() };
        for Field { ty, .. } in fields.iter().filter(|_| fields.len() > WIDE) {
            if matches!(Form::of(ty), Form::Scalar) && decoder.reader(ty).is_none() {
                let node = Expr::variable(SqlType::String);
                let reader = Expr::lambda(&[&node], decoder.quick_scalar(&node, ty));
                decoder.readers.push((ty.stored(), reader));
            }
        }
        decoder
    }

    fn reader(&self, ty: &Type) -> Option<&Expr> {
        let stored = ty.stored();
        self.readers.iter().find(|(known, _)| *known == stored).map(|(_, reader)| reader)
    }

    /// The value of one of an object's members.
    pub fn field(&self, object: &Object, field: &Field, path: &str) -> (Expr, Expr) {
        self.member(&self.outline(&object.field(field.column), &field.ty), field, path)
    }

    /// A record's keys and values, alternating, or NULL if it is not a valid object. A flat record
    /// (see `flat.rs`) is not split, and gives an empty array.
    pub fn record_parts(&self, text: &Expr, fields: &[Field], numbers: Numbers) -> Expr {
        let names = Vec::from_iter(fields.iter().map(|field| field.column));
        let valid = |text: &Expr| syntax::trimmed(text).only_if(&syntax::is_valid(text, numbers));
        let nodes = Expr::array([text.clone()], SqlType::String).transform(valid);
        let parts = nodes.transform(|node| syntax::parts(self.engine, node, "{")).at(0);
        let whole = Expr::array([], SqlType::String);
        Expr::usually([(flat::is_flat(text, &names, self.is_exact), whole)], parts)
    }

    /// The error message for an object with a key that is not among `fields`, or NULL.
    pub fn key_problem(&self, object: &Object, fields: &[Field], place: &str) -> Expr {
        self.about_key(self.extra_key(object, fields), place)
    }

    pub(super) fn extra_key(&self, object: &Object, fields: &[Field]) -> Expr {
        if !self.is_exact {
            return Expr::null(SqlType::String);
        }
        let known = || fields.iter().map(|field| field.column.to_lowercase().as_str().into());
        object.keys.keep(|key| sql!(lower(key) -> SqlType::String).is_in(known()).not()).at(0)
    }

    fn about_key(&self, key: Expr, place: &str) -> Expr {
        let before = format!("{place} has the key `");
        let message = [before.as_str().into(), key, "`, which is not in the row type".into()];
        Expr::concat(message).only_if(&self.is_exact.into())
    }

    fn member(&self, outline: &Expr, field: &Field, path: &str) -> (Expr, Expr) {
        let (value, problem) = self.value(outline, &field.ty, field.format, path);
        let Some(default) = field.default_column(self.engine).filter(|_| !field.ty.is_nullable())
        else {
            return (value, problem);
        };
        let default = default.stored_as(value.ty(), field.column);
        (outline.field(0).is_null().select(default, value), problem)
    }

    pub(super) fn value(
        &self,
        outline: &Expr,
        ty: &Type,
        format: Option<&str>,
        path: &str,
    ) -> (Expr, Expr) {
        let node = &outline.field(0);
        let (value, is_shaped, inner) = match Form::of(ty) {
            Form::Raw => {
                let is_some = node.equals("null").and(ty.is_nullable()).not();
                return (node.only_if(&is_some), Expr::null(SqlType::String));
            }
            Form::Scalar => {
                let value = match format.is_none() && node.variables().is_empty() {
                    true => match self.reader(ty) {
                        Some(reader) => Expr::mapped(std::slice::from_ref(node), reader).at(0),
                        None => self.quick_scalar(node, ty),
                    },
                    false => self.scalar(&outline.field(1), ty, format),
                };
                (value.clone(), value.is_not_null(), Vec::new())
            }
            Form::Array(element) => {
                let (array, problem) = self.each(&outline.field(1), element, &format!("{path}[]"));
                (array, starts(node, "["), vec![problem])
            }
            Form::Struct(content) => {
                let (value, problems) = self.structure(outline, content, path);
                (value.only_if(&starts(node, "{")), starts(node, "{"), problems)
            }
            Form::Map(key, value) => {
                let keys = self.each(&outline.field(1), key, &format!("{path}[key]"));
                let values = self.each(&outline.field(2), value, &format!("{path}[value]"));
                let (map, problem) = self.map(keys.0, values.0, key, path);
                (map, starts(node, "{"), vec![keys.1, values.1, problem])
            }
            Form::Entries(entry) => {
                let (entries, inner) = self.each(&outline.field(1), &entry, &format!("{path}[]"));
                let [keys, values] = [0, 1].map(|at| entries.transform(|entry| entry.field(at)));
                let (map, problem) = self.map(keys, values, &entry.columns()[0].ty, path);
                (map, starts(node, "["), vec![inner, problem])
            }
        };
        let arms = [(starts(node, "{"), "{…}".into()), (starts(node, "["), "[…]".into())];
        let shown = Expr::case(arms, sql!(btrim(node, "\"") -> SqlType::String));
        let expected =
            format.map_or_else(|| spelled::expected(&ty.stored()), spelled::expected_format);
        let is_unfit = node.equals("null").not().and(is_shaped.not());
        let own = spelled::complaint(path, &shown, &expected).only_if(&is_unfit);
        if inner.is_empty() {
            return (value, own);
        }
        // `coalesce` would do, but Sail would then compute each problem twice.
        (value, first(&Expr::array([vec![own], inner].concat(), SqlType::String)))
    }

    /// As [`Self::scalar`], with the usual spellings first.
    fn quick_scalar(&self, node: &Expr, ty: &Type) -> Expr {
        let stored = ty.stored();
        let inside = sql!(btrim(node, "\"") -> SqlType::String);
        let usual = match (spelled::plain_pattern(&stored), &stored) {
            (Some(plain), SqlType::Date | SqlType::Timestamp | SqlType::TimestampNtz) => {
                Some((spelled::matches(node, &format!("\"{plain}\"")), inside))
            }
            (Some(plain), _) => Some((spelled::matches(node, &plain), node.clone())),
            (None, SqlType::String) => {
                let has_escape = sql!(contains(node, "\\") -> SqlType::Boolean);
                Some((starts(node, "\"").and(has_escape.not()), inside))
            }
            (None, _) => None,
        };
        let usual = usual.map(|(is_usual, text)| (is_usual, spelled::cast_plain(&text, &stored)));
        let nothing = (node.is_null().or(node.equals("null")), Expr::null(stored));
        let text = |node: &Expr| self.outline(node, ty).field(1);
        // Keep the slow path inside a lambda. Otherwise its shared parts would become columns, and
        // be computed for every row.
        let texts = Expr::array([node.clone()], SqlType::String).transform(text);
        let rare = texts.transform(|text| self.scalar(text, ty, None)).at(0);
        Expr::usually(usual.into_iter().chain([nothing]), rare)
    }

    fn scalar(&self, text: &Expr, ty: &Type, format: Option<&str>) -> Expr {
        if let Some(format) = format {
            return spelled::stated(self.engine, text, format, ty);
        }
        let value = spelled::value(text, &ty.stored());
        if self.is_for_rust { value.only_if(&spelled::fits_rust(&value, text)) } else { value }
    }

    /// A struct, or an enum with data, of which only the named variant's member counts.
    fn structure(&self, outline: &Expr, ty: &Type, path: &str) -> (Expr, Vec<Expr>) {
        let mut problems = vec![self.about_key(outline.field(1), &format!("column `{path}`"))];
        let mut values: Vec<(&str, Expr)> = Vec::new();
        for (field, at) in schema::fields(ty).iter().zip(2..) {
            let path = format!("{path}.{}", field.column);
            let (value, problem) = self.member(&outline.field(at), field, &path);
            problems.push(match (ty, values.first()) {
                (Type::Enum(_), Some((Enum::TAG, tag))) => {
                    problem.only_if(&tag.equals(field.column))
                }
                _ => problem,
            });
            values.push((field.column, value));
        }
        (Expr::structure(values), problems)
    }

    fn map(&self, keys: Expr, values: Expr, key: &Type, path: &str) -> (Expr, Expr) {
        // Compare the keys in canonical form, since two spellings may be the same key, as for a
        // `Uuid`.
        let read = keys.transform(|stored| {
            let column = SqlField::new(path, stored.ty().clone());
            let read = value::read_column(self.engine, key, &column, stored).pack();
            if read.id() == stored.id() { read } else { read.only_if(&stored.is_not_null()) }
        });
        let distinct = sql!(array_distinct(&read) -> read.ty().clone());
        let is_unsound = read.exists(Expr::is_null).or(distinct.count().below(read.count()));
        let message = format!("column `{path}` has a key that is missing or repeated");
        let problem = Expr::from(message.as_str()).only_if(&is_unsound);
        let [sound_keys, values] = [&keys, &values].map(|it| it.only_if(&is_unsound.not()));
        let ty = SqlType::map(keys.ty().element(), values.ty().element());
        (sql!(map_from_arrays(sound_keys, values) -> ty), problem)
    }

    fn each(&self, outlines: &Expr, ty: &Type, path: &str) -> (Expr, Expr) {
        let problems = outlines.transform(|outline| self.value(outline, ty, None, path).1);
        (outlines.transform(|outline| self.value(outline, ty, None, path).0), first(&problems))
    }
}

fn first(problems: &Expr) -> Expr {
    problems.keep(Expr::is_not_null).at(0)
}
