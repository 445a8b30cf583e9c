use std::fmt::Display;

use arrow::array::BooleanBufferBuilder;

use super::decimal::DecimalColumn;
use super::{CodecError, CodecResult, error};
use crate::schema::layout;
use crate::types::{SqlType, Type};

/// One column of a batch that is being built.
pub struct Writer {
    pub(super) path: String,
    /// The rows that are NULL. A list rather than a bitmap, so that a value costs nothing here.
    pub(super) nulls: Vec<usize>,
    pub(super) buffer: Buffer,
}

/// A column's values so far. `repr(u8)` makes the test for a variant a single comparison.
#[repr(u8)]
pub(super) enum Buffer {
    Bool(BooleanBufferBuilder),
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
    Decimal(DecimalColumn),
    Bytes(Offsets, Vec<u8>),
    List(Offsets, Box<Writer>),
    Map(Offsets, Box<[Writer; 2]>),
    Struct(Vec<Writer>),
}

/// Where each row's bytes or elements end, after a leading zero.
pub(super) struct Offsets(pub(super) Vec<i32>);

impl Offsets {
    fn new(rows: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self(offsets)
    }

    #[inline]
    fn end(&self) -> i32 {
        self.0.last().copied().unwrap_or(0)
    }

    #[inline]
    fn push(&mut self, length: usize, path: &str) -> CodecResult<()> {
        let end = i32::try_from(length).ok().and_then(|length| self.end().checked_add(length));
        let problem = "one batch holds at most 2,147,483,647 bytes or elements in a column";
        self.0.push(end.ok_or_else(|| error::value(path, &problem))?);
        Ok(())
    }
}

impl Writer {
    pub(super) fn for_batch(ty: &Type, rows: usize) -> Self {
        let path = if matches!(ty.peeled(), Type::Struct(_)) { "" } else { Type::VALUE };
        Self::new(ty, path.to_owned(), rows)
    }

    fn new(ty: &Type, path: String, rows: usize) -> Self {
        let buffer = match (ty.peeled(), ty.stored()) {
            (Type::Option(inner), _) => return Self::new(inner, path, rows),
            (Type::Decimal(digits), _) => Buffer::Decimal(DecimalColumn::new(*digits, rows)),
            (_, SqlType::Boolean) => Buffer::Bool(BooleanBufferBuilder::new(rows)),
            (_, SqlType::Byte) => Buffer::I8(Vec::with_capacity(rows)),
            (_, SqlType::Short) => Buffer::I16(Vec::with_capacity(rows)),
            (_, SqlType::Int | SqlType::Date) => Buffer::I32(Vec::with_capacity(rows)),
            (_, SqlType::Long | SqlType::Timestamp | SqlType::TimestampNtz) => {
                Buffer::I64(Vec::with_capacity(rows))
            }
            (_, SqlType::Float) => Buffer::F32(Vec::with_capacity(rows)),
            (_, SqlType::Double) => Buffer::F64(Vec::with_capacity(rows)),
            (_, SqlType::String | SqlType::Binary) => Buffer::Bytes(Offsets::new(rows), Vec::new()),
            (Type::List(element) | Type::Set(element), _) => {
                let elements = Self::new(element, layout::element_path(&path), rows);
                Buffer::List(Offsets::new(rows), Box::new(elements))
            }
            (Type::Map(key, value), _) => {
                let keys = Self::new(key, layout::key_path(&path), rows);
                let values = Self::new(value, layout::value_path(&path), rows);
                Buffer::Map(Offsets::new(rows), Box::new([keys, values]))
            }
            (ty, _) => Buffer::Struct(
                (layout::fields(ty).iter())
                    .map(|field| {
                        Self::new(&field.ty, layout::field_path(&path, field.column), rows)
                    })
                    .collect(),
            ),
        };
        Self { path, nulls: Vec::new(), buffer }
    }

    pub(super) fn len(&self) -> usize {
        match &self.buffer {
            Buffer::Bool(cells) => cells.len(),
            Buffer::I8(cells) => cells.len(),
            Buffer::I16(cells) => cells.len(),
            Buffer::I32(cells) => cells.len(),
            Buffer::I64(cells) => cells.len(),
            Buffer::F32(cells) => cells.len(),
            Buffer::F64(cells) => cells.len(),
            Buffer::Decimal(column) => column.mantissas.len(),
            Buffer::Bytes(ends, _) | Buffer::List(ends, _) | Buffer::Map(ends, _) => {
                ends.0.len() - 1
            }
            Buffer::Struct(fields) => fields.first().map_or(0, Self::len),
        }
    }

    /// Adds a NULL. A struct's fields become NULL with it, as they are when read from Parquet.
    pub(super) fn null(&mut self) {
        self.nulls.push(self.len());
        match &mut self.buffer {
            Buffer::Bool(cells) => cells.append(false),
            Buffer::I8(cells) => cells.push(0),
            Buffer::I16(cells) => cells.push(0),
            Buffer::I32(cells) => cells.push(0),
            Buffer::I64(cells) => cells.push(0),
            Buffer::F32(cells) => cells.push(0.0),
            Buffer::F64(cells) => cells.push(0.0),
            Buffer::Decimal(column) => column.mantissas.push(0),
            Buffer::Bytes(ends, _) | Buffer::List(ends, _) | Buffer::Map(ends, _) => {
                ends.0.push(ends.end());
            }
            Buffer::Struct(fields) => fields.iter_mut().for_each(Self::null),
        }
    }

    /// Adds a struct, each of whose fields the caller then writes.
    #[inline]
    pub fn fields<const N: usize>(&mut self) -> CodecResult<&mut [Writer; N]> {
        match &mut self.buffer {
            Buffer::Struct(fields) => fields.first_chunk_mut(),
            _ => None,
        }
        .ok_or_else(|| error::wrong_shape(&self.path))
    }

    /// As [`Self::fields`], however many there are.
    #[inline]
    pub fn columns(&mut self) -> CodecResult<&mut [Writer]> {
        match &mut self.buffer {
            Buffer::Struct(fields) => Ok(fields),
            _ => Err(error::wrong_shape(&self.path)),
        }
    }

    /// Adds a value of an enum with data, and returns the columns of the variants' data. All are
    /// NULL but the one at `payload`, which the caller writes.
    #[inline]
    pub fn variant<const N: usize>(
        &mut self,
        tag: &str,
        payload: Option<usize>,
    ) -> CodecResult<&mut [Writer; N]> {
        let Buffer::Struct(fields) = &mut self.buffer else {
            return Err(error::wrong_shape(&self.path));
        };
        let [tags, payloads @ ..] = fields.as_mut_slice() else {
            return Err(error::wrong_shape(&self.path));
        };
        tags.text(tag)?;
        for (position, column) in payloads.iter_mut().enumerate() {
            if Some(position) != payload {
                column.null();
            }
        }
        payloads.first_chunk_mut().ok_or_else(|| error::wrong_shape(&self.path))
    }

    /// Adds a string.
    #[inline]
    pub fn text(&mut self, text: &str) -> CodecResult<()> {
        self.bytes(text.as_bytes())
    }

    #[inline]
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> CodecResult<()> {
        let Buffer::Bytes(ends, data) = &mut self.buffer else { return Err(self.wrong_shape()) };
        ends.push(bytes.len(), &self.path)?;
        data.extend_from_slice(bytes);
        Ok(())
    }

    /// Adds a list, whose `length` elements the caller then writes.
    #[inline]
    pub(super) fn list(&mut self, length: usize) -> CodecResult<&mut Writer> {
        let Buffer::List(ends, elements) = &mut self.buffer else {
            return Err(error::wrong_shape(&self.path));
        };
        ends.push(length, &self.path)?;
        Ok(elements)
    }

    /// Adds a map, whose `length` keys and values the caller then writes.
    #[inline]
    pub(super) fn map(&mut self, length: usize) -> CodecResult<&mut [Writer; 2]> {
        let Buffer::Map(ends, entries) = &mut self.buffer else {
            return Err(error::wrong_shape(&self.path));
        };
        ends.push(length, &self.path)?;
        Ok(entries)
    }

    #[cold]
    pub(super) fn invalid(&self, problem: &dyn Display) -> Box<CodecError> {
        error::value(&self.path, problem)
    }

    #[cold]
    pub(super) fn wrong_shape(&self) -> Box<CodecError> {
        error::wrong_shape(&self.path)
    }
}
