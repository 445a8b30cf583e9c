//! Wraps expressions so that their types reach their slots, and nothing else about them changes.

use proc_macro2::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Expr, Result, UnOp};

use super::{Node, Slot, Translator};

/// The spans of an expression's first and last tokens. A wrapper that starts and ends with them
/// has the expression's own span in rustc's messages.
#[derive(Clone, Copy)]
pub struct Ends(pub Span, pub Span);

impl Ends {
    pub fn of(tokens: &TokenStream) -> Self {
        let mut spans = tokens.clone().into_iter().map(|token| token.span());
        let first = spans.next().unwrap_or_else(Span::call_site);
        Self(first, spans.last().unwrap_or(first))
    }

    fn parenthesized(self, tokens: TokenStream) -> TokenTree {
        let mut group = Group::new(Delimiter::Parenthesis, tokens);
        group.set_span(self.1);
        group.into()
    }

    /// `function(slot, arguments)`.
    fn call(self, function: &str, slot: Slot, arguments: TokenStream) -> TokenStream {
        let (function, slot) =
            (syn::Ident::new(function, self.0), slot.at(Span::call_site().located_at(self.0)));
        // Rustc blames the slot for a type that has no column, so it gets the expression's span
        // too.
        let slot = self.parenthesized(quote!(#slot));
        let arguments = self.parenthesized(quote_spanned!(self.0=> &*#slot, #arguments));
        quote_spanned!(self.0=> __colure::check::#function #arguments)
    }

    fn first_field(self, tuple: TokenStream) -> Expr {
        let mut zero = Literal::u8_unsuffixed(0);
        zero.set_span(self.1);
        Expr::Verbatim(quote_spanned!(self.1=> #tuple.#zero))
    }
}

/// Calls of `tie` for the places that an expression uses. They are evaluated just before it.
pub type Ties = Vec<TokenStream>;

/// Wraps `expr`, which must not be a place expression, in a call that ties its type to `slot`.
pub fn tap(expr: &mut Expr, slot: Slot, ties: Ties) {
    let tokens = expr.to_token_stream();
    let ends = Ends::of(&tokens);
    *expr = ends.first_field(match ties.is_empty() {
        true => ends.call("tap", slot, tokens),
        false => ends.call("tap_after", slot, quote!((#(#ties,)*), #tokens)),
    });
}

/// Ties the type of `place` to `slot`.
pub fn tie(place: &Expr, slot: Slot) -> TokenStream {
    lend("tie", place, slot)
}

fn lend(function: &str, place: &Expr, slot: Slot) -> TokenStream {
    let tokens = place.to_token_stream();
    let ends = Ends::of(&tokens);
    ends.call(function, slot, quote_spanned!(ends.0=> &#tokens))
}

/// Replaces `place` by the same place, reached through a tie. It can then only be read.
pub fn tie_in_place(place: &mut Expr, slot: Slot) {
    let ends = Ends::of(&place.to_token_stream());
    let reference = lend("tie_through", place, slot);
    *place = Expr::Unary(syn::ExprUnary {
        attrs: Vec::new(),
        op: UnOp::Deref(syn::Token![*](ends.0)),
        expr: Box::new(Expr::Verbatim(reference)),
    });
}

/// The expression inside any parentheses.
pub fn bare(expr: &Expr) -> &Expr {
    match expr {
        Expr::Paren(inner) => bare(&inner.expr),
        Expr::Group(inner) => bare(&inner.expr),
        other => other,
    }
}

/// What a chain of fields and dereferences starts from.
pub fn base(expr: &Expr) -> &Expr {
    match bare(expr) {
        Expr::Field(field) => base(&field.base),
        Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => base(expr),
        other => other,
    }
}

fn base_mut(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => base_mut(expr),
        other => other,
    }
}

/// An expression's node, and the slot that has its type if it needed one anyway.
pub struct Translated(pub Node, pub Option<Slot>);

impl From<Node> for Translated {
    fn from(node: Node) -> Self {
        Self(node, None)
    }
}

impl Translator {
    /// Translates an operand that is moved or copied.
    pub(super) fn value(&mut self, expr: &mut Expr) -> Result<(Node, Slot)> {
        let span = syn::spanned::Spanned::span(expr);
        let Translated(node, slot) = self.translated(expr)?;
        let slot = slot.unwrap_or_else(|| {
            let slot = self.chain.value(span);
            tap(expr, slot, Ties::new());
            slot
        });
        Ok((node, slot))
    }

    /// Translates an operand that is only borrowed, as those of `==` are.
    pub(super) fn borrowed(&mut self, expr: &mut Expr) -> Result<(Node, Slot)> {
        if !matches!(
            bare(expr),
            Expr::Field(_) | Expr::Path(_) | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. })
        ) {
            return self.value(expr);
        }
        let span = syn::spanned::Spanned::span(expr);
        let Translated(node, slot) = self.translated(expr)?;
        let slot = slot.unwrap_or_else(|| {
            let slot = self.chain.value(span);
            tie_in_place(expr, slot);
            slot
        });
        Ok((node, slot))
    }

    /// Translates a method's receiver, which the method may move, borrow or change.
    pub(super) fn receiver(&mut self, expr: &mut Expr, ties: &mut Ties) -> Result<(Node, Slot)> {
        let is_variable = matches!(base(expr), Expr::Path(_));
        let is_indexed = matches!(base(expr), Expr::Index(_));
        if !is_variable && !is_indexed && std::ptr::eq(base(expr), bare(expr)) {
            return self.value(expr);
        }
        let span = syn::spanned::Spanned::span(expr);
        let Translated(node, slot) = self.translated(expr)?;
        if let Some(slot) = slot {
            return Ok((node, slot));
        }
        let slot = self.chain.value(span);
        if is_variable {
            ties.push(tie(expr, slot));
        } else if is_indexed {
            tie_in_place(expr, slot);
        } else {
            // The receiver is a field of a temporary, which cannot be evaluated twice, and may not
            // allow a move out of it. So tie the field's type through a closure.
            let whole = syn::Ident::new("whole", Span::mixed_site());
            let temporary = std::mem::replace(base_mut(expr), Expr::Verbatim(quote!((*#whole))))
                .into_token_stream();
            let ends = Ends::of(&temporary);
            let tied = ends.call("tie_field", slot, quote!(#temporary, |#whole| &#expr));
            *base_mut(expr) = ends.first_field(tied);
        }
        Ok((node, slot))
    }
}
