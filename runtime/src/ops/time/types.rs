//! chrono's types that exist only inside closures.

use chrono::{
    DateTime, Days, FixedOffset, IsoWeek, Local, Months, NaiveDate, NaiveDateTime, NaiveTime,
    NaiveWeek, Utc,
};

use crate::check::{ExactClone, capture, grant, plain, totally_ordered};
use crate::types::{Datum, Struct, Type};
use crate::value::Value;

/// The name of the first field of a time with an offset. The second field is the offset.
pub(super) const INSTANT: &str = "\0instant";

plain! {
    Days = Type::marked("\0days", u64::ty());
    Months = Type::marked("\0months", u32::ty());
    NaiveTime = Type::marked(Struct::TIME_OF_DAY, Type::String);
    IsoWeek = Type::record([("year", i32::ty()), ("week", u32::ty())]);
    NaiveWeek = Type::record([("day", Type::Date), ("elapsed", u32::ty())]);
    DateTime<FixedOffset> = Type::record([(INSTANT, Type::Timestamp), ("offset", i32::ty())]);
    // A local time can only be captured, and then has the fixed offset of that moment.
    DateTime<Local> = DateTime::<FixedOffset>::ty();
}

capture! {
    Days = |days| Datum::Many(vec![Datum::Integer(count(*days).into())]);
    Months = |months| Datum::Many(vec![Datum::Integer(months.as_u32().into())]);
    NaiveTime = |time| Datum::Many(vec![NaiveDate::default().and_time(*time).into()]);
    IsoWeek = |week| (week.year(), week.week()).datum();
    DateTime<FixedOffset> = |time| (time.naive_utc(), time.offset().local_minus_utc()).datum();
    DateTime<Local> = |time| time.fixed_offset().datum();
}

totally_ordered!(Days, Months, NaiveTime, IsoWeek);
grant!(ExactClone: DateTime<FixedOffset>);

/// The number inside a `Days`. chrono keeps it private, so this finds it by comparisons.
fn count(days: Days) -> u64 {
    let bits = (0..u64::BITS).rev().map(|bit| 1 << bit);
    bits.fold(0, |count, bit| if Days::new(count | bit) <= days { count | bit } else { count })
}

/// A type with chrono's `Datelike`.
#[diagnostic::on_unimplemented(
    message = "the format asks for a date, and `{Self}` has none",
    label = "chrono would panic when it writes this"
)]
pub trait Dated {}
grant!(Dated: NaiveDate, NaiveDateTime, DateTime<Utc>, DateTime<FixedOffset>, DateTime<Local>);

/// A type with chrono's `Timelike`.
#[diagnostic::on_unimplemented(
    message = "the format asks for a time of day, and `{Self}` has none",
    label = "chrono would panic when it writes this",
    note = "the month is `%m`, and `%M` is the minute"
)]
pub trait Timed {}
grant!(Timed: NaiveTime, NaiveDateTime, DateTime<Utc>, DateTime<FixedOffset>, DateTime<Local>);

/// An instant with its offset from UTC.
#[diagnostic::on_unimplemented(
    message = "the format asks for a time zone, and `{Self}` has none",
    label = "chrono would panic when it writes this",
    note = "`and_utc()` gives a `NaiveDateTime` one"
)]
pub trait Zoned {}
grant!(Zoned: DateTime<Utc>, DateTime<FixedOffset>, DateTime<Local>);

/// Whether the type is a `DateTime` in another zone than `Utc`.
pub(super) fn has_offset(ty: &Type) -> bool {
    matches!(ty, Type::Struct(shape) if shape.position(INSTANT).is_some())
}

/// The field of one of the types above, or a scalar itself.
pub(super) fn part(value: &Value, index: usize) -> &Value {
    match value {
        Value::Struct(_, fields) => fields.get(index).unwrap_or(&Value::Never),
        scalar if index == 0 => scalar,
        _ => &Value::Never,
    }
}
