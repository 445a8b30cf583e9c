//! A text with a `std::str` pattern to look for in it.

use super::class::{Class, escaped};
use crate::expr::{Expr, Faults};
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

/// Which characters Rust passes to a closure pattern. Only panics on those count.
#[derive(Debug, Clone, Copy)]
pub(super) enum Scan {
    First,
    Last,
    /// From the start, until the closure gives this.
    Until(bool),
    /// From the end, until the closure gives this.
    BackUntil(bool),
    All,
    /// The caller accounts for the panics. A character on which the closure panics does not match.
    Lazily,
}

#[derive(Debug, Clone)]
pub(super) enum Needle {
    Text(Expr),
    Char(Expr),
    /// Any character of a set that is the same for every row.
    Class(Class),
    /// Any character of an array.
    Among(Expr),
}

#[derive(Debug, Clone)]
pub(super) struct Search {
    /// The text to search, which also carries the pattern's faults.
    pub text: Expr,
    pub needle: Needle,
}

impl Search {
    pub fn new(context: &mut Context, text: &Value, pattern: &Value, scan: Scan) -> Self {
        let text = text.expr().with_faults(&pattern.faults());
        let needle = match pattern {
            Value::Closure(_) => return Self::by_closure(context, &text, pattern, scan),
            Value::Scalar(Type::List(_), array) => {
                let constant = |item: &Expr| item.as_text()?.chars().next();
                let constants: Option<Vec<_>> = (array.arguments_of("array"))
                    .and_then(|items| items.iter().map(constant).collect());
                constants.map_or(Needle::Among(array.clone()), |all| Needle::Class(Class::of(all)))
            }
            Value::Scalar(Type::Char, character) => Needle::Char(character.clone()),
            other => match other.expr() {
                one if one.char_count().as_integer() == Some(1) => Needle::Char(one),
                any => Needle::Text(any),
            },
        };
        Self { text, needle }
    }

    fn by_closure(context: &mut Context, text: &Expr, closure: &Value, scan: Scan) -> Self {
        let call =
            |cx: &mut Context, c: &Expr| cx.apply(closure, [Value::Scalar(Type::Char, c.clone())]);
        let character = Expr::variable(SqlType::String);
        let (passes, panics) = context.for_each(|cx| call(cx, &character));
        let mut passes = passes.expr();
        let passing = |test: Expr| {
            let test = Expr::lambda(&[&character], test.is_true());
            sql!(filter(text.chars(), test) -> SqlType::array(SqlType::String))
        };
        let mut faults = passes.faults().clone();
        if !panics.is_empty() {
            let stop_at = |result: bool| passing(panics.occurs().or(passes.equals(result)));
            let last_tried = match scan {
                Scan::First => Some(text.chars().at(0)),
                Scan::Last => Some(text.chars().backwards().at(0)),
                Scan::Until(result) => Some(stop_at(result).at(0)),
                Scan::BackUntil(result) => Some(stop_at(result).backwards().at(0)),
                Scan::All => Some(passing(panics.occurs()).at(0)),
                Scan::Lazily => None,
            };
            match last_tried {
                Some(last) => {
                    let tried = context.under(&last.is_not_null(), |cx| call(cx, &last));
                    faults = Faults::union(&faults, &tried.faults());
                }
                None => passes = passes.and(panics.occurs().is_true().not()),
            }
        }
        let needle = Class::passing(&passes, &character)
            .map_or_else(|| Needle::Among(passing(passes.clone())), Needle::Class);
        Self { text: text.with_faults(&faults), needle }
    }

    /// Whether the pattern is a closure that panics on some character.
    pub fn can_panic(context: &mut Context, pattern: &Value) -> bool {
        let character = Value::Scalar(Type::Char, Expr::variable(SqlType::String));
        matches!(pattern, Value::Closure(_))
            && !context.for_each(|cx| cx.apply(pattern, [character])).1.is_empty()
    }

    /// The same search in the mirror image of the text.
    pub fn backwards(&self) -> Self {
        let needle = match &self.needle {
            Needle::Text(needle) => Needle::Text(needle.backwards()),
            single => single.clone(),
        };
        Self { text: self.text.backwards(), needle }
    }

    /// The one text that matches, if there is only one.
    pub fn exact(&self) -> Option<&Expr> {
        match &self.needle {
            Needle::Text(needle) | Needle::Char(needle) => Some(needle),
            _ => None,
        }
    }

    /// Whether the pattern is the empty text, which matches between all characters.
    pub fn is_empty(&self) -> Expr {
        match &self.needle {
            Needle::Text(needle) => needle.equals(""),
            _ => false.into(),
        }
    }

    /// The characters in a match.
    pub fn width(&self) -> Expr {
        match &self.needle {
            Needle::Text(needle) => needle.char_count(),
            _ => 1.into(),
        }
    }

    /// A regular expression for a match.
    pub fn regex(&self) -> Expr {
        match &self.needle {
            Needle::Text(needle) | Needle::Char(needle) => match needle.as_text() {
                Some(text) => {
                    (&*text.chars().map(|c| escaped(c.into())).collect::<String>()).into()
                }
                None => all_escaped(&needle.chars()),
            },
            Needle::Class(class) => class.regex().as_str().into(),
            Needle::Among(characters) => class_of("[", characters, &Class::of([])),
        }
    }

    /// For a set of characters, a regular expression for a character outside it.
    pub fn others(&self) -> Expr {
        match &self.needle {
            Needle::Class(class) => class.complement().regex().as_str().into(),
            Needle::Among(characters) => class_of("[^", characters, &Class::of([]).complement()),
            _ => Expr::invalid("the complement of a text"),
        }
    }
}

/// An array of characters as a regular expression that matches them in turn, even if some are
/// garbage.
fn all_escaped(characters: &Expr) -> Expr {
    let code = |c: &Expr| sql!(hex(c.code_point().cast(SqlType::Long)) -> SqlType::String);
    characters.transform(|c| Expr::concat([r"\x{".into(), code(c), "}".into()])).joined_by("")
}

fn class_of(opening: &str, characters: &Expr, if_empty: &Class) -> Expr {
    let listed = all_escaped(&sql!(array_distinct(characters) -> characters.ty().clone()));
    let class = Expr::concat([opening.into(), listed.clone(), "]".into()]);
    listed.equals("").select(if_empty.regex().as_str(), class)
}
