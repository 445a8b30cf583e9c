//! From a [`Datum`] back to the Rust value.

use chrono::{NaiveTime, TimeDelta};
use rust_decimal::Decimal;

use super::writer::Buffer;
use super::{Row, Writer, decode_rows};
use crate::types::{Datum, Field, Int, Type};

/// The value that a datum describes, if `T` has it. It passes through a batch of one row, which is
/// the only way in which a row type can be built.
pub(crate) fn row_of<T: Row>(datum: &Datum) -> Option<T> {
    let (ty, mut rows) = (T::row_type(), Vec::new());
    let mut writer = Writer::for_batch(&ty, 1);
    writer.datum(datum, &ty)?;
    decode_rows(&writer.finish_batch(&ty).ok()?, &mut rows).ok()?;
    rows.pop()
}

impl Writer {
    fn datum(&mut self, datum: &Datum, ty: &Type) -> Option<()> {
        match (datum, ty) {
            (Datum::Option(None), _) => {
                self.null();
                Some(())
            }
            (Datum::Option(Some(content)), _) => self.datum(content, &ty.inner()),
            (Datum::Many(values), Type::Struct(shape)) => match (&values[..], &shape.fields[..]) {
                ([only], [field]) if shape.transparent => self.datum(only, &field.ty),
                (_, fields) => self.members(values, fields),
            },
            (Datum::Variant(position, _), Type::Enum(shape)) if shape.is_unit() => {
                self.text(shape.variants.get(*position)?.tag).ok()
            }
            (Datum::Variant(position, values), Type::Enum(shape)) => {
                let chosen = shape.variants.get(*position)?;
                let (tags, payloads) = self.columns().ok()?.split_first_mut()?;
                let with_data = shape.variants.iter().filter(|variant| !variant.fields.is_empty());
                for (payload, variant) in payloads.iter_mut().zip(with_data) {
                    match variant.tag == chosen.tag {
                        true => payload.members(values, &variant.fields)?,
                        false => payload.null(),
                    }
                }
                tags.text(chosen.tag).ok()
            }
            (Datum::Many(bytes), Type::List(element)) if **element == Type::Int(Int::U8) => {
                let byte = |datum: &Datum| match datum {
                    Datum::Integer(byte) => u8::try_from(*byte).ok(),
                    _ => None,
                };
                self.bytes(&bytes.iter().map(byte).collect::<Option<Vec<_>>>()?).ok()
            }
            (Datum::Many(values), Type::List(element) | Type::Set(element)) => {
                let column = self.list(values.len()).ok()?;
                values.iter().try_for_each(|value| column.datum(value, element))
            }
            (Datum::Many(entries), Type::Map(key, value)) => {
                let [keys, values] = self.map(entries.len()).ok()?;
                entries.iter().try_for_each(|entry| {
                    let Datum::Many(pair) = entry else { return None };
                    keys.datum(pair.first()?, key).and(values.datum(pair.get(1)?, value))
                })
            }
            _ => self.scalar(datum),
        }
    }

    fn members(&mut self, values: &[Datum], fields: &[Field]) -> Option<()> {
        let mut columns = self.columns().ok()?.iter_mut().zip(values.iter().zip(fields));
        columns.try_for_each(|(column, (value, field))| column.datum(value, &field.ty))
    }

    fn scalar(&mut self, datum: &Datum) -> Option<()> {
        let micros = |nanos: i128| i64::try_from(nanos / 1000).ok().filter(|_| nanos % 1000 == 0);
        match (datum, &self.buffer) {
            (Datum::Bool(value), _) => value.write(self),
            (Datum::Integer(value), Buffer::I8(_)) => i8::try_from(*value).ok()?.write(self),
            (Datum::Integer(value), Buffer::I16(_)) => i16::try_from(*value).ok()?.write(self),
            (Datum::Integer(value), Buffer::I32(_)) => i32::try_from(*value).ok()?.write(self),
            (Datum::Integer(value), _) => i64::try_from(*value).ok()?.write(self),
            (Datum::Float(value), Buffer::F32(_)) => (*value as f32).write(self),
            (Datum::Float(value), _) => value.write(self),
            (Datum::Text(text), _) => text.write(self),
            (Datum::Decimal(mantissa, scale), _) => {
                Decimal::try_from_i128_with_scale(*mantissa, (*scale).into()).ok()?.write(self)
            }
            (Datum::NegativeZero, _) => Decimal::ZERO.write(self),
            // A time of day is stored as text.
            (Datum::Nanoseconds(nanos), Buffer::Bytes(..)) => {
                (NaiveTime::MIN + TimeDelta::microseconds(micros(*nanos)?)).write(self)
            }
            (Datum::Nanoseconds(nanos), _) => micros(*nanos)?.write(self),
            _ => return None,
        }
        .ok()
    }
}
