//! Booleans, integers, floats and text.

use super::reader::Cells;
use super::writer::Buffer;
use super::{CodecResult, NotOption, Reader, Row, Writer};
use crate::types::{Int, Type};

macro_rules! integer {
    ($rust:ty, $int:ident, $stored:ident $(, $($more:tt)*)?) => {
        #[diagnostic::do_not_recommend]
        impl Row for $rust {
            fn row_type() -> Type {
                Type::Int(Int::$int)
            }

            #[inline(always)]
            fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
                let found = match reader.present(index)? {
                    Cells::$stored(cells) => cells[index].into(),
                    _ => reader.integer(index)?,
                };
                Self::try_from(found).map_err(|_| reader.out_of_range(found, stringify!($rust)))
            }

            #[inline]
            fn write(&self, writer: &mut Writer) -> CodecResult<()> {
                match (&mut writer.buffer, (*self as i128).try_into()) {
                    (Buffer::$stored(cells), Ok(stored)) => cells.push(stored),
                    (_, Ok(_)) => return Err(writer.wrong_shape()),
                    (_, Err(_)) => return Err(writer.invalid(&format_args!(
                        "{self} is above `i64::MAX`, the most that a column holds"
                    ))),
                }
                Ok(())
            }

            $($($more)*)?
        }

        #[diagnostic::do_not_recommend]
        impl NotOption for $rust {}
    };
}

integer!(i8, I8, I8);
integer!(i16, I16, I16);
integer!(i32, I32, I32);
integer!(i64, I64, I64);
integer!(isize, I64, I64);
integer!(u16, U16, I32);
integer!(u32, U32, I64);
integer!(u64, U64, I64);
integer!(usize, U64, I64);
integer! {
    u8, U8, I16,

    #[inline]
    fn read_list(reader: &Reader, index: usize) -> CodecResult<Vec<Self>> {
        reader.bytes(index).map(<[u8]>::to_vec)
    }

    #[inline]
    fn write_list(list: &[Self], writer: &mut Writer) -> CodecResult<()> {
        writer.bytes(list)
    }
}

macro_rules! plain {
    ($rust:ty, $kind:ident, $get:expr, $push:ident) => {
        #[diagnostic::do_not_recommend]
        impl Row for $rust {
            fn row_type() -> Type {
                Type::$kind
            }

            #[inline(always)]
            fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
                match reader.present(index)? {
                    Cells::$kind(cells) => Ok($get(cells, index)),
                    _ => Err(reader.wrong_shape()),
                }
            }

            #[inline]
            fn write(&self, writer: &mut Writer) -> CodecResult<()> {
                let Buffer::$kind(cells) = &mut writer.buffer else {
                    return Err(writer.wrong_shape());
                };
                cells.$push(*self);
                Ok(())
            }
        }

        #[diagnostic::do_not_recommend]
        impl NotOption for $rust {}
    };
}

#[inline]
fn copied<T: Copy>(cells: &[T], index: usize) -> T {
    cells[index]
}

plain!(bool, Bool, arrow::buffer::BooleanBuffer::value, append);
plain!(f32, F32, copied, push);
plain!(f64, F64, copied, push);

#[diagnostic::do_not_recommend]
impl Row for String {
    fn row_type() -> Type {
        Type::String
    }

    #[inline(always)]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        reader.text(index).map(str::to_owned)
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        writer.text(self)
    }
}

#[diagnostic::do_not_recommend]
impl NotOption for String {}

#[diagnostic::do_not_recommend]
impl Row for char {
    fn row_type() -> Type {
        Type::Char
    }

    #[inline(always)]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self> {
        let text = reader.text(index)?;
        text.parse().map_err(|_| reader.invalid(&format_args!("{text:?} is not one `char`")))
    }

    #[inline]
    fn write(&self, writer: &mut Writer) -> CodecResult<()> {
        writer.text(self.encode_utf8(&mut [0; 4]))
    }
}

#[diagnostic::do_not_recommend]
impl NotOption for char {}
