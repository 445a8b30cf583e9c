//! The statements around a closure: before it those that declare its slots, and after it those that
//! ask for each operation's lowering.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Ident;

/// The variable that holds a slot, and the position of its fact.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot(usize);

impl Slot {
    pub fn fact(self) -> Literal {
        Literal::usize_unsuffixed(self.0)
    }

    /// The variable, placed so that an error about it points at `span`.
    pub fn at(self, span: Span) -> Ident {
        format_ident!("__colure_{}", self.0, span = span)
    }
}

/// An operation's name.
pub struct Name<'a> {
    /// The operator or the method, as it is written.
    pub written: &'a str,
    /// The path of a variant of the runtime's `Form`, if the surrounding code selects one.
    pub form: Option<TokenStream>,
}

impl<'a> From<&'a str> for Name<'a> {
    fn from(written: &'a str) -> Self {
        Self { written, form: None }
    }
}

/// The FNV-1a hash of an operation's name. The runtime computes the same.
pub fn name_hash(name: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    name.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// An operation whose lowering is wanted.
pub struct Operation<'a> {
    pub name: Name<'a>,
    pub span: Span,
    pub owner: Slot,
    pub arguments: &'a [Slot],
    /// Whether the arguments after the receiver are constants.
    pub fixed: bool,
}

struct Request {
    result: Slot,
    span: Span,
    /// The name, the owner, the arguments and the result.
    signature: TokenStream,
    kind: TokenStream,
    rules: TokenStream,
    may_be_helper: bool,
}

#[derive(Default)]
pub struct Chain {
    count: usize,
    /// The most recent slot. The next value is checked only once this slot's type is known, so that
    /// an unsupported type is reported only once.
    gate: Option<Slot>,
    before: TokenStream,
    after: TokenStream,
    requests: Vec<Request>,
    /// If set, replaces `Fixed` or `Varying` in the next request with a more precise type, such as
    /// one that describes a time format.
    pub kind: Option<TokenStream>,
}

/// A span that points at `span` in errors, but resolves names as the macro's own code does.
fn own(span: Span) -> Span {
    Span::call_site().located_at(span)
}

pub fn recorder(span: Span) -> Ident {
    Ident::new("__colure_recorder", span)
}

impl Chain {
    fn declare(&mut self, span: Span, value: TokenStream) -> Slot {
        let slot = Slot(self.count);
        let name = slot.at(span);
        self.before.extend(quote_spanned!(span=> let #name = #value;));
        self.count += 1;
        slot
    }

    /// A slot that a function of the runtime gives: `owner`, `named` or `closure`.
    pub fn push(&mut self, function: &str, span: Span, arguments: TokenStream) -> Slot {
        let span = own(span);
        let name = Ident::new(function, span);
        let slot = self.declare(span, quote_spanned!(span=> __colure::check::#name(#arguments)));
        if function != "closure" {
            self.gate = Some(slot);
        }
        slot
    }

    /// A slot for a value from outside the closure.
    pub fn capture(&mut self, span: Span, reference: TokenStream) -> Slot {
        let span = own(span);
        let (recorder, position) = (recorder(span), self.count);
        let slot =
            self.declare(span, quote_spanned!(span=> #recorder.capture(#position, #reference)));
        self.gate = Some(slot);
        slot
    }

    /// Declares the slot for a called name, given the slot of the `marker` type that shares the
    /// name. Also returns the variable that refers to the callee from outside the closure.
    pub fn callee(&mut self, name: &syn::Path, marker: Slot) -> (Slot, Ident) {
        let span = own(syn::spanned::Spanned::span(name));
        let (recorder, position, marker) = (recorder(span), self.count, marker.at(span));
        let value = format_ident!("__colure_callee_{position}", span = span);
        self.before.extend(quote_spanned!(span=> let #value = &#name;));
        let callee = quote_spanned!(span=> __colure::check::callee(#value, #marker));
        (
            self.declare(
                span,
                quote_spanned!(span=> #callee.called(&mut #recorder, #position, #value)),
            ),
            value,
        )
    }

    /// If a `?` made a slot for the closure's return type, unifies that slot with `result`.
    pub fn alike(&mut self, returns: Option<Slot>, result: Slot) {
        if let Some(returns) = returns {
            let [returns, result] = [returns, result].map(|slot| slot.at(Span::call_site()));
            self.before.extend(quote!(__colure::check::alike(#returns, #result);));
        }
    }

    /// A slot for a value that is tapped.
    pub fn value(&mut self, span: Span) -> Slot {
        let span = own(span);
        let gate = self
            .gate
            .map_or(quote!(__colure::check::START), |gate| gate.at(span).into_token_stream());
        let slot = self.declare(span, quote_spanned!(span=> __colure::check::after(#gate)));
        self.gate = Some(slot);
        slot
    }

    /// Like [`Self::value`], but later slots do not wait for this one. A number literal's type may
    /// stay unknown until integer fallback.
    pub fn literal(&mut self, span: Span) -> Slot {
        let gate = self.gate.take();
        let slot = self.value(span);
        self.gate = gate;
        slot
    }

    /// Records the type of a slot as its fact.
    pub fn record(&mut self, slot: Slot) -> Literal {
        let (recorder, name, position) =
            (recorder(Span::call_site()), slot.at(Span::call_site()), slot.0);
        self.after.extend(quote!(#recorder.value(#position, #name);));
        slot.fact()
    }

    /// The slot for an operation's result.
    pub fn operation(
        &mut self,
        Operation { name, span, owner, arguments, fixed }: Operation,
    ) -> Slot {
        let (span, result) = (own(span), self.value(span));
        let (hash, owner, output) = (name_hash(name.written), owner.at(span), result.at(span));
        let hash = match name.form {
            Some(form) => quote_spanned!(span=> { __colure::check::#form.of(#hash) }),
            None => hash.into_token_stream(),
        };
        let arguments = arguments.iter().map(|argument| argument.at(span));
        let kind = Ident::new(if fixed { "Fixed" } else { "Varying" }, span);
        self.requests.push(Request {
            result,
            span,
            signature: quote_spanned!(span=> __colure::check::Name::<#hash>, #owner, (#(#arguments,)*), #output),
            kind: self.kind.take().unwrap_or(quote_spanned!(span=> __colure::check::#kind)),
            rules: quote_spanned!(span=> ()),
            may_be_helper: name.written == "()" || name.written.starts_with(|first: char| first.is_alphabetic() || first == '_'),
        });
        result
    }

    /// Requires that the operation with this result obeys `rule`.
    pub fn restrict(&mut self, result: Slot, rule: impl ToTokens) {
        if let Some(Request { rules, span, .. }) =
            self.requests.iter_mut().rev().find(|request| request.result == result)
        {
            *rules = quote_spanned!(*span=> (#rule, #rules));
        }
    }

    /// Sets an operation's result type to `()`, where no value in the closure would determine it.
    pub fn settle(&mut self, result: Slot, span: Span) {
        let result = result.at(own(span));
        self.before.extend(quote!(__colure::check::tap(#result, ());));
    }

    pub fn callees(&self) -> TokenStream {
        let calls = self.requests.iter().filter(|request| request.may_be_helper);
        let calls = calls.map(|Request { span, signature, .. }| quote_spanned!(*span=> __colure::check::callees(#signature)));
        quote!((#(#calls,)*))
    }

    /// The statements before the closure, and those after it.
    pub fn emit(self) -> (TokenStream, TokenStream) {
        let Self { count, before, after, requests, .. } = self;
        let requests =
            requests.iter().map(|Request { result, span, signature, kind, rules, .. }| {
                let (recorder, mut position) = (recorder(*span), result.fact());
                position.set_span(*span);
                quote_spanned!(*span=> #recorder.method(#position, #signature, (#kind, #rules));)
            });
        let recorder = recorder(Span::call_site());
        (
            quote!(let mut #recorder = __colure::check::recorder(0, #count); #before),
            quote!(#after #(#requests)*),
        )
    }
}
