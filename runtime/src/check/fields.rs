//! What `#[derive(Row)]` asks of a field's type on behalf of closures.

use std::marker::PhantomData;

use super::{Capture, Describe};
use crate::codec::Conversion;
use crate::types::{Datum, DefaultValue};

/// What `#[row(default)]` gives a field of type `T`.
pub const fn default_of<T: Default + Capture>() -> Option<DefaultValue> {
    Some(DefaultValue(|| T::default().datum()))
}

/// A copy of a field with a conversion.
pub fn converted_datum<C: Conversion<T, Stored: Capture>, T>(value: &T) -> Datum {
    Datum::Many(vec![C::store(value).datum()])
}

/// What `#[row(default)]` gives a field with a conversion.
pub const fn converted_default<C, T>() -> Option<DefaultValue>
where
    C: Conversion<T, Stored: Capture>,
    T: Default,
{
    Some(DefaultValue(|| converted_datum::<C, T>(&T::default())))
}

/// Tells whether `T` implements `Describe`. If so, the inherent `IS_FOREIGN` applies and takes
/// precedence over the one from [`Foreign`].
#[derive(Debug)]
pub struct Probe<T>(PhantomData<T>);

impl<T: Describe> Probe<T> {
    /// Closures know this type.
    pub const IS_FOREIGN: bool = false;
}

/// The answer of a [`Probe`] for all other types.
pub trait Foreign {
    /// Closures do not know this type.
    const IS_FOREIGN: bool = true;
}

impl<T> Foreign for Probe<T> {}
