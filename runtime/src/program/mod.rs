//! A closure as data, and the interpreter that runs it on symbolic values.
//!
//! The macros give the syntax. Rustc gives the [`Fact`]s: each value's type and each operation's
//! lowering. Running the program once, on columns in place of values, translates it for every row.

mod context;
mod control;
mod evaluate;
mod for_loop;
mod handle;
mod library;
mod pattern;
pub mod syntax;
pub mod value;

use std::sync::Arc;

pub use context::{Call, Context, NegativeZeros, Outcome};
pub use evaluate::Closure;
pub use library::{Library, Operations};

use crate::types::{Datum, Type};
use crate::value::Value;

/// Translates one operation.
pub type Lower = fn(&mut Call<'_>, Vec<Value>) -> Value;

/// The implementation of an operation that rustc chose.
#[derive(Debug, Clone, Copy)]
pub struct Operation {
    /// The file, the name and the owner with which it is declared.
    pub declaration: &'static str,
    pub(crate) name: u64,
    pub(crate) lower: Lower,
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
