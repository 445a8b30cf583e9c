//! The code that gives the `Program` of a function's body.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::visit::Visit;
use syn::{Block, Error, Expr, FnArg, Ident, Pat, Result, Signature, Type, parse_quote};

use crate::closure::{Translation, Translator, by_value, scope};

/// How a function is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Free,
    Method,
    /// An inherent method that takes `&mut self`.
    Changing,
}

/// A block that evaluates to the program and, if `is_concrete`, the callees for the recursion
/// check. A body with an error becomes a stub, so that its callers report no further errors.
pub fn program(
    root: &TokenStream,
    signature: &Signature,
    body: &Block,
    kind: Kind,
    is_concrete: bool,
) -> TokenStream {
    let code = translate(signature, body, kind, is_concrete).unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!(#error (::core::unreachable!(), ()))
    });
    scope(root, code)
}

fn translate(
    signature: &Signature,
    body: &Block,
    kind: Kind,
    is_concrete: bool,
) -> Result<TokenStream> {
    refuse_recursion(&signature.ident, body, kind == Kind::Free)?;
    if let Some(keyword) = &signature.asyncness {
        return Err(Error::new_spanned(
            keyword,
            "the engine cannot await anything: a helper cannot be `async`",
        ));
    }
    let (mut patterns, types): (Vec<Pat>, Vec<Type>) =
        signature.inputs.iter().map(|own| parameter(own, kind)).collect::<Result<_>>()?;
    let mut body: Expr = syn::parse2(rename_self(body.to_token_stream()))?;
    if kind == Kind::Changing {
        by_value(&own_name(Span::call_site()), &mut body)?;
    }
    let Translation { prelude, program, callees, result } =
        Translator::translate(&mut patterns, &mut body, signature.ident.span())?;
    let output = &signature.output;
    let callees = quote_spanned!(signature.ident.span()=> __colure::check::helpers_cannot_be_recursive(#callees));
    // Generic code skips the recursion check, since rustc cannot tell which helpers it calls.
    let callees = if is_concrete { callees } else { quote!(()) };
    Ok(quote! {
        #prelude
        __colure::check::tie_result(#result, || #output { #(let #patterns: #types = ::core::unreachable!();)* #body });
        (#program, #callees)
    })
}

/// Whether the method takes `&mut self`.
pub fn changes_receiver(signature: &Signature) -> bool {
    signature.receiver().is_some_and(|own| own.reference.is_some() && own.mutability.is_some())
}

/// Whether the type is `impl AsRef<str>` or `impl Into<String>`.
pub fn is_any_text(ty: &Type) -> bool {
    let written = ty.to_token_stream().to_string().replace(' ', "");
    written == "implAsRef<str>" || written == "implInto<String>"
}

fn parameter(parameter: &FnArg, kind: Kind) -> Result<(Pat, Type)> {
    let (pattern, ty) = match parameter {
        FnArg::Typed(typed) if is_any_text(&typed.ty) => {
            ((*typed.pat).clone(), parse_quote!(__colure::check::AnyText))
        }
        FnArg::Typed(typed) => ((*typed.pat).clone(), (*typed.ty).clone()),
        FnArg::Receiver(receiver) if kind == Kind::Changing => {
            let name = own_name(receiver.self_token.span);
            (parse_quote!(mut #name), parse_quote!(Self))
        }
        FnArg::Receiver(receiver) => {
            let (name, mutability) = (
                own_name(receiver.self_token.span),
                receiver.mutability.filter(|_| receiver.reference.is_none()),
            );
            (parse_quote!(#mutability #name), (*receiver.ty).clone())
        }
    };
    let reason = match &ty {
        Type::Reference(reference) if reference.mutability.is_some() => {
            "Colure cannot follow a change through a `&mut` reference\n\n\
             help: return the new value, or make this the `&mut self` of an inherent method"
        }
        Type::ImplTrait(_) => {
            "Colure needs a name for this parameter's type\n\n\
             help: declare a type parameter; for a closure, take a `&colure::Function<Row, Result>`"
        }
        _ => return Ok((pattern, ty)),
    };
    Err(Error::new_spanned(parameter, reason))
}

fn own_name(span: Span) -> Ident {
    Ident::new(crate::closure::OWN_SELF, span)
}

/// The program has no receiver, so `self` becomes a variable.
fn rename_self(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let mut renamed = TokenStream::new();
    while let Some(token) = tokens.next() {
        let starts_path =
            matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == ':');
        renamed.extend([match token {
            TokenTree::Ident(name) if name == "self" && !starts_path => {
                own_name(name.span()).into()
            }
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), rename_self(group.stream()));
                inner.set_span(group.span());
                inner.into()
            }
            other => other,
        }]);
    }
    renamed
}

/// Refuses a function that calls itself directly. Indirect recursion is left to rustc's check.
fn refuse_recursion(name: &Ident, body: &Block, is_free: bool) -> Result<()> {
    struct Search<'a> {
        name: &'a Ident,
        is_free: bool,
        found: Option<Span>,
    }

    impl Visit<'_> for Search<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            let is_path = |expr: &Expr, path: &[&str]| matches!(expr, Expr::Path(own) if own.path.segments.iter().map(|segment| segment.ident.to_string()).eq(path.iter().copied()));
            let name = self.name.to_string();
            let is_recursive = match expr {
                Expr::Call(call) if self.is_free => is_path(&call.func, &[&name]),
                Expr::Call(call) => is_path(&call.func, &["Self", &name]),
                Expr::MethodCall(call) => {
                    !self.is_free && call.method == name && is_path(&call.receiver, &["self"])
                }
                _ => false,
            };
            self.found = self.found.or(is_recursive.then(|| syn::spanned::Spanned::span(expr)));
            syn::visit::visit_expr(self, expr);
        }
    }

    let mut search = Search { name, is_free, found: None };
    search.visit_block(body);
    let message = "a helper cannot be recursive: its body is copied into the query, which must end\n\n\
                   help: write a `for` loop or a `fold` over a list or a range";
    search.found.map_or(Ok(()), |span| Err(Error::new(span, message)))
}
