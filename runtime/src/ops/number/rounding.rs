//! Rounding a decimal. The only rounding that the engines agree on is a cast, which rounds ties
//! away from zero. So each strategy is that cast plus a correction.

use rust_decimal::{Decimal, RoundingStrategy};

use super::decimal::{ROOMY, digits, exact_remainder, exact_sum, zero};
use super::negative_zero::passing_zero;
use super::quotient;
use crate::check::{ArgumentsAreFixed, ExactClone, capture, grant, methods, plain};
use crate::expr::Expr;
use crate::program::Call;
use crate::types::{Datum, Digits, SqlType, Type};
use crate::value::Value;

/// How a value is rounded. `Up` means away from zero, and `Down` towards zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Rule {
    HalfEven,
    HalfUp,
    HalfDown,
    Down,
    Up,
    Floor,
    Ceiling,
}

/// The variants of `RoundingStrategy`, the deprecated ones last.
const STRATEGIES: [(&str, Rule); 12] = [
    ("MidpointNearestEven", Rule::HalfEven),
    ("MidpointAwayFromZero", Rule::HalfUp),
    ("MidpointTowardZero", Rule::HalfDown),
    ("ToZero", Rule::Down),
    ("AwayFromZero", Rule::Up),
    ("ToNegativeInfinity", Rule::Floor),
    ("ToPositiveInfinity", Rule::Ceiling),
    ("BankersRounding", Rule::HalfEven),
    ("RoundHalfUp", Rule::HalfUp),
    ("RoundHalfDown", Rule::HalfDown),
    ("RoundDown", Rule::Down),
    ("RoundUp", Rule::Up),
];

impl Rule {
    /// Whether the rule picks the nearer neighbour, so that its result changes at the midpoint.
    pub fn is_to_nearest(self) -> bool {
        matches!(self, Self::HalfEven | Self::HalfUp | Self::HalfDown)
    }
}

plain! { RoundingStrategy = Type::names(&STRATEGIES.map(|(name, _)| name)); }
capture! {
    RoundingStrategy = |strategy| {
        let own = format!("{strategy:?}");
        Datum::Variant(STRATEGIES.into_iter().position(|(name, _)| name == own).unwrap_or(0), Vec::new())
    };
}
grant!(ExactClone: RoundingStrategy);

methods! {
    impl[] Decimal {
        "round" => |call, value| rounded(call, &value, 0, Rule::HalfEven);
        "trunc" => |call, value| keeping_sign(call, &value, 0, Rule::Down);
        "floor" => |call, value| rounded(call, &value, 0, Rule::Floor);
        "ceil" => |call, value| keeping_sign(call, &value, 0, Rule::Ceiling);
        "round_dp" where ArgumentsAreFixed => |call, value, count| {
            rounded(call, &value, places(&count), Rule::HalfEven)
        };
        "trunc_with_scale" where ArgumentsAreFixed => |call, value, count| {
            keeping_sign(call, &value, places(&count), Rule::Down)
        };
        "round_dp_with_strategy" where ArgumentsAreFixed => |call, value, count, strategy| {
            rounded(call, &value, places(&count), rule(&strategy))
        };
        // The macros pick these forms when `to_f64` follows. They also pass on the number of
        // places, which that conversion needs.
        "round_dp"::Converted where ArgumentsAreFixed => |call, value, count| {
            Value::tuple([rounded(call, &value, places(&count), Rule::HalfEven), count])
        };
        "round_dp_with_strategy"::Converted where ArgumentsAreFixed => |call, value, count, strategy| {
            Value::tuple([rounded(call, &value, places(&count), rule(&strategy)), count])
        };
    }
}

fn rule(strategy: &Value) -> Rule {
    let name = strategy.expr();
    let known = STRATEGIES.into_iter().find(|(own, _)| name.as_text() == Some(own));
    known.map_or(Rule::HalfEven, |(_, rule)| rule)
}

fn places(count: &Value) -> u8 {
    count.expr().as_integer().unwrap_or(0).min(Digits::MAX_PRECISION.into()) as u8
}

/// The value with `places` digits after the point at most.
pub(super) fn round(value: &Expr, places: u8, rule: Rule) -> Expr {
    let own = digits(value);
    if own.scale <= places {
        return value.clone();
    }
    let whole = (own.whole() + 1).min(ROOMY - places);
    let ty = SqlType::Decimal(Digits::with(whole, places));
    let nearest = value.try_cast(ty.clone());

    // For `HalfEven`, take the remainder by two units of the last place. It equals half a unit only
    // for a tie whose neighbour towards zero is even, which the cast rounds wrongly.
    let period = Expr::decimal(if rule == Rule::HalfEven { 2 } else { 1 }, places);
    let rest = exact_remainder(value, &period);
    let [half, zero, negative_half] = [5, 0, -5].map(|tenths| Expr::decimal(tenths, places + 1));
    let (rose, fell) = (rest.at_least(&half), rest.at_most(&negative_half));
    let sank = rest.above(&zero).and(rest.below(&half));
    let lifted = rest.below(&zero).and(rest.above(&negative_half));
    let (too_high, too_low) = match rule {
        // The cast is already right, but a zero correction is still added. Sail removes a bare cast
        // that is compared with a constant, and the rounding with it.
        Rule::HalfUp => (false.into(), false.into()),
        Rule::HalfEven | Rule::HalfDown => (rest.equals(half), rest.equals(negative_half)),
        Rule::Down => (rose, fell),
        Rule::Up => (lifted, sank),
        Rule::Floor => (rose.or(lifted), false.into()),
        Rule::Ceiling => (false.into(), fell.or(sank)),
    };
    let arms = [(too_high, Expr::decimal(-1, places)), (too_low, Expr::decimal(1, places))];
    let step = SqlType::Decimal(Digits::with(u8::from(places == 0), places));
    let arms = arms.map(|(when, then)| (when, then.cast(step.clone())));
    let correction = Expr::case(arms, Expr::integer(0, step));
    exact_sum("+", &nearest, &correction).try_cast(ty)
}

/// Rounds as the methods do that turn a small negative number into a negative zero.
fn keeping_sign(call: &mut Call<'_>, value: &Value, places: u8, rule: Rule) -> Value {
    let (result, is_negative, source) = match quotient::operands(value) {
        Some((a, b)) => {
            let (result, is_negative) = quotient::rounded(call, &a, &b, places, rule);
            (result, is_negative.clone(), is_negative.select(Expr::decimal(-1, 0), zero()))
        }
        None if digits(&value.expr()).scale <= places => return value.clone(),
        None => (round(&value.expr(), places, rule), value.expr().below(zero()), value.expr()),
    };
    let faults = call.negative_zero_if(&is_negative.and(result.equals(zero())));
    call.scalar(result.signed_as(&source).with_faults(&faults))
}

/// Rounds as the methods do that give a negative zero only if their input is one.
fn rounded(call: &mut Call<'_>, value: &Value, places: u8, rule: Rule) -> Value {
    let result = match quotient::operands(value) {
        Some((a, b)) => quotient::rounded(call, &a, &b, places, rule).0,
        None => passing_zero(round(&value.expr(), places, rule), &value.expr()),
    };
    call.scalar(result)
}
