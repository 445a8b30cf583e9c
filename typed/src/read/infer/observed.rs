//! Infers field types from all the values seen in CSV cells or JSON records.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, NaiveDateTime, Timelike};
use colure_runtime::expr::Expr;
use colure_runtime::types::{Digits, Field, Int, Type};
use serde_json::value::RawValue;

use super::{Omitted, field, record};
use crate::text::cells::Dialect;
use crate::text::format::replaced;
use crate::{Error, ErrorKind, Json, Result, Row};

/// An object with more keys than this is a map.
const MAX_FIELDS: usize = 200;
const MAX_DEPTH: usize = 16;
/// A number with more decimal places is probably computed and not an amount, so it becomes a float.
const MAX_SCALE: usize = 9;
/// The number of digits that a `Decimal` can always hold.
const MAX_DIGITS: usize = 28;

/// Rewrites each JSON string as `":text"` and each number as `"1.50:"`. Numbers then keep their
/// digits, and serde_json accepts a `NaN`.
pub(super) fn tagged(json: &Expr) -> Expr {
    let token = r#""([^"\\]*+(?:\\.[^"\\]*+)*+)"|(-?[0-9][0-9.eE+-]*|NaN|-?Infinity)"#;
    replaced(json, token, "\"$2:$1\"")
}

/// A way to read a text, in the order of preference.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Bool,
    Integer,
    Decimal,
    Float,
    Date,
    LocalTime,
    Instant,
    DateAs(&'static str),
}

const READINGS: [Reading; 10] = [
    Reading::Bool,
    Reading::Integer,
    Reading::Decimal,
    Reading::Float,
    Reading::Date,
    Reading::LocalTime,
    Reading::Instant,
    Reading::DateAs("%d.%m.%Y"),
    Reading::DateAs("%d/%m/%Y"),
    Reading::DateAs("%m/%d/%Y"),
];

/// A summary of the values seen in one column, or at one path of the JSON records.
#[derive(Clone, Default)]
pub(super) struct Observed {
    has_null: bool,
    /// The readings that fit every text so far, or `None` before the first text.
    readings: Option<Vec<Reading>>,
    /// The most digits before the point, and after it.
    digits: (usize, usize),
    elements: Option<Box<Observed>>,
    objects: usize,
    /// Each key, how many objects have it, and its values.
    members: Vec<(String, usize, Observed)>,
    /// Once an object has too many keys for a struct, the summary of all its values, as a map's.
    values: Option<Box<Observed>>,
    is_too_deep: bool,
}

impl Observed {
    pub fn cell(&mut self, cell: Option<&str>, dialect: &Dialect) {
        match cell {
            Some(text) => {
                self.text(text, plain_number(text.trim_matches(' '), dialect).as_deref(), true)
            }
            None => self.has_null = true,
        }
    }

    /// Rules out the readings that do not fit this value. `number` is the value in Rust's notation,
    /// if it may be a number.
    fn text(&mut self, text: &str, number: Option<&str>, may_be_bool: bool) {
        let (text, digits) = (text.trim_matches(' '), number.and_then(digits));
        let (whole, scale) = digits.unwrap_or_default();
        self.digits = (self.digits.0.max(whole), self.digits.1.max(scale));
        self.readings.get_or_insert_with(|| READINGS.into()).retain(|reading| match reading {
            Reading::Bool => {
                may_be_bool && ["true", "false"].iter().any(|it| text.eq_ignore_ascii_case(it))
            }
            Reading::Integer => {
                digits.is_some() && number.is_some_and(|it| it.parse::<i64>().is_ok())
            }
            Reading::Decimal => digits.is_some(),
            // A float would lose the digits of a long whole number.
            Reading::Float => match digits {
                Some(_) => scale > 0 || whole <= 15,
                None => number.is_some_and(|it| {
                    it.contains(char::is_alphabetic) && it.parse::<f64>().is_ok()
                }),
            },
            Reading::Date => is_date(text),
            Reading::LocalTime => is_date(text) || is_local_time(text),
            Reading::Instant => DateTime::parse_from_rfc3339(text).is_ok_and(|time| {
                is_held(&time) && time.offset().local_minus_utc().abs() < 18 * 3600
            }),
            Reading::DateAs(format) => {
                text.len() >= 8
                    && text.bytes().rev().take(4).all(|it| it.is_ascii_digit())
                    && NaiveDate::parse_from_str(text, format).is_ok()
            }
        });
    }

    /// Adds one JSON record, whose strings and numbers are [`tagged`].
    pub fn record(&mut self, tagged: &str) -> Result<()> {
        let malformed = |cause: String| {
            Error::new(ErrorKind::Value, format!("a record is not one JSON object: {cause}"))
        };
        if !tagged.starts_with('{') {
            return Err(malformed("it does not start with `{`".into()));
        }
        self.json(tagged, 0).map_err(|error| malformed(error.to_string()))
    }

    fn json(&mut self, json: &str, depth: usize) -> serde_json::Result<()> {
        match json.as_bytes().first() {
            _ if depth > MAX_DEPTH => self.is_too_deep = true,
            Some(b'{') => self.object(json, depth)?,
            Some(b'[') => {
                let elements = self.elements.get_or_insert_default();
                for element in serde_json::from_str::<Vec<&RawValue>>(json)? {
                    elements.json(element.get(), depth + 1)?;
                }
            }
            Some(b'"') => {
                let tagged: String = serde_json::from_str(json)?;
                match tagged.strip_prefix(':') {
                    Some(text) => self.text(text, None, false),
                    None => self.text("", tagged.strip_suffix(':'), false),
                }
            }
            Some(b'n') => self.has_null = true,
            _ => self.text(json, None, true),
        }
        Ok(())
    }

    fn object(&mut self, json: &str, depth: usize) -> serde_json::Result<()> {
        let mut members =
            Vec::from_iter(serde_json::from_str::<BTreeMap<String, &RawValue>>(json)?);
        // Each value is a slice of the text, so their addresses give the keys' order.
        members.sort_by_key(|(_, value)| value.get().as_ptr());
        self.objects += 1;
        for (key, value) in members {
            let key = key.strip_prefix(':').unwrap_or(&key);
            if depth > 0 && self.members.len() > MAX_FIELDS {
                let earlier =
                    std::mem::take(&mut self.members).into_iter().map(|(.., values)| values);
                self.values = earlier.reduce(Self::united).map(Box::new);
            }
            if let Some(values) = &mut self.values {
                values.json(value.get(), depth + 1)?;
                continue;
            }
            let (_, count, values) = self.member(key);
            *count += 1;
            values.json(value.get(), depth + 1)?;
        }
        Ok(())
    }

    fn member(&mut self, key: &str) -> &mut (String, usize, Self) {
        let names = || self.members.iter().map(|(name, ..)| name);
        let place = names().position(|name| name == key);
        let place =
            place.or_else(|| names().position(|name| name.to_lowercase() == key.to_lowercase()));
        let place = place.unwrap_or_else(|| {
            self.members.push((key.to_owned(), 0, Self::default()));
            self.members.len() - 1
        });
        &mut self.members[place]
    }

    /// Merges two summaries.
    fn united(mut self, other: Self) -> Self {
        let both = |own: Option<Box<Self>>, other: Option<Box<Self>>| {
            own.into_iter().chain(other).map(|it| *it).reduce(Self::united).map(Box::new)
        };
        for (key, count, values) in other.members {
            let own = self.member(&key);
            (own.1, own.2) = (own.1 + count, std::mem::take(&mut own.2).united(values));
        }
        Self {
            has_null: self.has_null || other.has_null,
            readings: self.readings.into_iter().chain(other.readings).reduce(|own, other| {
                own.into_iter().filter(|reading| other.contains(reading)).collect()
            }),
            digits: (self.digits.0.max(other.digits.0), self.digits.1.max(other.digits.1)),
            elements: both(self.elements, other.elements),
            objects: self.objects + other.objects,
            members: self.members,
            values: both(self.values, other.values),
            is_too_deep: self.is_too_deep || other.is_too_deep,
        }
    }

    /// A field for each key of the objects.
    pub fn members(&self, parent: &str, omitted: &mut Omitted) -> Vec<Field> {
        let fields = self.members.iter().filter_map(|(key, count, values)| {
            Self { has_null: values.has_null || *count < self.objects, ..values.clone() }
                .field(key, parent, omitted)
        });
        fields.collect()
    }

    pub fn field(&self, column: &str, parent: &str, omitted: &mut Omitted) -> Option<Field> {
        let path = format!("{parent}{column}");
        if column.is_empty() {
            omitted.push((path, "has no name".into()));
            return None;
        }
        let (ty, format) = self.ty(&path, omitted);
        Some(Field { format, ..field(column, ty, self.is_optional()) })
    }

    fn is_optional(&self) -> bool {
        self.has_null || self.readings.is_none() && self.elements.is_none() && self.objects == 0
    }

    /// The inferred type, and its `#[row(format)]` if it needs one. Values of mixed shapes stay
    /// `Json`.
    fn ty(&self, path: &str, omitted: &mut Omitted) -> (Type, Option<&'static str>) {
        // Only a field can have a `#[row(format)]`, so an element that would need one stays text.
        let mut inner = |inner: &Self| {
            let (ty, format) = inner.ty(path, omitted);
            let ty = if format.is_some() { Type::String } else { ty };
            if inner.is_optional() { Type::Option(ty.into()) } else { ty }
        };
        let ty = match (&self.readings, &self.elements, self.objects, &self.values) {
            _ if self.is_too_deep => None,
            (readings, None, 0, _) => return self.scalar(readings.as_deref().unwrap_or_default()),
            (None, Some(elements), 0, _) => Some(Type::List(inner(elements).into())),
            (None, None, _, Some(values)) => {
                let members = self.members.iter().map(|(.., values)| values.clone());
                let value = inner(&members.fold((**values).clone(), Self::united));
                Some(Type::Map(Type::String.into(), value.into()))
            }
            (None, None, _, None) => record(self.members(&format!("{path}."), omitted)),
            _ => None,
        };
        (ty.unwrap_or_else(Json::row_type), None)
    }

    fn scalar(&self, readings: &[Reading]) -> (Type, Option<&'static str>) {
        let (whole, scale) = self.digits;
        let is_held = |reading: &&Reading| {
            **reading != Reading::Decimal || scale <= MAX_SCALE && whole + scale <= MAX_DIGITS
        };
        let ty = match Vec::from_iter(readings.iter().filter(is_held))[..] {
            [Reading::Bool, ..] => Type::Bool,
            [Reading::Integer, ..] => Type::Int(Int::I64),
            [Reading::Decimal, ..] => {
                let precision = if whole + scale <= 18 { 18 } else { MAX_DIGITS as u8 };
                Type::Decimal(Some(Digits { precision, scale: scale as u8 }))
            }
            [Reading::Float, ..] => Type::F64,
            [Reading::Date, ..] => Type::Date,
            [Reading::LocalTime, ..] => Type::NaiveTimestamp,
            [Reading::Instant, ..] => Type::Timestamp,
            [Reading::DateAs(format)] => return (Type::Date, Some(format)),
            // Anything else stays text, including dates that fit several formats, where nothing
            // shows which part is the day.
            _ => Type::String,
        };
        (ty, None)
    }
}

/// Rewrites a number from the dialect's notation to Rust's. It is `None` if a separator is
/// misplaced.
fn plain_number(text: &str, dialect: &Dialect) -> Option<String> {
    let (whole, fraction) =
        text.split_once(dialect.decimal_point()).map_or((text, None), |(a, b)| (a, Some(b)));
    let groups: Vec<_> = whole.split(&dialect.thousands_separators()[..]).collect();
    let first = groups[0].trim_start_matches('-');
    let is_grouped = (1..=3).contains(&first.len()) && groups[1..].iter().all(|it| it.len() == 3);
    let whole = groups.concat();
    let is_plain = !whole.contains('.')
        && (groups.len() == 1 || is_grouped && !text.contains(char::is_alphabetic));
    is_plain.then(|| fraction.map_or(whole.clone(), |fraction| format!("{whole}.{fraction}")))
}

/// Counts the digits before and after the point. It is `None` for a leading zero or a plus sign,
/// which suggest a code such as a phone number.
fn digits(number: &str) -> Option<(usize, usize)> {
    let unsigned = number.strip_prefix('-').unwrap_or(number);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit());
    let is_code = whole.len() > 1 && whole.starts_with('0');
    (is_digits && !is_code && whole.len() + fraction.len() > 0)
        .then_some((whole.len(), fraction.len()))
}

fn starts_with_year(text: &str) -> bool {
    text.bytes().take_while(u8::is_ascii_digit).count() == 4
}

fn is_date(text: &str) -> bool {
    let fits = |format: &&str| NaiveDate::parse_from_str(text, format).is_ok();
    starts_with_year(text) && !text.contains(' ') && ["%Y-%m-%d", "%Y/%m/%d"].iter().any(fits)
}

fn is_local_time(text: &str) -> bool {
    let Some((date, clock)) = text.split_once(['T', ' ']) else { return false };
    let fits = |format: &&str| {
        NaiveDateTime::parse_from_str(&format!("2000-01-01 {clock}"), format)
            .is_ok_and(|time| is_held(&time))
    };
    let is_padded =
        clock.split(['.']).next().is_some_and(|it| matches!(it.len(), 5 | 8) && !it.contains(' '));
    is_date(date) && is_padded && ["%F %H:%M:%S%.f", "%F %H:%M"].iter().any(fits)
}

/// Whether a column can store the time, which rules out nanoseconds and leap seconds.
fn is_held(time: &impl Timelike) -> bool {
    time.nanosecond().is_multiple_of(1000) && time.nanosecond() < 1_000_000_000
}
