//! A closure as data, and the interpreter that runs it on symbolic values.
//!
//! The macros give the syntax. Rustc gives the [`Fact`]s: each value's type and each operation's
//! lowering. Running the program once, on columns in place of values, translates it for every row.

mod context;
mod control;
mod evaluate;
mod for_loop;
mod function;
mod handle;
mod pattern;
pub mod syntax;

use std::sync::Arc;

pub use context::{Call, Context, Outcome};
pub use evaluate::Closure;
pub use function::{Function, Translation};
pub use handle::Handle;

use crate::check::Method;
use crate::types::Type;
use crate::value::{Datum, Value};

/// Translates one operation.
pub type Lower = fn(&mut Call<'_>, Vec<Value>) -> Value;

/// The implementation of [`Method`] that rustc chose.
#[derive(Debug, Clone, Copy)]
pub struct Operation {
    /// See [`Method::DECLARATION`].
    pub declaration: &'static str,
    name: u64,
    lower: Lower,
}

impl Operation {
    /// The method, with the translation that one of its types brings, if any does.
    pub(crate) const fn of<const NAME: u64, Owner: Method<NAME, A, O>, A, O>(
        own: Option<Lower>,
    ) -> Self {
        let lower = if let Some(own) = own { own } else { Owner::LOWER };
        Self { declaration: Owner::DECLARATION, name: NAME, lower }
    }
}

/// What rustc found out about one place in the closure.
#[derive(Debug, Clone)]
pub struct Fact {
    pub(crate) ty: fn() -> Type,
    pub(crate) lower: Option<Operation>,
    pub(crate) datum: Option<Datum>,
}

/// A closure or a helper function, ready to translate.
#[derive(Debug, Clone)]
pub struct Program {
    pub(crate) source: &'static syntax::Source,
    pub(crate) facts: Arc<[Fact]>,
}

impl Program {
    /// Where the closure starts, as `file:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.source.file, self.source.line)
    }
}
