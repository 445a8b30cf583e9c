//! The statements that declare a closure's slots, in the order of evaluation.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Ident;

/// The variable that holds a slot, and the position of its fact.
#[derive(Clone, Copy)]
pub struct Slot(usize);

impl Slot {
    pub fn fact(self) -> Literal {
        Literal::usize_unsuffixed(self.0 - 1)
    }

    /// The variable, placed so that an error about it points at `span`.
    pub fn at(self, span: Span) -> Ident {
        format_ident!("__colure_{}", self.0, span = span)
    }

    /// The variable that holds a reference to the slot, for use inside the closure.
    pub fn lent(self, span: Span) -> Ident {
        format_ident!("__colure_lent_{}", self.0, span = span)
    }
}

/// The FNV-1a hash of an operation's name. The runtime computes the same.
pub fn name_hash(name: &str) -> u64 {
    name.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

#[derive(Default)]
pub struct Chain {
    statements: TokenStream,
    last: usize,
    callees: Vec<TokenStream>,
    /// Stands for `Fixed` in the next operation, where more is known of its arguments.
    pub kind: Option<TokenStream>,
}

/// An operation whose lowering is wanted.
pub struct Operation<'a> {
    pub name: &'a str,
    pub span: Span,
    pub owner: Slot,
    pub arguments: &'a [Slot],
    /// Whether the arguments after the receiver are constants.
    pub fixed: bool,
}

impl Chain {
    /// Calls a method of the recorder with the last slot and `arguments`.
    pub fn push(&mut self, method: &str, span: Span, arguments: TokenStream) -> Slot {
        // Only names that the macro itself declares are resolved in the user's context here.
        let span = Span::call_site().located_at(span);
        let (before, slot) = (Slot(self.last).at(span), Slot(self.last + 1));
        let (name, method, recorder) = (slot.at(span), Ident::new(method, span), recorder(span));
        self.statements
            .extend(quote_spanned!(span=> let #name = #recorder.#method(#before, #arguments);));
        self.last += 1;
        slot
    }

    pub fn value(&mut self, span: Span) -> Slot {
        self.push("value", span, TokenStream::new())
    }

    /// The slot for an operation's result.
    pub fn operation(
        &mut self,
        Operation { name, span, owner, arguments, fixed }: Operation,
    ) -> Slot {
        let span = Span::call_site().located_at(span);
        let (hash, owner) = (name_hash(name), owner.at(span));
        let arguments = arguments.iter().map(|argument| argument.at(span));
        let call = quote_spanned!(span=> __colure::check::Name::<#hash>, #owner, (#(#arguments,)*));
        let kind = Ident::new(if fixed { "Fixed" } else { "Varying" }, span);
        let kind = self.kind.take().unwrap_or(quote_spanned!(span=> __colure::check::#kind));
        let result = self.push("method", span, quote_spanned!(span=> #call, #kind));
        if name == "()" || name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            let result = result.at(span);
            self.callees.push(quote_spanned!(span=> __colure::check::callees(#call, #result)));
        }
        result
    }

    /// Requires that the operation with this result obeys `rule`.
    pub fn restrict(&mut self, result: Slot, span: Span, rule: impl ToTokens) {
        let span = Span::call_site().located_at(span);
        let result = result.at(span);
        self.statements.extend(quote_spanned!(span=> __colure::check::restrict(#result, #rule);));
    }

    /// Gives a type to the result of an operation that is only checked.
    pub fn settle(&mut self, result: Slot, span: Span) {
        let result = result.at(Span::call_site().located_at(span));
        self.statements.extend(quote!(__colure::check::tap(#result, ());));
    }

    pub fn callees(&self) -> TokenStream {
        let callees = &self.callees;
        quote!((#(#callees,)*))
    }

    /// The statements, and the recorder that they fill.
    pub fn emit(self) -> (TokenStream, Ident) {
        let (statements, recorder, first) =
            (self.statements, recorder(Span::call_site()), Slot(0).at(Span::call_site()));
        let start = quote!(let (mut #recorder, #first) = __colure::check::Recorder::start(0););
        let loans = (1..=self.last).map(Slot).map(|slot| {
            let (lent, slot) = (slot.lent(Span::call_site()), slot.at(Span::call_site()));
            quote!(let #lent = __colure::check::lend(#slot);)
        });
        (quote!(#start #statements #(#loans)*), recorder)
    }
}

fn recorder(span: Span) -> Ident {
    Ident::new("__colure_recorder", span)
}
