//! Integer operations that can overflow, in their plain, checked, saturating and wrapping forms.

use super::cast::wrap;
use super::decimal::{exact_remainder, exact_sum};
use super::float::operate;
use super::integer::{ABOVE_I64, Computed, Integer, as_double, division_overflows, output};
use crate::check::{ArgumentsAreFixed, methods};
use crate::expr::{Expr, Faults};
use crate::program::Call;
use crate::sql;
use crate::types::{Int, SqlType};
use crate::value::Value;

use Operation::{Abs, Add, Div, DivEuclid, Mul, Neg, Pow, Rem, RemEuclid, Sub};

methods! {
    impl[T: Integer] T {
        "abs" => |call, a| plain(call, Abs, &a, &a);
        "pow" => |call, a, b| plain(call, Pow, &a, &b);
        "div_euclid" => |call, a, b| plain(call, DivEuclid, &a, &b);
        "rem_euclid" => |call, a, b| plain(call, RemEuclid, &a, &b);

        "checked_add" => |call, a, b| checked(call, Add, &a, &b);
        "checked_sub" => |call, a, b| checked(call, Sub, &a, &b);
        "checked_mul" => |call, a, b| checked(call, Mul, &a, &b);
        "checked_div" => |call, a, b| checked(call, Div, &a, &b);
        "checked_rem" => |call, a, b| checked(call, Rem, &a, &b);
        "checked_div_euclid" => |call, a, b| checked(call, DivEuclid, &a, &b);
        "checked_rem_euclid" => |call, a, b| checked(call, RemEuclid, &a, &b);
        "checked_neg" => |call, a| checked(call, Neg, &a, &a);
        "checked_abs" => |call, a| checked(call, Abs, &a, &a);
        "checked_pow" => |call, a, b| checked(call, Pow, &a, &b);

        "saturating_add" => |call, a, b| saturating(call, Add, &a, &b);
        "saturating_sub" => |call, a, b| saturating(call, Sub, &a, &b);
        "saturating_mul" => |call, a, b| saturating(call, Mul, &a, &b);
        "saturating_div" => |call, a, b| saturating(call, Div, &a, &b);
        "saturating_neg" => |call, a| saturating(call, Neg, &a, &a);
        "saturating_abs" => |call, a| saturating(call, Abs, &a, &a);
        "saturating_pow" => |call, a, b| saturating(call, Pow, &a, &b);

        "wrapping_add" => |call, a, b| wrapping(call, Add, &a, &b);
        "wrapping_sub" => |call, a, b| wrapping(call, Sub, &a, &b);
        "wrapping_mul" => |call, a, b| wrapping(call, Mul, &a, &b);
        "wrapping_div" => |call, a, b| wrapping(call, Div, &a, &b);
        "wrapping_rem" => |call, a, b| wrapping(call, Rem, &a, &b);
        "wrapping_neg" => |call, a| wrapping(call, Neg, &a, &a);
        "wrapping_abs" => |call, a| wrapping(call, Abs, &a, &a);
        "wrapping_pow" where ArgumentsAreFixed => |call, a, b| wrapping(call, Pow, &a, &b);
    }
}

/// An operation that can overflow. The unary ones ignore their second operand.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Operation {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    DivEuclid,
    RemEuclid,
    Neg,
    Abs,
    Pow,
}

/// An operation's result, which is garbage where one of the conditions holds.
struct Attempt {
    value: Expr,
    by_zero: Expr,
    overflows: Expr,
    /// Whether the result is a `u64` above `i64::MAX`, which Rust can hold and a column cannot.
    unheld: Expr,
}

const UNBOUNDED: (i128, i128) = (i128::MIN, i128::MAX);
const TWO_TO_THE_64: i128 = 1 << 64;

impl Operation {
    fn divides(self) -> bool {
        matches!(self, Div | Rem | DivEuclid | RemEuclid)
    }

    /// The result in 64 bits, or NULL.
    fn outcome(self, a: &Expr, b: &Expr) -> Computed {
        let bounded = |value: Expr| Computed { bounds: value.range(), value };
        match self {
            Add => Computed::of(a, b, Expr::plus, |a, b| a + b),
            Sub => Computed::of(a, b, Expr::minus, |a, b| a - b),
            Mul => Computed::of(a, b, Expr::times, |a, b| a * b),
            Neg => Sub.outcome(&0.into(), a),
            Abs => absolute(a),
            Pow => Computed { value: power(a, b), bounds: UNBOUNDED },
            Div => bounded(a.quotient(b)),
            Rem => bounded(a.remainder(b)),
            DivEuclid => {
                let step = a.remainder(b).below(0).select(b.above(0).select(1, -1), 0);
                bounded(a.quotient(b).minus(step))
            }
            RemEuclid => bounded(match b.as_integer().and_then(|b| i64::try_from(b).ok()) {
                Some(divisor @ 1..) => a.modulo(divisor).with_faults(b.faults()),
                _ => {
                    let rest = a.remainder(b);
                    rest.below(0).select(b.below(0).select(rest.minus(b), rest.plus(b)), &rest)
                }
            }),
        }
    }

    fn attempt(self, int: Int, a: &Expr, b: &Expr) -> Attempt {
        let outcome = self.outcome(a, b);
        if self.divides() {
            let (by_zero, overflows) = (b.equals(0), division_overflows(int, a, b));
            return Attempt { value: outcome.value, by_zero, overflows, unheld: false.into() };
        }
        let (value, outside) = outcome.narrowed(int);
        let fits_u64 = match (int, self) {
            (Int::U64, Add) => true.into(),
            (Int::U64, Mul) => wide_product(a, b).below(Expr::decimal(TWO_TO_THE_64, 0)),
            // No integer power is close enough below 2^64 for the estimate's error to matter.
            (Int::U64, Pow) => {
                let exponent = sql!(abs(as_double(b)) -> SqlType::Double);
                operate("pow", &as_double(a), &exponent).below(TWO_TO_THE_64 as f64 * (1.0 - 1e-12))
            }
            _ => Expr::from(false),
        };
        let (overflows, unheld) = (outside.and(fits_u64.not()), outside.and(fits_u64));
        Attempt { value, by_zero: false.into(), overflows, unheld }
    }

    /// Whether a result that overflows is below zero.
    fn underflows(self, a: &Expr, b: &Expr) -> Expr {
        match self {
            Add => b.below(0),
            Sub => b.above(0),
            Mul => a.below(0).equals(b.below(0)).not(),
            Pow => a.below(0).and(b.remainder(2).equals(1)),
            Div | Rem | DivEuclid | RemEuclid | Neg | Abs => false.into(),
        }
    }

    fn by_zero_message(self) -> &'static str {
        match self {
            Rem | RemEuclid => "attempt to calculate the remainder with a divisor of zero",
            _ => "attempt to divide by zero",
        }
    }

    fn overflow_message(self) -> String {
        let verb = match self {
            Add => "add",
            Sub => "subtract",
            Mul | Pow => "multiply",
            Div | DivEuclid => "divide",
            Rem | RemEuclid => "calculate the remainder",
            Neg | Abs => "negate",
        };
        format!("attempt to {verb} with overflow")
    }

    /// The result's low 64 bits, as an `i64`.
    fn wrapped(self, a: &Expr, b: &Expr) -> Expr {
        if let (Mul, Some(x), Some(y)) = (self, a.as_integer(), b.as_integer()) {
            return Expr::from((x * y) as i64).with_faults(&Faults::of([a, b]));
        }
        let exact = match self {
            Add => exact_sum("+", &wide(a), &wide(b)),
            Sub => exact_sum("-", &wide(a), &wide(b)),
            Mul => wide_product(a, b),
            Pow => return constant_power(a, b, |a, b| Mul.wrapped(a, b)),
            // The other operations overflow only where the result is 2^63, which wraps to
            // `i64::MIN`.
            _ => return self.outcome(a, b).value.or_else(i64::MIN),
        };
        let Computed { value, bounds: (least, greatest) } = self.outcome(a, b);
        if Int::I64.min() <= least && greatest <= Int::I64.max() {
            return value;
        }
        let modulus = Expr::decimal(TWO_TO_THE_64, 0);
        let offset = |halves| Expr::decimal(TWO_TO_THE_64 / 2 * halves, 0);
        let positive = exact_sum("+", &exact_remainder(&exact, &modulus), &offset(3));
        let low = exact_sum("-", &exact_remainder(&positive, &modulus), &offset(1));
        value.or_else(low.try_cast(SqlType::Long))
    }
}

fn plain(call: &mut Call<'_>, operation: Operation, a: &Value, b: &Value) -> Value {
    let attempt = operation.attempt(output(call), &a.expr(), &b.expr());
    let faults = (call.panic_if(&attempt.by_zero, operation.by_zero_message()))
        .union(&call.panic_if(&attempt.overflows, operation.overflow_message().as_str()))
        .union(&call.unheld(&attempt.unheld, ABOVE_I64));
    call.scalar(attempt.value.with_faults(&faults))
}

fn checked(call: &mut Call<'_>, operation: Operation, a: &Value, b: &Value) -> Value {
    let int = output(call);
    let attempt = operation.attempt(int, &a.expr(), &b.expr());
    let present = attempt.by_zero.or(attempt.overflows).not().with_faults(attempt.value.faults());
    Value::int(int, attempt.value.with_faults(&call.unheld(&attempt.unheld, ABOVE_I64)))
        .some_if(present)
}

fn saturating(call: &mut Call<'_>, operation: Operation, a: &Value, b: &Value) -> Value {
    let (int, a, b) = (output(call), a.expr(), b.expr());
    let attempt = operation.attempt(int, &a, &b);
    let underflows = operation.underflows(&a, &b);
    let above_i64 =
        Expr::all([(int == Int::U64).into(), attempt.overflows.clone(), underflows.not()]);
    let faults = (call.panic_if(&attempt.by_zero, operation.by_zero_message()))
        .union(&call.unheld(&attempt.unheld.or(above_i64), ABOVE_I64));
    let limit = underflows.select(Expr::long(int.min()), Expr::long(int.stored_max()));
    call.scalar(attempt.overflows.select(limit, attempt.value).with_faults(&faults))
}

fn wrapping(call: &mut Call<'_>, operation: Operation, a: &Value, b: &Value) -> Value {
    let (int, a, b) = (output(call), a.expr(), b.expr());
    let faults = call.panic_if(&b.equals(0).and(operation.divides()), operation.by_zero_message());
    Value::int(int, wrap(call, &operation.wrapped(&a, &b), int).with_faults(&faults))
}

/// The magnitude, or NULL for `i64::MIN`.
pub(super) fn absolute(value: &Expr) -> Computed {
    let (least, greatest) = value.range();
    let bounds = (0, greatest.max(-least));
    let magnitude = value.below(0).select(Expr::from(0).minus(value), value);
    Computed { value: magnitude.within(bounds.0, bounds.1), bounds }
}

fn wide(value: &Expr) -> Expr {
    value.cast(SqlType::decimal(19, 0))
}

/// The exact product as a decimal. It always fits, since two `i64`s give at most 38 digits.
fn wide_product(a: &Expr, b: &Expr) -> Expr {
    Expr::call("*", [wide(a), wide(b)], SqlType::decimal(38, 0))
}

/// Squares and multiplies from the exponent's highest bit, so that no step exceeds the result.
fn constant_power(base: &Expr, exponent: &Expr, times: fn(&Expr, &Expr) -> Expr) -> Expr {
    let count = exponent.as_integer().unwrap_or(0);
    let Some(highest) = count.checked_ilog2() else {
        return Expr::from(1).with_faults(&base.faults().union(exponent.faults()));
    };
    let step = |power: Expr, bit: u32| match (times(&power, &power), count >> bit & 1) {
        (square, 0) => square,
        (square, _) => times(&square, base),
    };
    (0..highest).rev().fold(base.with_faults(exponent.faults()), step)
}

/// The power, or NULL if it is past 64 bits.
fn power(base: &Expr, exponent: &Expr) -> Expr {
    // With an exponent of 64 or more, only the bases -1, 0 and 1 do not overflow, and for them only
    // its parity matters. So reduce it to 64 or 65.
    let small = exponent.below(64).select(exponent, exponent.remainder(2).plus(64));
    if small.as_integer().is_some() {
        return constant_power(base, &small, |a, b| a.times(b));
    }
    if let Some(known) = base.as_integer() {
        let powers = (0..66).map_while(|count| i64::try_from(known.checked_pow(count)?).ok());
        return Expr::array(powers.map(Expr::from), SqlType::Long)
            .at(small)
            .with_faults(base.faults());
    }
    let factor = |bit: u32| super::bits::is_set(&small, bit).select(base, 1);
    (0..6).rev().fold(factor(6), |power, bit| power.times(&power).times(factor(bit)))
}
