//! Instants: their counts since 1970, their zones, and the clock that a closure must not read.

use chrono::{DateTime, FixedOffset, Local, LocalResult, NaiveDateTime, Utc};

use super::calendar::{Date, from_ymd};
use super::clock::{since_midnight, with_nanos};
use super::delta::nanoseconds;
use super::micros::Micros;
use super::types::{Zoned, part};
use super::{SECOND, between, expect};
use crate::check::{Described, capture, grant, methods, plain, requirement};
use crate::expr::Expr;
use crate::program::Context;
use crate::types::{Enum, Int, Type, Variant};
use crate::value::{Datum, Value};

plain! {
    Utc = Type::tuple([]);
    Local = Type::tuple([]);
    FixedOffset = Type::marked("\0offset", i32::ty());
    LocalResult<DateTime<Utc>> = mapped_time();
}

capture! {
    Utc = |_| Datum::Many(Vec::new());
    Local = |_| Datum::Many(Vec::new());
    FixedOffset = |offset| Datum::Many(vec![Datum::Integer(offset.local_minus_utc().into())]);
}

requirement! {
    /// Never met.
    Repeatable as IsRepeatable:
    "`now()` would run once for the whole query, where Rust runs it once for each row",
    "this reads the clock",
    "bind it with `let` outside the closure: `let now = Utc::now().trunc_subsecs(6);`, since a column holds microseconds",
}

requirement! {
    /// A time zone that is always the same distance from UTC.
    FixedZone as IsFixedZone:
    "Colure cannot convert a time to the zone `{Self}`",
    "the engine has its own idea of the local zone, and its own table of clock changes",
    "use `Utc` or a `FixedOffset`, or convert after `collect`",
}
grant!(FixedZone: Utc, FixedOffset);

methods! {
    impl[] Utc | Local {
        "now" where IsRepeatable<Self> => |_| Value::Never;
    }
    impl[T: Zoned] T {
        "timestamp" => |call, time| call.scalar(Micros::of(&time).whole.floor_quotient(SECOND));
        "timestamp_millis" => |call, time| call.scalar(Micros::of(&time).whole.floor_quotient(1000));
        "timestamp_micros" => |call, time| call.scalar(Micros::of(&time).whole);
        "timestamp_nanos_opt" => |_, time| Value::int(Int::I64, nanoseconds(&Micros::of(&time))).some_unless_null();
        "timestamp_subsec_millis" => |call, time| call.scalar(Micros::of(&time).whole.modulo(SECOND).quotient(1000));
        "timestamp_subsec_micros" => |call, time| call.scalar(Micros::of(&time).whole.modulo(SECOND));
        "timestamp_subsec_nanos" => |call, time| call.scalar(Micros::of(&time).subsecond());
        "date_naive" => |call, time| call.scalar(Date::of(&time).0);
        "naive_utc" => |call, time| Micros::of(&time).value(call, &Type::NaiveTimestamp);
        "naive_local" => |call, time| Micros::local(&time).value(call, &Type::NaiveTimestamp);
        "to_utc" => |_, time| part(&time, 0).clone();
        "with_timezone" [Z](T, Z) where IsFixedZone<Z> => |call, time, zone| match part(&zone, 0) {
            Value::Never => part(&time, 0).clone(),
            offset => {
                let zoned = Value::from_fields(&call.output, vec![part(&time, 0).clone(), offset.clone()]);
                let outside = Micros::local(&zoned).is_time().not();
                zoned.with_faults(&call.unheld(&outside, "a local time is past the range of `NaiveDateTime`"))
            }
        };
    }
    impl[] NaiveDateTime {
        "and_utc" => |call, time| Micros::of(&time).value(call, &Type::Timestamp);
    }
    // The macro takes the result's type for the owner of `DateTime::from_…`.
    impl[] Option<DateTime<Utc>> {
        "from_timestamp" => |call, seconds, nanos| from_seconds(call, &seconds.expr(), &nanos.expr());
        "from_timestamp_secs" => |call, seconds| from_count(call, &seconds.expr(), SECOND);
        "from_timestamp_millis" => |call, millis| from_count(call, &millis.expr(), 1000);
        "from_timestamp_micros" => |call, micros| from_count(call, &micros.expr(), 1);
    }
    impl[] DateTime<Utc> {
        "from_timestamp_nanos" => |call, nanos| Micros::carrying(&0.into(), &nanos.expr()).value(call, &Type::Timestamp);
        "from_naive_utc_and_offset" => |call, time| Micros::of(&time).value(call, &Type::Timestamp);
    }
    impl[] Utc {
        "from_utc_datetime" => |call, _, time| Micros::of(&time).value(call, &Type::Timestamp);
        "timestamp_opt" => |call, _, seconds, nanos| mapped(&from_seconds(call, &seconds.expr(), &nanos.expr()));
        "timestamp_millis_opt" => |call, _, millis| mapped(&from_count(call, &millis.expr(), 1000));
        "with_ymd_and_hms" => |call, _, year, month, day, hour, minute, second| {
            let (is_date, date) = from_ymd(&year.expr(), &month.expr(), &day.expr()).option();
            let (elapsed, is_time) = since_midnight([&hour.expr(), &minute.expr(), &second.expr()]);
            mapped(&Micros::of(&date).plus(&elapsed.into()).some_if(call, &Type::Timestamp, &is_date.and(is_time)))
        };
    }
    impl[] LocalResult<DateTime<Utc>> {
        "single" | "earliest" | "latest" => |_, time| single(&time);
        "unwrap" => |call, time| expect(call, &single(&time), "No such local time");
    }
    impl[] FixedOffset {
        "east_opt" => |_, seconds| offset(seconds.expr());
        "west_opt" => |_, seconds| offset(Expr::long(0).minus(seconds.expr()));
    }
}

/// The offsets that chrono takes, in seconds.
pub(super) const OFFSETS: (i128, i128) = (-86_399, 86_399);

fn offset(seconds: Expr) -> Value {
    let valid = between(&seconds, OFFSETS);
    Value::from_fields(&FixedOffset::ty(), vec![Value::int(Int::I32, seconds)]).some_if(valid)
}

fn is_count(count: &Expr, unit: i64) -> Expr {
    between(count, (Expr::TIMES.0 / i128::from(unit), Expr::TIMES.1 / i128::from(unit)))
}

fn from_count(context: &mut Context, count: &Expr, unit: i64) -> Value {
    Micros::from(count.times(unit)).some_if(context, &Type::Timestamp, &is_count(count, unit))
}

fn from_seconds(context: &mut Context, seconds: &Expr, nanos: &Expr) -> Value {
    let (valid, may_leap) = (is_count(seconds, SECOND), seconds.modulo(60).equals(59));
    with_nanos(context, &Type::Timestamp, &seconds.times(SECOND), nanos, &valid, &may_leap)
}

fn mapped_time() -> Type {
    let variant = |name, count| {
        let fields = Type::tuple(std::iter::repeat_n(Type::Timestamp, count)).columns();
        Variant { name, tag: name, fields }
    };
    let variants = vec![variant("Single", 1), variant("Ambiguous", 2), variant("None", 0)];
    Type::Enum(Enum::new(variants).into())
}

/// An `Option` as a `LocalResult`, which in UTC is never ambiguous.
fn mapped(option: &Value) -> Value {
    let (present, time) = option.option();
    match Value::variant(&mapped_time(), 0, vec![time]) {
        Value::Enum(shape, _, times) => Value::Enum(shape, present.select("Single", "None"), times),
        invalid => invalid,
    }
}

fn single(mapped: &Value) -> Value {
    match mapped {
        Value::Enum(_, tag, times) => times[0][0].clone().some_if(tag.equals("Single")),
        _ => Value::Never,
    }
}
