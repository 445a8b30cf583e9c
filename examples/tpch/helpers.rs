//! Functions that several queries share.

use colure::prelude::*;

/// A calendar day that is known to exist.
pub const fn date(year: i32, month: u32, day: u32) -> NaiveDate {
    NaiveDate::from_ymd_opt(year, month, day).expect("a day of the calendar")
}

/// A quotient to six places, as many as the engines' SQL gives.
#[colure::function]
pub fn ratio(dividend: Decimal, divisor: Decimal) -> Decimal {
    (dividend / divisor).round_dp(6)
}

/// Whether `text` has the word `first`, and `second` somewhere after it.
#[colure::function]
pub fn mentions(text: &str, first: &str, second: &str) -> bool {
    text.split_once(first).is_some_and(|(_, rest)| rest.contains(second))
}
