//! The chain of bounds that one closure makes.
//!
//! Each link waits for the type that the link before it resolves, and the first waits for an
//! integer literal to fall back to `i32`. Rustc does that last, and only in a function without type
//! errors. So an ordinary type error is reported alone, and one refusal causes no others.

use std::marker::PhantomData;

use super::{Allowed, Capture, Describe, Described, Method, Name, Named, Obeys};
use crate::program::syntax::Source;
use crate::program::{Fact, Program};

/// Stands for a value of the described type `S`, which is looked at once `Gate` is known.
#[derive(Debug)]
pub struct Slot<Gate, S>(PhantomData<fn() -> (Gate, S)>);

impl<Gate, S> Clone for Slot<Gate, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Gate, S> Copy for Slot<Gate, S> {}

/// Gives `T` back, but not before `Self` is known.
pub trait Then<T: ?Sized> {
    /// `T`.
    type It: ?Sized;

    /// The same reference.
    fn pass(value: &T) -> &Self::It;
}

impl<Gate, T: ?Sized> Then<T> for Gate {
    type It = T;

    fn pass(value: &T) -> &T {
        value
    }
}

/// With two implementations, an integer literal's type stays open until the fallback.
pub trait Fallback {
    /// Known once the literal's type is.
    type Done;
}

impl Fallback for i32 {
    type Done = ();
}

impl Fallback for u8 {
    type Done = ();
}

/// A tuple of slots.
pub trait Arguments {
    /// The tuple of their described types.
    type Types;
}

macro_rules! arguments {
    ($($gate:ident $ty:ident)*) => {
        impl<$($gate, $ty),*> Arguments for ($(Slot<$gate, $ty>,)*) {
            type Types = ($($ty,)*);
        }
        arguments!(@next $($gate $ty)*);
    };
    (@next) => {};
    (@next $first_gate:ident $first:ident $($rest:ident)*) => { arguments!($($rest)*); };
}
arguments!(G1 A G2 B G3 C G4 D G5 E G6 F G7 G G8 H G9 I G10 J G11 K G12 L);

/// Collects a closure's facts. Each method adds one, and takes the slot before it in the chain.
#[derive(Debug)]
pub struct Recorder(Vec<Fact>);

impl Recorder {
    /// A recorder and the chain's first slot.
    pub fn start<I: Fallback>(_zero: I) -> (Self, Slot<(), I::Done>) {
        (Self(Vec::new()), Slot(PhantomData))
    }

    fn push<Gate, S: Described>(
        &mut self,
        lower: Option<crate::program::Lower>,
        datum: Option<crate::value::Datum>,
    ) -> Slot<Gate, S> {
        self.0.push(Fact { ty: S::ty, lower, datum });
        Slot(PhantomData)
    }

    /// A slot for a value in the closure.
    pub fn value<P, Gate, S: Described>(&mut self, _after: Slot<P, Gate>) -> Slot<Gate, S> {
        self.push(None, None)
    }

    /// A slot for a closure, given that of its result.
    pub fn closure<P, Gate, Q, R, Reads, Shape>(
        &mut self,
        _after: Slot<P, Gate>,
        _result: Slot<Q, R>,
        _reads: Reads,
        _shape: Shape,
    ) -> Slot<Gate, Gate::It>
    where
        Gate: Then<super::Closure<R, Reads, Shape>, It: Described + Sized>,
    {
        self.push(None, None)
    }

    /// A slot for a value from outside the closure, which is copied now.
    pub fn capture<P, Gate, T: ?Sized, S: Described>(
        &mut self,
        _after: Slot<P, Gate>,
        value: &T,
    ) -> Slot<Gate, S>
    where
        Gate: Then<T, It: Capture<Sent = S>>,
    {
        self.push(None, Some(Gate::pass(value).datum()))
    }

    /// A slot for the type `T` itself, as the owner of an associated function.
    pub fn owner<P, Gate, T: ?Sized, S: Described>(
        &mut self,
        _after: Slot<P, Gate>,
        _: PhantomData<T>,
    ) -> Slot<Gate, S>
    where
        Gate: Then<T, It: Describe<As = S>>,
    {
        self.push(None, None)
    }

    /// A slot for what a bare name stands for, given the type that the name has as a pattern.
    pub fn named<P, Gate, T, S: Described>(
        &mut self,
        _after: Slot<P, Gate>,
        _: PhantomData<T>,
    ) -> Slot<Gate, S>
    where
        Gate: Then<T, It: Named<As = S>>,
    {
        self.push(None, None)
    }

    /// A slot for the result of an operation.
    pub fn method<
        const NAME: u64,
        P,
        Gate,
        Q,
        Owner,
        A: Arguments,
        O: Described,
        Effect,
        Needs: Allowed<Kind>,
        Kind,
    >(
        &mut self,
        _after: Slot<P, Gate>,
        _name: Name<NAME>,
        _owner: Slot<Q, Owner>,
        _arguments: A,
        _kind: Kind,
    ) -> Slot<Effect, O>
    where
        Gate: Then<Owner, It: Method<NAME, A::Types, O, Effect = Effect, Needs = Needs>>,
    {
        self.push(Some(<Gate::It>::LOWER), None)
    }

    /// The closure, ready to translate.
    pub fn finish(self, source: &'static Source) -> Program {
        Program { source, facts: self.0.into() }
    }
}

/// Requires that an operation's effect obeys a rule of the place where it stands.
pub fn restrict<Effect: Obeys<Rule>, O, Rule>(_: Slot<Effect, O>, _rule: Rule) {}

/// The slot behind a reference that outlives its variable. A closure that uses it then borrows
/// nothing, and can be a part of the result, as in an iterator chain.
pub fn lend<'a, Gate, S>(_: Slot<Gate, S>) -> &'a Slot<Gate, S> {
    &Slot(PhantomData)
}

/// Ties a value's type to a slot. Taking `.0` of the result keeps rustc's messages about the value
/// free of this call.
pub fn tap<Gate, S, T>(_: Slot<Gate, S>, value: T) -> (T,)
where
    Gate: Then<T, It: Describe<As = S>>,
{
    (value,)
}

/// As [`tap`], after some [`tie`]s.
pub fn tap_after<Gate, S, T, Ties>(_: Slot<Gate, S>, _: Ties, value: T) -> (T,)
where
    Gate: Then<T, It: Describe<As = S>>,
{
    (value,)
}

/// Ties the type of a place to a slot, and leaves the place where it is.
pub fn tie<Gate, S, T: ?Sized>(_: Slot<Gate, S>, _place: &T)
where
    Gate: Then<T, It: Describe<As = S>>,
{
}

/// As [`tie`], and gives the place back.
pub fn tie_through<Gate, S, T: ?Sized>(_: Slot<Gate, S>, place: &T) -> &T
where
    Gate: Then<T, It: Describe<As = S>>,
{
    place
}

/// Ties the type of a temporary's field to a slot.
pub fn tie_field<Gate, S, T, F: ?Sized>(_: Slot<Gate, S>, value: T, _field: fn(&T) -> &F) -> (T,)
where
    Gate: Then<F, It: Describe<As = S>>,
{
    (value,)
}
