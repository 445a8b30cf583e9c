//! chrono's dates, times and durations.

mod calendar;
mod clock;
mod delta;
mod micros;
mod shift;
mod types;
mod weekday;

use crate::expr::Expr;
use crate::program::Call;
use crate::value::Value;

const SECOND: i64 = 1_000_000;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

fn between(number: &Expr, (least, greatest): (i128, i128)) -> Expr {
    number.at_least(Expr::long(least)).and(number.at_most(Expr::long(greatest)))
}

/// The content of an `Option`, with chrono's panic in place of `None`.
fn expect(call: &mut Call<'_>, option: &Value, message: &str) -> Value {
    let (present, content) = option.option();
    content.with_faults(&call.panic_if(&present.not(), message))
}

/// The option, and `None` too where `condition` does not hold.
fn provided(condition: &Expr, option: &Value) -> Value {
    let (present, content) = option.option();
    content.under(condition).some_if(condition.and(present))
}
