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

/// The token's real name. If the user forgets `query!`, the closure's parameter gets this type, so
/// rustc's error says what to do.
#[derive(Debug)]
pub struct WrapThisInQueryMacro<Parameters>(PhantomData<fn(Parameters)>);

/// A translated closure with the result `R`.
#[derive(Debug)]
pub struct Lambda<R>(Program, PhantomData<fn() -> R>);

/// A closure with the result `R` that rustc has checked.
#[derive(Debug)]
pub struct Checked<R>(PhantomData<fn() -> R>);

impl<R> Lambda<R> {
    pub(super) fn of(program: Program) -> Self {
        Self(program, PhantomData)
    }
}

/// The type that a dataset gets for a closure's result, which may borrow: `String` for `&str`.
///
/// Autoref specialisation tries the traits below in order. A result that is already a row type, or
/// is not yet inferred, is left unchanged.
#[allow(missing_docs)]
pub mod result {
    use std::borrow::Cow;

    use super::{Checked, PhantomData};
    use crate::check::{Capture, Describe, for_tuples, grant};
    use crate::codec::Row;

    /// A type that is a reference or may hold one.
    pub trait MayBorrow {}
    grant!(MayBorrow: @[T: ?Sized] &T, @[T] Option<T>, @[T] Vec<T>, @[T] std::cmp::Reverse<T>);
    grant!(MayBorrow: @[T: ToOwned + ?Sized] Cow<'_, T>, @[const N: usize] [&str; N]);

    macro_rules! tuple {
        ($($element:ident)*) => { grant!(MayBorrow: @[$($element),*] ($($element,)*)); };
    }
    for_tuples!(tuple);

    pub trait OfRow<R> {
        fn owned_result(&self) -> Checked<R> {
            Checked(PhantomData)
        }
    }
    impl<R: Row> OfRow<R> for &&Checked<R> {}

    pub trait OfBorrowed<R: Describe> {
        fn owned_result(&self) -> Checked<R::As> {
            Checked(PhantomData)
        }
    }
    impl<R: MayBorrow + Describe<As: Capture>> OfBorrowed<R> for &Checked<R> {}

    pub trait OfOther<R> {
        fn owned_result(&self) -> Checked<R> {
            Checked(PhantomData)
        }
    }
    impl<R> OfOther<R> for Checked<R> {}
}

impl<R> Checked<R> {
    /// Ties the type of its result to a slot.
    pub fn giving<Gate: Taps<R, S> + ?Sized, S: ?Sized>(self, _: Slot<Gate, S>) -> Self {
        self
    }

    /// Attaches the closure's program.
    pub fn with(self, program: Program) -> Lambda<R> {
        Lambda(program, PhantomData)
    }
}

impl<Parameters> Token<Parameters> {
    /// Calls the `|token| …` wrapper that `expr!` or `query!` generated, to get its program.
    pub fn redeem<R>(closure: impl FnOnce(Self) -> Lambda<R>) -> Program {
        closure(Self(PhantomData)).0
    }
}

macro_rules! signatures {
    ($(<$($generic:ident),*> ($($marker:ty),*) = ($($parameter:ty),*);)*) => {$(
        impl<$($generic),*> Token<($($marker,)*)> {
            /// Checks the closure, which is never called, against the parameters.
            pub fn lambda<'a, R>(self, _closure: impl Fn($($parameter),*) -> R) -> Checked<R>
            where
                $($generic: 'a),*
            {
                Checked(PhantomData)
            }
        }
    )*};
}

signatures! {
    <A> (Own<A>) = (A);
    <A> (Ref<A>) = (&'a A);
    <A, B> (Own<A>, Ref<B>) = (A, &'a B);
    <A, B> (Ref<A>, Ref<B>) = (&'a A, &'a B);
    <A, B, C> (Own<A>, Own<B>, Ref<C>) = (A, B, &'a C);
}
