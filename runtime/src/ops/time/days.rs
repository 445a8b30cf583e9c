//! `iter_days`, which has no end until `take` or `take_while` gives it one.

use std::ops::Range;

use chrono::NaiveDate;
use chrono::naive::NaiveDateDaysIterator;

use super::calendar::date_value;
use super::in_range;
use super::micros::sum;
use super::types::part;
use crate::check::{Described, methods, plain, requirement};
use crate::expr::Expr;
use crate::ops::iter::{HasSource, InOrder, Lazy};
use crate::program::Context;
use crate::types::{Int, SqlType, Type};
use crate::value::Value;

/// A dummy function that carries the first excluded day from the `take_while` test to the iterator.
/// It is never sent to an engine.
const END: &str = "end of days";

plain! {
    NaiveDateDaysIterator = Type::record([("start", Type::Date)]);
}

impl HasSource for NaiveDateDaysIterator {
    type Source = InOrder;
}

requirement! {
    /// No type implements this, so an `iter_days` without a recognised end is always refused.
    Ending as IsEnding:
    "Colure cannot tell where these days end",
    "the engine makes all the days at once",
    "follow `iter_days()` directly with `take(n)`, `take_while(|day| *day < end)` or `take_while(|day| *day <= last)`",
}

methods! {
    arguments = in_range;
    impl[] NaiveDate {
        "iter_days" => |call, date| Value::from_fields(&call.output, vec![date]);
        "<"::Limit [](Self, Self) => |_, _day, end| ending_at(&end.expr().days());
        "<="::Limit [](Self, Self) => |_, _day, last| ending_at(&last.expr().days().plus(1));
    }
    impl[] NaiveDateDaysIterator {
        "take" => |_, days, count| {
            let (count, all) = (count.expr(), Expr::long(Expr::DATES.1 - Expr::DATES.0));
            until(days, move |_, start| sum(&start.expr().days(), &count.below(&all).select(&count, &all)))
        };
        "take_while"::Limited => |_, days, test| until(days, move |cx, start| {
            // chrono never yields its maximum date, so the test must not run if that is the start.
            let yielded = start.clone().some_if(start.expr().days().below(Expr::long(Expr::DATES.1)));
            let verdict = crate::ops::option::map(cx, &yielded, &test).1.expr();
            match verdict.arguments_of(END) {
                Some([end]) => end.replace_faults(verdict.faults().clone()),
                _ => start.expr().days().with_faults(verdict.faults()),
            }
        });
        "take_while" | "map_while" | "skip_while" | "skip" | "step_by" | "filter" | "filter_map" | "map" | "enumerate"
            | "zip" | "find" | "nth" | "position" | "for" where IsEnding<Self> => |_| Value::Never;
    }
}

fn ending_at(end: &Expr) -> Value {
    Value::bool(Expr::call(END, [end.clone()], SqlType::Boolean))
}

/// The dates from the iterator's start up to an exclusive end, which `end` computes from the start
/// as days since 1970.
fn until(days: Value, end: impl Fn(&mut Context, &Value) -> Expr + 'static) -> Value {
    let faults = days.faults();
    let dates = Lazy::new(Type::Date, move |cx, side| {
        let start = part(&days, 0);
        let (end, last) = (end(cx, start), Expr::long(Expr::DATES.1));
        let ends = [start.expr().days(), end.below(&last).select(&end, &last)];
        let ends = ends.map(|day| Value::int(Int::I64, day)).to_vec();
        let pass = Lazy::of(&Value::from_fields(&Range::<i64>::ty(), ends)).open(cx, side);
        let date = date_value(&pass.item.expr());
        pass.yielding(date)
    });
    Value::from(dates).with_faults(&faults)
}
