//! A translated closure as a value.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use super::{Capture, Describe, Described, ExactClone, Lambda, Ref, Token};
use crate::program::Program;
use crate::types::{Datum, Handle, Type};

/// A closure from `&T` to `R` that has been translated, made by `closure!`.
///
/// It can be stored, cloned and chosen at run time. It is called like any closure, in Rust and
/// inside translated ones, and inside `query!` it can be a dataset's closure itself.
pub struct Function<T, R> {
    program: Arc<Program>,
    rust: Arc<dyn Fn(&T) -> R + Send + Sync>,
}

/// The program of a closure from `&T` to `R`.
pub type Translation<T, R> = (Program, PhantomData<fn(&T) -> R>);

impl<T, R> Function<T, R> {
    /// The translation is the first argument because it only borrows the captured variables, and
    /// must be evaluated before the closure moves them.
    #[doc(hidden)]
    pub fn new(
        (program, _): Translation<T, R>,
        rust: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> Self {
        Self { program: Arc::new(program), rust: Arc::new(rust) }
    }

    #[doc(hidden)]
    pub fn translate(closure: impl FnOnce(Token<(Ref<T>,)>) -> Lambda<R>) -> Translation<T, R> {
        (Token::redeem(closure), PhantomData)
    }

    pub(crate) fn program(&self) -> Program {
        (*self.program).clone()
    }
}

impl<T, R> Clone for Function<T, R> {
    fn clone(&self) -> Self {
        Self { program: self.program.clone(), rust: self.rust.clone() }
    }
}

impl<T, R> fmt::Debug for Function<T, R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Function({})", self.program.location())
    }
}

impl<T: 'static, R: 'static> Deref for Function<T, R> {
    type Target = dyn Fn(&T) -> R + Send + Sync;

    fn deref(&self) -> &Self::Target {
        &*self.rust
    }
}

#[diagnostic::do_not_recommend]
impl<T, R> Describe for Function<T, R> {
    type As = Self;
}

impl<T, R> Described for Function<T, R> {
    fn ty() -> Type {
        Handle::ty(type_name::<Self>())
    }
}

#[diagnostic::do_not_recommend]
impl<T, R> Capture for Function<T, R> {
    type Sent = Self;

    fn datum(&self) -> Datum {
        Handle::datum(type_name::<Self>(), self.program.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<T, R> ExactClone for Function<T, R> {}
