//! Structs as runs of columns, so that one can stand inside another with `#[row(flatten)]`.

use std::sync::Arc;

use super::{CodecResult, Reader, Row, Writer, error};
use crate::types::{Field, Flattened, Struct, Type};

/// A struct with named fields that derives `Row`: the bound for a type parameter that is flattened.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be flattened",
    label = "this is not a struct with named fields that derives `Row`",
    note = "remove `#[row(flatten)]`, and the field is stored as one column"
)]
pub trait Columns: Sized {
    /// The columns' names.
    const NAMES: &'static [Names];
    /// The number of columns.
    const WIDTH: usize = width(Self::NAMES);

    /// Reads the struct from the leading columns of the slice.
    fn read_columns(columns: &[Reader], index: usize) -> CodecResult<Self>;

    /// Writes the struct to the leading columns of the slice.
    fn write_columns(&self, columns: &mut [Writer]) -> CodecResult<()>;
}

// The type that `SettleColumns` infers for a flattened type parameter, where only the name of the
// outer struct matters.
#[diagnostic::do_not_recommend]
impl Columns for (i32,) {
    const NAMES: &'static [Names] = &[Names::One("_1")];

    fn read_columns(columns: &[Reader], index: usize) -> CodecResult<Self> {
        Ok((Row::read(&columns[0], index)?,))
    }

    fn write_columns(&self, columns: &mut [Writer]) -> CodecResult<()> {
        self.0.write(&mut columns[0])
    }
}

/// A struct that derives `Row`, and whose fields all have the type `V`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no named fields to pivot",
    note = "use a struct that derives `Row`, and whose fields all have one type"
)]
pub trait Uniform<V> {}

/// The type `V` itself.
#[diagnostic::on_unimplemented(
    message = "a pivot's field has the type `{Self}`, and its values have `{V}`",
    note = "give all the struct's fields the type of the values"
)]
pub trait Same<V> {}

#[diagnostic::do_not_recommend]
impl<V> Same<V> for V {}

/// The names of a field's columns.
#[derive(Debug)]
pub enum Names {
    /// The column of an ordinary field.
    One(&'static str),
    /// The columns of a flattened field.
    Many(&'static [Names]),
}

const fn width(mut names: &[Names]) -> usize {
    let mut total = 0;
    while let [first, rest @ ..] = names {
        total += match first {
            Names::One(_) => 1,
            Names::Many(inner) => width(inner),
        };
        names = rest;
    }
    total
}

const fn has(mut names: &[Names], wanted: &Names) -> bool {
    while let [first, rest @ ..] = names {
        let is_found = match (first, wanted) {
            (Names::One(a), Names::One(b)) => are_alike(a.as_bytes(), b.as_bytes()),
            (Names::Many(inner), _) => has(inner, wanted),
            (_, Names::Many(inner)) => has(inner, first),
        };
        if is_found {
            return true;
        }
        names = rest;
    }
    false
}

/// Whether no flattened field shares a column name with another field. The derive has already
/// compared the ordinary fields.
pub const fn are_distinct(names: &[Names]) -> bool {
    let mut position = 0;
    while position < names.len() {
        let (before, after) = (names.split_at(position).0, names.split_at(position + 1).1);
        let own = &names[position];
        if matches!(own, Names::Many(_)) && (has(before, own) || has(after, own)) {
            return false;
        }
        position += 1;
    }
    true
}

const fn are_alike(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, others @ ..], [y, rest @ ..]) = (a, b) {
        if !x.eq_ignore_ascii_case(y) {
            return false;
        }
        (a, b) = (others, rest);
    }
    a.is_empty() && b.is_empty()
}

/// Fails unless there are at least `count` columns. This lets the optimiser drop the later bounds
/// checks.
#[inline(always)]
pub fn has_columns<T>(columns: &[T], count: usize) -> CodecResult<()> {
    if columns.len() < count { Err(error::wrong_shape("")) } else { Ok(()) }
}

/// The type of a derived struct, in which the fields at the positions `flatten` are spread out.
pub fn structure(
    fields: Vec<Field>,
    flatten: &[usize],
    transparent: bool,
    is_unverified: bool,
) -> Type {
    let mut own = Struct { transparent, is_unverified, ..Struct::new(Vec::new()) };
    for (position, field) in fields.into_iter().enumerate() {
        match field.ty {
            Type::Struct(shape) if flatten.contains(&position) => {
                let positions = own.fields.len()..own.fields.len() + shape.fields.len();
                own.fields.extend_from_slice(&shape.fields);
                own.is_unverified |= shape.is_unverified;
                own.flattened.push(Flattened { name: field.name, positions, shape });
            }
            _ => own.fields.push(field),
        }
    }
    Type::Struct(Arc::new(own))
}
