//! Translates a closure's syntax.
//!
//! One pass over the closure gives three things: the closure again with its values tapped, so that
//! rustc checks it and infers their types; the chain of bounds that picks each operation's
//! lowering; and its syntax tree as constant data.

mod borrow;
mod call;
mod callee;
mod chain;
mod control;
mod days;
mod decimal;
mod element;
mod expression;
mod format;
mod guards;
mod lambda;
mod macros;
mod operator;
mod path;
mod pattern;
mod probes;
mod repetition;
mod scope;
mod spec;
mod tap;
pub mod time_format;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Error, Expr, Item, Pat, Result, Stmt};

use chain::{Chain, Slot};
use guards::Guards;
use scope::Scopes;

pub use borrow::by_value;
pub use callee::passed;
pub use chain::name_hash;

/// The variable that takes the place of a helper's `self`.
pub const OWN_SELF: &str = "__colure_self";

/// An expression of type `syntax::Node` or `syntax::Pattern`.
type Node = TokenStream;

/// The state of the pass. Its methods rewrite the syntax that they are given in place.
#[derive(Default)]
pub struct Translator {
    chain: Chain,
    scopes: Scopes,
    guards: Guards,
    /// The form of the operation that is translated next, which the operation around it decides.
    next_form: Option<TokenStream>,
    /// Whether the closure that is translated next is called a known number of times.
    is_counted: bool,
}

/// What the pass gives, beside the rewritten closure.
pub struct Translation {
    /// The slot that the caller must tie to the type of the result.
    pub result: syn::Ident,
    /// Statements that declare the slots, which the rewritten closure uses.
    pub prelude: TokenStream,
    /// An expression of type `Program`, to stand after the closure.
    pub program: TokenStream,
    /// An expression whose type contains those of the helpers called.
    pub callees: TokenStream,
}

impl Translator {
    /// Translates a closure's or a function's parameters and body. The generated code needs
    /// Colure's runtime in scope as `__colure`.
    pub fn translate<'a>(
        parameters: impl IntoIterator<Item = &'a mut Pat>,
        body: &mut Expr,
        start: Span,
    ) -> Result<Translation> {
        let (mut translator, items) = (Self::default(), take_items(body));
        let untapped = |this: &mut Self, body: &mut Expr| Ok((this.expression(body)?, ()));
        let (lambda, (_, enclosure)) = translator.lambda(parameters, body, None, untapped)?;
        // The caller ties this slot to the result. Tapping the body instead would keep a declared
        // return type from guiding its inference.
        let slot = translator.chain.value(start);
        translator.chain.alike(enclosure.returns, slot);
        let (result, result_slot) = (translator.chain.record(slot), slot.at(Span::call_site()));
        let (line, variables) = (line(start), translator.scopes.count());
        let source = quote!({
            #[allow(unused_imports)]
            use __colure::program::syntax::{Arm, Definition, Loop, Node as N, Pattern as P, Source};
            static SOURCE: Source = Source { file: ::core::file!(), line: #line, variables: #variables, definition: #lambda, result: #result };
            &SOURCE
        });
        let (guards, callees) = (translator.guards.emit(), translator.chain.callees());
        let ((statements, requests), recorder) =
            (translator.chain.emit(), chain::recorder(Span::call_site()));
        Ok(Translation {
            result: result_slot,
            prelude: quote!(#(#items)* #guards #statements),
            program: quote!({ #requests #recorder.finish(#source) }),
            callees,
        })
    }
}

/// Removes the constants, statics and imports of the outermost block. They move to just before the
/// closure, where its captured values are evaluated, and still cover the same code.
fn take_items(body: &mut Expr) -> Vec<Stmt> {
    let block = match body {
        Expr::Block(syn::ExprBlock { block, .. }) => block,
        Expr::Group(group) => return take_items(&mut group.expr),
        _ => return Vec::new(),
    };
    let moves = |statement: &mut Stmt| {
        matches!(statement, Stmt::Item(Item::Const(_) | Item::Static(_) | Item::Use(_)))
    };
    block.stmts.extract_if(.., moves).collect()
}

/// Wraps generated code in a block with the imports that it needs. Lints are off there, since the
/// user did not write that code.
pub fn scope(root: &impl quote::ToTokens, body: TokenStream) -> TokenStream {
    quote! {
        #[allow(unused, unreachable_code, irrefutable_let_patterns, non_snake_case)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        {
            use #root::__private as __colure;
            // With this trait in scope, a user's own `mean` is ambiguous, and is not mistaken for
            // Colure's.
            use #root::Statistics as _;
            use __colure::check::genuine::{Datelike as _, Timelike as _};
            use __colure::check::{CallsFunction as _, CallsItem as _};
            use __colure::ops::{Elements as _, Scans as _};
            use __colure::check::result::{OfBorrowed as _, OfOther as _, OfRow as _};
            #body
        }
    }
}

fn line(span: Span) -> u32 {
    span.unwrap().line() as u32
}

/// A refusal of some syntax: why the engine cannot run it, and what to write.
fn refuse<T>(at: &impl quote::ToTokens, reason: &str, remedy: &str) -> Result<T> {
    Err(Error::new_spanned(at, format!("{reason}\n\nhelp: {remedy}")))
}

fn start_line(expr: &Expr) -> u32 {
    line(expr.span())
}
