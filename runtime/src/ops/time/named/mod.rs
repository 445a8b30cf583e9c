//! chrono-tz's zones. A zone is captured, and its table of clock changes travels with the query.

mod steps;
mod table;

use chrono::{DateTime, Offset};
use chrono_tz::Tz;
use table::{Table, Zone};

use super::SECOND;
use super::clock::time_of_day;
use super::format::{HasFormat, formatted};
use super::micros::Micros;
use super::types::{Dated, INSTANT, Timed, Zoned, part};
use super::zone::KnownZone;
use crate::check::{Described, ExactClone, ExactEq, capture, grant, methods, plain};
use crate::expr::Expr;
use crate::ops::text::display::Displayed;
use crate::program::{Context, Handle};
use crate::types::{Int, Type};
use crate::value::Value;

const KIND: &str = "\0time zone";

plain! {
    Tz = Handle::ty(KIND);
    // It lets the parsing of a zone's name get as far as its own refusal.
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
    impl[] Tz {
        "name" => |call, zone| call.with_handle(&zone, |_, zone: &Zone| Value::text(zone.tz.name()));
    }
    impl[] DateTime<Tz> {
        "timezone" => |_, time| part(&time, 3).clone().with_faults(&time.faults());
        "time" => |call, time| time_of_day(call, &time);
        "format" where HasFormat<Self> => |call, time, format| formatted(call, &time, &format);
    }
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
    let second = Micros::of(instant).whole.floor_quotient(SECOND);
    let offset = match offset {
        Some(offset) => Value::int(Int::I32, offset),
        None => look_up(context, zone, |table| Value::int(Int::I32, table.offset(&second))),
    };
    let abbreviation = look_up(context, zone, |table| Value::text(table.abbreviation(&second)));
    let ty = DateTime::<Tz>::ty();
    let fields = vec![instant.clone(), offset, abbreviation, zone.clone()];
    Value::from_fields(&ty, fields).completed(&ty)
}

/// Whether the zone's clocks ever show this time, and the offsets at the first and the last time.
pub(super) fn offsets_on_clock(
    context: &mut Context,
    zone: &Value,
    local: &Micros,
) -> (Expr, [Expr; 2]) {
    let second = local.whole.floor_quotient(SECOND);
    let found = look_up(context, zone, |table| {
        let (is_shown, offsets) = table.offsets_on_clock(&second);
        let [first, last] = offsets.map(|offset| Value::int(Int::I32, offset));
        Value::tuple([Value::bool(is_shown), first, last])
    });
    let found = found.completed(&<(bool, i32, i32)>::ty());
    (part(&found, 0).expr(), [1, 2].map(|index| part(&found, index).expr()))
}

fn look_up(context: &mut Context, zone: &Value, ask: impl Fn(&Table) -> Value) -> Value {
    context.with_handle(zone, |_, zone: &Zone| ask(zone.table()))
}
