//! Slots, through which the types of a closure's values reach the code around it.
//!
//! A tap is an identity function that ties a value's type to a slot. Each is checked only after the
//! previous tap's type is known, so an unsupported type is reported once, and not again for every
//! value derived from it.

use std::marker::PhantomData;

use super::Describe;

/// Carries the described type `S` of a value. The value is checked only once rustc has inferred
/// `Gate`, which is the type of the previous slot.
///
/// It is a reference so that a closure which uses it borrows no variable, and can be part of a
/// result, as in an iterator chain.
pub type Slot<Gate, S> = &'static Link<Gate, S>;

/// What a [`Slot`] refers to.
#[derive(Debug)]
pub struct Link<Gate: ?Sized, S: ?Sized>(PhantomData<fn(&Gate, &S)>);

pub(super) const fn slot<Gate: ?Sized, S: ?Sized>() -> Slot<Gate, S> {
    &Link(PhantomData)
}

/// The first slot of a closure.
pub const START: Slot<(), ()> = slot();

/// A new slot that is checked only once the type of the given slot is known.
pub fn after<P: ?Sized, Gate: ?Sized, S: ?Sized>(_: Slot<P, Gate>) -> Slot<Gate, S> {
    slot()
}

/// Binds `S` to the described type of `T`. Rustc postpones this until it has inferred `Self`.
pub trait Taps<T: ?Sized, S: ?Sized> {}

impl<Gate: ?Sized, T: Describe + ?Sized> Taps<T, T::As> for Gate {}

/// Ties a value's type to a slot. Taking `.0` of the result keeps rustc's messages about the value
/// free of this call.
pub fn tap<Gate: Taps<T, S> + ?Sized, S: ?Sized, T>(_: Slot<Gate, S>, value: T) -> (T,) {
    (value,)
}

/// Like [`tap`], with an extra argument in which [`tie`]s are evaluated before the value.
pub fn tap_after<Gate: Taps<T, S> + ?Sized, S: ?Sized, T, Ties>(
    _: Slot<Gate, S>,
    _: Ties,
    value: T,
) -> (T,) {
    (value,)
}

/// Ties the type of a place expression to a slot, without moving out of it.
pub fn tie<Gate: Taps<T, S> + ?Sized, S: ?Sized, T: ?Sized>(_: Slot<Gate, S>, _place: &T) {}

/// As [`tie`], and gives the place back.
pub fn tie_through<Gate: Taps<T, S> + ?Sized, S: ?Sized, T: ?Sized>(
    _: Slot<Gate, S>,
    place: &T,
) -> &T {
    place
}

/// Ties the type of a temporary's field to a slot.
pub fn tie_field<Gate: Taps<F, S> + ?Sized, S: ?Sized, T, F: ?Sized>(
    _: Slot<Gate, S>,
    value: T,
    _field: fn(&T) -> &F,
) -> (T,) {
    (value,)
}

/// Ties the type of a function's result to a slot.
pub fn tie_result<Gate: Taps<T, S> + ?Sized, S: ?Sized, T>(
    _: Slot<Gate, S>,
    _body: impl FnOnce() -> T,
) {
}

/// A tuple of slots.
pub trait Arguments {
    /// The tuple of their described types.
    type Types;
}

macro_rules! arguments {
    ($($gate:ident $ty:ident)*) => {
        impl<$($gate: ?Sized, $ty),*> Arguments for ($(Slot<$gate, $ty>,)*) {
            type Types = ($($ty,)*);
        }
        arguments!(@next $($gate $ty)*);
    };
    (@next) => {};
    (@next $first_gate:ident $first:ident $($rest:ident)*) => { arguments!($($rest)*); };
}
arguments!(G1 A G2 B G3 C G4 D G5 E G6 F G7 G G8 H G9 I G10 J G11 K G12 L);
