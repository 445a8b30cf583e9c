//! Moving a date or a time, and the distance between two.

use chrono::{DateTime, Days, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

use super::calendar::{Date, YEARS, date_value, moved};
use super::delta::held;
use super::in_range;
use super::micros::{Micros, sum};
use super::types::part;
use super::{DAY, between, expect};
use crate::check::{Capture, methods};
use crate::expr::{Expr, Faults};
use crate::program::{Call, Context};
use crate::pushdown::pushable;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

methods! {
    arguments = in_range;
    impl[] NaiveDate | NaiveDateTime | DateTime<Utc> {
        "checked_add_signed" => |call, time, delta| by_delta(call, &time, &delta, 1);
        "checked_sub_signed" => |call, time, delta| by_delta(call, &time, &delta, -1);
        "checked_add_days" => |call, time, days| by_days(call, &time, &days, 1);
        "checked_sub_days" => |call, time, days| by_days(call, &time, &days, -1);
        "checked_add_months" => |call, time, months| by_months(call, &time, &months, 1);
        "checked_sub_months" => |call, time, months| by_months(call, &time, &months, -1);
        "+" [](Self, TimeDelta) => |call, time, delta| or_panic(call, by_delta, &time, &delta, "+ TimeDelta` overflowed");
        "-" [](Self, TimeDelta) => |call, time, delta| or_panic(call, by_delta, &time, &delta, "- TimeDelta` overflowed");
        "+" [](Self, Days) => |call, time, days| or_panic(call, by_days, &time, &days, "+ Days` out of range");
        "-" [](Self, Days) => |call, time, days| or_panic(call, by_days, &time, &days, "- Days` out of range");
        "+" [](Self, Months) => |call, time, months| or_panic(call, by_months, &time, &months, "+ Months` out of range");
        "-" [](Self, Months) => |call, time, months| or_panic(call, by_months, &time, &months, "- Months` out of range");
    }
    impl[] NaiveDate | NaiveDateTime | DateTime<Utc> | NaiveTime {
        "-" | "signed_duration_since" [](Self, Self) => |call, end, start| distance(call, &end, &start);
    }
    impl[] NaiveTime {
        "+" [](Self, TimeDelta) => |call, time, delta| around_clock(call, &time, &Micros::of(&delta).modulo(DAY));
        "-" [](Self, TimeDelta) => |call, time, delta| around_clock(call, &time, &Micros::of(&delta).modulo(DAY).negated());
    }
    impl[] NaiveDate {
        "succ_opt" => |_, date| add_days(&date.expr(), &1.into());
        "pred_opt" => |_, date| add_days(&date.expr(), &(-1).into());
    }
    impl[] Days | Months {
        "new" => |call, count| Value::from_fields(&call.output, vec![count]);
    }
    impl[] Months {
        "as_u32" => |_, months| part(&months, 0).clone();
    }
}

type Shift = fn(&mut Context, &Value, &Value, i32) -> Value;

/// Applies `shift` as an operator, which panics on overflow. `ending` is the panic's message after
/// the type's name, and its first character gives the sign.
pub(super) fn or_panic(
    call: &mut Call<'_>,
    shift: Shift,
    time: &Value,
    amount: &Value,
    ending: &str,
) -> Value {
    let owner = match time.ty() {
        Type::Date => "NaiveDate",
        Type::Timestamp => "DateTime",
        _ => "NaiveDateTime",
    };
    let shifted = shift(call, time, amount, if ending.starts_with('+') { 1 } else { -1 });
    expect(call, &shifted, &format!("`{owner} {ending}"))
}

fn signed(count: &Expr, sign: i32) -> Expr {
    if sign > 0 { count.clone() } else { Expr::long(0).minus(count) }
}

/// Whether `count` stays in the range when it moves by `step`. A constant step gives a plain
/// comparison, which a scan can use.
fn stays(count: &Expr, step: &Expr, (least, greatest): (i128, i128)) -> Expr {
    let stays = match step.as_integer() {
        Some(step @ 0..) => count.at_most(Expr::long(greatest - step)),
        Some(step) => count.at_least(Expr::long(least - step)),
        None => between(&count.plus(step), (least, greatest)).is_true(),
    };
    pushable(&stays).with_faults(step.faults())
}

fn add_days(date: &Expr, step: &Expr) -> Value {
    date_value(&sum(&date.days(), step)).some_if(stays(&date.days(), step, Expr::DATES))
}

fn add_micros(context: &mut Context, time: &Value, step: &Micros) -> Value {
    let start = Micros::of(time);
    let step = Micros::carrying(&step.whole, &sum(&start.nanos, &step.nanos));
    let valid = stays(&start.whole, &step.whole, Expr::TIMES);
    Micros { whole: sum(&start.whole, &step.whole), ..step }.some_if(context, &time.ty(), &valid)
}

pub(super) fn by_delta(context: &mut Context, time: &Value, delta: &Value, sign: i32) -> Value {
    let delta = Micros::of(delta);
    match time {
        Value::Scalar(Type::Date, date) => {
            add_days(date, &signed(&delta.truncated().quotient(DAY), sign))
        }
        _ => add_micros(context, time, &if sign > 0 { delta } else { delta.negated() }),
    }
}

fn by_days(context: &mut Context, time: &Value, days: &Value, sign: i32) -> Value {
    let step = signed(&part(days, 0).expr(), sign);
    match step.as_integer().filter(|days| days.abs() < Expr::DATES.1) {
        Some(_) if time.ty() != Type::Date => add_micros(context, time, &step.times(DAY).into()),
        _ => moved(context, time, |date| add_days(&date.0, &step)),
    }
}

fn by_months(context: &mut Context, time: &Value, months: &Value, sign: i32) -> Value {
    let step = signed(&part(months, 0).expr(), sign);
    if let Some((date, count)) = Date::of(time).constant().zip(step.as_integer()) {
        let count = Months::new(count.unsigned_abs() as u32);
        let end =
            if sign > 0 { date.checked_add_months(count) } else { date.checked_sub_months(count) };
        let end = context.constant(&end.datum(), &Type::Option(Type::Date.into()));
        return moved(context, time, |date| end.clone().with_faults(&Faults::of([&date.0, &step])));
    }
    moved(context, time, |date| {
        let month = date.year().times(12).plus(date.month());
        let valid = stays(&month, &step, (YEARS.0 * 12 + 1, YEARS.1 * 12 + 12));
        let step = step.try_cast(SqlType::Int).only_if(&valid);
        Value::Scalar(Type::Date, sql!(add_months(date.safe(), step) -> SqlType::Date))
            .some_if(valid)
    })
}

fn around_clock(call: &mut Call<'_>, time: &Value, step: &Micros) -> Value {
    Micros::of(time).plus(step).modulo(DAY).value(call, &time.ty())
}

pub(super) fn distance(context: &mut Context, end: &Value, start: &Value) -> Value {
    let (a, b) = (Micros::of(end), Micros::of(start));
    let distance = match end.ty() {
        Type::Date => end.expr().days().minus(start.expr().days()).times(DAY).into(),
        _ => a.minus(&b),
    };
    // The distance from a constant near the present to any time in chrono's range cannot overflow.
    // Leaving out the check lets a filter be pushed down.
    let margin = i128::from(i64::MAX) + Expr::TIMES.0;
    match [a, b]
        .iter()
        .any(|time| time.whole.as_integer().is_some_and(|micros| micros.abs() < margin))
    {
        true => distance.value(context, &Type::TimeDelta),
        false => held(context, &distance),
    }
}
