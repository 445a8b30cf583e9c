//! Dates and times from text.

use chrono::format::Numeric;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, ParseError, Utc};

use super::calendar::{Date, from_ymd, from_yo};
use super::clock::{LEAP_SECOND, since_midnight};
use super::format::HasFormat;
use super::micros::Micros;
use super::scan::{Field, Scanned, Scanner};
use super::zone::OFFSETS;
use super::{SECOND, between};
use crate::check::{Capture, Described, methods};
use crate::expr::Expr;
use crate::ops::result::{ok_type, result};
use crate::program::{Call, Context};
use crate::types::{Int, Type};
use crate::value::{Datum, Value};

methods! {
    impl[] NaiveDate {
        "parse_from_str" where HasFormat<Self> => |call, text, format| formatted(call, &text, &format, NaiveDate::parse_from_str);
    }
    impl[] NaiveTime {
        "parse_from_str" where HasFormat<Self> => |call, text, format| formatted(call, &text, &format, NaiveTime::parse_from_str);
    }
    impl[] NaiveDateTime {
        "parse_from_str" where HasFormat<Self> => |call, text, format| formatted(call, &text, &format, NaiveDateTime::parse_from_str);
    }
    // The macro takes the result's type for the owner of `DateTime::parse_…`.
    impl[] Result<DateTime<FixedOffset>, ParseError> {
        "parse_from_str" where HasFormat<DateTime<FixedOffset>> => |call, text, format| formatted(call, &text, &format, DateTime::parse_from_str);
        "parse_from_rfc3339" => |call, text| {
            let mut scanner = Scanner::default();
            scanner.numeric(Numeric::Year, "([0-9]{4})").numeric(Numeric::Month, "-([0-9]{2})");
            scanner.numeric(Numeric::Day, "-([0-9]{2})").numeric(Numeric::Hour, "[Tt ]([0-9]{2})");
            scanner.numeric(Numeric::Minute, ":([0-9]{2})").numeric(Numeric::Second, ":([0-9]{2})");
            scanner.format("%.f").offset("", "[Zz]|", ":");
            parse(call, &text.expr(), &scanner, DateTime::parse_from_rfc3339)
        };
    }
}

/// `str::parse` for the time type in the call's `Result`.
pub(crate) fn from_str(call: &mut Call<'_>, text: &Expr) -> Value {
    let mut scanner = Scanner::default();
    let scanner = scanner.format("%Y -%m -%d");
    match ok_type(&call.output) {
        Type::Date => parse(call, text, scanner.format(" "), str::parse::<NaiveDate>),
        Type::NaiveTimestamp => {
            parse(call, text, scanner.format(" T%H :%M :%S%.f "), str::parse::<NaiveDateTime>)
        }
        _ => {
            scanner.step("[Tt ]").format("%H :%M :%S%.f ").offset(
                "",
                "[Zz]|[Uu][Tt][Cc]|",
                "[:~]*",
            );
            parse(call, text, scanner.format(" "), str::parse::<DateTime<Utc>>)
        }
    }
}

fn formatted<T: Capture>(
    call: &mut Call<'_>,
    text: &Value,
    format: &Value,
    chrono: fn(&str, &str) -> Result<T, ParseError>,
) -> Value {
    let format = format.expr();
    let format = format.as_text().unwrap_or_default();
    parse(call, &text.expr(), Scanner::default().format(format), |text| chrono(text, format))
}

/// The call's `Result`. Constant text goes to `chrono` itself.
fn parse<T: Capture>(
    call: &mut Call<'_>,
    text: &Expr,
    scanner: &Scanner,
    chrono: impl Fn(&str) -> Result<T, ParseError>,
) -> Value {
    let ty = ok_type(&call.output);
    let parsed = match text.as_text() {
        Some(text) => {
            let datum = Datum::Option(chrono(text).ok().map(|time| time.datum().into()));
            call.constant(&datum, &Type::Option(ty.into()))
        }
        None => resolve(call, &scanner.scan(text), &ty)
            .unwrap_or_else(|| Value::garbage(&ty).some_if(false)),
    };
    let (is_ok, time) = parsed.with_faults(text.faults()).option();
    result(call, &is_ok, time, "ParseError({…}".into())
}

/// The time as an `Option`, unless the format lacks a field that the type needs.
pub(super) fn resolve(context: &mut Context, scanned: &Scanned, ty: &Type) -> Option<Value> {
    let (has_date, has_time) = (*ty != NaiveTime::ty(), *ty != Type::Date);
    // Older versions of chrono check only the fields that they use.
    let checks_all = NaiveDate::parse_from_str("1-1-1 99", "%F %H").is_err();
    let is_used = |field| if field < Field::HalfDay { has_date } else { has_time };
    let tests = scanned.tests.iter().filter(|(field, _)| checks_all || field.is_none_or(is_used));
    let mut tests: Vec<_> = tests.map(|(_, test)| test.clone()).collect();
    let midnight = if has_date { Some(date(scanned, &mut tests)?) } else { None };
    if !has_time {
        return Some(midnight?.some_if(Expr::all(tests).is_true()));
    }
    let (mut time, is_leap) = time_of_day(scanned, &mut tests)?;
    if let Some(midnight) = midnight {
        time = Micros::of(&midnight).plus(&time);
    }
    let is_zoned = *ty == DateTime::<FixedOffset>::ty();
    let offset = scanned.fields.get(&Field::Offset);
    if is_zoned || *ty == Type::Timestamp {
        time = time.minus(&offset?.times(SECOND).into());
        tests.extend([between(offset?, OFFSETS), time.is_time()]);
    }
    let valid = Expr::all(tests).is_true();
    let valid = valid.with_faults(&context.unheld(&valid.and(is_leap), LEAP_SECOND));
    if !is_zoned {
        return Some(time.some_if(context, ty, &valid));
    }
    let instant = time.some_if(context, &Type::Timestamp, &valid).option().1;
    Some(Value::from_fields(ty, vec![instant, Value::int(Int::I32, offset?)]).some_if(valid))
}

fn date(scanned: &Scanned, tests: &mut Vec<Expr>) -> Option<Value> {
    let field = |field| scanned.fields.get(&field);
    let year = match (field(Field::Year), field(Field::YearOfCentury)) {
        (Some(year), short) => {
            tests
                .extend(short.map(|short| year.at_least(0).and(year.remainder(100).equals(short))));
            year.clone()
        }
        (None, short) => short?.plus(short?.below(70).select(2000, 1900)),
    };
    let (is_date, value) = match (field(Field::Month), field(Field::Day)) {
        (Some(month), Some(day)) => {
            let date = from_ymd(&year, month, day).option();
            tests.extend(field(Field::Ordinal).map(|day| Date::of(&date.1).ordinal().equals(day)));
            date
        }
        (month, day) => {
            let date = from_yo(&year, field(Field::Ordinal)?).option();
            tests.extend(month.map(|month| Date::of(&date.1).month().equals(month)));
            tests.extend(day.map(|day| Date::of(&date.1).day().equals(day)));
            date
        }
    };
    tests.push(is_date);
    tests.extend(field(Field::Weekday).map(|day| Date::of(&value).weekday().equals(day)));
    Some(value)
}

/// The time since midnight, and whether it is a leap second.
fn time_of_day(scanned: &Scanned, tests: &mut Vec<Expr>) -> Option<(Micros, Expr)> {
    let (field, zero) = (|field| scanned.fields.get(&field), Expr::from(0));
    let hour = field(Field::HalfDay)?.times(12).plus(field(Field::HourOfHalf)?);
    if field(Field::Second).is_none() {
        tests.extend(scanned.has_fraction.as_ref().map(Expr::not));
    }
    let second = field(Field::Second).unwrap_or(&zero);
    let (elapsed, _) = since_midnight([&hour, field(Field::Minute)?, second]);
    Some((Micros::carrying(&elapsed, field(Field::Nanosecond).unwrap_or(&zero)), second.equals(60)))
}
