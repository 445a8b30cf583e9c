use std::fmt::Display;
use std::ops::Range;

use arrow::array::{
    BinaryArray, BinaryViewArray, LargeBinaryArray, LargeStringArray, StringArray, StringViewArray,
};
use arrow::buffer::{BooleanBuffer, NullBuffer, OffsetBuffer, ScalarBuffer};
use arrow::datatypes::{ArrowNativeType, TimeUnit, i256};

use super::{CodecError, CodecResult, error};

/// One column of a batch, downcast and checked against the Rust type that reads it.
///
/// A cell is checked only when it is read, since anything may lie beneath a NULL parent.
pub struct Reader {
    pub(super) path: String,
    pub(super) nulls: Option<NullBuffer>,
    pub(super) cells: Cells,
}

/// A column's typed values. `repr(u8)` makes the test for a variant a single comparison.
#[repr(u8)]
pub(super) enum Cells {
    Null,
    Bool(BooleanBuffer),
    I8(ScalarBuffer<i8>),
    I16(ScalarBuffer<i16>),
    I32(ScalarBuffer<i32>),
    I64(ScalarBuffer<i64>),
    U8(ScalarBuffer<u8>),
    U16(ScalarBuffer<u16>),
    U32(ScalarBuffer<u32>),
    U64(ScalarBuffer<u64>),
    F32(ScalarBuffer<f32>),
    F64(ScalarBuffer<f64>),
    Decimal(ScalarBuffer<i128>, i8),
    WideDecimal(ScalarBuffer<i256>, i8),
    Time(ScalarBuffer<i64>, TimeUnit),
    Text(StringArray),
    LargeText(LargeStringArray),
    TextView(StringViewArray),
    Bytes(BinaryArray),
    LargeBytes(LargeBinaryArray),
    BytesView(BinaryViewArray),
    List(Spans, Box<Reader>),
    Map(Spans, Box<[Reader; 2]>),
    Struct(Vec<Reader>),
}

/// Where each row's elements lie in the child column.
pub(super) enum Spans {
    Offsets(OffsetBuffer<i32>),
    Listed(Vec<Range<usize>>),
}

impl Spans {
    #[inline]
    fn get(&self, index: usize) -> Range<usize> {
        match self {
            Self::Offsets(offsets) => offsets[index].as_usize()..offsets[index + 1].as_usize(),
            Self::Listed(spans) => spans[index].clone(),
        }
    }
}

impl Reader {
    #[inline(always)]
    pub(super) fn is_null(&self, index: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(index))
    }

    /// The cells, provided that the one at `index` is not NULL.
    #[inline(always)]
    pub(super) fn present(&self, index: usize) -> CodecResult<&Cells> {
        if self.is_null(index) { Err(error::null(&self.path)) } else { Ok(&self.cells) }
    }

    /// The fields of the struct at `index`.
    #[inline]
    pub fn fields<const N: usize>(&self, index: usize) -> CodecResult<&[Reader; N]> {
        self.columns(index)?.first_chunk().ok_or_else(|| self.wrong_shape())
    }

    /// As [`Self::fields`], however many there are.
    #[inline]
    pub fn columns(&self, index: usize) -> CodecResult<&[Reader]> {
        match self.present(index)? {
            Cells::Struct(fields) => Ok(fields),
            _ => Err(self.wrong_shape()),
        }
    }

    /// The string at `index`.
    #[inline(always)]
    pub fn text(&self, index: usize) -> CodecResult<&str> {
        match self.present(index)? {
            Cells::Text(cells) => Ok(cells.value(index)),
            Cells::LargeText(cells) => Ok(cells.value(index)),
            Cells::TextView(cells) => Ok(cells.value(index)),
            _ => Err(self.wrong_shape()),
        }
    }

    #[inline]
    pub(super) fn bytes(&self, index: usize) -> CodecResult<&[u8]> {
        match self.present(index)? {
            Cells::Bytes(cells) => Ok(cells.value(index)),
            Cells::LargeBytes(cells) => Ok(cells.value(index)),
            Cells::BytesView(cells) => Ok(cells.value(index)),
            _ => Err(self.wrong_shape()),
        }
    }

    /// The integer at `index`, whatever its width.
    pub(super) fn integer(&self, index: usize) -> CodecResult<i128> {
        Ok(match self.present(index)? {
            Cells::I8(cells) => cells[index].into(),
            Cells::I16(cells) => cells[index].into(),
            Cells::I32(cells) => cells[index].into(),
            Cells::I64(cells) => cells[index].into(),
            Cells::U8(cells) => cells[index].into(),
            Cells::U16(cells) => cells[index].into(),
            Cells::U32(cells) => cells[index].into(),
            Cells::U64(cells) => cells[index].into(),
            Cells::Decimal(cells, 0) => cells[index],
            _ => return Err(self.wrong_shape()),
        })
    }

    #[inline]
    pub(super) fn list(&self, index: usize) -> CodecResult<(&Reader, Range<usize>)> {
        match self.present(index)? {
            Cells::List(spans, elements) => Ok((elements, spans.get(index))),
            _ => Err(self.wrong_shape()),
        }
    }

    #[inline]
    pub(super) fn map(&self, index: usize) -> CodecResult<(&[Reader; 2], Range<usize>)> {
        match self.present(index)? {
            Cells::Map(spans, entries) => Ok((entries, spans.get(index))),
            _ => Err(self.wrong_shape()),
        }
    }

    /// The error for a string that is none of an enum's `tags`.
    #[cold]
    pub fn unknown_variant(&self, found: &str, name: &str, tags: &[&str]) -> Box<CodecError> {
        self.invalid(&format_args!("{found:?} is not a variant of `{name}`, which has {tags:?}"))
    }

    #[cold]
    pub(super) fn out_of_range(&self, found: impl Display, ty: &str) -> Box<CodecError> {
        self.invalid(&format_args!("{found} is out of range for `{ty}`"))
    }

    #[cold]
    pub(crate) fn invalid(&self, problem: &dyn Display) -> Box<CodecError> {
        error::value(&self.path, problem)
    }

    #[cold]
    pub(super) fn wrong_shape(&self) -> Box<CodecError> {
        error::wrong_shape(&self.path)
    }
}
