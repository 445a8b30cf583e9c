//! `engine_function!`: typed declarations of the engine's own functions.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Ident, LitStr, PatType, Result, Token, Type, Visibility, parenthesized};

use crate::closure::name_hash;
use crate::{function, root};

struct Declaration {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    name: Ident,
    /// The function's name in the engine.
    called: String,
    parameters: Punctuated<PatType, Token![,]>,
    result: Type,
}

impl Parse for Declaration {
    fn parse(input: ParseStream) -> Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        let (_, name): (Token![fn], Ident) = (input.parse()?, input.parse()?);
        let called = match input.parse::<Option<Token![=]>>()? {
            Some(_) => input.parse::<LitStr>()?.value(),
            None => name.unraw().to_string(),
        };
        let list;
        parenthesized!(list in input);
        let parameters = list.call(Punctuated::parse_terminated)?;
        let (_, result, _): (Token![->], _, Token![;]) =
            (input.parse()?, input.parse()?, input.parse()?);
        Ok(Self { attributes, visibility, name, called, parameters, result })
    }
}

pub fn expand(input: TokenStream) -> TokenStream {
    let root = root::colure();
    let all = |input: ParseStream| -> Result<TokenStream> {
        let next = || (!input.is_empty()).then(|| Ok(declare(&root, input.parse()?)));
        std::iter::from_fn(next).collect()
    };
    all.parse2(input).unwrap_or_else(syn::Error::into_compile_error)
}

fn declare(root: &TokenStream, declaration: Declaration) -> TokenStream {
    let Declaration { attributes, visibility, name, called, parameters, result } = declaration;
    let (runtime, hash) = (quote!(#root::__private), name_hash("()"));
    let marker = function::marker(root, &visibility, &name);
    let message =
        format!("`{name}` is a function of the engine: call it inside `query!` or `expr!`");
    // Closures must type-check as Rust, and so must the helpers that call this, so it has a body.
    quote! {
        #(#attributes)*
        #[allow(unused_variables)]
        #[track_caller]
        #visibility fn #name(#parameters) -> #result {
            ::core::panic!(#message)
        }

        #marker

        #[diagnostic::do_not_recommend]
        impl<__A, __O> #runtime::check::Method<#hash, __A, __O> for #name {
            type Effect = #runtime::check::Pure;
            type Needs = #runtime::check::AreData<__A>;
            const LOWER: #runtime::program::Lower = |call, arguments| #runtime::ops::engine::call(call, #called, &arguments);
        }
    }
}
