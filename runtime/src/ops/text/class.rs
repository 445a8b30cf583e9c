//! Sets of characters. They are built from Rust's own tables, since Java's are older.

use std::sync::OnceLock;

use crate::expr::{Comparison, Expr, Kind};

/// A set of characters, as ascending ranges of code points that do not touch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Class(Vec<(u32, u32)>);

const CHARACTERS: [(u32, u32); 2] = [(0, 0xd7ff), (0xe000, 0x10_ffff)];
/// Up to this many ranges are tested by comparisons, which a scan can use.
const FEW_RANGES: usize = 4;

/// One of the Unicode properties that `char` has a method for.
#[derive(Debug, Clone, Copy)]
pub(super) enum Property {
    Alphabetic,
    Numeric,
    Alphanumeric,
    Whitespace,
    Uppercase,
    Lowercase,
    /// The characters that `Debug` writes as `\u{…}`.
    Unprintable,
}

static TABLES: [OnceLock<Class>; 7] = [const { OnceLock::new() }; 7];

impl Property {
    pub fn class(self) -> &'static Class {
        let test = match self {
            Self::Alphabetic => char::is_alphabetic,
            Self::Numeric => char::is_numeric,
            Self::Alphanumeric => char::is_alphanumeric,
            Self::Whitespace => char::is_whitespace,
            Self::Uppercase => char::is_uppercase,
            Self::Lowercase => char::is_lowercase,
            Self::Unprintable => |c: char| c.escape_debug().len() > 2,
        };
        TABLES[self as usize].get_or_init(|| Class::of(('\0'..=char::MAX).filter(|c| test(*c))))
    }
}

impl Class {
    pub fn of(characters: impl IntoIterator<Item = char>) -> Self {
        Self::merged(characters.into_iter().map(|c| (c.into(), c.into())).collect())
    }

    /// The characters up to U+00FF that pass `test`.
    pub fn latin(test: impl Fn(&char) -> bool) -> Self {
        Self::of(('\0'..='\u{ff}').filter(test))
    }

    fn merged(mut ranges: Vec<(u32, u32)>) -> Self {
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    /// The characters from `start` up to `end`, which is left out.
    fn between(start: u32, end: u32) -> impl Iterator<Item = (u32, u32)> {
        let clipped = CHARACTERS.map(|(low, high)| (low.max(start), (high + 1).min(end)));
        clipped.into_iter().filter(|(start, end)| start < end).map(|(start, end)| (start, end - 1))
    }

    pub fn complement(&self) -> Self {
        let starts = std::iter::once(0).chain(self.0.iter().map(|(_, high)| high + 1));
        let ends = self.0.iter().map(|(low, _)| *low).chain([u32::MAX]);
        Self(starts.zip(ends).flat_map(|(start, end)| Self::between(start, end)).collect())
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    /// The characters, if there are `limit` at most.
    pub fn members(&self, limit: usize) -> Option<String> {
        let all = self.0.iter().flat_map(|(low, high)| *low..=*high).filter_map(char::from_u32);
        Some(all.take(limit + 1).collect()).filter(|all: &String| all.chars().count() <= limit)
    }

    /// A regular expression for one of the characters.
    pub fn regex(&self) -> String {
        let range = |&(low, high): &(u32, u32)| match low == high {
            true => escaped(low),
            false => format!("{}-{}", escaped(low), escaped(high)),
        };
        let list = |ranges: &[(u32, u32)]| ranges.iter().map(range).collect::<String>();
        // Java tries a class's ranges one by one, so split a long list into chunks, each behind a
        // test of its overall range.
        let stretch = |ranges: &[(u32, u32)]| {
            let span = (ranges[0].0, ranges[ranges.len() - 1].1);
            format!("[{}&&[{}]]", range(&span), list(ranges))
        };
        match self.0.len() {
            0 => r"[^\x{0}-\x{10ffff}]".to_owned(),
            1..=32 => format!("[{}]", list(&self.0)),
            _ => format!("[{}]", self.0.chunks(32).map(stretch).collect::<String>()),
        }
    }

    /// Whether the character is in the set.
    pub fn holds(&self, character: &Expr) -> Expr {
        if self.0.len() > FEW_RANGES {
            return character.has_match(self.regex().as_str());
        }
        let literal = |code| Expr::from(&*String::from_iter(char::from_u32(code)));
        let within = |&(low, high): &(u32, u32)| match low == high {
            true => character.equals(literal(low)),
            false => character.at_least(literal(low)).and(character.at_most(literal(high))),
        };
        Expr::any(self.0.iter().map(within)).with_faults(character.faults())
    }

    /// The characters that pass `test`, if it only compares `character` with constants and classes.
    pub fn passing(test: &Expr, character: &Expr) -> Option<Self> {
        let part = |test: &Expr| Self::passing(test, character);
        let union = |parts: Vec<Self>| Self::merged(parts.into_iter().flat_map(|p| p.0).collect());
        let single = |constant: &Expr| constant.as_text()?.parse::<char>().ok();
        // Give up on a large test, because this walk visits a shared subexpression once for each
        // use.
        if test.size() > 1000 {
            return None;
        }
        Some(match (test.kind(), test.children()) {
            (Kind::Not, [inner]) => part(inner)?.complement(),
            (Kind::Or, any) => union(any.iter().map(part).collect::<Option<_>>()?),
            (Kind::And, all) => {
                let others = all.iter().map(|test| Some(part(test)?.complement()));
                union(others.collect::<Option<_>>()?).complement()
            }
            (_, [subject, ..]) if subject.id() != character.id() => return None,
            (Kind::In, [_, constants @ ..]) => {
                Self::of(constants.iter().map(single).collect::<Option<Vec<_>>>()?)
            }
            (Kind::Compare(comparison), [_, constant]) => {
                let code = u32::from(single(constant)?);
                let (start, end) = match comparison {
                    Comparison::Eq => (code, code + 1),
                    Comparison::Lt => (0, code),
                    Comparison::Le => (0, code + 1),
                    Comparison::Gt => (code + 1, u32::MAX),
                    Comparison::Ge => (code, u32::MAX),
                };
                Self(Self::between(start, end).collect())
            }
            (Kind::Call(name), [_, regex]) if &**name == "rlike" => {
                let mut known = TABLES.iter().filter_map(OnceLock::get);
                known.find(|class| Some(&*class.regex()) == regex.as_text())?.clone()
            }
            _ => return None,
        })
    }
}

/// A character as both engines' regular expressions spell it, in a class or outside one.
pub(super) fn escaped(code: u32) -> String {
    match char::from_u32(code) {
        Some(plain) if plain.is_ascii_alphanumeric() => plain.into(),
        _ => format!(r"\x{{{code:x}}}"),
    }
}

/// The character, if the regular expression is what [`escaped`] made of one.
pub(super) fn unescaped(regex: &str) -> Option<char> {
    match regex.strip_prefix(r"\x{").and_then(|rest| rest.strip_suffix('}')) {
        Some(code) => char::from_u32(u32::from_str_radix(code, 16).ok()?),
        None => regex.parse().ok().filter(char::is_ascii_alphanumeric),
    }
}
