//! The time of day, and times from their parts.

use chrono::{DateTime, FixedOffset, Local, NaiveDate, NaiveDateTime, NaiveTime, Utc};

use super::calendar::Date;
use super::in_range;
use super::micros::{Micros, sum};
use super::types::Timed;
use super::{DAY, HOUR, MINUTE, SECOND, between};
use crate::check::{Described, methods};
use crate::expr::Expr;
use crate::program::{Call, Context};
use crate::types::{Int, Type};
use crate::value::Value;

methods! {
    arguments = in_range;
    impl[T: Timed] T {
        "hour" => |call, time| call.scalar(hour(&Micros::local(&time)));
        "minute" => |call, time| call.scalar(minute(&Micros::local(&time)));
        "second" => |call, time| call.scalar(second(&Micros::local(&time)));
        "nanosecond" => |call, time| call.scalar(Micros::of(&time).subsecond());
        "num_seconds_from_midnight" => |call, time| call.scalar(field(&Micros::local(&time), SECOND, DAY));
        "hour12" => |_, time| {
            let hour = hour(&Micros::local(&time));
            Value::tuple([Value::bool(hour.at_least(12)), Value::int(Int::U32, hour12(&hour))])
        };
    }
    impl[] NaiveTime | NaiveDateTime | DateTime<Utc> {
        "with_hour" => |call, time, hour| with_field(call, &time, &hour.expr(), HOUR, DAY);
        "with_minute" => |call, time, minute| with_field(call, &time, &minute.expr(), MINUTE, HOUR);
        "with_second" => |call, time, second| with_field(call, &time, &second.expr(), SECOND, MINUTE);
        "with_nanosecond" => |call, time, nanos| {
            let second = Micros::of(&time).whole.floor_quotient(SECOND).times(SECOND);
            with_nanos(call, &time.ty(), &second, &nanos.expr(), &true.into(), &true.into())
        };
        "trunc_subsecs" => |call, time, digits| {
            let (micros, digits) = (Micros::of(&time), digits.expr());
            let arms = (0..9).map(|kept| (digits.equals(kept), 10i32.pow(9 - kept as u32).into()));
            let span = Expr::case(arms, 1.into());
            let kept = match span.as_integer().filter(|span| *span >= 1000) {
                Some(nanos) => {
                    let excess = micros.whole.modulo(nanos as i64 / 1000).with_faults(span.faults());
                    micros.whole.minus(excess).into()
                }
                None => micros.minus(&Micros::carrying(&0.into(), &micros.subsecond().remainder(span))),
            };
            kept.value(call, &time.ty())
        };
    }
    impl[] NaiveTime {
        "from_hms_opt" => |call, hour, minute, second| at(call, &0.into(), [hour, minute, second], &0.into());
        "from_hms_milli_opt" => |call, hour, minute, second, milli| at(call, &0.into(), [hour, minute, second], &milli.expr().times(1_000_000));
        "from_hms_micro_opt" => |call, hour, minute, second, micro| at(call, &0.into(), [hour, minute, second], &micro.expr().times(1000));
    }
    impl[] NaiveDate {
        "and_hms_opt" => |call, date, hour, minute, second| at(call, &Micros::of(&date).whole, [hour, minute, second], &0.into());
        "and_hms_milli_opt" => |call, date, hour, minute, second, milli| {
            at(call, &Micros::of(&date).whole, [hour, minute, second], &milli.expr().times(1_000_000))
        };
        "and_hms_micro_opt" => |call, date, hour, minute, second, micro| {
            at(call, &Micros::of(&date).whole, [hour, minute, second], &micro.expr().times(1000))
        };
        "and_time" => |call, date, time| on_date(call, &date, &time);
    }
    impl[] NaiveDateTime {
        "new" => |call, date, time| on_date(call, &date, &time);
        "date" => |call, time| call.scalar(Date::of(&time).0);
    }
    impl[] NaiveDateTime | DateTime<Utc> | DateTime<FixedOffset> | DateTime<Local> {
        "time" => |call, time| time_of_day(call, &time);
    }
}

pub(super) fn time_of_day(context: &mut Context, time: &Value) -> Value {
    Micros::local(time).modulo(DAY).value(context, &NaiveTime::ty())
}

/// The whole `unit`s since the start of the `period`.
fn field(time: &Micros, unit: i64, period: i64) -> Expr {
    time.whole.modulo(period).quotient(unit)
}

pub(super) fn hour(time: &Micros) -> Expr {
    field(time, HOUR, DAY)
}

pub(super) fn hour12(hour: &Expr) -> Expr {
    hour.plus(11).modulo(12).plus(1)
}

pub(super) fn minute(time: &Micros) -> Expr {
    field(time, MINUTE, HOUR)
}

pub(super) fn second(time: &Micros) -> Expr {
    field(time, SECOND, MINUTE)
}

fn with_field(context: &mut Context, time: &Value, new: &Expr, unit: i64, period: i64) -> Value {
    let micros = Micros::of(time);
    let step = new.minus(field(&micros, unit, period)).times(unit);
    micros.plus(&step.into()).some_if(context, &time.ty(), &new.below(period / unit))
}

fn on_date(context: &mut Context, date: &Value, time: &Value) -> Value {
    Micros::of(date).plus(&Micros::of(time)).value(context, &Type::NaiveTimestamp)
}

/// The microseconds since midnight, and whether a clock shows this time.
pub(super) fn since_midnight([hour, minute, second]: [&Expr; 3]) -> (Expr, Expr) {
    let seconds = hour.times(60).plus(minute).times(60).plus(second);
    let valid = Expr::all([hour.below(24), minute.below(60), second.below(60)]);
    (seconds.times(SECOND), valid)
}

/// The time of day after `midnight`, as the `Option` that the call returns.
fn at(call: &mut Call<'_>, midnight: &Expr, clock: [Value; 3], nanos: &Expr) -> Value {
    let [hour, minute, second] = clock.map(|part| part.expr());
    let (elapsed, valid) = since_midnight([&hour, &minute, &second]);
    let ty = call.output.inner();
    with_nanos(call, &ty, &sum(midnight, &elapsed), nanos, &valid, &second.equals(59))
}

/// The time `nanos` after the whole `second`, or `None` unless `valid`. Where `may_leap` holds,
/// chrono reads 10^9 or more nanoseconds as a leap second, which is a fault here.
pub(super) fn with_nanos(
    context: &mut Context,
    ty: &Type,
    second: &Expr,
    nanos: &Expr,
    valid: &Expr,
    may_leap: &Expr,
) -> Value {
    let leaps = Expr::all([valid.clone(), may_leap.clone(), between(nanos, LEAP_NANOS)]);
    let faults = context.unheld(&leaps, LEAP_SECOND);
    let valid = valid.and(nanos.below(1_000_000_000)).with_faults(&faults);
    Micros::carrying(second, nanos).some_if(context, ty, &valid)
}

const LEAP_NANOS: (i128, i128) = (1_000_000_000, 1_999_999_999);
pub(super) const LEAP_SECOND: &str = "a time is a leap second, which no column holds";
