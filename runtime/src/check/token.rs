//! How a dataset's method tells a closure its parameters' types.

use std::marker::PhantomData;

use super::{Slot, Taps};
use crate::program::Program;

/// A parameter of type `&T`.
#[derive(Debug)]
pub struct Ref<T>(PhantomData<T>);
/// A parameter of type `T`.
#[derive(Debug)]
pub struct Own<T>(PhantomData<T>);

/// Carries a tuple of parameters, each a [`Ref`] or an [`Own`].
pub type Token<Parameters> = WrapThisInQueryMacro<Parameters>;

/// The parameter of a closure that no macro has translated gets this type, and rustc then names it.
#[derive(Debug)]
pub struct WrapThisInQueryMacro<Parameters>(PhantomData<fn(Parameters)>);

/// A translated closure with the result `R`.
#[derive(Debug)]
pub struct Lambda<R>(Program, PhantomData<fn() -> R>);

/// A closure with the result `R` that rustc has checked.
#[derive(Debug)]
pub struct Checked<R>(PhantomData<fn() -> R>);

impl<R> Checked<R> {
    /// Ties the type of its result to a slot.
    pub fn giving<Gate: Taps<R, S> + ?Sized, S: ?Sized>(self, _: Slot<Gate, S>) -> Self {
        self
    }

    /// Its translation.
    pub fn with(self, program: Program) -> Lambda<R> {
        Lambda(program, PhantomData)
    }
}

impl<Parameters> Token<Parameters> {
    /// The program of what `expr!` or `query!` made of a closure.
    pub fn redeem<R>(closure: impl FnOnce(Self) -> Lambda<R>) -> Program {
        closure(Self(PhantomData)).0
    }
}

macro_rules! signatures {
    ($(<$($generic:ident),*> ($($marker:ty),*) = ($($parameter:ty),*);)*) => {$(
        impl<$($generic),*> Token<($($marker,)*)> {
            /// Checks the closure, which is never called, against the parameters.
            pub fn lambda<R>(self, _closure: impl Fn($($parameter),*) -> R) -> Checked<R> {
                Checked(PhantomData)
            }
        }
    )*};
}

signatures! {
    <A> (Own<A>) = (A);
    <A> (Ref<A>) = (&A);
    <A, B> (Own<A>, Ref<B>) = (A, &B);
    <A, B> (Ref<A>, Ref<B>) = (&A, &B);
}
