//! Matches a batch's arrays to a row's type, once for each column.

use arrow::array::{
    Array, ArrayRef, ArrowPrimitiveType, AsArray, GenericListViewArray, OffsetSizeTrait,
    RecordBatch,
};
use arrow::buffer::ScalarBuffer;
use arrow::datatypes::{self as arrow_types, ArrowNativeType, DataType as Arrow, TimeUnit};

use super::reader::{Cells, Reader, Spans};
use super::{CodecResult, error};
use crate::schema::layout::{self, RustName};
use crate::types::{Field, SqlType, Type};

impl Reader {
    pub(super) fn open_batch(ty: &Type, batch: &RecordBatch) -> CodecResult<Self> {
        let mut columns = open_fields(&ty.columns(), batch.columns(), "")?;
        match ty.peeled() {
            Type::Struct(_) => {
                Ok(Self { path: String::new(), nulls: None, cells: Cells::Struct(columns) })
            }
            _ => columns.pop().ok_or_else(|| error::wrong_shape("")),
        }
    }
}

fn open_fields(fields: &[Field], arrays: &[ArrayRef], path: &str) -> CodecResult<Vec<Reader>> {
    if fields.len() != arrays.len() {
        let (wanted, found) = (fields.len(), arrays.len());
        return Err(error::value(path, &format_args!("expected {wanted} columns, found {found}")));
    }
    (fields.iter().zip(arrays))
        .map(|(field, array)| open(&field.ty, array, layout::field_path(path, field.column)))
        .collect()
}

fn open(ty: &Type, array: &ArrayRef, path: String) -> CodecResult<Reader> {
    let ty = ty.peeled();
    if let Type::Option(inner) = ty {
        return open(inner, array, path);
    }
    if let Some(plain) = lossless_cast(ty, array.data_type()) {
        let cast = arrow::compute::cast(array, &plain).map_err(|e| error::value(&path, &e))?;
        return open(ty, &cast, path);
    }
    let cells = match array.data_type() {
        Arrow::Null => Some(Cells::Null),
        _ if ty.stored() == SqlType::Binary => bytes(array),
        _ => cells(ty, array, &path)?,
    };
    let Some(cells) = cells else {
        let (found, wanted) = (SqlType::from_arrow(array.data_type()), RustName(ty));
        return Err(error::value(&path, &format_args!("{found} cannot be read as `{wanted}`")));
    };
    let nulls = array.logical_nulls().filter(|nulls| nulls.null_count() > 0);
    Ok(Reader { path, nulls, cells })
}

/// Rare encodings are converted to one that has a reader. No such cast can fail on a value.
fn lossless_cast(ty: &Type, found: &Arrow) -> Option<Arrow> {
    let is_short = matches!(found, Arrow::Int8 | Arrow::Int16 | Arrow::UInt8 | Arrow::UInt16);
    Some(match (ty, found) {
        (_, Arrow::Dictionary(_, values)) => (**values).clone(),
        (_, Arrow::RunEndEncoded(_, values)) => values.data_type().clone(),
        (_, Arrow::FixedSizeBinary(_)) => Arrow::LargeBinary,
        (Type::Date, Arrow::Date64) => Arrow::Date32,
        (Type::F32 | Type::F64, _) if is_short || *found == Arrow::Float16 => Arrow::Float32,
        (Type::F64, Arrow::Float32 | Arrow::Int32 | Arrow::UInt32) => Arrow::Float64,
        (Type::TimeDelta, _) if is_short || matches!(found, Arrow::Int32 | Arrow::UInt32) => {
            Arrow::Int64
        }
        (Type::Decimal(_), Arrow::Decimal128(..) | Arrow::Decimal256(..)) => return None,
        (Type::Decimal(_), _) if found.is_integer() => Arrow::Decimal128(20, 0),
        // The decimals of 32 and 64 bits, which older versions of arrow cannot name.
        (Type::Decimal(_), _) if found.is_numeric() && !found.is_floating() => {
            Arrow::Decimal128(38, 18)
        }
        _ => return None,
    })
}

fn cells(ty: &Type, array: &ArrayRef, path: &str) -> CodecResult<Option<Cells>> {
    use arrow_types::{Date32Type, Decimal256Type, Float32Type, Float64Type, Int64Type};
    Ok(Some(match (ty, array.data_type()) {
        (Type::Bool, Arrow::Boolean) => Cells::Bool(array.as_boolean().values().clone()),
        (Type::Int(_), _) => return Ok(integers(array)),
        (Type::F32, Arrow::Float32) => Cells::F32(values::<Float32Type>(array)),
        (Type::F64, Arrow::Float64) => Cells::F64(values::<Float64Type>(array)),
        (Type::Decimal(_), Arrow::Decimal128(_, scale)) => {
            Cells::Decimal(values::<arrow_types::Decimal128Type>(array), *scale)
        }
        (Type::Decimal(_), Arrow::Decimal256(_, scale)) => {
            Cells::WideDecimal(values::<Decimal256Type>(array), *scale)
        }
        (Type::Date, Arrow::Date32) => Cells::I32(values::<Date32Type>(array)),
        (Type::Timestamp | Type::NaiveTimestamp, Arrow::Timestamp(unit, _))
        | (Type::TimeDelta, Arrow::Duration(unit)) => {
            let ticks = arrow::compute::cast(array, &Arrow::Int64);
            Cells::Time(values::<Int64Type>(&ticks.map_err(|e| error::value(path, &e))?), *unit)
        }
        (Type::TimeDelta, Arrow::Int64) => {
            Cells::Time(values::<Int64Type>(array), TimeUnit::Microsecond)
        }
        (Type::String | Type::Char, _) => return Ok(text(array)),
        (Type::Enum(shape), _) if shape.is_unit() => return Ok(text(array)),
        (Type::List(element) | Type::Set(element), _) => {
            let Some((spans, elements)) = list(array) else { return Ok(None) };
            Cells::List(spans, Box::new(open(element, elements, layout::element_path(path))?))
        }
        (Type::Map(key, value), Arrow::Map(..)) => {
            let map = array.as_map();
            let keys = open(key, map.keys(), layout::key_path(path))?;
            let values = open(value, map.values(), layout::value_path(path))?;
            Cells::Map(Spans::Offsets(map.offsets().clone()), Box::new([keys, values]))
        }
        (Type::Struct(_) | Type::Enum(_), Arrow::Struct(_)) => {
            Cells::Struct(open_fields(&layout::fields(ty), array.as_struct().columns(), path)?)
        }
        _ => return Ok(None),
    }))
}

fn values<T: ArrowPrimitiveType>(array: &ArrayRef) -> ScalarBuffer<T::Native> {
    array.as_primitive::<T>().values().clone()
}

fn integers(array: &ArrayRef) -> Option<Cells> {
    Some(match array.data_type() {
        Arrow::Int8 => Cells::I8(values::<arrow_types::Int8Type>(array)),
        Arrow::Int16 => Cells::I16(values::<arrow_types::Int16Type>(array)),
        Arrow::Int32 => Cells::I32(values::<arrow_types::Int32Type>(array)),
        Arrow::Int64 => Cells::I64(values::<arrow_types::Int64Type>(array)),
        Arrow::UInt8 => Cells::U8(values::<arrow_types::UInt8Type>(array)),
        Arrow::UInt16 => Cells::U16(values::<arrow_types::UInt16Type>(array)),
        Arrow::UInt32 => Cells::U32(values::<arrow_types::UInt32Type>(array)),
        Arrow::UInt64 => Cells::U64(values::<arrow_types::UInt64Type>(array)),
        Arrow::Decimal128(_, 0) => Cells::Decimal(values::<arrow_types::Decimal128Type>(array), 0),
        _ => return None,
    })
}

fn text(array: &ArrayRef) -> Option<Cells> {
    Some(match array.data_type() {
        Arrow::Utf8 => Cells::Text(array.as_string().clone()),
        Arrow::LargeUtf8 => Cells::LargeText(array.as_string().clone()),
        Arrow::Utf8View => Cells::TextView(array.as_string_view().clone()),
        _ => return None,
    })
}

fn bytes(array: &ArrayRef) -> Option<Cells> {
    Some(match array.data_type() {
        Arrow::Binary => Cells::Bytes(array.as_binary().clone()),
        Arrow::LargeBinary => Cells::LargeBytes(array.as_binary().clone()),
        Arrow::BinaryView => Cells::BytesView(array.as_binary_view().clone()),
        _ => return None,
    })
}

fn list(array: &ArrayRef) -> Option<(Spans, &ArrayRef)> {
    match array.data_type() {
        Arrow::List(_) => {
            let list = array.as_list::<i32>();
            Some((Spans::Offsets(list.offsets().clone()), list.values()))
        }
        Arrow::LargeList(_) => {
            let list = array.as_list::<i64>();
            let spans =
                list.offsets().windows(2).map(|ends| ends[0].as_usize()..ends[1].as_usize());
            Some((Spans::Listed(spans.collect()), list.values()))
        }
        Arrow::FixedSizeList(_, size) => {
            let size = size.as_usize();
            let spans = (0..array.len()).map(|row| row * size..(row + 1) * size);
            Some((Spans::Listed(spans.collect()), array.as_fixed_size_list().values()))
        }
        Arrow::ListView(_) => list_view::<i32>(array),
        Arrow::LargeListView(_) => list_view::<i64>(array),
        _ => None,
    }
}

fn list_view<O: OffsetSizeTrait>(array: &ArrayRef) -> Option<(Spans, &ArrayRef)> {
    let list = array.as_any().downcast_ref::<GenericListViewArray<O>>()?;
    let spans = (list.offsets().iter().zip(list.sizes()))
        .map(|(start, size)| start.as_usize()..start.as_usize() + size.as_usize());
    Some((Spans::Listed(spans.collect()), list.values()))
}
