//! Decimals, which are exact or an error in both directions.

use arrow::datatypes::i256;
use rust_decimal::Decimal;

use super::reader::Cells;
use super::writer::Buffer;
use super::{CodecError, CodecResult, Decimals, NotOption, Reader, Row, Writer};
use crate::types::{Digits, SqlType, Type};

const MAX_PRECISION: u8 = 38;

const POWERS_OF_TEN: [i128; MAX_PRECISION as usize + 1] = {
    let mut powers = [1; MAX_PRECISION as usize + 1];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

#[diagnostic::do_not_recommend]
impl Row for Decimal {
    fn row_type() -> Type {
        Type::Decimal(None)
    }

    #[inline]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        match reader.present(index)? {
            Cells::Decimal(cells, scale) => match exact(cells[index], *scale) {
                Some(decimal) => Ok(decimal),
                None => refit(reader, i256::from_i128(cells[index]), *scale),
            },
            Cells::WideDecimal(cells, scale) => refit(reader, cells[index], *scale),
            _ => Err(reader.wrong_shape()),
        }
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        let Buffer::Decimal(column) = &mut writer.buffer else { return Err(writer.wrong_shape()) };
        let declared = column.declared;
        column.push(self).ok_or_else(|| does_not_fit(writer, self, declared))
    }
}

#[diagnostic::do_not_recommend]
impl NotOption for Decimal {}

#[diagnostic::do_not_recommend]
impl Decimals for Decimal {
    fn with_digits(digits: Digits) -> Type {
        Type::Decimal(Some(digits))
    }
}

#[inline]
fn exact(mantissa: i128, scale: i8) -> Option<Decimal> {
    Decimal::try_from_i128_with_scale(mantissa, scale.try_into().ok()?).ok()
}

/// Rescales the value, adding or dropping only zeros, until it fits in 96 bits and 28 places.
fn refit(reader: &Reader, found: i256, found_scale: i8) -> CodecResult<Decimal> {
    let ten = i256::from_i128(10);
    let fitted = || {
        let (mut mantissa, mut scale) = (found, found_scale);
        while scale < 0 {
            (mantissa, scale) = (mantissa.checked_mul(ten)?, scale + 1);
        }
        loop {
            if let Some(decimal) = mantissa.to_i128().and_then(|narrow| exact(narrow, scale)) {
                return Some(decimal);
            }
            if scale == 0 || mantissa % ten != i256::ZERO {
                return None;
            }
            (mantissa, scale) = (mantissa / ten, scale - 1);
        }
    };
    fitted().ok_or_else(|| {
        let exponent = -i32::from(found_scale);
        reader.invalid(&format_args!("{found}e{exponent} has more digits than a `Decimal` holds"))
    })
}

#[cold]
fn does_not_fit(writer: &Writer, value: &Decimal, declared: Option<Digits>) -> Box<CodecError> {
    match declared.map(SqlType::Decimal) {
        Some(column) => writer.invalid(&format_args!(
            "{value} does not fit {column}: round it, or declare more digits"
        )),
        None => writer.invalid(&format_args!(
            "{value} and the values before it need more than {MAX_PRECISION} digits together"
        )),
    }
}

/// Mantissas at one scale: the declared one, or else the least that the values so far need.
pub(super) struct DecimalColumn {
    pub(super) mantissas: Vec<i128>,
    declared: Option<Digits>,
    scale: u32,
    /// Every mantissa's magnitude is below this.
    limit: u128,
}

impl DecimalColumn {
    pub(super) fn new(declared: Option<Digits>, rows: usize) -> Self {
        let digits = declared.unwrap_or(Digits { precision: MAX_PRECISION, scale: 0 });
        let limit = 10_u128.pow(digits.precision.min(MAX_PRECISION).into());
        Self { mantissas: Vec::with_capacity(rows), declared, scale: digits.scale.into(), limit }
    }

    #[inline]
    fn push(&mut self, value: &Decimal) -> Option<()> {
        let value = if value.scale() > self.scale { self.make_room(value)? } else { *value };
        let mantissa = shift(value.mantissa(), self.scale - value.scale(), self.limit)?;
        self.mantissas.push(mantissa);
        Some(())
    }

    /// Drops the value's trailing zeros, and raises the column's scale if that is not enough.
    fn make_room(&mut self, value: &Decimal) -> Option<Decimal> {
        let value = value.normalize();
        if value.scale() > self.scale {
            if self.declared.is_some() {
                return None;
            }
            for mantissa in &mut self.mantissas {
                *mantissa = shift(*mantissa, value.scale() - self.scale, self.limit)?;
            }
            self.scale = value.scale();
        }
        Some(value)
    }

    pub(super) fn digits(&self) -> Digits {
        self.declared.unwrap_or_else(|| {
            let widest = self.mantissas.iter().map(|mantissa| mantissa.unsigned_abs()).max();
            let length = widest.and_then(u128::checked_ilog10).unwrap_or(0) + 1;
            Digits { precision: length.max(self.scale) as u8, scale: self.scale as u8 }
        })
    }
}

#[inline]
fn shift(mantissa: i128, places: u32, limit: u128) -> Option<i128> {
    let shifted = match places {
        0 => mantissa,
        _ => mantissa.checked_mul(*POWERS_OF_TEN.get(places as usize)?)?,
    };
    (shifted.unsigned_abs() < limit).then_some(shifted)
}
