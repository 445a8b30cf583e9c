//! Replacing matches. The engines read `$` and `\` in a replacement by other rules than Rust.

use std::sync::LazyLock;

use super::found::{group, number_of, part};
use super::search::Search;
use super::{Regex, searching};
use crate::check::{Closure, describe, described, grant, methods, requirement};
use crate::expr::Expr;
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

/// The parts of a replacement: a `$$`, a reference with or without braces, or plain text.
const PART: &str = r"\$\$|\$\{[^}]*\}|\$[0-9A-Za-z_]+|[^$]+|\$";

/// Stands for `regex::NoExpand`, which has a lifetime.
#[derive(Debug)]
pub struct NoExpand;

describe! { regex::NoExpand<'_> as NoExpand; }
described! { NoExpand = Type::tuple([Type::String]); }

#[diagnostic::do_not_recommend]
impl crate::check::Named for regex::NoExpand<'_> {
    type As = crate::check::TupleStruct;
}

requirement! {
    /// A `Replacer` whose meaning is known.
    Replaces as IsReplacer:
    "Colure does not know how `{Self}` replaces a match",
    "its `Replacer`, or the `AsRef` of a closure's result, could be hand-written",
    "pass a text, a `NoExpand`, or a closure from `&Captures` to a text",
}
grant!(Replaces: String, NoExpand, @[Reads, Shape] Closure<String, Reads, Shape>);

methods! {
    impl[] Regex {
        "replace" [R](Self, String, R) where IsReplacer<R> => |call, regex, text, new| {
            searching(call, &regex, &text, |cx, search| search.replace_first(cx, &new))
        };
        "replace_all" [R](Self, String, R) where IsReplacer<R> => |call, regex, text, new| {
            searching(call, &regex, &text, |cx, search| search.replace(cx, &new, None))
        };
        "replacen" [R](Self, String, usize, R) where IsReplacer<R> => |call, regex, text, limit, new| {
            let limit = limit.expr().equals(0).select(i32::MAX, limit.expr());
            searching(call, &regex, &text, |cx, search| search.replace(cx, &new, Some(&limit)))
        };
    }
}

impl Search {
    fn replace_first(&self, context: &mut Context, new: &Value) -> Value {
        let (found, is_found, before) = (self.first(), self.is_found(), self.before_first());
        let new_text = context.under(&is_found, |cx| replacement(cx, new, found.captures()));
        let after = self.text.skip_chars(before.char_count().plus((found.group)(0).char_count()));
        let replaced = Expr::concat([before, new_text, after]);
        Value::text(is_found.select(replaced, &self.text)).with_faults(&new.faults())
    }

    /// Replaces the first `limit` matches, or all.
    fn replace(&self, context: &mut Context, new: &Value, limit: Option<&Expr>) -> Value {
        if let (Some(template), None) = (self.template(new), limit) {
            let form =
                if template.contains('$') { &self.forms().grouped } else { &self.forms().plain };
            let replaced = sql!(regexp_replace(&self.text, &**form, &*template) -> SqlType::String);
            return Value::text(replaced.with_faults(&new.faults()));
        }
        let (mut pass, found) = self.pass(limit, true, !matches!(new, Value::Struct(..)));
        let piece = pass.run(context, |cx, gap| {
            Value::text(Expr::concat([gap.expr(), replacement(cx, new, found.captures())]))
        });
        let pieces = pass.yielding(piece).list(context).expr();
        let rest = match limit {
            Some(limit) => {
                let count = self.gaps().count().minus(1);
                let count = limit.below(&count).select(limit, count);
                self.text.skip_chars(self.passed(&count).char_count())
            }
            None => self.gaps().backwards().at(0),
        };
        Value::text(Expr::concat([pieces.joined_by(""), rest])).with_faults(&new.faults())
    }

    /// A constant replacement in the engine's own syntax. Sail has no way to write a `\` there.
    fn template(&self, new: &Value) -> Option<String> {
        let Value::Scalar(_, text) = new else { return None };
        let pieces = pieces(text.as_text().filter(|text| !text.contains('\\'))?);
        let written = pieces.map(|piece| match piece {
            // Escape digits too, since Java would read one after `$1` as part of the group's
            // number.
            Piece::Text(text) if self.is_java => text.chars().flat_map(escaped_for_java).collect(),
            Piece::Text(text) => text.replace('$', "$$"),
            Piece::Group(name) => {
                let named = || self.pattern.regex.capture_names().position(|own| own == Some(name));
                let number = name.parse().ok().or_else(named);
                match number.and_then(|number| self.pattern.groups.get(number)?.as_ref()) {
                    Some(group) if self.is_java => format!("${}", group.text),
                    Some(group) => format!("${{{}}}", group.text),
                    None => String::new(),
                }
            }
        });
        Some(written.collect())
    }
}

fn escaped_for_java(character: char) -> impl Iterator<Item = char> {
    matches!(character, '$' | '0'..='9').then_some('\\').into_iter().chain([character])
}

enum Piece<'a> {
    Text(&'a str),
    /// A group's number or name.
    Group(&'a str),
}

fn pieces(template: &str) -> impl Iterator<Item = Piece<'_>> {
    static PARTS: LazyLock<regex::Regex> =
        LazyLock::new(|| regex::Regex::new(PART).expect("a valid pattern"));
    PARTS.find_iter(template).map(|part| match part.as_str().strip_prefix('$') {
        None => Piece::Text(part.as_str()),
        Some("" | "$") => Piece::Text("$"),
        Some(name) => {
            Piece::Group(name.strip_prefix('{').map_or(name, |name| &name[..name.len() - 1]))
        }
    })
}

/// What takes the place of one match.
fn replacement(context: &mut Context, new: &Value, groups: Value) -> Expr {
    match new {
        Value::Closure(_) => context.apply(new, [groups]).completed(&Type::String).expr(),
        Value::Struct(..) => part(new, "0"),
        _ => expanded(&new.expr(), &groups),
    }
}

/// The template with each reference replaced by its group. One that took no part has no text.
fn expanded(template: &Expr, groups: &Value) -> Expr {
    let text_of = |number: Expr| part(&group(groups, &number).option().1, "text").or_else("");
    if let Some(constant) = template.as_text() {
        return Expr::concat(pieces(constant).map(|piece| match piece {
            Piece::Text(text) => text.into(),
            Piece::Group(name) => text_of(match name.parse::<usize>() {
                Ok(number) => Expr::from(i32::try_from(number).unwrap_or(-1)),
                Err(_) => number_of(groups, &name.into()),
            }),
        }));
    }
    let expand = |piece: &Expr| {
        let is_braced = piece.first_chars(2).equals("${");
        let name = is_braced.select(piece.skip_chars(2).skip_last_chars(1), piece.skip_chars(1));
        let is_number = name.has_match(r"\A\+?[0-9]+\z");
        let number = is_number.select(name.try_cast(SqlType::Int), number_of(groups, &name));
        let arms = [
            (piece.first_chars(1).equals("$").not(), piece.clone()),
            (piece.is_in(["$".into(), "$$".into()]), "$".into()),
        ];
        Expr::case(arms, text_of(number))
    };
    template.all_matches(PART).transform(expand).joined_by("")
}
