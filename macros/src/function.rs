//! `#[colure::function]`: the item unchanged, and beside it the program of each body.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{
    Block, Error, Expr, FnArg, Generics, Ident, ImplItem, Item, ItemFn, ItemImpl, Pat, Result,
    Signature, Type, parse_quote,
};

use crate::closure::{Translation, Translator, name_hash, scope};
use crate::root;

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(parsed) = syn::parse2(item.clone()) else { return item };
    let root = root::colure();
    let additions = match parsed {
        _ if !options.is_empty() => {
            Err(Error::new_spanned(options, "`#[colure::function]` takes no options"))
        }
        Item::Fn(function) => free_function(&root, &function),
        Item::Impl(block) => methods(&root, &block),
        _ => Err(Error::new(
            Span::call_site(),
            "`#[colure::function]` goes on a function or on an `impl` block",
        )),
    };
    let additions = additions.unwrap_or_else(Error::into_compile_error);
    quote!(#item #additions)
}

fn free_function(
    root: &TokenStream,
    ItemFn { vis, sig, block, .. }: &ItemFn,
) -> Result<TokenStream> {
    if let Some(receiver) = sig.receiver() {
        return Err(Error::new_spanned(
            receiver,
            "for a method, put `#[colure::function]` on its `impl` block",
        ));
    }
    let name = &sig.ident;
    let helper = helper(root, &parse_quote!(#name), "()", sig, block);
    let marker = marker(root, vis, name);
    Ok(quote!(#marker #helper))
}

/// A type with the function's name carries its translation, and `use` imports the two together.
pub fn marker(root: &TokenStream, vis: &syn::Visibility, name: &Ident) -> TokenStream {
    quote! {
        #[doc(hidden)]
        #[allow(non_camel_case_types, dead_code, missing_debug_implementations, clippy::pedantic)]
        #vis struct #name {}

        #[diagnostic::do_not_recommend]
        impl #root::__private::check::Named for #name {
            type As = Self;
        }

        impl #root::__private::check::Described for #name {
            fn ty() -> #root::__private::types::Type {
                #root::__private::types::Type::Transient("helper")
            }
        }
    }
}

fn methods(root: &TokenStream, block: &ItemImpl) -> Result<TokenStream> {
    if let Some((_, name, _)) = &block.trait_ {
        let message = "Colure cannot tell a trait's method from another of the same name\n\n\
                       help: put the body in an inherent `impl` block, and call that from here";
        return Err(Error::new_spanned(name, message));
    }
    refuse_generics(&block.generics)?;
    let functions = block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(function) => Some(function),
        _ => None,
    });
    let helpers = functions.map(|function| {
        let conditions: Vec<_> =
            function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect();
        let helper = helper(
            root,
            &block.self_ty,
            &function.sig.ident.unraw().to_string(),
            &function.sig,
            &function.block,
        );
        quote!(#(#conditions)* const _: () = { #helper };)
    });
    Ok(helpers.collect())
}

fn refuse_generics(generics: &Generics) -> Result<()> {
    let message = "a helper cannot be generic: its body is translated once, for known types\n\n\
                   help: write one helper for each type";
    match generics
        .params
        .iter()
        .find(|parameter| !matches!(parameter, syn::GenericParam::Lifetime(_)))
    {
        Some(parameter) => Err(Error::new_spanned(parameter, message)),
        None => Ok(()),
    }
}

/// The operation `operation` of `owner`. A body with an error gets a stub, so that its calls get none.
fn helper(
    root: &TokenStream,
    owner: &Type,
    operation: &str,
    signature: &Signature,
    body: &Block,
) -> TokenStream {
    let runtime = quote!(#root::__private);
    let (hash, span) = (name_hash(operation), signature.ident.span());
    let function = format_ident!("__colure_{}", signature.ident.unraw());
    let body = program(signature, body, operation == "()").unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!(#error (::core::unreachable!(), ()))
    });
    let (body, lifetimes) = (scope(root, body), signature.generics.lifetimes());
    let callees = quote_spanned!(span=> impl ::core::marker::Sized);
    quote! {
        #[allow(non_local_definitions, non_snake_case, clippy::all, clippy::pedantic)]
        impl #owner {
            fn #function<#(#lifetimes),*>() -> (#runtime::program::Program, #callees) {
                #body
            }
        }

        #[allow(non_local_definitions)]
        #[diagnostic::do_not_recommend]
        impl<__A, __O> #runtime::check::Method<#hash, __A, __O> for #owner {
            type Effect = #runtime::check::Pure;
            type Needs = #runtime::check::AreData<__A>;
            const LOWER: #runtime::program::Lower = |call, arguments| call.call_program(&Self::#function().0, arguments);

            fn callees() -> #callees {
                Self::#function().1
            }
        }
    }
}

fn program(signature: &Signature, body: &Block, is_free: bool) -> Result<TokenStream> {
    refuse_generics(&signature.generics)?;
    refuse_recursion(&signature.ident, body, is_free)?;
    if let Some(keyword) = &signature.asyncness {
        return Err(Error::new_spanned(
            keyword,
            "the engine cannot await anything: a helper cannot be `async`",
        ));
    }
    let (mut patterns, types): (Vec<Pat>, Vec<Type>) =
        signature.inputs.iter().map(parameter).collect::<Result<_>>()?;
    let mut body: Expr = syn::parse2(rename_self(body.to_token_stream()))?;
    let Translation { prelude, program, callees, result } =
        Translator::translate(&mut patterns, &mut body, signature.ident.span())?;
    let output = &signature.output;
    let callees = quote_spanned!(signature.ident.span()=> __colure::check::helpers_cannot_be_recursive(#callees));
    Ok(quote! {
        #prelude
        __colure::check::tie_result(#result, || #output { #(let #patterns: #types = ::core::unreachable!();)* #body });
        (#program, #callees)
    })
}

fn parameter(parameter: &FnArg) -> Result<(Pat, Type)> {
    let (pattern, ty) = match parameter {
        FnArg::Typed(typed) => ((*typed.pat).clone(), (*typed.ty).clone()),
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
             help: return the new value, or move this function to an `impl` block without `#[colure::function]`"
        }
        Type::ImplTrait(_) => {
            "a helper cannot be generic: its body is translated once, for known types\n\nhelp: name the type"
        }
        _ => return Ok((pattern, ty)),
    };
    Err(Error::new_spanned(parameter, reason))
}

fn own_name(span: Span) -> Ident {
    Ident::new("__colure_self", span)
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

/// Finds a function's call of itself. Recursion through others is an error too, in rustc's words.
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
