//! Dates and times as text. The engines' own patterns differ from chrono's, and use the session's
//! zone.

use std::marker::PhantomData;

use chrono::format::{DelayedFormat, Fixed, Item, Numeric, Pad, StrftimeItems};
use chrono::{
    DateTime, FixedOffset, Local, Month, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, Utc,
    Weekday,
};

use super::calendar::Date;
use super::in_range;
use super::micros::Micros;
use super::types::{Zoned, has_offset, part};
use super::{SECOND, between, clock, weekday};
use crate::check::{Allowed, Described, capture, describe, grant, methods, plain};
use crate::expr::Expr;
use crate::ops::text::display::Displayed;
use crate::program::Call;
use crate::sql;
use crate::types::{Datum, SqlType, Type};
use crate::value::Value;

/// The arguments of a call whose format suits the type `T`. The macro reads a literal format, and
/// declares a type for it that has this trait.
#[diagnostic::on_unimplemented(
    message = "Colure needs the format of a date or a time as a literal",
    label = "each specifier is checked when the closure is compiled",
    note = "write the format out in the call; to share it, put the call in a function marked `#[colure::function]`"
)]
pub trait TimeFormat<T> {}

/// Requires [`TimeFormat`].
#[derive(Debug)]
pub struct HasFormat<T>(PhantomData<T>);

impl<T, Arguments: TimeFormat<T>> Allowed<Arguments> for HasFormat<T> {}

/// What `format` returns, whatever it borrows.
#[derive(Debug)]
pub struct Formatted;

const PRECISIONS: [(&str, &str); 5] =
    [("Secs", ""), ("Millis", "%.3f"), ("Micros", "%.6f"), ("Nanos", "%.9f"), ("AutoSi", "%.f")];

describe! { DelayedFormat<StrftimeItems<'_>> as Formatted; }
plain! {
    Formatted = Type::marked("\0formatted time", Type::String);
    SecondsFormat = Type::names(&PRECISIONS.map(|(name, _)| name));
}
capture! { SecondsFormat = |precision| Datum::Variant(*precision as usize, Vec::new()); }
grant!(Displayed: Formatted, Weekday, NaiveTime, NaiveDateTime, DateTime<Utc>, DateTime<FixedOffset>, DateTime<Local>);

methods! {
    arguments = in_range;
    impl[] NaiveDate | NaiveTime | NaiveDateTime | DateTime<Utc> | DateTime<FixedOffset> | DateTime<Local> {
        "format" where HasFormat<Self> => |call, time, format| formatted(call, &time, &format);
    }
    impl[T: Zoned] T {
        "to_rfc3339" => |_, time| Value::text(write(&time, "%+"));
        "to_rfc3339_opts" => |_, time, precision, zulu| {
            let fractions = PRECISIONS.map(|(name, format)| (precision.expr().equals(name), write(&time, format)));
            let zone = zulu.expr().and(offset(&time).equals(0)).select("Z", write(&time, "%:z"));
            Value::text(Expr::concat([write(&time, "%FT%T"), Expr::case(fractions, "".into()), zone]))
        };
    }
}

/// What the method `format` gives.
pub(super) fn formatted(call: &Call<'_>, time: &Value, format: &Value) -> Value {
    let text = write(time, format.expr().as_text().unwrap_or("%"));
    Value::from_fields(&call.output, vec![Value::text(text)])
}

/// The `Display` text of one of chrono's types but `NaiveDate`, which a cast writes.
pub(crate) fn display(value: &Value) -> Option<Expr> {
    Some(match value.ty() {
        Type::NaiveTimestamp => write(value, "%F %T%.f"),
        ty if ty == Type::Timestamp || has_offset(&ty) => write(value, "%F %T%.f %Z"),
        ty if ty == NaiveTime::ty() => write(value, "%T%.f"),
        ty if ty == Weekday::ty() || ty == Formatted::ty() => value.pack(),
        _ => return None,
    })
}

/// Whether the type is one of chrono's whose `Display` pads nothing.
pub(crate) fn ignores_width(ty: &Type) -> bool {
    let times = [Type::Timestamp, Type::NaiveTimestamp, NaiveTime::ty()];
    // Only newer versions of chrono pad a weekday.
    times.contains(ty)
        || has_offset(ty)
        || *ty == Weekday::ty() && format!("{:4}", Weekday::Mon).len() < 4
}

pub(super) fn write(value: &Value, format: &str) -> Expr {
    let (date, time) = (Date::of(value), Micros::local(value));
    let parts = StrftimeItems::new(format).map(|item| match item {
        Item::Literal(text) | Item::Space(text) => text.into(),
        Item::Numeric(field, pad) => number(value, &field, pad),
        Item::Fixed(Fixed::ShortMonthName) => {
            choice(&date.month().minus(1), months().map(|name| &name[..3]))
        }
        Item::Fixed(Fixed::LongMonthName) => choice(&date.month().minus(1), months()),
        Item::Fixed(Fixed::ShortWeekdayName) => weekday::numbered(&date.weekday()).pack(),
        Item::Fixed(Fixed::LongWeekdayName) => choice(&date.weekday(), weekday::LONG_NAMES),
        Item::Fixed(Fixed::LowerAmPm) => clock::hour(&time).below(12).select("am", "pm"),
        Item::Fixed(Fixed::UpperAmPm) => clock::hour(&time).below(12).select("AM", "PM"),
        Item::Fixed(Fixed::Nanosecond) => {
            let fits = |digits: u32| time.subsecond().modulo(10i64.pow(9 - digits)).equals(0);
            let arms = [
                (fits(0), "".into()),
                (fits(3), write(value, "%.3f")),
                (fits(6), write(value, "%.6f")),
            ];
            Expr::case(arms, write(value, "%.9f"))
        }
        Item::Fixed(Fixed::TimezoneName) if value.ty() == Type::Timestamp => "UTC".into(),
        // A time in a named zone has its abbreviation with it.
        Item::Fixed(Fixed::TimezoneName) if !matches!(part(value, 2), Value::Never) => {
            part(value, 2).expr()
        }
        Item::Fixed(Fixed::TimezoneName) => {
            let seconds = magnitude(&offset(value));
            let rest = Expr::concat([":".into(), padded(&seconds.modulo(60), 2, Pad::Zero)]);
            let rest = seconds.modulo(60).equals(0).select("", rest);
            Expr::concat([hours_and_minutes(value, 0, ":"), rest])
        }
        Item::Fixed(Fixed::TimezoneOffset) => hours_and_minutes(value, 30, ""),
        Item::Fixed(Fixed::TimezoneOffsetColon) => hours_and_minutes(value, 30, ":"),
        Item::Fixed(Fixed::RFC3339) => write(value, "%FT%T%.f%:z"),
        other => match fixed_fraction(&other) {
            Some((point, digits)) => {
                let fraction = time.subsecond().quotient(10i64.pow(9 - digits));
                Expr::concat([point.into(), padded(&fraction, digits as i32, Pad::Zero)])
            }
            None => Expr::invalid("a time format that the macro should have refused"),
        },
    });
    Expr::concat(parts).with_faults(time.whole.faults())
}

/// The point, if any, and the number of digits of a specifier such as `%.3f` or `%6f`.
pub(super) fn fixed_fraction(item: &Item<'_>) -> Option<(&'static str, u32)> {
    let mut all = [".", ""].into_iter().flat_map(|point| [3, 6, 9].map(|digits| (point, digits)));
    // chrono's items for the forms without a point are private, so compare with parsed ones.
    all.find(|(point, digits)| {
        StrftimeItems::new(&format!("%{point}{digits}f")).next().as_ref() == Some(item)
    })
}

pub(super) fn months() -> impl Iterator<Item = &'static str> {
    std::iter::successors(Some(Month::January), |month| Some(month.succ()))
        .take(12)
        .map(|month| month.name())
}

fn choice<'a>(index: &Expr, names: impl IntoIterator<Item = &'a str>) -> Expr {
    Expr::case(
        names
            .into_iter()
            .zip(0..)
            .map(|(name, place)| (index.equals(Expr::long(place)), name.into())),
        "".into(),
    )
}

fn number(value: &Value, field: &Numeric, pad: Pad) -> Expr {
    let (date, time) = (Date::of(value), Micros::local(value));
    let from_sunday = || date.weekday().plus(1).modulo(7);
    let week = |elapsed: Expr| date.ordinal().plus(6).minus(elapsed).quotient(7);
    let (number, width) = match field {
        Numeric::Year => return year(&date.year(), pad),
        Numeric::IsoYear => return year(&date.iso_year(), pad),
        Numeric::Timestamp => {
            return signed(&Micros::of(value).whole.floor_quotient(SECOND), "", 9, pad);
        }
        Numeric::YearMod100 => (date.year().modulo(100), 2),
        Numeric::IsoYearMod100 => (date.iso_year().modulo(100), 2),
        Numeric::Month => (date.month(), 2),
        Numeric::Day => (date.day(), 2),
        Numeric::WeekFromSun => (week(from_sunday()), 2),
        Numeric::WeekFromMon => (week(date.weekday()), 2),
        Numeric::IsoWeek => (date.iso_week(), 2),
        Numeric::NumDaysFromSun => (from_sunday(), 1),
        Numeric::WeekdayFromMon => (date.weekday().plus(1), 1),
        Numeric::Ordinal => (date.ordinal(), 3),
        Numeric::Hour => (clock::hour(&time), 2),
        Numeric::Hour12 => (clock::hour12(&clock::hour(&time)), 2),
        Numeric::Minute => (clock::minute(&time), 2),
        Numeric::Second => (clock::second(&time), 2),
        Numeric::Nanosecond => (time.subsecond(), 9),
        // `%q`, which older versions of chrono have no name for.
        _ => (date.month().plus(2).quotient(3), 1),
    };
    padded(&number, width, pad)
}

fn year(year: &Expr, pad: Pad) -> Expr {
    between(year, (0, 9999)).select(padded(year, 4, pad), signed(year, "+", 5, pad))
}

fn signed(number: &Expr, plus: &str, width: i32, pad: Pad) -> Expr {
    let digits = magnitude(number);
    let with = |sign: &str| match pad {
        Pad::Zero => Expr::concat([
            sign.into(),
            at_least(&digits.cast(SqlType::String), width - sign.len() as i32, "0"),
        ]),
        Pad::Space => {
            at_least(&Expr::concat([sign.into(), digits.cast(SqlType::String)]), width, " ")
        }
        Pad::None => Expr::concat([sign.into(), digits.cast(SqlType::String)]),
    };
    number.below(0).select(with("-"), with(plus))
}

/// Pads the text on the left to `width`. `lpad` alone would truncate a longer text.
fn at_least(text: &Expr, width: i32, fill: &str) -> Expr {
    let is_short = sql!(length(text) -> SqlType::Int).below(width);
    is_short.select(sql!(lpad(text, width, fill) -> SqlType::String), text)
}

/// A number that is not negative, and has `width` digits at most.
fn padded(number: &Expr, width: i32, pad: Pad) -> Expr {
    let size = width as usize;
    match (number.as_integer(), pad) {
        (Some(value), Pad::Zero) => {
            Expr::from(&*format!("{value:0size$}")).with_faults(number.faults())
        }
        (_, Pad::None) => number.cast(SqlType::String),
        _ => {
            let fill = if pad == Pad::Zero { "0" } else { " " };
            sql!(lpad(number.cast(SqlType::String), width, fill) -> SqlType::String)
        }
    }
}

fn magnitude(number: &Expr) -> Expr {
    number.below(0).select(Expr::long(0).minus(number), number)
}

/// The seconds east of UTC.
fn offset(value: &Value) -> Expr {
    match part(value, 1) {
        Value::Never => 0.into(),
        offset => offset.expr(),
    }
}

/// The offset as hours and minutes. `rounding` seconds are added before truncating to minutes.
fn hours_and_minutes(value: &Value, rounding: i32, colon: &str) -> Expr {
    let offset = offset(value);
    let minutes = magnitude(&offset).plus(rounding).quotient(60);
    // Only older versions of chrono round up to 24:00.
    let widest =
        FixedOffset::east_opt(86_399).map(|zone| DateTime::UNIX_EPOCH.with_timezone(&zone));
    let stops = widest.is_some_and(|time| time.to_rfc3339().ends_with("59"));
    let minutes = minutes.equals(24 * 60).and(stops).select(24 * 60 - 1, &minutes);
    let [hours, minutes] =
        [minutes.quotient(60), minutes.modulo(60)].map(|part| padded(&part, 2, Pad::Zero));
    Expr::concat([offset.below(0).select("-", "+"), hours, colon.into(), minutes])
}
