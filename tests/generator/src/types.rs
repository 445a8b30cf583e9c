//! Types, as templates write them: `i32`, `?str` (an `Option`), `*T` (a `Vec`), `~T` (an iterator).

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

#[derive(Debug, Clone, PartialEq)]
pub enum Ty {
    Base(&'static str),
    /// A capital letter, which stands for one type of its [`class`] throughout a template.
    Variable(char),
    Option(Box<Ty>),
    List(Box<Ty>),
    Iterator(Box<Ty>),
}

pub type Bindings = BTreeMap<char, Ty>;

/// The base types that a type variable can stand for. One that is listed twice is chosen twice as
/// often.
pub fn class(variable: char) -> impl Iterator<Item = &'static str> {
    let names = match variable {
        'I' | 'J' => "i8 i16 i32 i32 i64 i64 u8 u32 u64 usize",
        'S' => "i8 i16 i32 i64",
        'F' | 'G' => "f32 f64 f64",
        'N' => "i8 i32 i64 u8 usize f32 f64 dec",
        'D' => "i8 i32 i64 usize bool str char date",
        'C' => "date time naive",
        'P' => {
            "i8 i32 i32 i64 i64 u8 u32 usize f32 f64 dec dec dec str str char date time naive delta"
        }
        'W' => "time naive",
        // User-defined enums are left out, since their own `max` or `cmp` could hide that of `Ord`.
        'O' => "i8 i32 i64 u8 usize bool dec str char date time delta pair",
        'K' => "i8 i32 i32 i64 u8 usize bool dec str str char date time delta status pair",
        _ => {
            "i8 i16 i32 i32 i32 i64 i64 u8 u32 u64 usize f32 f64 f64 dec dec bool str str str char \
             date time naive delta status shape pair"
        }
    };
    names.split(' ')
}

/// Whether the variable also stands for `Option`s and `Vec`s of its class.
pub fn nests(variable: char) -> bool {
    matches!(variable, 'T' | 'U' | 'K' | 'O')
}

impl Ty {
    /// The type at the start of `text`, and what follows it.
    pub fn parse(text: &'static str) -> (Self, &'static str) {
        let wrap: fn(Box<Self>) -> Self = match text.chars().next() {
            Some('?') => Self::Option,
            Some('*') => Self::List,
            Some('~') => Self::Iterator,
            Some(letter @ 'A'..='Z') => return (Self::Variable(letter), &text[1..]),
            _ => {
                let end = text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len());
                return (Self::Base(&text[..end]), &text[end..]);
            }
        };
        let (inner, rest) = Self::parse(&text[1..]);
        (wrap(Box::new(inner)), rest)
    }

    /// Whether this pattern matches `ty`. The types that its variables take are added to
    /// `bindings`.
    pub fn covers(&self, ty: &Self, bindings: &mut Bindings) -> bool {
        match (self, ty) {
            (Self::Variable(variable), _) => {
                bindings.insert(*variable, ty.clone());
                ty.is_in(*variable)
            }
            (Self::Option(a), Self::Option(b))
            | (Self::List(a), Self::List(b))
            | (Self::Iterator(a), Self::Iterator(b)) => a.covers(b, bindings),
            _ => self == ty,
        }
    }

    pub fn is_in(&self, variable: char) -> bool {
        match self {
            Self::Base(name) => class(variable).any(|member| member == *name),
            Self::Option(inner) | Self::List(inner) => nests(variable) && inner.is_in(variable),
            _ => false,
        }
    }

    pub fn is_copy(&self) -> bool {
        match self {
            Self::Base(name) => !matches!(*name, "str" | "shape" | "pair"),
            Self::Option(inner) => inner.is_copy(),
            _ => false,
        }
    }

    /// The code that reads an owned value from the variable or field `place`.
    pub fn read(&self, place: &str) -> String {
        if self.is_copy() { place.to_owned() } else { format!("{place}.clone()") }
    }
}

impl Display for Ty {
    fn fmt(&self, formatter: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(name) => formatter.write_str(match *name {
                "dec" => "Decimal",
                "str" => "String",
                "date" => "NaiveDate",
                "time" => "DateTime<Utc>",
                "naive" => "NaiveDateTime",
                "delta" => "TimeDelta",
                "status" => "Status",
                "shape" => "Shape",
                "pair" => "(i32, String)",
                name => name,
            }),
            Self::Option(inner) => write!(formatter, "Option<{inner}>"),
            Self::List(inner) => write!(formatter, "Vec<{inner}>"),
            Self::Variable(_) | Self::Iterator(_) => formatter.write_str("_"),
        }
    }
}
