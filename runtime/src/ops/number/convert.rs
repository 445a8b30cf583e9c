//! Conversions between numbers that can fail.

use rust_decimal::Decimal;

use super::cast::to_decimal;
use super::decimal::{self, RUST_SCALE, digits};
use super::float::operate;
use super::integer::{Integer, as_double, output};
use super::rounding::{Rule, round};
use crate::check::{grant, methods, requirement};
use crate::expr::Expr;
use crate::ops::result::{ok_type, result};
use crate::program::{Call, Lower};
use crate::types::Type;
use crate::value::Value;

requirement! {
    /// A type whose conversion that gives `Computed` is known.
    TriesInto<Computed> as IsTried:
    "Colure does not know the conversion of `{Self}` that gives `{Computed}`",
    "its implementation could be hand-written",
    "`try_into` is translated between integer types, and for an `impl TryFrom` that is marked with `#[colure::function]`",
}

#[diagnostic::do_not_recommend]
impl<Source, T: TriesFrom<Source>, E> TriesInto<Result<T, E>> for Source {
    const OWN: Option<Lower> = T::OWN;
}

/// A type whose `TryFrom<Source>` is known.
pub trait TriesFrom<Source> {
    /// A custom translation, or `None` to use the one in this module.
    const OWN: Option<Lower> = None;
}
grant!(TriesFrom<_>: @[T: Integer, Source: Integer] (T, Source));

requirement! {
    /// No type implements this, so converting a float to a `Decimal` is always refused.
    FromFloat as IsFromFloat:
    "Colure has no exact translation for a float as a `Decimal`",
    "Rust and each engine choose different digits",
    "round it to an integer first: `Decimal::new((x * 100.0).round() as i64, 2)`",
}

requirement! {
    /// No type implements this, so converting an unrounded `Decimal` to a float is always refused.
    ToFloat as IsToFloat:
    "a `Decimal` needs an explicit rounding before it becomes a float",
    "Rust's result depends on the trailing zeros of each value, which a column does not keep",
    "write `x.round_dp(places).to_f64()`",
}

methods! {
    impl[T: Integer] T {
        "try_from" [U: Integer](U,) => |call, value| narrow(call, &value.expr());
    }
    impl[T] T {
        "try_into" where IsTried<(T, O)> => |call, value| narrow(call, &value.expr());
    }
    impl[] Decimal {
        "to_i8" | "to_i16" | "to_i32" | "to_i64" | "to_isize" => |call, value| {
            let int = output(call);
            Value::int(int, round(&value.expr(), 0, Rule::Down).try_cast(int.stored())).some_unless_null()
        };
        "from_i8" | "from_i16" | "from_i32" | "from_i64" | "from_isize"
            | "from_u8" | "from_u16" | "from_u32" | "from_u64" | "from_usize" => |call, value| {
            Value::Scalar(call.output.inner(), to_decimal(&value.expr())).some_if(true)
        };
        "to_f64"::Rounded => |call, rounded| match super::quotient::operands(&rounded) {
            Some((value, places)) => to_f64(call, &value, places.as_integer().unwrap_or(0).min(RUST_SCALE.into()) as u8),
            None => Value::invalid("a rounding without its places"),
        };
        "to_f64" | "to_f32" | "as_f64" where IsToFloat<Self> => |_| Value::Never;
        "from_f32" | "from_f64" | "from_f32_retain" | "from_f64_retain" where IsFromFloat<Self> => |_| Value::Never;
        "try_from" [](f32,) where IsFromFloat<Self> => |_| Value::Never;
        "try_from" [](f64,) where IsFromFloat<Self> => |_| Value::Never;
    }
}

fn narrow(call: &Call<'_>, value: &Expr) -> Value {
    let Type::Int(int) = ok_type(&call.output) else {
        return Value::invalid("a conversion into something that is no integer");
    };
    let fits =
        value.at_least(Expr::long(int.min())).and(value.at_most(Expr::long(int.stored_max())));
    result(call, &fits, Value::int(int, value.try_cast(int.stored())), "TryFromIntError({…}".into())
}

/// `to_f64` of a decimal that was rounded to `places`. Rust computes an estimate and rounds it to
/// the value's scale. With at most 15 digits that gives the nearest double, and more are a fault.
fn to_f64(call: &mut Call<'_>, value: &Expr, places: u8) -> Value {
    const DIGITS: u8 = 15;
    /// 10^22 is the greatest power of ten that a double holds exactly.
    const MAX_PLACES: u8 = 22;

    let scale = digits(value).scale.min(MAX_PLACES);
    let power = Expr::from(10i128.pow(scale.into()) as f64);
    let mantissa = super::float_methods::nearest(&operate("*", &as_double(value), &power));
    let limit = match places > MAX_PLACES {
        true => Expr::decimal(1, places),
        false => Expr::decimal(10i128.pow(DIGITS.into()), places),
    };
    let message = "`to_f64` of a decimal with more than 15 digits depends on its trailing zeros";
    let faults = call.unheld(&decimal::magnitude(value).at_least(limit), message);
    Value::Scalar(Type::F64, operate("/", &mantissa, &power).with_faults(&faults)).some_if(true)
}
