//! The parts of a date, and dates from their parts.

use chrono::{DateTime, Datelike, IsoWeek, NaiveDate, NaiveDateTime, Utc};

use super::in_range;
use super::micros::{Micros, sum};
use super::types::{Dated, part};
use super::{DAY, between, weekday};
use crate::check::methods;
use crate::expr::{Expr, Faults};
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::Value;

pub(super) const YEARS: (i128, i128) = (-262_143, 262_142);
/// `num_days_from_ce` of 1970-01-01.
const EPOCH_DAY: i32 = 719_163;

methods! {
    arguments = in_range;
    impl[T: Dated] T {
        "year" => |call, time| call.scalar(Date::of(&time).year());
        "quarter" => |call, time| call.scalar(Date::of(&time).month().plus(2).quotient(3));
        "month" => |call, time| call.scalar(Date::of(&time).month());
        "month0" => |call, time| call.scalar(Date::of(&time).month().minus(1));
        "day" => |call, time| call.scalar(Date::of(&time).day());
        "day0" => |call, time| call.scalar(Date::of(&time).day().minus(1));
        "ordinal" => |call, time| call.scalar(Date::of(&time).ordinal());
        "ordinal0" => |call, time| call.scalar(Date::of(&time).ordinal().minus(1));
        "weekday" => |_, time| weekday::numbered(&Date::of(&time).weekday());
        "num_days_from_ce" => |call, time| call.scalar(Date::of(&time).safe().days().plus(EPOCH_DAY));
        "num_days_in_month" => |call, time| {
            let date = Date::of(&time);
            call.scalar(month_length(&date.year(), &date.month()))
        };
        "iso_week" => |call, time| {
            let date = Date::of(&time);
            let parts = [("year", date.iso_year()), ("week", date.iso_week())];
            Value::unpack(&call.output, &Expr::structure(parts))
        };
    }
    impl[] NaiveDate | NaiveDateTime | DateTime<Utc> {
        "with_year" => |call, time, year| {
            moved(call, &time, |date| from_ymd(&year.expr(), &date.month(), &date.day()))
        };
        "with_month" => |call, time, month| moved(call, &time, |date| date.with_month(&month.expr()));
        "with_month0" => |call, time, month| moved(call, &time, |date| date.with_month(&month.expr().plus(1)));
        "with_day" => |call, time, day| moved(call, &time, |date| date.with_day(&day.expr()));
        "with_day0" => |call, time, day| moved(call, &time, |date| date.with_day(&day.expr().plus(1)));
        "with_ordinal" => |call, time, day| moved(call, &time, |date| from_yo(&date.year(), &day.expr()));
        "with_ordinal0" => |call, time, day| moved(call, &time, |date| from_yo(&date.year(), &day.expr().plus(1)));
    }
    impl[] NaiveDate | DateTime<Utc> {
        "years_since" => |call, time, base| {
            let (own, other) = (Date::of(&time), Date::of(&base));
            let in_year = |date: &Date, time: &Value| {
                let days = date.month().times(32).plus(date.day()).times(DAY);
                if time.ty() == Type::Date { days } else { days.plus(Micros::of(time).whole.modulo(DAY)) }
            };
            let (a, b) = (in_year(&own, &time), in_year(&other, &base));
            let by_nanos = Micros::of(&time).nanos.below(Micros::of(&base).nanos);
            let is_early = a.below(&b).or(a.equals(&b).and(by_nanos));
            let years = own.year().minus(other.year()).minus(is_early.select(1, 0));
            Value::Scalar(call.output.inner(), years.clone()).some_if(years.at_least(0))
        };
    }
    impl[] NaiveDate {
        "leap_year" => |_, date| Value::bool(is_leap(&Date::of(&date).year()));
        "from_ymd_opt" => |_, year, month, day| from_ymd(&year.expr(), &month.expr(), &day.expr());
        "from_yo_opt" => |_, year, ordinal| from_yo(&year.expr(), &ordinal.expr());
        "from_num_days_from_ce_opt" => |_, days| {
            let days = days.expr().minus(EPOCH_DAY);
            date_value(&days).some_if(between(&days, Expr::DATES))
        };
    }
    impl[] IsoWeek {
        "year" => |_, week| part(&week, 0).clone();
        "week" => |_, week| part(&week, 1).clone();
        "week0" => |call, week| call.scalar(part(&week, 1).expr().minus(1));
    }
}

/// An expression of the date type.
pub(super) struct Date(pub Expr);

impl Date {
    /// The date that a calendar in the value's own zone shows.
    pub fn of(value: &Value) -> Self {
        Self(match value {
            Value::Scalar(Type::Date, date) => date.clone(),
            time => Micros::local(time).whole.date_of_micros(),
        })
    }

    pub fn constant(&self) -> Option<NaiveDate> {
        let days = i32::try_from(self.0.as_integer()?).ok()?;
        NaiveDate::from_num_days_from_ce_opt(days.checked_add(EPOCH_DAY)?)
    }

    /// The date clamped to chrono's range, so that the engines' calendar functions cannot raise.
    pub fn safe(&self) -> Expr {
        if self.0.as_literal().is_some() { self.0.clone() } else { self.0.clamped(Expr::DATES) }
    }

    fn part(&self, function: &str, range: (i128, i128), fold: fn(NaiveDate) -> i64) -> Expr {
        match self.constant() {
            Some(date) => Expr::from(fold(date)).with_faults(self.0.faults()),
            None => Expr::call(function, [self.safe()], SqlType::Int).within(range.0, range.1),
        }
    }

    pub fn year(&self) -> Expr {
        self.part("year", YEARS, |date| date.year().into())
    }

    pub fn month(&self) -> Expr {
        self.part("month", (1, 12), |date| date.month().into())
    }

    pub fn day(&self) -> Expr {
        self.part("day", (1, 31), |date| date.day().into())
    }

    pub fn ordinal(&self) -> Expr {
        self.part("dayofyear", (1, 366), |date| date.ordinal().into())
    }

    pub fn iso_week(&self) -> Expr {
        self.part("weekofyear", (1, 53), |date| date.iso_week().week().into())
    }

    pub fn iso_year(&self) -> Expr {
        let (month, week) = (self.month(), self.iso_week());
        let arms = [
            (month.equals(1).and(week.above(50)), (-1).into()),
            (month.equals(12).and(week.equals(1)), 1.into()),
        ];
        self.year().plus(Expr::case(arms, 0.into()))
    }

    /// The days since Monday. Sail's own `weekday` is wrong on Sundays.
    pub fn weekday(&self) -> Expr {
        self.0.days().plus(3).modulo(7)
    }

    fn with_month(&self, month: &Expr) -> Value {
        from_ymd(&self.year(), month, &self.day())
    }

    fn with_day(&self, day: &Expr) -> Value {
        let days = self.0.days().minus(self.day()).plus(day);
        date_value(&days).some_if(is_day_of(&self.year(), &self.month(), day))
    }
}

pub(super) fn date_value(days: &Expr) -> Value {
    Value::Scalar(Type::Date, days.date_of_days())
}

/// The same time of day, on the date that `change` gives as an `Option`.
pub(super) fn moved(context: &mut Context, time: &Value, change: impl Fn(&Date) -> Value) -> Value {
    let changed = change(&Date::of(time));
    if time.ty() == Type::Date {
        return changed;
    }
    let (valid, date) = changed.option();
    Micros::of(&date).plus(&Micros::of(time).modulo(DAY)).some_if(context, &time.ty(), &valid)
}

fn is_leap(year: &Expr) -> Expr {
    let divides = |period: i32| year.remainder(period).equals(0);
    divides(4).and(divides(100).not().or(divides(400)))
}

fn month_length(year: &Expr, month: &Expr) -> Expr {
    let is_short = month.is_in([4, 6, 9, 11].map(Expr::from));
    let arms = [(month.equals(2), is_leap(year).select(29, 28)), (is_short, 30.into())];
    Expr::case(arms, 31.into())
}

fn is_day_of(year: &Expr, month: &Expr, day: &Expr) -> Expr {
    day.at_least(1).and(day.at_most(28).or(day.at_most(month_length(year, month))))
}

/// The first of the month in days since 1970, or NULL if there is no such month.
fn month_start(year: &Expr, month: &Expr) -> Expr {
    let year = year.restricted(YEARS.0, YEARS.1).try_cast(SqlType::Int);
    let month = month.restricted(1, 12).try_cast(SqlType::Int);
    if year.as_literal().and(month.as_literal()).is_none() {
        return sql!(make_date(year, month, 1) -> SqlType::Date).days();
    }
    let parts = year.as_integer().zip(month.as_integer());
    let first =
        parts.and_then(|(year, month)| NaiveDate::from_ymd_opt(year as i32, month as u32, 1));
    let days = first.map(|first| (first.num_days_from_ce() - EPOCH_DAY).into());
    days.unwrap_or(Expr::null(SqlType::Int)).with_faults(&Faults::of([&year, &month]))
}

/// `NaiveDate::from_ymd_opt`.
pub(super) fn from_ymd(year: &Expr, month: &Expr, day: &Expr) -> Value {
    let date = date_value(&sum(&month_start(year, month), &day.minus(1)));
    let is_month = between(year, YEARS).and(between(month, (1, 12)));
    date.some_if(is_month.and(is_day_of(year, month, day)))
}

/// `NaiveDate::from_yo_opt`.
pub(super) fn from_yo(year: &Expr, ordinal: &Expr) -> Value {
    let date = date_value(&sum(&month_start(year, &1.into()), &ordinal.minus(1)));
    let is_day = between(ordinal, (1, 365)).or(ordinal.equals(366).and(is_leap(year)));
    date.some_if(between(year, YEARS).and(is_day))
}
