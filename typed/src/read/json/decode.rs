//! The values of a JSON object, which is taken apart one level at a time.

use colure_runtime::expr::Expr;
use colure_runtime::types::{Field, SqlType, Struct, Type};
use colure_runtime::value::map_entries;
use colure_runtime::{Capabilities, sql};

use super::{TAG, json_of};
use crate::read::absent;
use crate::storage::parse;

/// Turns a node, which is the text of a JSON value or NULL, into a value and a problem: the message
/// for a node that does not fit, and otherwise NULL.
pub(super) struct Decoder {
    pub engine: Capabilities,
    pub is_exact: bool,
}

impl Decoder {
    /// The value of one of an object's members.
    pub fn field(&self, object: &Expr, field: &Field, path: &str) -> (Expr, Expr) {
        let (value, problem) =
            self.value(&member(object, field.column), &field.ty, field.format, path);
        if field.default.is_none() || field.ty.is_nullable() {
            return (value, problem);
        }
        let key = format!("{TAG}{}", field.column.to_lowercase());
        let keys = sql!(map_keys(object) -> SqlType::array(SqlType::String));
        let is_there = keys.exists(|it| sql!(lower(it) -> SqlType::String).equals(key.as_str()));
        let default = absent::stand_in(self.engine, field).stored_as(value.ty(), field.column);
        (is_there.select(&value, default), problem)
    }

    fn value(&self, node: &Expr, rust: &Type, format: Option<&str>, path: &str) -> (Expr, Expr) {
        let ty = &rust.stored();
        if *ty == SqlType::String && rust.contains(&|ty| ty.marker() == Some(Struct::JSON)) {
            return (json_of(node), Expr::null(SqlType::String));
        }
        let starts = |text: &str| sql!(startswith(node, text) -> SqlType::Boolean);
        let nested = |opening: &str, ty| from_json(&node.only_if(&starts(opening)), ty);
        let (value, shaped, inner) = match (absent::content(rust), ty) {
            (Type::List(element) | Type::Set(element), SqlType::Array(_)) => {
                let items = nested("[", SqlType::array(SqlType::String));
                let (array, problem) = self.elements(&items, element, &format!("{path}[]"));
                (array, items, problem)
            }
            (_, SqlType::Struct(_)) => {
                let (object, fields) = (nested("{", members()), absent::fields(rust));
                let decoded = fields.iter().map(|field| {
                    let path = format!("{path}.{}", field.column);
                    let (value, problem) = self.field(&object, field, &path);
                    ((field.column, value), problem)
                });
                let (values, problems): (Vec<_>, Vec<_>) = decoded.unzip();
                let names = fields.iter().map(|field| field.column);
                let keys = self.key_problem(&object, names, &format!("column `{path}`"));
                let problem =
                    Expr::call("coalesce", [keys].into_iter().chain(problems), SqlType::String);
                (Expr::structure(values).only_if(&object.is_not_null()), object, problem)
            }
            (Type::Map(key, value), _) => {
                let (keys, values, problem) = match parse::is_scalar(&key.stored()) {
                    true => {
                        let object = nested("{", members());
                        let decode = |function: &str, ty: &Type, part: &str| {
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
                        let entries = Type::List(Type::entry(key, value).into());
                        let (entries, problem) = self.value(node, &entries, None, path);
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
                let value = match format {
                    Some(format) => parse::stated(self.engine, &text, format, rust),
                    None => parse::value(&text, ty),
                };
                (value.clone(), value, Expr::null(SqlType::String))
            }
        };
        let shown = starts("{").select("{…}", starts("[").select("[…]", untagged(node)));
        let unfit = node.is_not_null().and(shaped.is_null());
        let expected = format.map_or_else(|| parse::expected(ty), parse::expected_format);
        (value, unfit.select(parse::complaint(path, &shown, &expected), inner))
    }

    fn elements(&self, nodes: &Expr, ty: &Type, path: &str) -> (Expr, Expr) {
        // Sail's `from_json` fails if all the arrays of a batch are empty, so each gets a NULL more.
        let null = Expr::array([Expr::null(SqlType::String)], SqlType::String);
        let padded = sql!(concat(nodes, &null) -> nodes.ty().clone()).or_else(null);
        let problems = padded.transform(|node| self.value(node, ty, None, path).1);
        let values = padded.transform(|node| self.value(node, ty, None, path).0);
        let count = nodes.count().only_if(&nodes.is_not_null()).or_else(0);
        let values = sql!(slice(&values, 1, count) -> values.ty().clone());
        (values.only_if(&nodes.is_not_null()), problems.keep(Expr::is_not_null).at(0))
    }

    /// Of a repeated key Sail has already kept the last, and Spark would take the first.
    pub fn key_problem<'a>(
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

pub(super) fn members() -> SqlType {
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
pub(super) fn from_json(text: &Expr, ty: SqlType) -> Expr {
    let strict = sql!(map("allowSingleQuotes", "false") -> members());
    sql!(from_json(text, ty.to_string().as_str(), strict) -> ty)
}

fn untagged(node: &Expr) -> Expr {
    sql!(startswith(node, TAG) -> SqlType::Boolean).select(
        sql!(substring(node, 2) -> SqlType::String),
        sql!(btrim(node, TAG) -> SqlType::String),
    )
}
