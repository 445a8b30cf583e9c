//! Integers, floats and decimals.

pub(crate) mod bits;
pub(crate) mod cast;
mod convert;
pub(crate) mod decimal;
mod decimal_methods;
pub(crate) mod float;
mod float_methods;
pub(crate) mod float_text;
pub(crate) mod integer;
mod integer_methods;
pub(crate) mod negative_zero;
mod overflow;
mod quotient;
mod rounding;
mod transcendental;

pub use cast::Casts;
pub(crate) use cast::cast;
pub use convert::TriesFrom;
pub use integer::Integer;

use crate::program::Context;
use crate::types::Type;
use crate::value::Value;

/// `a + b` for any kind of number.
pub(crate) fn add(context: &mut Context, a: &Value, b: &Value) -> Value {
    let (x, y, ty) = (a.expr(), b.expr(), a.ty());
    let sum =
        match ty {
            Type::Int(int) => integer::add(context, int, &x, &y),
            Type::TimeDelta => {
                let sum = x.plus(y);
                sum.with_faults(&context.unheld(
                    &sum.is_null(),
                    "a duration is past the microseconds that a column holds",
                ))
            }
            Type::Decimal(_) => decimal::add(context, &x, &y),
            _ => float::operate("+", &x, &y),
        };
    Value::Scalar(ty, sum)
}
