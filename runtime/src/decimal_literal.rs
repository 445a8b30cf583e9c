use rust_decimal::Decimal;

/// Parses a number literal for `dec!`. The macro from rust_decimal is not used, because it works
/// only in a crate that depends on rust_decimal directly.
pub const fn decimal_literal(literal: &str) -> Option<Decimal> {
    let mut rest = literal.as_bytes();
    let (mut mantissa, mut scale, mut exponent) = (0u128, 0i32, 0i32);
    let (mut is_negative, mut in_fraction, mut exponent_sign) = (false, false, 0);
    while let [byte, after @ ..] = rest {
        match *byte {
            b'_' | b' ' | b'+' => {}
            b'-' if exponent_sign == 0 => is_negative = true,
            b'-' => exponent_sign = -1,
            b'.' => in_fraction = true,
            b'e' | b'E' => exponent_sign = 1,
            digit @ b'0'..=b'9' if exponent_sign != 0 && exponent < 100 => {
                exponent = exponent * 10 + (digit - b'0') as i32
            }
            digit @ b'0'..=b'9' if exponent_sign == 0 && mantissa >> 96 == 0 => {
                mantissa = mantissa * 10 + (digit - b'0') as u128;
                scale += in_fraction as i32;
            }
            _ => return None,
        }
        rest = after;
    }
    scale -= exponent * exponent_sign;
    while scale < 0 && mantissa >> 96 == 0 {
        mantissa *= 10;
        scale += 1;
    }
    if mantissa >> 96 != 0 || scale > Decimal::MAX_SCALE as i32 {
        return None;
    }
    Some(Decimal::from_parts(
        mantissa as u32,
        (mantissa >> 32) as u32,
        (mantissa >> 64) as u32,
        is_negative,
        scale as u32,
    ))
}
