//! JSON's syntax, as expressions. A *node* is the text of one value, as it was written.
//!
//! The engines' own parsers round numbers, rewrite escapes and differ on repeated keys. So they
//! only confirm the structure, and patterns cut the text apart, which a limit on its depth makes
//! possible.

use super::flat;
use crate::expr::Expr;
use crate::ops::spelled::{matches, replaced};
use crate::types::SqlType;
use crate::{Capabilities, sql};

/// How deep arrays and objects may nest. Sail's patterns nest only a little deeper.
pub const MAX_DEPTH: usize = 40;
/// The characters that may stand between tokens.
pub(super) const SPACES: &str = " \t\r\n";
/// Matches a string in valid JSON. The quantifiers are possessive, or Java would recurse for each
/// character.
const STRING: &str = r#""[^"\\]*+(?:\\.[^"\\]*+)*+""#;
const VALID_STRING: &str =
    r#""[^"\\\x00-\x1f]*+(?:\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})[^"\\\x00-\x1f]*+)*+""#;

/// The numbers that a text may have.
#[derive(Debug, Clone, Copy)]
pub enum Numbers {
    /// Those of the standard.
    Strict,
    /// Also those that other programs write to files, such as `NaN`.
    Lenient,
}

/// Whether the text is one JSON value.
pub fn is_valid(text: &Expr, numbers: Numbers) -> Expr {
    let number = match numbers {
        Numbers::Strict => r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?",
        Numbers::Lenient => "-?[0-9][0-9.eE+-]*+|NaN|-?Infinity",
    };
    // Replace each string and number by `""`. An invalid string, or a number used as a key,
    // swallows the rest of the text with its closing bracket, so that the check fails.
    let token = format!(r#"{VALID_STRING}|"(?s:.*)|(?:{number})(?:[{SPACES}]*+:(?s:.*))?"#);
    let skeleton = replaced(&bracketed(text), &token, "\"\"");
    let others = format!("{{}}\",:{SPACES}truefalsn");
    let brackets = sql!(translate(&skeleton, others.as_str(), "[]") -> SqlType::String);
    let nested = (0..MAX_DEPTH).fold(String::new(), |inner, _| format!(r"(?:\[{inner}\])*+"));
    let is_unsound = matches(&brackets, &format!(r"\[{nested}\]")).not();
    is_unsound.select(0, strings(&skeleton).count()).equals(1).is_true()
}

/// The text without the spaces around it.
pub(super) fn trimmed(text: &Expr) -> Expr {
    sql!(btrim(text, SPACES) -> SqlType::String)
}

/// Valid JSON without the spaces between its tokens.
pub(crate) fn compact(text: &Expr) -> Expr {
    replaced(text, &format!("({STRING})|[{SPACES}]+"), "$1")
}

/// The nodes in an array, or an object's keys and values in turn. It is NULL unless the node starts
/// with `opening`.
pub fn parts(engine: Capabilities, node: &Expr, opening: &str) -> Expr {
    const USUAL_DEPTH: usize = 3;
    let node = node.only_if(&starts(node, opening));
    let split = |depth| node.skip_chars(1).all_matches(any_node(depth - 1).as_str());
    if !engine.compiles_patterns_for_each_batch() {
        return split(MAX_DEPTH);
    }
    let is_deep = matches(&node, &any_node(USUAL_DEPTH)).not().is_true();
    is_deep.not().select(split(USUAL_DEPTH), split(MAX_DEPTH))
}

/// The pattern of a value in valid JSON that nests at most this deep.
fn any_node(depth: usize) -> String {
    let level = |inner, _| format!(r#"|[\[{{](?:[^\[\]{{}}"]++|{STRING}{inner})*+[\]}}]"#);
    let nested = (0..depth).fold(String::new(), level);
    format!(r#"{STRING}|[^\[\]{{}}",:{SPACES}]++{nested}"#)
}

pub(super) fn starts(node: &Expr, text: &str) -> Expr {
    sql!(startswith(node, text) -> SqlType::Boolean)
}

/// The unescaped content of a string, or a number or a word unchanged. It is NULL if the string has
/// an unpaired surrogate.
pub(super) fn unquoted(node: &Expr) -> Expr {
    const WHOLE: &str =
        r"(?:[^\\]++|\\[^u]|\\u(?:[^dD]|[dD][0-7]|[dD][89abAB]..\\u[dD][c-fC-F]))*+";
    let escaped = strings(&bracketed(node).only_if(&matches(node, WHOLE))).at(0);
    // Without an escape, the only quotes are the outer ones.
    let is_plain = sql!(contains(node, "\\") -> SqlType::Boolean).is_true().not();
    is_plain.select(sql!(btrim(node, "\"") -> SqlType::String), escaped)
}

/// The elements of a JSON array, or NULL if it is malformed. Sail fails here on a batch without
/// rows, so this belongs in the `ELSE` of a `CASE` with one condition, which such a batch does not
/// reach.
fn strings(array: &Expr) -> Expr {
    sql!(from_json(array, "array<string>") -> SqlType::array(SqlType::String))
}

fn bracketed(text: &Expr) -> Expr {
    Expr::concat(["[".into(), text.clone(), "]".into()])
}

/// The members of an object.
#[derive(Debug)]
pub struct Object {
    /// The [`parts`] in reverse order, so that a search finds the last of a repeated key.
    pub(super) reversed: Expr,
    /// For each element of `reversed`, the unquoted key, or NULL if it is a value.
    pub(super) keys: Expr,
    /// The same keys in lower case.
    pub(super) lower: Expr,
    /// For a record: whether it is flat, and so has not been cut into parts, and its text.
    pub(super) flat: Option<(Expr, Expr)>,
}

impl Object {
    /// The object with these [`parts`].
    pub fn new(parts: &Expr) -> Self {
        let reversed = parts.backwards();
        Self::with_keys(reversed.clone(), at_every_other(&reversed, 1, unquoted))
    }

    pub(super) fn with_keys(reversed: Expr, keys: Expr) -> Self {
        Self {
            lower: keys.transform(|key| sql!(lower(key) -> SqlType::String)),
            reversed,
            keys,
            flat: None,
        }
    }

    /// The record with this text and these [`Decoder::record_parts`](super::Decoder::record_parts).
    pub fn of_record(text: &Expr, parts: &Expr) -> Self {
        let is_flat = parts.count().equals(0);
        Self { flat: Some((is_flat, text.clone())), ..Self::new(parts) }
    }

    /// The node under just this key, or NULL.
    pub(super) fn get(&self, key: &Expr) -> Expr {
        self.before(&place(&self.keys, key))
    }

    /// The node under this key, or else under one that differs only in letter case.
    pub(super) fn member(&self, name: &str) -> Expr {
        let alike = place(&self.lower, &name.to_lowercase().as_str().into());
        self.before(&place(&self.keys, &name.into()).or_else(alike))
    }

    /// As [`Self::member`], also for a flat record.
    pub(super) fn field(&self, name: &str) -> Expr {
        let Some((is_flat, text)) = &self.flat else { return self.member(name) };
        let is_there = is_flat.and(flat::has_key(text, name));
        Expr::usually([(is_there, flat::member(text, name))], self.member(name))
    }

    /// The value of the key at `place`, counted from 1. In `reversed` it comes just before its key.
    fn before(&self, place: &Expr) -> Expr {
        self.reversed.at(place.minus(2))
    }
}

/// The nodes of an object's keys, and those of its values.
pub(super) fn keys_and_values(parts: &Expr) -> [Expr; 2] {
    [0, 1].map(|first| at_every_other(parts, first, Expr::clone).keep(Expr::is_not_null))
}

/// What `make` gives for the parts at the even or at the odd positions, and NULL for the others.
fn at_every_other(parts: &Expr, first: i32, make: fn(&Expr) -> Expr) -> Expr {
    let (part, index) = (Expr::variable(SqlType::String), Expr::variable(SqlType::Int));
    let made = make(&part.only_if(&index.remainder(2).equals(first)));
    sql!(transform(parts, Expr::lambda(&[&part, &index], made)) -> parts.ty().clone())
}

fn place(keys: &Expr, key: &Expr) -> Expr {
    let found = sql!(array_position(keys, key) -> SqlType::Long);
    sql!(nullif(found, 0i64) -> SqlType::Long).within(1, i32::MAX.into())
}
