//! chrono-tz's zones. A zone is captured, and its table of clock changes travels with the query.

mod steps;
mod table;

use chrono::{DateTime, Offset, TimeDelta};
use chrono_tz::Tz;
use table::{Transitions, Zone};

use super::SECOND;
use super::calendar::Date;
use super::clock::time_of_day;
use super::format::{HasFormat, formatted};
use super::in_range;
use super::local::on_clock;
use super::micros::Micros;
use super::shift::{by_delta, distance, or_panic};
use super::types::{Dated, INSTANT, Timed, Zoned, part};
use super::zone::KnownZone;
use crate::check::{Described, ExactClone, ExactEq, capture, grant, methods, plain};
use crate::expr::Expr;
use crate::ops::text::display::Displayed;
use crate::program::{Call, Context};
use crate::types::{Handle, Int, Type};
use crate::value::Value;

const KIND: &str = "\0time zone";

plain! {
    Tz = Handle::ty(KIND);
    // Described only so that parsing a zone's name reports its own refusal, and not one about an
    // unsupported type.
    chrono_tz::ParseError = Type::Transient("error");
    DateTime<Tz> = Type::record([
        (INSTANT, Type::Timestamp),
        ("offset", i32::ty()),
        ("abbreviation", Type::String),
        ("zone", Tz::ty()),
    ]);
}

capture! {
    Tz = |tz| Handle::datum(KIND, Zone::of(*tz));
    DateTime<Tz> = |time| {
        let offset = time.offset();
        (time.naive_utc(), offset.fix().local_minus_utc(), offset.to_string(), time.timezone()).datum()
    };
}

grant!(KnownZone: Tz);
grant!(ExactEq: Tz);
grant!(ExactClone: Tz, DateTime<Tz>);
grant!(Dated: DateTime<Tz>);
grant!(Timed: DateTime<Tz>);
grant!(Zoned: DateTime<Tz>);
grant!(Displayed: DateTime<Tz>);

methods! {
    arguments = in_range;
    impl[] Tz {
        "name" => |call, zone| call.with_handle(&zone, |_, zone: &Zone| Value::text(zone.tz.name()));
    }
    impl[] DateTime<Tz> {
        "timezone" => |_, time| part(&time, 3).clone().with_faults(&time.faults());
        "time" => |call, time| time_of_day(call, &time);
        "format" where HasFormat<Self> => |call, time, format| formatted(call, &time, &format);
        "+" [](Self, TimeDelta) => |call, time, delta| shifted(call, &time, &delta, "+ TimeDelta` overflowed");
        "-" [](Self, TimeDelta) => |call, time, delta| shifted(call, &time, &delta, "- TimeDelta` overflowed");
        "-" | "signed_duration_since" [](Self, Self) => |call, end, start| distance(call, part(&end, 0), part(&start, 0));
        "with_time" => |call, time, of_day| {
            let midnight = Micros::of(&Value::Scalar(Type::Date, Date::of(&time).0));
            on_clock(call, part(&time, 3), &midnight.plus(&Micros::of(&of_day)), &true.into())
        };
    }
}

fn shifted(call: &mut Call<'_>, time: &Value, delta: &Value, ending: &str) -> Value {
    let instant = or_panic(call, by_delta, part(time, 0), delta, ending);
    super::zone::in_zone(call, &instant, part(time, 3), None)
}

pub(super) fn is_named(zone: &Value) -> bool {
    zone.ty() == Tz::ty()
}

/// The instant as a `DateTime<Tz>`. Its offset is looked up unless it is given.
pub(super) fn in_zone(
    context: &mut Context,
    instant: &Value,
    zone: &Value,
    offset: Option<&Expr>,
) -> Value {
    let (engine, second) = (context.engine, Micros::of(instant).whole.floor_quotient(SECOND));
    let offset = match offset {
        Some(offset) => Value::int(Int::I32, offset),
        None => look_up(context, zone, |table| Value::int(Int::I32, table.offset(engine, &second))),
    };
    let abbreviation =
        look_up(context, zone, |table| Value::text(table.abbreviation(engine, &second)));
    let ty = DateTime::<Tz>::ty();
    let fields = vec![instant.clone(), offset, abbreviation, zone.clone()];
    Value::from_fields(&ty, fields).completed(&ty)
}

/// Whether this local time exists in the zone, and the offsets of its earliest and latest instant.
pub(super) fn offsets_on_clock(
    context: &mut Context,
    zone: &Value,
    local: &Micros,
) -> (Expr, [Expr; 2]) {
    let (engine, second) = (context.engine, local.whole.floor_quotient(SECOND));
    let found = look_up(context, zone, |table| {
        let (is_shown, offsets) = table.offsets_on_clock(engine, &second);
        let [first, last] = offsets.map(|offset| Value::int(Int::I32, offset));
        Value::tuple([Value::bool(is_shown), first, last])
    });
    let found = found.completed(&<(bool, i32, i32)>::ty());
    (part(&found, 0).expr(), [1, 2].map(|index| part(&found, index).expr()))
}

fn look_up(context: &mut Context, zone: &Value, ask: impl Fn(&Transitions) -> Value) -> Value {
    context.with_handle(zone, |_, zone: &Zone| ask(zone.table()))
}
