//! Integer methods that have no checked, saturating or wrapping variants in `overflow.rs`.

use super::bits::binary_digits;
use super::integer::{ABOVE_I64, Computed, Integer, add, as_double, output};
use super::overflow::absolute;
use crate::check::methods;
use crate::expr::Expr;
use crate::program::Call;
use crate::sql;
use crate::types::SqlType;
use crate::value::Value;

methods! {
    impl[T: Integer] T {
        "signum" => |call, a| {
            call.scalar(Expr::case([(a.expr().above(0), 1.into()), (a.expr().below(0), (-1).into())], 0.into()))
        };
        "is_positive" => |_, a| Value::bool(a.expr().above(0));
        "is_negative" => |_, a| Value::bool(a.expr().below(0));
        "unsigned_abs" => |call, a| unsigned(call, absolute(&a.expr()));
        "abs_diff" => |call, a, b| {
            let (a, b) = (a.expr(), b.expr());
            let (least, greatest) = a.bounds(&b, |a, b| a - b);
            let bounds = (0, greatest.max(-least));
            let value = a.below(&b).select(b.minus(&a), a.minus(&b)).within(bounds.0, bounds.1);
            unsigned(call, Computed { value, bounds })
        };
        "midpoint" => |call, a, b| {
            let (a, b) = (a.expr(), b.expr());
            // If the sum overflows, add the halves instead. The operands then have the same sign,
            // so both halves round in the same direction.
            let carry = a.remainder(2).plus(b.remainder(2)).quotient(2);
            call.scalar(a.plus(&b).quotient(2).or_else(a.quotient(2).plus(b.quotient(2)).plus(carry)))
        };
        "div_ceil" => |call, a, b| {
            let (a, b) = (a.expr(), b.expr());
            let faults = call.panic_if(&b.equals(0), "attempt to divide by zero");
            call.scalar(a.quotient(&b).plus(a.remainder(&b).above(0).select(1, 0)).with_faults(&faults))
        };
        "next_multiple_of" => |call, a, b| {
            let (int, a, b) = (output(call), a.expr(), b.expr());
            let faults = call.panic_if(&b.equals(0), "attempt to calculate the remainder with a divisor of zero");
            let lack = b.minus(a.remainder(&b)).remainder(&b).with_faults(&faults);
            Value::int(int, add(call, int, &a, &lack))
        };
        "is_multiple_of" => |_, a, b| {
            let (a, b) = (a.expr(), b.expr());
            Value::bool(b.equals(0).select(&a, a.remainder(&b)).equals(0))
        };
        "isqrt" => |call, a| {
            let a = a.expr();
            let faults = call.panic_if(&a.below(0), "argument of integer square root cannot be negative");
            // Rounding to a double can only make the root one too great.
            let root = sql!(sqrt(as_double(&a)) -> SqlType::Double).try_cast(SqlType::Long);
            call.scalar(root.minus(root.times(&root).above(a).select(1, 0)).with_faults(&faults))
        };
        "ilog2" => |call, a| logarithm(call, &a.expr(), binary_digits);
        "ilog10" => |call, a| logarithm(call, &a.expr(), decimal_digits);
        "checked_ilog2" => |call, a| {
            Value::int(output(call), binary_digits(&a.expr()).minus(1)).some_if(a.expr().above(0))
        };
        "checked_ilog10" => |call, a| {
            Value::int(output(call), decimal_digits(&a.expr()).minus(1)).some_if(a.expr().above(0))
        };
    }
}

/// An absolute value as the call's unsigned type. It is a fault if it is above `i64::MAX`.
fn unsigned(call: &mut Call<'_>, magnitude: Computed) -> Value {
    let (value, unheld) = magnitude.narrowed(output(call));
    let faults = call.unheld(&unheld, ABOVE_I64);
    call.scalar(value.with_faults(&faults))
}

fn decimal_digits(value: &Expr) -> Expr {
    sql!(length(value.cast(SqlType::String)) -> SqlType::Int).within(1, 20)
}

fn logarithm(call: &mut Call<'_>, value: &Expr, digits: fn(&Expr) -> Expr) -> Value {
    let faults = call.panic_if(&value.at_most(0), "argument of integer logarithm must be positive");
    call.scalar(digits(value).minus(1).with_faults(&faults))
}
