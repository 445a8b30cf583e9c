//! Trimming. The engines' own `trim` strips only U+0020.

use super::class::{Class, Property};
use super::pattern::{Needle, Scan, Search};
use crate::check::methods;
use crate::expr::Expr;
use crate::program::Context;
use crate::sql;
use crate::types::SqlType;
use crate::value::Value;

/// A larger set of characters is trimmed by a regular expression.
const LISTED: usize = 64;

methods! {
    impl[] String {
        "trim" => |call, text| Value::text(trimmed(call, &text));
        "trim_start" => |_, text| Value::text(unicode(&text).trim_start());
        "trim_end" => |_, text| Value::text(unicode(&text).trim_end());
        "trim_ascii" => |_, text| Value::text(ascii(&text).trim());
        "trim_ascii_start" => |_, text| Value::text(ascii(&text).trim_start());
        "trim_ascii_end" => |_, text| Value::text(ascii(&text).trim_end());
        "trim_matches" => |call, text, pattern| {
            let text = Search::new(call, &text, &pattern, Scan::Until(false)).text;
            Value::text(Search::new(call, &Value::text(text), &pattern, Scan::BackUntil(false)).trim())
        };
        "trim_start_matches" => |call, text, pattern| {
            Value::text(Search::new(call, &text, &pattern, Scan::Until(false)).trim_start())
        };
        "trim_end_matches" => |call, text, pattern| {
            Value::text(Search::new(call, &text, &pattern, Scan::BackUntil(false)).trim_end())
        };
    }
}

fn trimmed(context: &Context, text: &Value) -> Expr {
    let any = unicode(text).trim();
    if !context.engine.trims_by_searching() || text.expr().reads_no_column() {
        return any;
    }
    let few = Search {
        text: text.expr(),
        needle: Needle::Class(Class::latin(|c| c.is_ascii() && c.is_whitespace())),
    };
    text.expr().byte_count().equals(text.expr().char_count()).select(few.trim(), any)
}

pub(super) fn unicode(text: &Value) -> Search {
    Search { text: text.expr(), needle: Needle::Class(Property::Whitespace.class().clone()) }
}

pub(super) fn ascii(text: &Value) -> Search {
    Search { text: text.expr(), needle: Needle::Class(Class::latin(char::is_ascii_whitespace)) }
}

impl Search {
    /// The characters that match, as one text.
    fn listed(&self) -> Option<Expr> {
        match &self.needle {
            Needle::Text(_) => None,
            Needle::Char(character) => Some(character.clone()),
            Needle::Class(class) => Some(class.members(LISTED)?.as_str().into()),
            Needle::Among(characters) => Some(characters.joined_by("")),
        }
    }

    fn trim(&self) -> Expr {
        match self.listed() {
            Some(listed) => sql!(btrim(&self.text, listed) -> SqlType::String),
            None => Self { text: self.trim_start(), needle: self.needle.clone() }.trim_end(),
        }
    }

    fn trim_start(&self) -> Expr {
        if let Some(listed) = self.listed() {
            return sql!(ltrim(listed, &self.text) -> SqlType::String);
        }
        let run = Expr::concat([r"\A(?:".into(), self.regex(), ")+".into()]);
        sql!(regexp_replace(&self.text, run, "") -> SqlType::String)
    }

    fn trim_end(&self) -> Expr {
        match self.listed() {
            Some(listed) => sql!(rtrim(listed, &self.text) -> SqlType::String),
            // Trim the reversed text. Java would retry a pattern ending in `\z` from every
            // character of a run, which is quadratic.
            None => self.backwards().trim_start().backwards(),
        }
    }
}
