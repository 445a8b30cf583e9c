//! chrono's `DurationRound`.

use chrono::{DateTime, NaiveDateTime, Utc};

use super::delta::nanoseconds;
use super::in_range;
use super::micros::Micros;
use crate::check::methods;
use crate::expr::Expr;
use crate::ops::result::result;
use crate::program::Call;
use crate::value::Value;

methods! {
    arguments = in_range;
    impl[] NaiveDateTime | DateTime<Utc> {
        "duration_trunc" => |call, time, span| round(call, &time, &span, |past, _| past.clone());
        "duration_round" => |call, time, span| {
            round(call, &time, &span, |past, span| span.minus(past).at_most(past).select(past.minus(span), past))
        };
    }
}

/// Subtracts from the time what `excess` returns. That function gets the distance past the last
/// multiple of the span, and the span.
fn round(
    call: &mut Call<'_>,
    time: &Value,
    span: &Value,
    excess: fn(&Expr, &Expr) -> Expr,
) -> Value {
    let (micros, span) = (Micros::of(time), nanoseconds(&Micros::of(span)));
    let (stamp, is_span) = (nanoseconds(&micros), span.above(0).is_true());
    let rounded = match (span.as_integer(), micros.nanos.as_integer()) {
        (Some(nanos @ 1..), Some(0)) if nanos % 1000 == 0 => {
            let span = nanos as i64 / 1000;
            micros.whole.minus(excess(&micros.whole.modulo(span), &span.into())).into()
        }
        _ => {
            let rest = stamp.remainder(&span);
            let past = rest.plus(rest.below(0).select(&span, 0));
            micros.minus(&Micros::carrying(&0.into(), &excess(&past, &span)))
        }
    };
    let (is_ok, rounded) =
        rounded.some_if(call, &time.ty(), &is_span.and(stamp.is_not_null())).option();
    result(call, &is_ok, rounded, is_span.select("TimestampExceedsLimit", "DurationExceedsLimit"))
}
