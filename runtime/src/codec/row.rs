use super::{CodecResult, Reader, Writer};
use crate::types::{DefaultValue, Digits, Field, Type};

/// A type that can be a dataset's row, or a field of one. Implement it with `#[derive(Row)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in a row",
    label = "no column type holds this",
    note = "for a struct or an enum of your own, add `#[derive(Row)]`",
    note = "otherwise use `bool`, an integer of up to 64 bits, `f32`, `f64`, `String`, `char`, \
            `Decimal`, `NaiveDate`, `NaiveTime`, `NaiveDateTime`, `DateTime<Utc>` or `TimeDelta`, or an \
            `Option`, `Vec`, set, map or tuple of such types",
    note = "for a type of another crate, write `#[row(with = colure::AsText)]` on the field, or \
            name a `Conversion` of your own; a `Uuid` needs Colure's feature `uuid`",
    note = "for a `Result`, return its `ok()`, or an enum of your own",
    note = "an `Option` cannot be directly inside an `Option`, or be a map's key, since a column \
            has one NULL and a key has none: use an enum"
)]
pub trait Row: Sized + Send + Sync + 'static {
    /// The type as data, which also tells how it is stored.
    ///
    /// ```
    /// # use colure_runtime::codec::Row;
    /// assert_eq!(Vec::<u32>::row_type().stored().to_string(), "array<bigint>");
    /// ```
    fn row_type() -> Type;

    /// How deep the type nests. Types that contain each other have no depth, and so fail to
    /// compile instead of overflowing the stack in `row_type`.
    #[doc(hidden)]
    const NON_RECURSIVE_DEPTH: usize = 0;

    #[doc(hidden)]
    fn read(reader: &Reader, index: usize) -> CodecResult<Self>;

    #[doc(hidden)]
    fn write(&self, writer: &mut Writer) -> CodecResult<()>;

    /// A `read` that is never inlined, for wide structs, where a copy for each field slows
    /// compilation.
    #[doc(hidden)]
    #[inline(never)]
    fn read_outlined(reader: &Reader, index: usize) -> CodecResult<Self> {
        Self::read(reader, index)
    }

    #[doc(hidden)]
    #[inline(never)]
    fn write_outlined(&self, writer: &mut Writer) -> CodecResult<()> {
        self.write(writer)
    }

    /// Reads a `Vec<Self>`. It is a method of the element type so that `u8` can read binary
    /// instead.
    #[doc(hidden)]
    #[inline]
    fn read_list(reader: &Reader, index: usize) -> CodecResult<Vec<Self>> {
        let (elements, range) = reader.list(index)?;
        let mut list = Vec::with_capacity(range.len());
        for index in range {
            list.push(Self::read(elements, index)?);
        }
        Ok(list)
    }

    #[doc(hidden)]
    #[inline]
    fn write_list(list: &[Self], writer: &mut Writer) -> CodecResult<()> {
        super::collections::write_elements(list.iter(), writer)
    }
}

/// A [`Row`] that is never stored as NULL: any but an `Option`, or a newtype of one.
///
/// `Option<T>` is a `Row` when `T` is `NotOption`. `#[derive(Row)]` implements both traits.
#[diagnostic::on_unimplemented(
    message = "`Option<{Self}>` cannot be stored in a row",
    label = "this must be a row type that is not itself an `Option`",
    note = "a column has one NULL, which cannot stand for both `None` and `Some(None)`: use an \
            enum, or wrap the inner value in a tuple, as in `(value,)`"
)]
pub trait NotOption: Row {}

/// A type that `#[row(decimal(p, s))]` applies to.
#[diagnostic::on_unimplemented(
    message = "`#[row(decimal(…))]` does not apply to `{Self}`",
    label = "not a `Decimal`, nor an `Option`, `Vec`, set or map of them",
    note = "remove the attribute, or put it on the `Decimal` field inside this type"
)]
pub trait Decimals {
    /// The type, with `digits` declared for its decimals.
    fn with_digits(digits: Digits) -> Type;
}

/// The depth of a type whose parts have these depths.
pub const fn depth(mut parts: &[usize]) -> usize {
    let mut deepest = 0;
    while let [first, rest @ ..] = parts {
        if *first > deepest {
            deepest = *first;
        }
        parts = rest;
    }
    deepest + 1
}

/// A field's name in Rust, its column, the function that gives its type, its default and its
/// format.
type FieldEntry =
    (&'static str, &'static str, fn() -> Type, Option<DefaultValue>, Option<&'static str>);

/// The fields that a derived table describes.
pub fn fields(table: &[FieldEntry]) -> Vec<Field> {
    let field = |&(name, column, ty, default, format): &FieldEntry| Field {
        name,
        column,
        ty: ty(),
        default,
        format,
    };
    table.iter().map(field).collect()
}
