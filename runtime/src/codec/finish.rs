//! Turns written columns into Arrow arrays.

use std::sync::Arc;

use arrow::array::{
    Array, ArrayRef, AsArray, BinaryArray, BooleanArray, BooleanBufferBuilder, Date32Array,
    Decimal128Array, Float32Array, Float64Array, Int8Array, Int16Array, Int32Array, Int64Array,
    ListArray, MapArray, RecordBatch, StringArray, StructArray, TimestampMicrosecondArray,
};
use arrow::buffer::{NullBuffer, OffsetBuffer};
use arrow::datatypes::{Field, FieldRef, Schema};
use arrow::error::ArrowError;

use super::writer::{Buffer, Offsets, Writer};
use super::{CodecResult, error};
use crate::schema::layout;
use crate::types::Type;

impl Writer {
    pub(super) fn finish_batch(self, ty: &Type) -> CodecResult<RecordBatch> {
        let batch = self.finish(Type::VALUE, ty).and_then(|(field, array)| {
            let (fields, columns) = match ty.peeled() {
                Type::Struct(_) => {
                    let (fields, columns, _) = array.as_struct().clone().into_parts();
                    (fields, columns)
                }
                _ => (vec![field].into(), vec![array]),
            };
            RecordBatch::try_new(Arc::new(Schema::new(fields)), columns)
        });
        batch.map_err(|problem| error::value("", &problem))
    }

    fn finish(self, name: &str, ty: &Type) -> Result<(FieldRef, ArrayRef), ArrowError> {
        let array = match ty.peeled() {
            Type::Option(inner) => self.into_array(inner.peeled()),
            other => self.into_array(other),
        }?;
        Ok((Arc::new(Field::new(name, array.data_type().clone(), ty.is_nullable())), array))
    }

    fn null_buffer(&self) -> Option<NullBuffer> {
        (!self.nulls.is_empty()).then(|| {
            let mut valid = BooleanBufferBuilder::new(self.len());
            valid.append_n(self.len(), true);
            self.nulls.iter().for_each(|row| valid.set_bit(*row, false));
            valid.finish().into()
        })
    }

    fn into_array(self, ty: &Type) -> Result<ArrayRef, ArrowError> {
        let nulls = self.null_buffer();
        Ok(match (self.buffer, ty) {
            (Buffer::Bool(mut cells), _) => Arc::new(BooleanArray::new(cells.finish(), nulls)),
            (Buffer::I8(cells), _) => Arc::new(Int8Array::new(cells.into(), nulls)),
            (Buffer::I16(cells), _) => Arc::new(Int16Array::new(cells.into(), nulls)),
            (Buffer::I32(cells), Type::Date) => Arc::new(Date32Array::new(cells.into(), nulls)),
            (Buffer::I32(cells), _) => Arc::new(Int32Array::new(cells.into(), nulls)),
            (Buffer::I64(cells), Type::Timestamp | Type::NaiveTimestamp) => {
                let zone = (*ty == Type::Timestamp).then_some("UTC");
                Arc::new(
                    TimestampMicrosecondArray::new(cells.into(), nulls).with_timezone_opt(zone),
                )
            }
            (Buffer::I64(cells), _) => Arc::new(Int64Array::new(cells.into(), nulls)),
            (Buffer::F32(cells), _) => Arc::new(Float32Array::new(cells.into(), nulls)),
            (Buffer::F64(cells), _) => Arc::new(Float64Array::new(cells.into(), nulls)),
            (Buffer::Decimal(column), _) => {
                let digits = column.digits();
                let array = Decimal128Array::new(column.mantissas.into(), nulls);
                Arc::new(array.with_precision_and_scale(digits.precision, digits.scale as i8)?)
            }
            (Buffer::Bytes(ends, data), Type::List(_)) => {
                Arc::new(BinaryArray::try_new(offsets(ends), data.into(), nulls)?)
            }
            (Buffer::Bytes(ends, data), _) => {
                Arc::new(StringArray::try_new(offsets(ends), data.into(), nulls)?)
            }
            (Buffer::List(ends, elements), Type::List(element) | Type::Set(element)) => {
                let (field, elements) = elements.finish("element", element)?;
                Arc::new(ListArray::try_new(field, offsets(ends), elements, nulls)?)
            }
            (Buffer::Map(ends, entries), Type::Map(key, value)) => {
                let [keys, values] = *entries;
                let entries = [keys.finish("key", key), values.finish("value", value)];
                let entries = structure(entries, None)?;
                let field = Arc::new(Field::new("entries", entries.data_type().clone(), false));
                Arc::new(MapArray::try_new(field, offsets(ends), entries, nulls, false)?)
            }
            (Buffer::Struct(columns), _) => {
                let columns = (columns.into_iter().zip(layout::fields(ty)))
                    .map(|(column, field)| column.finish(field.column, &field.ty));
                Arc::new(structure(columns, nulls)?)
            }
            (Buffer::List(..) | Buffer::Map(..), _) => {
                return Err(ArrowError::ExternalError(error::wrong_shape(&self.path)));
            }
        })
    }
}

fn offsets(ends: Offsets) -> OffsetBuffer<i32> {
    OffsetBuffer::new(ends.0.into())
}

fn structure(
    columns: impl IntoIterator<Item = Result<(FieldRef, ArrayRef), ArrowError>>,
    nulls: Option<NullBuffer>,
) -> Result<StructArray, ArrowError> {
    let (fields, arrays): (Vec<_>, Vec<_>) = columns.into_iter().collect::<Result<_, _>>()?;
    StructArray::try_new(fields.into(), arrays, nulls)
}
