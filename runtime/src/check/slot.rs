//! Slots, through which the types of a closure's values reach the code around it.
//!
//! Each tap waits for the type that the tap before it resolves, so a value that has no column is
//! reported once, and not again for everything that is made from it.

use std::marker::PhantomData;

use super::Describe;

/// Stands for a value of the described type `S`, which is looked at once `Gate` is known.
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

/// A slot that waits for the one before it.
pub fn after<P: ?Sized, Gate: ?Sized, S: ?Sized>(_: Slot<P, Gate>) -> Slot<Gate, S> {
    slot()
}

/// Describes `T`, but not before `Self` is known.
pub trait Taps<T: ?Sized, S: ?Sized> {}

impl<Gate: ?Sized, T: Describe + ?Sized> Taps<T, T::As> for Gate {}

/// Ties a value's type to a slot. Taking `.0` of the result keeps rustc's messages about the value
/// free of this call.
pub fn tap<Gate: Taps<T, S> + ?Sized, S: ?Sized, T>(_: Slot<Gate, S>, value: T) -> (T,) {
    (value,)
}

/// As [`tap`], after some [`tie`]s.
pub fn tap_after<Gate: Taps<T, S> + ?Sized, S: ?Sized, T, Ties>(
    _: Slot<Gate, S>,
    _: Ties,
    value: T,
) -> (T,) {
    (value,)
}

/// Ties the type of a place to a slot, and leaves the place where it is.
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
