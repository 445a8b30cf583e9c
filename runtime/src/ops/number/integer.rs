//! Integer operators. All arithmetic is done in 64 bits, and then checked against the Rust type.

use crate::check::{grant, methods};
use crate::expr::Expr;
use crate::program::{Call, Context};
use crate::types::{Int, Type};
use crate::value::Value;

/// One of Rust's integer types.
pub trait Integer {}
grant!(Integer: i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

methods! {
    impl[T: Integer] T {
        "+" [](T, T) => |call, a, b| binary(call, &a, &b, add);
        "-" [](T, T) => |call, a, b| binary(call, &a, &b, |cx, int, a, b| {
            checked(cx, int, Computed::of(a, b, Expr::minus, |a, b| a - b), "subtract", None)
        });
        "*" [](T, T) => |call, a, b| binary(call, &a, &b, |cx, int, a, b| {
            let estimate = || super::float::operate("*", &as_double(a), &as_double(b)).below(U64_LIMIT * 1.000_001);
            checked(cx, int, Computed::of(a, b, Expr::times, |a, b| a * b), "multiply", Some(&estimate))
        });
        "/" [](T, T) => |call, a, b| binary(call, &a, &b, |cx, int, a, b| {
            let faults = cx.panic_if(&b.equals(0), "attempt to divide by zero")
                .union(&cx.panic_if(&division_overflows(int, a, b), "attempt to divide with overflow"));
            a.quotient(b).with_faults(&faults)
        });
        "%" [](T, T) => |call, a, b| binary(call, &a, &b, |cx, int, a, b| {
            let faults = cx.panic_if(&b.equals(0), "attempt to calculate the remainder with a divisor of zero")
                .union(&cx.panic_if(&division_overflows(int, a, b), "attempt to calculate the remainder with overflow"));
            a.remainder(b).with_faults(&faults)
        });
        "neg" => |call, a| binary(call, &Value::int(Int::I64, 0), &a, |cx, int, zero, a| {
            checked(cx, int, Computed::of(zero, a, Expr::minus, |a, b| a - b), "negate", None)
        });
    }
}

/// 2^64. A product estimated close to this is assumed to fit a `u64`, and so is reported as too
/// large for a column rather than as a panic.
const U64_LIMIT: f64 = 18_446_744_073_709_551_616.0;

/// The result's integer type.
pub(crate) fn output(call: &Call<'_>) -> Int {
    match call.output.inner() {
        Type::Int(int) => int,
        _ => Int::I64,
    }
}

pub(super) fn type_of(integer: &Value) -> Int {
    match integer.ty() {
        Type::Int(int) => int,
        _ => Int::I64,
    }
}

fn binary(
    call: &mut Call<'_>,
    a: &Value,
    b: &Value,
    operation: impl FnOnce(&mut Context, Int, &Expr, &Expr) -> Expr,
) -> Value {
    let int = output(call);
    Value::int(int, operation(call, int, &a.expr(), &b.expr()))
}

pub(crate) fn add(context: &mut Context, int: Int, a: &Expr, b: &Expr) -> Expr {
    checked(
        context,
        int,
        Computed::of(a, b, Expr::plus, |a, b| a + b),
        "add",
        Some(&|| true.into()),
    )
}

pub(super) fn as_double(value: &Expr) -> Expr {
    value.cast(crate::types::SqlType::Double)
}

pub(super) fn division_overflows(int: Int, a: &Expr, b: &Expr) -> Expr {
    Expr::all([int.is_signed().into(), a.equals(Expr::long(int.min())), b.equals(-1)])
}

/// The result of an operation in 64 bits, and the bounds of its mathematically exact result.
pub(crate) struct Computed {
    pub value: Expr,
    pub bounds: (i128, i128),
}

impl Computed {
    pub fn of(
        a: &Expr,
        b: &Expr,
        operation: fn(&Expr, Expr) -> Expr,
        exact: fn(i128, i128) -> i128,
    ) -> Self {
        Self { value: operation(a, b.clone()), bounds: a.bounds(b, exact) }
    }

    /// The value where the type's column holds it and NULL elsewhere, and whether it is NULL.
    pub fn narrowed(&self, int: Int) -> (Expr, Expr) {
        let (least, greatest) = self.bounds;
        if int.min() <= least && greatest <= int.stored_max() {
            return (self.value.clone(), false.into());
        }
        let value = match int.is_signed() {
            true => self.value.try_cast(int.stored()),
            false => self.value.restricted(0, int.stored_max()),
        };
        let overflows = value.is_null();
        (value, overflows)
    }
}

/// The result, with a panic where it overflows. For a `u64`, `fits_u64` says whether Rust can still
/// hold a result above `i64::MAX`, which is then a different fault.
pub(crate) fn checked(
    context: &mut Context,
    int: Int,
    outcome: Computed,
    verb: &str,
    fits_u64: Option<&dyn Fn() -> Expr>,
) -> Expr {
    let (value, overflows) = outcome.narrowed(int);
    let unheld =
        fits_u64.filter(|_| int == Int::U64).map_or(false.into(), |fits| overflows.and(fits()));
    let faults = context.unheld(&unheld, ABOVE_I64);
    let message = format!("attempt to {verb} with overflow");
    value.with_faults(&faults.union(&context.panic_if(&overflows, message.as_str())))
}

pub(crate) const ABOVE_I64: &str = "an unsigned integer is above `i64::MAX`, which no column holds";
