//! chrono's dates, times and durations.

mod calendar;
mod clock;
mod days;
mod delta;
mod format;
mod local;
mod micros;
#[cfg(feature = "chrono-tz")]
mod named;
pub(crate) mod of_day;
mod parse;
mod plain;
mod range;
mod round;
mod scan;
mod shift;
mod stated;
mod types;
mod weekday;
mod zone;

pub use format::TimeFormat;
pub(crate) use format::{display, ignores_width};
pub(crate) use parse::from_str;
pub(crate) use range::in_range;
pub use stated::{FitsFormat, format_of, parse_stated, write_stated};
pub use types::{Dated, Timed, Zoned};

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
