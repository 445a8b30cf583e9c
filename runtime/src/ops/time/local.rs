//! Converts a local time in a zone to an instant. Around a clock change there may be none or two.

use chrono::{LocalResult, NaiveDateTime};

use super::SECOND;
use super::calendar::from_ymd;
use super::clock::since_midnight;
use super::in_range;
use super::micros::Micros;
use super::zone::{IsKnownZone, KnownZone, in_zone, offsets_on_clock};
use crate::check::{Describe, describe, described, methods};
use crate::expr::Expr;
use crate::program::Call;
use crate::types::{Enum, Type, Variant};
use crate::value::Value;

describe! { @[T: Describe] LocalResult<T> as LocalResult<T::As>; }
described! { @[T] LocalResult<T> = local_result(&T::ty()); }

methods! {
    arguments = in_range;
    impl[Z: KnownZone] Z {
        "from_local_datetime" => |call, zone, time| on_clock(call, &zone, &Micros::of(&time), &true.into());
        "with_ymd_and_hms" => |call, zone, year, month, day, hour, minute, second| {
            let (is_date, date) = from_ymd(&year.expr(), &month.expr(), &day.expr()).option();
            let (elapsed, is_time) = since_midnight([&hour.expr(), &minute.expr(), &second.expr()]);
            on_clock(call, &zone, &Micros::of(&date).plus(&elapsed.into()), &is_date.and(is_time))
        };
    }
    impl[] NaiveDateTime {
        "and_local_timezone" [Z](Self, Z) where IsKnownZone<Z> => |call, time, zone| on_clock(call, &zone, &Micros::of(&time), &true.into());
    }
    impl[T] LocalResult<T> {
        "single" => |_, time| Mapped::of(&time).single();
        "earliest" => |call, time| Mapped::of(&time).either(call, 0);
        "latest" => |call, time| Mapped::of(&time).either(call, 1);
        "unwrap" => |call, time| {
            let time = Mapped::of(&time);
            let none = call.panic_if(&time.is("None"), "No such local time");
            let two = call.panic_if(&time.is("Ambiguous"), "Ambiguous local time, ranging from {…}");
            time.single().option().1.with_faults(&none.union(&two))
        };
    }
}

fn local_result(time: &Type) -> Type {
    let variant = |name, count| {
        let fields = Type::tuple(std::iter::repeat_n(time.clone(), count)).columns();
        Variant { name, tag: name, fields }
    };
    let variants = vec![variant("Single", 1), variant("Ambiguous", 2), variant("None", 0)];
    Type::Enum(Enum::new(variants).into())
}

/// The call's `LocalResult`, from an `Option` of an instant.
pub(super) fn unambiguous(call: &mut Call<'_>, zone: &Value, instant: &Value) -> Value {
    let (exists, instant) = instant.option();
    let time = call.under(&exists, |cx| in_zone(cx, &instant, zone, None));
    mapped(call, &exists, &false.into(), [time.clone(), time])
}

/// The call's `LocalResult` for a time on the zone's clocks, if that `is_valid`.
pub(super) fn on_clock(
    call: &mut Call<'_>,
    zone: &Value,
    local: &Micros,
    is_valid: &Expr,
) -> Value {
    let (is_shown, offsets) = offsets_on_clock(call, zone, local);
    let instants = offsets.each_ref().map(|offset| local.minus(&offset.times(SECOND).into()));
    let is_in_range =
        if offsets[0].as_integer() == Some(0) { true.into() } else { instants[0].is_time() };
    let exists = Expr::all([is_valid.clone(), is_shown, is_in_range]);
    let times = call.under(&exists, |cx| {
        [0, 1].map(|index| {
            let instant = instants[index].value(cx, &Type::Timestamp);
            in_zone(cx, &instant, zone, Some(&offsets[index]))
        })
    });
    let is_twice =
        Expr::from(offsets[0].id() != offsets[1].id()).and(offsets[0].equals(&offsets[1]).not());
    mapped(call, &exists, &is_twice, times)
}

fn mapped(call: &Call<'_>, exists: &Expr, is_twice: &Expr, times: [Value; 2]) -> Value {
    let Type::Enum(shape) = &call.output else {
        return Value::invalid("a LocalResult that is no enum");
    };
    let tag = match is_twice.as_bool() {
        Some(false) => exists.select("Single", "None"),
        _ => Expr::case(
            [(exists.not(), "None".into()), (is_twice.clone(), "Ambiguous".into())],
            "Single".into(),
        ),
    };
    Value::Enum(shape.clone(), tag, vec![vec![times[0].clone()], times.into(), Vec::new()])
}

/// A `LocalResult`, taken apart.
struct Mapped {
    tag: Expr,
    only: Value,
    both: Vec<Value>,
}

impl Mapped {
    fn of(value: &Value) -> Self {
        match value {
            Value::Enum(_, tag, times) => {
                Self { tag: tag.clone(), only: times[0][0].clone(), both: times[1].clone() }
            }
            _ => Self { tag: "None".into(), only: Value::Never, both: vec![Value::Never; 2] },
        }
    }

    fn is(&self, variant: &str) -> Expr {
        self.tag.equals(variant)
    }

    fn single(&self) -> Value {
        self.only.clone().some_if(self.is("Single"))
    }

    fn either(&self, call: &mut Call<'_>, index: usize) -> Value {
        let ids = |time: &Value| Vec::from_iter(time.exprs().iter().map(Expr::id));
        // A branch would lose the time's nanoseconds, so avoid it if both sides are the same.
        let time = match ids(&self.only) == ids(&self.both[index]) {
            true => self.only.clone(),
            false => call.select(&self.is("Single"), self.only.clone(), self.both[index].clone()),
        };
        time.some_if(self.is("None").not())
    }
}
