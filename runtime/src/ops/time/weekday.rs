//! `Weekday` and `NaiveWeek`.

use chrono::{NaiveDate, NaiveWeek, Weekday};

use super::calendar::{Date, date_value};
use super::in_range;
use super::types::part;
use super::{between, expect};
use crate::check::{Builtin, Described, ExactClone, ExactEq, Key, capture, grant, methods, plain};
use crate::expr::Expr;
use crate::sql;
use crate::types::{Datum, Int, SqlType, Type, WEEKDAYS};
use crate::value::Value;

pub(super) const LONG_NAMES: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

plain! { Weekday = Type::names(&WEEKDAYS); }
capture! { Weekday = |day| Datum::Variant(day.num_days_from_monday() as usize, Vec::new()); }
grant!(ExactEq: Weekday);
grant!(ExactClone: Weekday);
grant!(Key: Weekday);
grant!(Builtin: Weekday);

methods! {
    arguments = in_range;
    impl[] Weekday {
        "num_days_from_monday" => |call, day| call.scalar(number(&day));
        "number_from_monday" => |call, day| call.scalar(number(&day).plus(1));
        "num_days_from_sunday" => |call, day| call.scalar(number(&day).plus(1).modulo(7));
        "number_from_sunday" => |call, day| call.scalar(number(&day).plus(1).modulo(7).plus(1));
        "days_since" => |call, day, start| call.scalar(number(&day).minus(number(&start)).modulo(7));
        "succ" => |_, day| numbered(&number(&day).plus(1).modulo(7));
        "pred" => |_, day| numbered(&number(&day).plus(6).modulo(7));
    }
    impl[] NaiveDate {
        "week" => |call, date, start| {
            let elapsed = Date::of(&date).weekday().minus(number(&start)).modulo(7);
            Value::from_fields(&call.output, vec![date, Value::int(Int::U32, elapsed)])
        };
    }
    impl[] NaiveWeek {
        "checked_first_day" => |_, week| day_of(&week, 0);
        "checked_last_day" => |_, week| day_of(&week, 6);
        "first_day" => |call, week| expect(call, &day_of(&week, 0), "first weekday out of range for `NaiveDate`");
        "last_day" => |call, week| expect(call, &day_of(&week, 6), "last weekday out of range for `NaiveDate`");
    }
}

fn day_of(week: &Value, index: i32) -> Value {
    let days = part(week, 0).expr().days().minus(part(week, 1).expr()).plus(index);
    date_value(&days).some_if(between(&days, Expr::DATES))
}

/// The weekday that is this many days after Monday.
pub(super) fn numbered(number: &Expr) -> Value {
    Value::unpack(&Weekday::ty(), &name(&number.cast(SqlType::Long)))
}

fn name(number: &Expr) -> Expr {
    if let Some(name) = number.as_integer().and_then(|number| WEEKDAYS.get(number as usize)) {
        return Expr::from(*name).with_faults(number.faults());
    }
    let start = number.times(3).plus(1).try_cast(SqlType::Int);
    sql!(substring(WEEKDAYS.concat().as_str(), start, 3) -> SqlType::String)
}

/// The days since Monday.
pub(super) fn number(day: &Value) -> Expr {
    let tag = day.expr();
    tag.preimage("substring", &[SqlType::Long], name).unwrap_or_else(|| {
        let arms =
            WEEKDAYS.iter().zip(0..6).map(|(name, number)| (tag.equals(*name), number.into()));
        Expr::case(arms, 6.into())
    })
}
