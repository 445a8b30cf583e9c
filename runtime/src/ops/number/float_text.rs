//! Formats a float with a fixed number of places. Java's formatting cannot be used: it rounds the
//! shortest decimal form, where Rust rounds the exact value.

use super::float::{has_minus, magnitude, operate};
use super::float_methods::{floor, is_infinite};
use crate::expr::Expr;
use crate::program::Context;
use crate::sql;
use crate::types::SqlType;

/// With more places, the scaled fraction would be too large for a double to represent its halves,
/// which rounding needs.
const MAX_PLACES: i32 = 15;

/// Whether the number is written with a minus, and the text after the sign.
pub(crate) fn fixed(context: &mut Context, number: &Expr, places: &Expr) -> (Expr, Expr) {
    let size = magnitude(&number.cast(SqlType::Double));
    let (is_nan, is_infinite) = (size.is_nan(), is_infinite(&size));
    let is_finite = is_nan.or(&is_infinite).not();
    let is_unheld = is_finite.and(size.at_least(i64::MAX as f64).or(places.above(MAX_PLACES)));
    let problem = "a formatted float has more than 15 places, or is past the 64-bit integers";
    let faults = context.unheld(&is_unheld, problem);

    let powers = (0..=MAX_PLACES).map(|count| (places.equals(count), 10f64.powi(count).into()));
    let (whole, power) = (floor(&size), Expr::case(powers, 1.0.into()));
    let (product, error) = exact_product(&operate("-", &size, &whole), &power);
    let below = floor(&product);
    let rest = operate("-", &product, &below);
    let [whole, below, power] = [whole, below, power].map(|part| part.try_cast(SqlType::Long));
    let is_odd = places.equals(0).select(&whole, &below).modulo(2).equals(1);
    let is_past_half = error.above(0.0).or(error.at_least(0.0).and(error.at_most(0.0)).and(is_odd));
    let is_raised = rest.above(0.5).or(rest.equals(0.5).and(is_past_half));
    let fraction = below.plus(is_raised.select(1, 0));

    let whole = whole.plus(fraction.equals(&power).select(1, 0)).cast(SqlType::String);
    // Adding `power` puts a digit in front that keeps the leading zeros and absorbs a carry.
    // `substring` then drops that digit.
    let decimals =
        sql!(substring(fraction.plus(&power).cast(SqlType::String), 2) -> SqlType::String);
    let digits = Expr::concat([whole, places.equals(0).select("", "."), decimals]);
    let text = Expr::case([(is_nan.clone(), "NaN".into()), (is_infinite, "inf".into())], digits);
    (is_nan.not().and(has_minus(number)), text.with_faults(&faults))
}

/// The rounded product and what the rounding lost, by Dekker's method.
fn exact_product(a: &Expr, b: &Expr) -> (Expr, Expr) {
    let halves = |x: &Expr| {
        let scaled = operate("*", x, &134_217_729.0.into());
        let high = operate("-", &scaled, &operate("-", &scaled, x));
        [operate("-", x, &high), high]
    };
    let ([a_low, a_high], [b_low, b_high], product) = (halves(a), halves(b), operate("*", a, b));
    let first = operate("-", &operate("*", &a_high, &b_high), &product);
    let parts = [(&a_high, &b_low), (&a_low, &b_high), (&a_low, &b_low)];
    let error =
        parts.into_iter().fold(first, |sum, (x, y)| operate("+", &sum, &operate("*", x, y)));
    // Adding zero clears the sign of a zero, which Sail's comparisons would see.
    (product, operate("+", &error, &0.0.into()))
}
