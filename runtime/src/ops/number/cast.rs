//! `as`, and `From` between numbers.

use rust_decimal::Decimal;

use super::integer::{ABOVE_I64, Integer};
use crate::check::{grant, methods, requirement};
use crate::dialect;
use crate::expr::Expr;
use crate::ops::general::Converts;
use crate::program::{Call, Context};
use crate::types::{Datum, Enum, Int, SqlType, Type};
use crate::value::Value;

requirement! {
    /// A type whose `as To` is translated.
    Casts<To> as IsCast:
    "Colure has no exact translation for the cast of `{Self}` to `{To}`",
    "only a number, a `bool`, a `char` or an enum without data that derives `Row` is cast",
    "write a `match` that gives the number",
}

/// A primitive number.
pub trait Number {}
grant!(Number: @[T: Integer] T, f32, f64);
grant!(Casts<_>: @[A: Number, B: Number] (A, B), @[B: Number] (bool, B));

macro_rules! widens {
    ($($from:ty => $($to:ty)*;)*) => { $($(grant!(Converts<_>: ($from, $to));)*)* };
}
widens! {
    bool => i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64;
    i8 => i16 i32 i64 isize f32 f64 Decimal;
    i16 => i32 i64 isize f32 f64 Decimal;
    i32 => i64 f64 Decimal;
    i64 => Decimal;
    isize => Decimal;
    u8 => i16 i32 i64 isize u16 u32 u64 usize f32 f64 Decimal;
    u16 => i32 i64 u32 u64 usize f32 f64 Decimal;
    u32 => i64 u64 f64 Decimal;
    u64 => Decimal;
    usize => Decimal;
    f32 => f64;
}

methods! {
    impl[T] T {
        "as" where IsCast<(T, O)> => |call, value| cast(call, &value);
    }
}

/// The number as the call's result type.
pub(crate) fn cast(call: &mut Call<'_>, value: &Value) -> Value {
    let (from, to) = (value.ty(), call.output.clone());
    let number = match from {
        Type::Bool => value.expr().select(1, 0),
        Type::Char => value.expr().code_point(),
        Type::Enum(ref shape) => return discriminant(call, shape, &value.expr()),
        _ => value.expr(),
    };
    let converted = match (&from, &to) {
        (Type::F32 | Type::F64, Type::Int(int)) => {
            saturate(call, &number.cast(SqlType::Double), *int)
        }
        (_, Type::Int(int)) => wrap(call, &number, *int),
        (_, Type::Char) => crate::sql!(chr(number.as_count(255)) -> SqlType::String),
        (Type::Decimal(_), Type::Decimal(_)) => number,
        (_, Type::Decimal(_)) => to_decimal(&number),
        (_, Type::F64) if number.as_integer().is_some() => {
            Expr::from(number.as_integer().unwrap_or(0) as f64).with_faults(number.faults())
        }
        (Type::Int(_), Type::F32) => dialect::integer_as_float(&number),
        _ => number.cast(to.stored()),
    };
    Value::Scalar(to, converted)
}

/// The variant's discriminant, wrapped into the call's result type.
fn discriminant(call: &mut Call<'_>, shape: &Enum, tag: &Expr) -> Value {
    let (ty, int) = (call.output.clone(), super::integer::output(call));
    let arms = shape.variants.iter().zip(&shape.discriminants).map(|(variant, number)| {
        let wrapped = number.wrapping_sub(int.min()).rem_euclid(1 << int.bits()) + int.min();
        (tag.equals(variant.tag), call.constant(&Datum::Integer(wrapped), &ty))
    });
    let arms = arms.collect();
    call.case(arms, Value::Never)
}

/// The integer in the narrowest decimal type.
pub(super) fn to_decimal(integer: &Expr) -> Expr {
    let (least, greatest) = integer.range();
    integer.cast(SqlType::Decimal(crate::types::Digits::of_integer(greatest.max(-least))))
}

/// The integer's low bits, as the type `int`.
pub(crate) fn wrap(context: &mut Context, value: &Expr, int: Int) -> Expr {
    let (least, greatest) = value.range();
    if int.min() <= least && greatest <= int.stored_max() {
        return value.clone();
    }
    if int == Int::U64 {
        return value.with_faults(&context.unheld(&value.below(0), ABOVE_I64));
    }
    let (modulus, offset) = (1i64 << int.bits(), Expr::long(-int.min()));
    match int.is_signed() {
        true => value.modulo(modulus).plus(&offset).modulo(modulus).minus(offset),
        false => value.modulo(modulus),
    }
}

/// The double's whole part, or the nearest value of the type `int`, or zero for NaN.
fn saturate(context: &mut Context, value: &Expr, int: Int) -> Expr {
    let (least, greatest) = (int.min(), int.stored_max());
    let too_great = value.at_least(greatest as f64);
    let arms = [
        (value.is_nan(), Expr::from(0i64)),
        (too_great.clone(), Expr::long(greatest)),
        (value.at_most(least as f64), Expr::long(least)),
    ];
    let unheld = Expr::all([(int == Int::U64).into(), value.is_nan().not(), too_great]);
    let faults = context.unheld(&unheld, ABOVE_I64);
    Expr::case(arms, value.try_cast(SqlType::Long)).within(least, greatest).with_faults(&faults)
}
