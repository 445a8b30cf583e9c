//! Instants: their counts since 1970, their zones, and the clock that a closure must not read.

use chrono::{DateTime, FixedOffset, Local, NaiveDateTime, Utc};

use super::calendar::Date;
use super::clock::with_nanos;
use super::delta::nanoseconds;
use super::in_range;
use super::local::unambiguous;
use super::micros::Micros;
#[cfg(feature = "chrono-tz")]
use super::named;
use super::types::{Zoned, part};
use super::{SECOND, between};
use crate::check::{Described, capture, grant, methods, plain, requirement};
use crate::expr::Expr;
use crate::program::Context;
use crate::types::{Datum, Int, Type};
use crate::value::Value;

plain! {
    Utc = Type::tuple([]);
    Local = Type::tuple([]);
    FixedOffset = Type::marked("\0offset", i32::ty());
}

capture! {
    Utc = |_| Datum::Many(Vec::new());
    Local = |_| Datum::Many(Vec::new());
    FixedOffset = |offset| Datum::Many(vec![Datum::Integer(offset.local_minus_utc().into())]);
}

requirement! {
    /// No type implements this, so `now()` inside a closure is always refused.
    Repeatable as IsRepeatable:
    "`now()` would run once for the whole query, where Rust runs it once for each row",
    "this reads the clock",
    "bind it with `let` outside the closure: `let now = Utc::now().trunc_subsecs(6);`, since a column holds microseconds",
}

requirement! {
    /// A time zone whose offsets can be sent to the engine.
    KnownZone as IsKnownZone:
    "Colure cannot convert a time to the zone `{Self}`",
    "the engine has its own idea of the local zone, and its own table of clock changes",
    "use `Utc`, a `FixedOffset`, or with Colure's feature `chrono-tz` a named zone such as `chrono_tz::Europe::Oslo`",
}
grant!(KnownZone: Utc, FixedOffset);

methods! {
    arguments = in_range;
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
        "with_timezone" [Z](T, Z) where IsKnownZone<Z> => |call, time, zone| in_zone(call, part(&time, 0), &zone, None);
    }
    impl[] NaiveDateTime {
        "and_utc" => |call, time| Micros::of(&time).value(call, &Type::Timestamp);
    }
    // For `DateTime::from_…`, the macro uses the result's type as the owner.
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
    impl[Z: KnownZone] Z {
        "from_utc_datetime" => |call, zone, time| {
            let instant = Micros::of(&time).value(call, &Type::Timestamp);
            in_zone(call, &instant, &zone, None)
        };
        "timestamp_opt" => |call, zone, seconds, nanos| {
            let instant = from_seconds(call, &seconds.expr(), &nanos.expr());
            unambiguous(call, &zone, &instant)
        };
        "timestamp_millis_opt" => |call, zone, millis| {
            let instant = from_count(call, &millis.expr(), 1000);
            unambiguous(call, &zone, &instant)
        };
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

/// The instant as a `DateTime` of the zone. An `offset` is given if the time came from the zone's
/// clock.
pub(super) fn in_zone(
    context: &mut Context,
    instant: &Value,
    zone: &Value,
    offset: Option<&Expr>,
) -> Value {
    let zoned = match part(zone, 0) {
        Value::Never => return instant.clone(),
        #[cfg(feature = "chrono-tz")]
        _ if named::is_named(zone) => named::in_zone(context, instant, zone, offset),
        fixed => {
            Value::from_fields(&DateTime::<FixedOffset>::ty(), vec![instant.clone(), fixed.clone()])
        }
    };
    if offset.is_some() {
        return zoned;
    }
    let outside = Micros::local(&zoned).is_time().not();
    zoned
        .with_faults(&context.unheld(&outside, "a local time is past the range of `NaiveDateTime`"))
}

/// Whether this local time exists in the zone, and the offsets of its earliest and latest instant.
#[cfg_attr(not(feature = "chrono-tz"), expect(unused_variables))]
pub(super) fn offsets_on_clock(
    context: &mut Context,
    zone: &Value,
    local: &Micros,
) -> (Expr, [Expr; 2]) {
    let offset = match part(zone, 0) {
        Value::Never => 0.into(),
        #[cfg(feature = "chrono-tz")]
        _ if named::is_named(zone) => return named::offsets_on_clock(context, zone, local),
        fixed => fixed.expr(),
    };
    (true.into(), [offset.clone(), offset])
}
