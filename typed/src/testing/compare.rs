//! Equality within the promise's tolerances.

use colure_runtime::types::{Datum, Field, Type};
use rust_decimal::Decimal;

/// Whether two values of type `ty` are the same but for a zero's sign, a NaN's payload, a decimal's
/// trailing zeros, a set's order, and `ulps` units in a float's last place.
pub fn same(a: &Datum, b: &Datum, ty: &Type, ulps: u64) -> bool {
    let fields = |a: &[Datum], b: &[Datum], fields: &[Field]| {
        a.iter().zip(b).zip(fields).all(|((a, b), field)| same(a, b, &field.ty, ulps))
    };
    match (a, b, ty) {
        (Datum::Float(a), Datum::Float(b), _) => {
            let distance = match ty {
                Type::F32 => (*a as f32).to_bits().abs_diff((*b as f32).to_bits()).into(),
                _ => a.to_bits().abs_diff(b.to_bits()),
            };
            a == b
                || (a.is_nan() && b.is_nan())
                || (a.is_finite() && b.is_finite() && distance <= ulps)
        }
        (Datum::NegativeZero, ..) => same(&Datum::Decimal(0, 0), b, ty, ulps),
        (_, Datum::NegativeZero, _) => same(a, &Datum::Decimal(0, 0), ty, ulps),
        (Datum::Decimal(a, a_scale), Datum::Decimal(b, b_scale), _) => {
            let decimal = |mantissa: &i128, scale: &u8| {
                Decimal::try_from_i128_with_scale(*mantissa, (*scale).into()).ok()
            };
            decimal(a, a_scale) == decimal(b, b_scale)
        }
        (Datum::Option(Some(a)), Datum::Option(Some(b)), _) => same(a, b, &ty.inner(), ulps),
        (Datum::Many(a), Datum::Many(b), _) if a.len() != b.len() => false,
        (Datum::Many(a), Datum::Many(b), Type::Struct(shape)) => fields(a, b, &shape.fields),
        (Datum::Many(a), Datum::Many(b), Type::List(element)) => {
            a.iter().zip(b).all(|(a, b)| same(a, b, element, ulps))
        }
        (Datum::Many(a), Datum::Many(b), _) => {
            let element = ty.inner();
            a.iter().all(|a| b.iter().any(|b| same(a, b, &element, ulps)))
        }
        (Datum::Variant(index, a), Datum::Variant(other, b), Type::Enum(shape)) => {
            index == other
                && shape.variants.get(*index).is_some_and(|variant| fields(a, b, &variant.fields))
        }
        _ => a == b,
    }
}
