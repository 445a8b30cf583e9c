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

use crate::types::Type;
use crate::value::{Datum, Value};

/// Translates one operation.
pub type Lower = fn(&mut Call<'_>, Vec<Value>) -> Value;

/// What rustc found out about one place in the closure.
#[derive(Debug, Clone)]
pub struct Fact {
    pub(crate) ty: fn() -> Type,
    /// The operation's name and translation.
    pub(crate) lower: Option<(u64, Lower)>,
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
