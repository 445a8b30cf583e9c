//! Text as values, by the rules for CSV cells, JSON values and the names of folders. The engines'
//! casts round, truncate and guess, so a pattern stands before each.

pub(crate) mod native;

use rust_decimal::Decimal;

use crate::expr::Expr;
use crate::ops::time::parse_stated;
use crate::types::{Digits, SqlType, Type};
use crate::{Capabilities, sql};

const DATE: &str = r"(?:[0-9]{4}|[+-][0-9]{4,6})-[0-9]{1,2}-[0-9]{1,2}";
const TIME: &str = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6})?";
const MANTISSA: &str = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)";
/// What may stand around any value but a text.
const SPACES: &str = " \t\r\u{a0}";
/// How far an exponent may move a decimal's point.
const MAX_EXPONENT: usize = 2 * Digits::MAX_PRECISION as usize;
/// How much of a text a message shows.
const SHOWN: i32 = 200;

/// Whether values of this type have no parts, and so have a form as text.
pub fn is_scalar(ty: &SqlType) -> bool {
    !matches!(ty, SqlType::Array(_) | SqlType::Map(..) | SqlType::Struct(_))
}

/// Whether the whole of `text` matches a pattern.
pub fn matches(text: &Expr, pattern: &str) -> Expr {
    sql!(rlike(text, format!(r"\A(?:{pattern})\z").as_str()) -> SqlType::Boolean)
}

/// `text` with each match of a pattern replaced.
pub fn replaced(text: &Expr, pattern: &str, replacement: &str) -> Expr {
    sql!(regexp_replace(text, pattern, replacement) -> SqlType::String)
}

/// The message for a column whose `text` is not what was `expected`.
pub fn complaint(column: &str, text: &Expr, expected: &str) -> Expr {
    let (before, after) =
        (format!("column `{column}` holds `"), format!("`, which is not {expected}"));
    Expr::concat([before.as_str().into(), excerpt(text), after.as_str().into()])
}

/// The start of a text, for a message.
pub fn excerpt(text: &Expr) -> Expr {
    sql!(substring(text, 1, SHOWN) -> SqlType::String)
}

/// The value that `text` spells exactly, or NULL.
pub fn value(text: &Expr, ty: &SqlType) -> Expr {
    if *ty == SqlType::String {
        return text.clone();
    }
    let text = trimmed(text);
    let cast =
        |text: &Expr, pattern: &str| text.only_if(&matches(text, pattern)).try_cast(ty.clone());
    match ty {
        SqlType::Boolean => {
            let is = |words: &str| matches(&text, &format!("(?i-u:{words})"));
            let arms = [(is("true|1"), true.into()), (is("false|0"), false.into())];
            Expr::case(arms, Expr::null(SqlType::Boolean))
        }
        SqlType::Float | SqlType::Double => {
            cast(&text, &format!("{MANTISSA}(?:[eE][+-]?[0-9]+)?|(?i:[+-]?inf(?:inity)?|nan)"))
        }
        SqlType::Decimal(digits) => {
            let plain = plain_decimal(&text);
            let places = format!(r"\.[0-9]{{0,{}}}0*", digits.scale);
            let pattern = format!(r"[+-]?[0-9]+(?:{places})?|[+-]?{places}");
            cast(&plain.only_if(&matches(&plain, MANTISSA)), &pattern)
        }
        SqlType::Date => {
            cast(&replaced(&iso_date(&text), r"[T ]00:00(?::00(?:\.0+)?)?\z", ""), DATE)
        }
        SqlType::TimestampNtz => cast(&iso_time(&text), &format!("{DATE}(?:T{TIME})?")),
        SqlType::Timestamp => {
            let text = replaced(&iso_time(&text), r"(?:[Zz]|UTC)\z", "+00");
            let text = replaced(&text, r" ?([+-][0-9]{2}):?([0-9]{2})\z", "$1:$2");
            let text = replaced(&text, r" ?([+-][0-9]{2})\z", "$1:00");
            cast(&text, &format!("{DATE}T{TIME}[+-](?:0[0-9]|1[0-7]):[0-5][0-9]"))
        }
        SqlType::Binary => {
            let is_whole = sql!(length(&text) -> SqlType::Int).remainder(4).equals(0);
            let pattern = "[A-Za-z0-9+/]*(?:[AQgw]==|[AEIMQUYcgkosw048]=)?";
            sql!(unbase64(text.only_if(&matches(&text, pattern).and(is_whole))) -> SqlType::Binary)
        }
        // Accept `5.0` and `5.00`, as data frame libraries write whole numbers. `5.000` is
        // rejected, since its point may separate thousands.
        _ => cast(&replaced(&text, r"\.00?\z", ""), "[+-]?[0-9]+"),
    }
}

/// The pattern of the usual spelling of a value, which the engines' casts read exactly.
pub(crate) fn plain_pattern(ty: &SqlType) -> Option<String> {
    const DAY: &str = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
    const CLOCK: &str = r"[T ](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]{1,6})?";
    Some(match ty {
        SqlType::Boolean => "true|false".into(),
        SqlType::Float | SqlType::Double => r"-?[0-9]+(?:\.[0-9]+)?".into(),
        SqlType::Decimal(digits) => match (digits.whole().min(14), digits.scale.min(14)) {
            (0, _) => return None,
            (whole, 0) => format!("-?[0-9]{{1,{whole}}}"),
            (whole, places) => format!(r"-?[0-9]{{1,{whole}}}(?:\.[0-9]{{1,{places}}})?"),
        },
        SqlType::Date => DAY.into(),
        SqlType::TimestampNtz => format!("{DAY}{CLOCK}"),
        SqlType::Timestamp => format!("{DAY}{CLOCK}(?:Z|[+-](?:0[0-9]|1[0-7]):[0-5][0-9])"),
        _ => ty.integer_range().map(|_| "-?[0-9]{1,18}".into())?,
    })
}

/// The value of a text in its usual spelling, or NULL if the type has none for it.
pub(crate) fn cast_plain(text: &Expr, ty: &SqlType) -> Expr {
    match ty {
        // Go through a timestamp, which Sail parses twice as fast as a date.
        SqlType::Date => text.try_cast(SqlType::TimestampNtz).cast(SqlType::Date),
        _ => text.try_cast(ty.clone()),
    }
}

/// As [`value`], and quicker on the usual spelling. It has a lambda, so no scan can use a filter on
/// it.
pub fn cell_value(text: &Expr, ty: &SqlType) -> Expr {
    let Some(pattern) = plain_pattern(ty) else { return value(text, ty) };
    let arms =
        [(matches(text, &pattern), cast_plain(text, ty)), (text.is_null(), Expr::null(ty.clone()))];
    Expr::usually(arms, text.bound(|text| value(text, ty)))
}

/// Whether the Rust type can represent what [`value`] made of `text`. Columns have a wider range.
pub(crate) fn fits_rust(value: &Expr, text: &Expr) -> Expr {
    let within = |(least, greatest)| {
        let limit = |limit| Expr::integer(limit, value.ty().clone());
        // Reject a year beyond chrono's range, even if the offset brings the instant back into it.
        let is_beyond = text.has_match(r"\+262143|-262144");
        Expr::all([value.at_least(limit(least)), value.at_most(limit(greatest)), is_beyond.not()])
    };
    match value.ty() {
        SqlType::Date => within(Expr::DATES),
        SqlType::Timestamp | SqlType::TimestampNtz => within(Expr::TIMES),
        SqlType::Decimal(digits) if digits.precision > 28 => {
            // Count the digits in the original text, because Spark would print a value near zero
            // with an exponent.
            let plain = plain_decimal(&trimmed(text));
            let plain = replaced(&plain, r"(\.[0-9]*[1-9])0*\z|\.0*\z", "$1");
            let (mantissa, greatest) =
                (replaced(&plain, r"\A[-+0.]+|\.", ""), Decimal::MAX.to_string());
            let length = mantissa.char_count().minus(greatest.len() as i64);
            let is_small = length.below(0).or(length.equals(0).and(mantissa.at_most(&*greatest)));
            is_small.and(plain.has_match(r"\.[0-9]{29}").not())
        }
        _ => true.into(),
    }
}

/// The time that `text` spells in a field's own format, or NULL.
pub fn stated(engine: Capabilities, text: &Expr, format: &str, ty: &Type) -> Expr {
    parse_stated(engine, &trimmed(text), format, ty)
}

/// What a text must be for a field with a format of its own.
pub fn expected_format(format: &str) -> String {
    format!("a date or a time in the format `{format}`")
}

fn trimmed(text: &Expr) -> Expr {
    sql!(btrim(text, SPACES) -> SqlType::String)
}

/// `2024/01/31` as `2024-01-31`. With the year first, the order is beyond doubt.
fn iso_date(text: &Expr) -> Expr {
    replaced(text, r"\A([0-9]{4})[/.]([0-9]{1,2})[/.]", "$1-$2-")
}

/// Normalises a time to have a `T` separator, seconds, and no zeros past the microseconds.
fn iso_time(text: &Expr) -> Expr {
    // Sail would read `$1T` as a group named `1T`, so U+0001 stands in for the `T` until the end.
    let text = sql!(replace(iso_date(text), "\u{1}", "?") -> SqlType::String);
    let text = replaced(&text, r"\A([^ Tt]+)[ Tt]", "$1\u{1}");
    let text = replaced(&text, r"(\x01[0-9]{1,2}:[0-9]{2})([^:.0-9]|\z)", "$1:00$2");
    let text = replaced(&text, r"(\.[0-9]{6})0+([^0-9]|\z)", "$1$2");
    sql!(replace(text, "\u{1}", "T") -> SqlType::String)
}

fn plain_decimal(text: &Expr) -> Expr {
    matches(text, &format!("{MANTISSA}[eE][+-]?[0-9]{{1,3}}")).select(without_exponent(text), text)
}

/// `1.5e3` as `1500.`, since Sail casts no exponent to a decimal.
fn without_exponent(text: &Expr) -> Expr {
    let part = |group: i32| {
        let pattern = r"\A(-?)\+?([0-9]*)\.?([0-9]*)[eE]\+?(-?[0-9]{1,3})\z";
        sql!(regexp_extract(text, pattern, group) -> SqlType::String)
    };
    let (whole, limit) = (part(2), MAX_EXPONENT as i128);
    let exponent = part(4).try_cast(SqlType::Int).restricted(-limit, limit);
    let point = sql!(length(&whole) -> SqlType::Int).plus(exponent).plus(MAX_EXPONENT as i64);
    let zeros = Expr::from("0".repeat(MAX_EXPONENT).as_str());
    let digits = Expr::concat([zeros.clone(), whole, part(3), zeros]);
    let before = sql!(substring(&digits, 1, point.try_cast(SqlType::Int)) -> SqlType::String);
    let after = sql!(substring(&digits, point.plus(1).try_cast(SqlType::Int)) -> SqlType::String);
    let plain = Expr::concat([before, ".".into(), after]);
    Expr::concat([part(1), "0".into(), sql!(btrim(plain, "0") -> SqlType::String)])
}

/// What a text must be to spell a value of this type.
pub fn expected(ty: &SqlType) -> String {
    match ty {
        SqlType::Boolean => "`true` or `false`".into(),
        SqlType::Float | SqlType::Double => "a number such as `-1234.5`".into(),
        SqlType::Decimal(digits) => format!(
            "a number such as `-1234.5`, with at most {} digits before the point and {} after it",
            digits.whole(),
            digits.scale
        ),
        SqlType::Date => {
            "a date such as `2024-01-31` (for another form, write `#[row(format = \"…\")]`)".into()
        }
        SqlType::TimestampNtz => {
            "a time such as `2024-01-31T08:30:00`, to the microsecond and without an offset".into()
        }
        SqlType::Timestamp => "a time such as `2024-01-31T08:30:00Z`, to the microsecond and with \
                               an offset (a `NaiveDateTime` reads a time without one)"
            .into(),
        SqlType::Binary => "Base64".into(),
        SqlType::Array(_) => "an array".into(),
        SqlType::Map(key, _) if !is_scalar(key) => "an array of keys and values".into(),
        SqlType::Map(..) | SqlType::Struct(_) => "an object".into(),
        _ => match ty.integer_range() {
            Some((least, greatest)) => format!("a whole number from {least} to {greatest}"),
            None => "text".into(),
        },
    }
}
