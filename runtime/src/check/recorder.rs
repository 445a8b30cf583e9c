//! Collects a closure's facts, and asks for each operation's lowering.
//!
//! The bounds are checked only after an integer literal falls back to `i32`. Rustc does that last,
//! and only in a function without type errors, so an ordinary type error is reported alone. Each
//! operation adds just one bound, because rustc rechecks all pending bounds repeatedly.

use std::marker::PhantomData;

use super::slot::slot;
use super::{
    Allowed, Arguments, Capture, Closure, Describe, Described, Method, Name, Named, Obeys, Slot,
};
use crate::program::syntax::Source;
use crate::program::{Fact, Operation, Program};
use crate::types::Type;

/// With two implementations, an integer literal's type stays open until the fallback.
pub trait Fallback {
    /// A type that rustc can resolve only after the fallback, and so delays the bounds on it.
    type Done;
}

impl Fallback for i32 {
    type Done = ();
}

impl Fallback for u8 {
    type Done = ();
}

/// The bound that checks one operation. `Self` is a gate: rustc postpones the check until it has
/// inferred that type.
pub trait Translates<const NAME: u64, Owner, A, O, Place> {
    /// The translation.
    const OPERATION: Operation;
    /// The result's type.
    const OUTPUT: fn() -> Type;
}

impl<Gate, const NAME: u64, Owner, A, O, Kind, Rules> Translates<NAME, Owner, A, O, (Kind, Rules)>
    for Gate
where
    Owner: Method<NAME, A, O, Needs: Allowed<Kind>, Effect: Obeys<Rules>>,
    O: Described,
{
    const OPERATION: Operation =
        Operation::of::<NAME, Owner, A, O>(<Owner::Needs as Allowed<Kind>>::OWN);
    const OUTPUT: fn() -> Type = O::ty;
}

/// A closure's facts, each at the position that the macro gave it.
#[derive(Debug)]
pub struct Recorder<Gate>(pub(super) Vec<Fact>, PhantomData<Gate>);

/// A recorder for `count` facts.
pub fn recorder<I: Fallback>(_zero: I, count: usize) -> Recorder<I::Done> {
    Recorder(vec![Fact { ty: <()>::ty, lower: None, datum: None }; count], PhantomData)
}

impl<Gate> Recorder<Gate> {
    /// The type of a value in the closure.
    pub fn value<G, S: Described>(&mut self, position: usize, _: Slot<G, S>) {
        self.0[position].ty = S::ty;
    }

    /// A value from outside the closure, which is copied now.
    pub fn capture<T: Capture<Sent: Described> + ?Sized>(
        &mut self,
        position: usize,
        value: &T,
    ) -> Slot<(), T::Sent> {
        self.0[position] = Fact { ty: <T::Sent>::ty, lower: None, datum: Some(value.datum()) };
        slot()
    }

    /// Records an operation's translation and result type, and checks that its effect is allowed in
    /// this `Place`.
    pub fn method<const NAME: u64, P, Owner, A: Arguments, Q, O, Place>(
        &mut self,
        position: usize,
        _name: Name<NAME>,
        _owner: Slot<P, Owner>,
        _arguments: A,
        _result: Slot<Q, O>,
        _place: Place,
    ) where
        Gate: Translates<NAME, Owner, A::Types, O, Place>,
    {
        self.0[position] = Fact { ty: Gate::OUTPUT, lower: Some(Gate::OPERATION), datum: None };
    }

    /// The closure, ready to translate.
    pub fn finish(self, source: &'static Source) -> Program {
        Program { source, facts: self.0.into() }
    }
}

/// A slot for a closure, given that of its result.
pub fn closure<G, R, Reads, Shape>(
    _result: Slot<G, R>,
    _: Reads,
    _: Shape,
) -> Slot<(), Closure<R, Reads, Shape>> {
    slot()
}

/// A slot for the type `T` itself, as the owner of an associated function.
pub fn owner<T: Describe + ?Sized>(_: PhantomData<T>) -> Slot<(), T::As> {
    slot()
}

/// A slot for what a bare name stands for, given the type that the name has as a pattern.
pub fn named<T: Named>(_: PhantomData<T>) -> Slot<(), T::As> {
    slot()
}

/// Makes rustc unify the types of two slots.
pub fn alike<G, H, S>(_: Slot<G, S>, _: Slot<H, S>) {}
