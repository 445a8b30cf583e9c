//! Parses the same spellings in Rust. Each function accepts exactly what its engine expression
//! does.

use base64::Engine;
use chrono::format::ParseErrorKind;
use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::{MAX_EXPONENT, SPACES};
use crate::check::Capture;
use crate::types::{Datum, Digits, SqlType, Struct, Type};

/// As [`super::value`], for a type without parts.
pub(crate) fn value(original: &str, ty: &Type) -> Option<Datum> {
    let text = original.trim_matches(|it| SPACES.contains(it));
    Some(match (ty, ty.stored()) {
        (_, SqlType::String) => Datum::Text(original.into()),
        (_, SqlType::Boolean) => match &*text.to_ascii_lowercase() {
            "true" | "1" => Datum::Bool(true),
            "false" | "0" => Datum::Bool(false),
            _ => return None,
        },
        (_, SqlType::Float) => float(text)?.parse::<f32>().ok()?.datum(),
        (_, SqlType::Double) => float(text)?.parse::<f64>().ok()?.datum(),
        (_, SqlType::Decimal(digits)) => decimal(text, digits)?,
        (_, SqlType::Date) => date_at_midnight(text)?.datum(),
        (_, SqlType::TimestampNtz) => local_time(text)?.into(),
        (_, SqlType::Timestamp) => instant(text)?.into(),
        (_, SqlType::Binary) => {
            base64::engine::general_purpose::STANDARD.decode(text).ok()?.datum()
        }
        (Type::TimeDelta, _) => TimeDelta::microseconds(integer(text)?).into(),
        _ => integer(text)?.datum(),
    })
}

/// As [`super::stated`].
pub(crate) fn stated(text: &str, format: &str, ty: &Type) -> Option<Datum> {
    let text = text.trim_matches(|it| SPACES.contains(it));
    let without_offset = || NaiveDateTime::parse_from_str(text, format).ok();
    Some(match ty {
        _ if ty.marker() == Some(Struct::TIME_OF_DAY) => {
            NaiveTime::parse_from_str(text, format).ok()?.datum()
        }
        Type::Date => NaiveDate::parse_from_str(text, format).ok()?.datum(),
        Type::Timestamp => match DateTime::parse_from_str(text, format) {
            Err(error) if error.kind() == ParseErrorKind::NotEnough => without_offset()?.into(),
            zoned => zoned.ok()?.naive_utc().into(),
        },
        _ => without_offset()?.into(),
    })
}

/// A `NaiveTime`, which a column holds as text of one shape.
pub(crate) fn time_of_day(text: &str) -> Option<NaiveTime> {
    clock(text).filter(|_| text.find(':') == Some(2) && text.len() <= "00:00:00.000000000".len())
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str, lengths: std::ops::RangeInclusive<usize>) -> Option<u32> {
    text.parse().ok().filter(|_| is_digits(text) && lengths.contains(&text.len()))
}

/// The sign as a factor, and the rest.
fn signed(text: &str) -> (i32, &str) {
    (if text.starts_with('-') { -1 } else { 1 }, text.strip_prefix(['+', '-']).unwrap_or(text))
}

fn integer(text: &str) -> Option<i64> {
    text.strip_suffix(".00").or(text.strip_suffix(".0")).unwrap_or(text).parse().ok()
}

fn float(text: &str) -> Option<&str> {
    let unsigned = signed(text).1;
    (unsigned == text || !unsigned.eq_ignore_ascii_case("nan")).then_some(text)
}

fn decimal(text: &str, digits: Digits) -> Option<Datum> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let ((sign, mantissa), (direction, distance)) = (signed(mantissa), signed(exponent));
    let distance = number(distance, 1..=3).filter(|it| *it as usize <= MAX_EXPONENT)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = Some([whole, fraction].concat()).filter(|all| !all.is_empty() && is_digits(all))?;
    let significant = all.trim_matches('0');
    if significant.is_empty() {
        return Some(Datum::Decimal(0, 0));
    }
    let zeros = all.len() - all.trim_end_matches('0').len();
    let scale = fraction.len() as i64 - zeros as i64 - i64::from(direction * distance as i32);
    if scale > digits.scale.into() || significant.len() as i64 - scale > digits.whole().into() {
        return None;
    }
    let mantissa = significant.parse::<i128>().ok()? * 10_i128.pow((-scale).max(0) as u32);
    Some(Datum::Decimal(i128::from(sign) * mantissa, scale.max(0) as u8))
}

fn date(text: &str) -> Option<NaiveDate> {
    let (sign, unsigned) = signed(text);
    let is_plain = unsigned == text;
    let has_dashes = !is_plain || text.contains('-');
    let separators: &[char] = if has_dashes { &['-'] } else { &['/', '.'] };
    let [year, month, day] = Vec::from_iter(unsigned.split(separators))[..] else { return None };
    let year = sign * number(year, if is_plain { 4..=4 } else { 4..=6 })? as i32;
    NaiveDate::from_ymd_opt(year, number(month, 1..=2)?, number(day, 1..=2)?)
}

fn date_at_midnight(text: &str) -> Option<NaiveDate> {
    let (day, time) = text.split_once(['T', ' ']).unwrap_or((text, "00:00"));
    date(day).filter(|_| time.starts_with("00") && clock(time) == Some(NaiveTime::MIN))
}

fn clock(text: &str) -> Option<NaiveTime> {
    let (hour, rest) = text.split_once(':')?;
    let (minute, rest) = rest.split_once(':').unwrap_or((rest, "00"));
    let (second, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
    let places = fraction.trim_end_matches('0');
    let micros = number(&format!("{places:0<6}"), 6..=6).filter(|_| !fraction.is_empty())?;
    let (hour, minute) = (number(hour, 1..=2)?, number(minute, 2..=2)?);
    NaiveTime::from_hms_micro_opt(hour, minute, number(second, 2..=2)?, micros)
}

fn local_time(text: &str) -> Option<NaiveDateTime> {
    let (day, time) = text.split_once([' ', 'T', 't']).unwrap_or((text, "00:00"));
    Some(date(day)?.and_time(clock(time)?))
}

/// The time in UTC.
fn instant(text: &str) -> Option<NaiveDateTime> {
    let (day, rest) = text.split_once([' ', 'T', 't'])?;
    let (time, zone) = rest.split_at(rest.find(['+', '-', 'Z', 'z', 'U'])?);
    let minutes = match signed(zone) {
        _ if ["Z", "z", "UTC"].contains(&zone) => 0,
        (sign, offset) => {
            let (hours, rest) = offset.split_at_checked(2)?;
            let minutes =
                if rest.is_empty() { "00" } else { rest.strip_prefix(':').unwrap_or(rest) };
            let hours = number(hours, 2..=2).filter(|hours| *hours < 18)?;
            sign * (60 * hours + number(minutes, 2..=2).filter(|it| *it < 60)?) as i32
        }
    };
    let local = date(day)?.and_time(clock(time.strip_suffix(' ').unwrap_or(time))?);
    local.checked_sub_signed(TimeDelta::minutes(minutes.into()))
}
