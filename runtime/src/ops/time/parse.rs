//! Dates and times from text.

use chrono::format::Numeric;
use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, ParseError, Utc};

use super::calendar::{Date, from_ymd, from_yo};
use super::clock::{LEAP_SECOND, since_midnight};
use super::format::HasFormat;
use super::micros::Micros;
use super::plain::Plain;
use super::scan::{Field, Scanned, Scanner};
use super::zone::OFFSETS;
use super::{SECOND, between};
use crate::check::{Capture, Described, methods};
use crate::expr::Expr;
use crate::ops::result::{ok_type, result};
use crate::program::{Call, Context};
use crate::types::{Datum, Int, SqlType, Type};
use crate::value::Value;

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
    // For `DateTime::parse_…`, the macro uses the result's type as the owner.
    impl[] Result<DateTime<FixedOffset>, ParseError> {
        "parse_from_str" where HasFormat<DateTime<FixedOffset>> => |call, text, format| formatted(call, &text, &format, DateTime::parse_from_str);
        "parse_from_rfc3339" => |call, text| {
            let mut scanner = Scanner::default();
            scanner.numeric(Numeric::Year, "([0-9]{4})").numeric(Numeric::Month, "-([0-9]{2})");
            scanner.numeric(Numeric::Day, "-([0-9]{2})").numeric(Numeric::Hour, "[Tt ]([0-9]{2})");
            scanner.numeric(Numeric::Minute, ":([0-9]{2})").numeric(Numeric::Second, ":([0-9]{2})");
            scanner.format("%.f").offset("", "[Zz]|", ":");
            parse(call, &text.expr(), &scanner, Plain::of(RFC_3339, true), DateTime::parse_from_rfc3339)
        };
    }
}

const RFC_3339: &str = "%FT%T%.f%:z";

/// `str::parse` for the time type in the call's `Result`.
pub(crate) fn from_str(call: &mut Call<'_>, text: &Expr) -> Value {
    let mut scanner = Scanner::default();
    let scanner = scanner.format("%Y -%m -%d");
    match ok_type(&call.output) {
        Type::Date => {
            parse(call, text, scanner.format(" "), Plain::of("%F", false), str::parse::<NaiveDate>)
        }
        Type::NaiveTimestamp => parse(
            call,
            text,
            scanner.format(" T%H :%M :%S%.f "),
            Plain::of("%FT%T%.f", false),
            str::parse::<NaiveDateTime>,
        ),
        _ => {
            scanner.step("[Tt ]").format("%H :%M :%S%.f ").offset(
                "",
                "[Zz]|[Uu][Tt][Cc]|",
                "[:~]*",
            );
            parse(
                call,
                text,
                scanner.format(" "),
                Plain::of(RFC_3339, true),
                str::parse::<DateTime<Utc>>,
            )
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
    parse(call, &text.expr(), Scanner::default().format(format), Plain::of(format, false), |text| {
        chrono(text, format)
    })
}

/// The call's `Result`. Constant text goes to `chrono` itself.
fn parse<T: Capture>(
    call: &mut Call<'_>,
    text: &Expr,
    scanner: &Scanner,
    plain: Option<Plain>,
    chrono: impl Fn(&str) -> Result<T, ParseError>,
) -> Value {
    let ty = ok_type(&call.output);
    let parsed = match text.as_text() {
        Some(text) => {
            let datum = Datum::Option(chrono(text).ok().map(|time| time.datum().into()));
            call.constant(&datum, &Type::Option(ty.into()))
        }
        None => resolve(call, text, scanner, plain, &ty, false)
            .unwrap_or_else(|| Value::garbage(&ty).some_if(false)),
    };
    let (is_ok, time) = parsed.with_faults(text.faults()).option();
    result(call, &is_ok, time, "ParseError({…}".into())
}

/// What the fields of a text amount to.
struct Resolved {
    /// It is never NULL.
    is_valid: Expr,
    is_leap: Expr,
    /// The time since 1970. For a date, it counts days instead of microseconds.
    time: Micros,
    offset: Option<Expr>,
}

/// The time as an `Option`, unless the format lacks a field that the type needs.
pub(super) fn resolve(
    context: &mut Context,
    text: &Expr,
    scanner: &Scanner,
    plain: Option<Plain>,
    ty: &Type,
    assumes_utc: bool,
) -> Option<Value> {
    let read = |groups: &Expr| {
        let scanned = scanner.read(groups);
        Resolved::of(&if assumes_utc { scanned.in_utc_unless_stated() } else { scanned }, ty)
    };
    let mut found = read(&scanner.cut(text))?;
    let is_zoned = *ty == DateTime::<FixedOffset>::ty();
    let stored = if is_zoned { SqlType::Timestamp } else { ty.stored() };
    let column = |found: &Resolved| match stored {
        SqlType::Date => found.time.whole.date_of_days(),
        _ => found.time.whole.time_of_micros(&stored),
    };
    let plain = plain.filter(|_| *ty != NaiveTime::ty());
    if let Some((is_plain, quick)) =
        plain.and_then(|it| Some((it.fits(text), it.value(text, &stored)?)))
    {
        // Keep the slow path inside a lambda, where no part becomes a column, so that only the rows
        // that need it pay for it.
        let groups =
            Expr::array([text.clone()], SqlType::String).transform(|text| scanner.cut(text));
        let exact = groups.transform(|groups| {
            read(groups).map_or(groups.clone(), |found| column(&found).only_if(&found.is_valid))
        });
        let none = Expr::null(stored.clone());
        let arms = [(is_plain.clone(), quick), (scanner.may_fit(text).not(), none)];
        let value = Expr::usually(arms, exact.at(0));
        let is_usual = is_plain.or(value.is_null());
        let rare = |pick: &dyn Fn(&Resolved) -> Expr, usual: Expr| match pick(&found).as_literal() {
            Some(_) => pick(&found),
            None => {
                let exact = text
                    .bound(|text| read(&scanner.cut(text)).map_or(usual.clone(), |it| pick(&it)));
                Expr::usually([(is_usual.clone(), usual)], exact)
            }
        };
        let is_leap = rare(&|found| found.is_leap.clone(), false.into());
        let nanos = rare(&|found| found.time.nanos.clone(), 0.into()).within(0, 999);
        let time = Micros {
            whole: if stored == SqlType::Date { value.days() } else { value.micros() },
            nanos,
        };
        found = Resolved { is_valid: value.is_not_null(), is_leap, time, offset: found.offset };
    }
    if *ty == Type::Date {
        return Some(Value::Scalar(Type::Date, column(&found)).some_if(found.is_valid));
    }
    let Resolved { is_valid, is_leap, time, offset } = found;
    let valid = is_valid.with_faults(&context.unheld(&is_valid.and(is_leap), LEAP_SECOND));
    if !is_zoned {
        return Some(time.some_if(context, ty, &valid));
    }
    let instant = time.some_if(context, &Type::Timestamp, &valid).option().1;
    Some(Value::from_fields(ty, vec![instant, Value::int(Int::I32, offset?)]).some_if(valid))
}

impl Resolved {
    fn of(scanned: &Scanned, ty: &Type) -> Option<Self> {
        let (has_date, has_time) = (*ty != NaiveTime::ty(), *ty != Type::Date);
        // Older versions of chrono check only the fields that they use.
        let checks_all = NaiveDate::parse_from_str("1-1-1 99", "%F %H").is_err();
        let is_used = |field| if field < Field::HalfDay { has_date } else { has_time };
        let tests =
            scanned.tests.iter().filter(|(field, _)| checks_all || field.is_none_or(is_used));
        let mut tests: Vec<_> = tests.map(|(_, test)| test.clone()).collect();

        let midnight = if has_date { Some(date(scanned, &mut tests)?) } else { None };
        let offset = scanned.fields.get(&Field::Offset).cloned();
        let (mut time, is_leap) = match &midnight {
            Some(date) if !has_time => (date.expr().days().into(), false.into()),
            _ => time_of_day(scanned, &mut tests)?,
        };
        if let Some(midnight) = midnight.filter(|_| has_time) {
            time = Micros::of(&midnight).plus(&time);
        }
        if *ty == DateTime::<FixedOffset>::ty() || *ty == Type::Timestamp {
            time = time.minus(&offset.as_ref()?.times(SECOND).into());
            tests.extend([between(offset.as_ref()?, OFFSETS), time.is_time()]);
        }
        Some(Self { is_valid: Expr::all(tests).is_true(), is_leap, time, offset })
    }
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
