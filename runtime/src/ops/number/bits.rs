//! Integers as bits. A narrow signed integer is held sign-extended to 64.

use super::cast::wrap;
use super::integer::{Integer, add, output, type_of};
use crate::check::{grant, methods, requirement};
use crate::expr::Expr;
use crate::program::Call;
use crate::sql;
use crate::types::{Int, SqlType, Type};
use crate::value::Value;

requirement! {
    /// An integer type for which the result of `!` always fits in its column.
    Invertible as IsInvertible:
    "`!` on a `{Self}` gives a value above `i64::MAX`",
    "no column holds that",
    "to clear the bits of a mask, write `a ^ (a & mask)`",
}
grant!(Invertible: i8, i16, i32, i64, isize, u8, u16, u32);

methods! {
    impl[T: Integer] T {
        "&" [](T, T) => |call, a, b| call.scalar(bitwise("&", &a.expr(), &b.expr()));
        "|" [](T, T) => |call, a, b| call.scalar(bitwise("|", &a.expr(), &b.expr()));
        "^" [](T, T) => |call, a, b| call.scalar(bitwise("^", &a.expr(), &b.expr()));
        "!" where IsInvertible<T> => |call, a| {
            let int = output(call);
            call.scalar(Expr::long(int.min() + int.max()).minus(a.expr()))
        };
        "<<" [U: Integer](T, U) => |call, a, count| {
            let (int, shifted) = (output(call), shift(call, "left", &a.expr(), &count.expr()));
            Value::int(int, wrap(call, &shifted, int))
        };
        ">>" [U: Integer](T, U) => |call, a, count| {
            let (least, greatest) = a.expr().range();
            let shifted = shift(call, "right", &a.expr(), &count.expr());
            call.scalar(shifted.within(least.min(0), greatest.max(0)))
        };
        "count_ones" => |call, a| call.scalar(ones(&pattern(&a)));
        "count_zeros" => |call, a| call.scalar(width(&a).minus(ones(&pattern(&a))));
        "leading_zeros" => |call, a| {
            call.scalar(width(&a).minus(a.expr().equals(0).select(0, binary_digits(&pattern(&a)))))
        };
        "trailing_zeros" => |call, a| {
            let value = a.expr();
            let through_lowest = bitwise("^", &value, &value.minus(1).or_else(i64::MAX));
            call.scalar(value.equals(0).select(width(&a), ones(&through_lowest).minus(1)))
        };
        "next_power_of_two" => |call, a| {
            let (int, below) = (output(call), a.expr().minus(1));
            let unused = Expr::from(63).minus(binary_digits(&below)).try_cast(SqlType::Int);
            let ones = sql!(shiftright(i64::MAX, unused) -> SqlType::Long);
            Value::int(int, add(call, int, &below.above(0).select(ones, 0), &1.into()))
        };
        "is_power_of_two" => |_, a| Value::bool(ones(&a.expr()).equals(1));
    }
}

fn long(value: &Expr) -> Expr {
    value.cast(SqlType::Long)
}

fn bitwise(operator: &str, a: &Expr, b: &Expr) -> Expr {
    let ranges = [a.range(), b.range()];
    let reach =
        ranges.iter().map(|(least, greatest)| (-least).max(greatest + 1)).max().unwrap_or(1);
    let limit = reach.unsigned_abs().next_power_of_two() as i128;
    let mask = ranges.iter().filter(|(least, _)| *least >= 0).map(|(_, greatest)| *greatest).min();
    let (least, greatest) = match mask {
        Some(mask) if operator == "&" => (0, mask),
        _ if ranges.iter().all(|(least, _)| *least >= 0) => (0, limit - 1),
        _ => (-limit, limit - 1),
    };
    Expr::call(operator, [long(a), long(b)], SqlType::Long).within(least, greatest)
}

pub(crate) fn low_bits(value: &Expr, count: u32) -> Expr {
    bitwise("&", value, &Expr::long((1 << count) - 1))
}

pub(crate) fn without_low_bits(value: &Expr, count: u32) -> Expr {
    let (least, greatest) = value.range();
    sql!(shiftright(long(value), count.cast_signed()) -> SqlType::Long)
        .within(least >> count, greatest >> count)
}

pub(super) fn is_set(value: &Expr, bit: u32) -> Expr {
    bitwise("&", value, &Expr::long(1 << bit)).above(0)
}

fn shift(call: &mut Call<'_>, direction: &str, value: &Expr, count: &Expr) -> Expr {
    let last = i64::from(output(call).bits() - 1);
    let message = format!("attempt to shift {direction} with overflow");
    let faults = call.panic_if(&count.below(0).or(count.above(last)), message.as_str());
    let operands = [long(value), count.try_cast(SqlType::Int)];
    Expr::call(&format!("shift{direction}"), operands, SqlType::Long).with_faults(&faults)
}

fn width(value: &Value) -> Expr {
    Expr::long(type_of(value).bits().into())
}

/// The integer without the bits that extend its sign.
fn pattern(value: &Value) -> Expr {
    match type_of(value) {
        int @ (Int::I8 | Int::I16 | Int::I32) => value.expr().modulo(1 << int.bits()),
        _ => value.expr(),
    }
}

fn ones(value: &Expr) -> Expr {
    sql!(bit_count(long(value)) -> SqlType::Int).within(0, 64)
}

/// The length of the integer in base two, which is 64 for a negative one.
pub(super) fn binary_digits(value: &Expr) -> Expr {
    sql!(length(sql!(bin(long(value)) -> SqlType::String)) -> SqlType::Int).within(1, 64)
}

methods! {
    impl[T: Integer] T {
        "to_le_bytes" => |_, number| bytes(&number, |low_first| low_first);
        "to_be_bytes" => |_, number| bytes(&number, |low_first| low_first.into_iter().rev().collect());
        "from_le_bytes" => |call, bytes| from_bytes(call, &bytes, |count, place| count - 1 - place);
        "from_be_bytes" => |call, bytes| from_bytes(call, &bytes, |_, place| place);
    }
}

/// The inverse of [`bytes`]. `position` says where the list has each byte, counted from the
/// highest.
fn from_bytes(call: &mut Call<'_>, list: &Value, position: fn(i32, i32) -> i32) -> Value {
    let (int, bytes) = (output(call), crate::value::bytes_as_array(&list.expr()));
    let count = int.bits() as i32 / 8;
    let byte = |place| bytes.at(position(count, place)).restricted(0, 255);
    let is_high = byte(0).at_least(128);
    let top = byte(0).minus(is_high.and(int.is_signed()).select(256, 0));
    let faults = call.unheld(&is_high.and(int == Int::U64), super::integer::ABOVE_I64);
    Value::int(
        int,
        (1..count).fold(top, |high, place| high.times(256).plus(byte(place))).with_faults(&faults),
    )
}

/// The bytes of the two's complement, in the order that `arrange` gives them.
fn bytes(number: &Value, arrange: fn(Vec<Expr>) -> Vec<Expr>) -> Value {
    let Type::Int(int) = number.ty() else { return Value::invalid("the bytes of no integer") };
    let whole = number.expr().cast(SqlType::Long);
    let byte = |place: i32| {
        sql!(shiftright(&whole, 8 * place) -> SqlType::Long).modulo(256).try_cast(SqlType::Short)
    };
    let low_first = (0..int.bits() as i32 / 8).map(byte).collect();
    Value::list(Type::Int(Int::U8), Expr::array(arrange(low_first), SqlType::Short))
}
