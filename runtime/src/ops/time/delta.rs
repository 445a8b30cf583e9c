//! `TimeDelta`.

use chrono::TimeDelta;

use super::micros::Micros;
use super::{DAY, HOUR, MINUTE, SECOND, between, expect};
use crate::check::methods;
use crate::expr::Expr;
use crate::program::{Call, Context};
use crate::types::{SqlType, Type};
use crate::value::Value;

const WEEK: i64 = 7 * DAY;
const MILLI: i64 = 1000;

methods! {
    impl[] TimeDelta {
        "zero" => |call| call.scalar(Expr::long(0));
        "weeks" => |call, count| units(call, &count, WEEK, "weeks");
        "days" => |call, count| units(call, &count, DAY, "days");
        "hours" => |call, count| units(call, &count, HOUR, "hours");
        "minutes" => |call, count| units(call, &count, MINUTE, "minutes");
        "seconds" => |call, count| units(call, &count, SECOND, "seconds");
        "milliseconds" => |call, count| units(call, &count, MILLI, "milliseconds");
        "microseconds" => |call, count| call.scalar(count.expr().cast(SqlType::Long));
        "nanoseconds" => |call, count| Micros::carrying(&0.into(), &count.expr()).value(call, &Type::TimeDelta);
        "try_weeks" => |call, count| try_units(call, &count, WEEK);
        "try_days" => |call, count| try_units(call, &count, DAY);
        "try_hours" => |call, count| try_units(call, &count, HOUR);
        "try_minutes" => |call, count| try_units(call, &count, MINUTE);
        "try_seconds" => |call, count| try_units(call, &count, SECOND);
        "try_milliseconds" => |call, count| try_units(call, &count, MILLI);

        "num_weeks" => |call, delta| call.scalar(count(&delta, WEEK));
        "num_days" => |call, delta| call.scalar(count(&delta, DAY));
        "num_hours" => |call, delta| call.scalar(count(&delta, HOUR));
        "num_minutes" => |call, delta| call.scalar(count(&delta, MINUTE));
        "num_seconds" => |call, delta| call.scalar(count(&delta, SECOND));
        "num_milliseconds" => |call, delta| call.scalar(count(&delta, MILLI));
        "num_microseconds" => |call, delta| Value::Scalar(call.output.inner(), Micros::of(&delta).truncated()).some_if(true);
        "num_nanoseconds" => |call, delta| Value::Scalar(call.output.inner(), nanoseconds(&Micros::of(&delta))).some_unless_null();
        "subsec_nanos" => |call, delta| call.scalar(subsecond(&delta));
        "subsec_micros" => |call, delta| call.scalar(subsecond(&delta).quotient(1000));
        "subsec_millis" => |call, delta| call.scalar(subsecond(&delta).quotient(1_000_000));
        "as_seconds_f64" => |call, delta| {
            let delta = Micros::of(&delta);
            let float = |number: Expr| number.cast(SqlType::Double);
            let fraction = Expr::call("/", [float(delta.subsecond()), 1e9.into()], SqlType::Double);
            call.scalar(Expr::call("+", [float(delta.whole.floor_quotient(SECOND)), fraction], SqlType::Double))
        };
        "is_zero" => |_, delta| Value::bool(delta.expr().equals(Expr::long(0)));

        "neg" => |call, delta| held(call, &Micros::of(&delta).negated());
        "abs" => |call, delta| {
            let delta = Micros::of(&delta);
            let (is_negative, negated) = (delta.whole.below(0), delta.negated());
            let whole = is_negative.select(negated.whole, delta.whole);
            held(call, &Micros { whole, nanos: is_negative.select(negated.nanos, delta.nanos) })
        };
        "+" [](Self, Self) => |call, a, b| held(call, &Micros::of(&a).plus(&Micros::of(&b)));
        "-" [](Self, Self) => |call, a, b| held(call, &Micros::of(&a).minus(&Micros::of(&b)));
        "*" [](Self, i32) => |call, delta, factor| product(call, &delta, &factor.expr());
        "/" [](Self, i32) => |call, delta, divisor| {
            let quotient = quotient(call, &delta, &divisor.expr());
            expect(call, &quotient, "`i32` is zero")
        };
        "checked_add" => |call, a, b| held(call, &Micros::of(&a).plus(&Micros::of(&b))).some_if(true);
        "checked_sub" => |call, a, b| held(call, &Micros::of(&a).minus(&Micros::of(&b))).some_if(true);
        "checked_mul" => |call, delta, factor| product(call, &delta, &factor.expr()).some_if(true);
        "checked_div" => |call, delta, divisor| quotient(call, &delta, &divisor.expr());
    }
}

/// The duration, with a fault where it overflowed. chrono's own range is a thousand times wider.
pub(super) fn held(context: &mut Context, delta: &Micros) -> Value {
    let (least, greatest) = delta.whole.range();
    let fits = i128::from(i64::MIN) < least && greatest < i64::MAX.into();
    let may_overflow = !fits || delta.whole.arguments_of("try_multiply").is_some();
    let overflows = delta.whole.is_null().and(may_overflow);
    let faults =
        context.unheld(&overflows, "a duration is past the microseconds that a column holds");
    Micros { whole: delta.whole.with_faults(&faults), nanos: delta.nanos.clone() }
        .value(context, &Type::TimeDelta)
}

fn try_units(context: &mut Context, count: &Value, unit: i64) -> Value {
    let limit = i128::from(i64::MAX / (unit / MILLI));
    let valid = between(&count.expr(), (-limit, limit));
    context.under(&valid, |cx| held(cx, &count.expr().times(unit).into())).some_if(valid)
}

fn units(call: &mut Call<'_>, count: &Value, unit: i64, name: &str) -> Value {
    let delta = try_units(call, count, unit);
    expect(call, &delta, &format!("TimeDelta::{name} out of bounds"))
}

/// The whole units, rounded towards zero.
fn count(delta: &Value, unit: i64) -> Expr {
    let micros = Micros::of(delta).truncated();
    match micros.arguments_of("try_multiply") {
        Some([count, factor]) if factor.as_integer() == Some(unit.into()) => {
            count.replace_faults(micros.faults().clone())
        }
        _ => micros.quotient(unit),
    }
}

/// The nanoseconds, or NULL if an `i64` does not hold them.
pub(super) fn nanoseconds(micros: &Micros) -> Expr {
    // Both terms have the same sign, so that only a sum that does not fit overflows.
    let truncated = micros.truncated();
    let rest = micros.whole.minus(&truncated).times(1000).plus(&micros.nanos);
    match micros.nanos.as_integer() {
        Some(0) => truncated.times(1000),
        _ => truncated.times(1000).plus(rest),
    }
}

/// The nanoseconds past the whole seconds, with the duration's sign.
fn subsecond(delta: &Value) -> Expr {
    let delta = Micros::of(delta);
    let nanos = delta.subsecond();
    nanos.minus(delta.whole.below(0).and(nanos.above(0)).select(1_000_000_000, 0))
}

fn product(context: &mut Context, delta: &Value, factor: &Expr) -> Value {
    let delta = Micros::of(delta);
    let nanos =
        if delta.nanos.as_integer() == Some(0) { 0.into() } else { delta.nanos.times(factor) };
    held(context, &Micros::carrying(&delta.whole.times(factor), &nanos))
}

/// Divides as chrono does: the seconds, their remainder and the nanoseconds are each divided and
/// rounded separately.
fn quotient(context: &mut Context, delta: &Value, divisor: &Expr) -> Value {
    let delta = Micros::of(delta);
    let seconds = delta.whole.floor_quotient(SECOND);
    let carried = seconds.remainder(divisor).times(1_000_000_000).quotient(divisor);
    let nanos = carried.plus(delta.subsecond().quotient(divisor));
    let quotient = Micros::carrying(&seconds.quotient(divisor).times(SECOND), &nanos);
    let valid = divisor.equals(0).not();
    context.under(&valid, |cx| held(cx, &quotient)).some_if(valid)
}
