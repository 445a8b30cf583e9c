//! `#[colure::function]`: the item, and beside it the program of each body.

mod display;
mod helper;
mod program;
mod slices;
mod traits;
mod types;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{
    Error, Generics, Ident, ImplItem, ImplItemFn, Item, ItemFn, ItemImpl, Result, parse_quote,
};

use crate::root;
use helper::Helper;

pub use traits::provided;

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let Ok(parsed) = syn::parse2(item.clone()) else { return item };
    let root = root::colure();
    let additions = match parsed {
        _ if !options.is_empty() => {
            Err(Error::new_spanned(options, "`#[colure::function]` takes no options"))
        }
        Item::Fn(function) => free_function(&root, &function),
        Item::Impl(block) if block.trait_.is_some() => traits::implementation(&root, &block),
        Item::Impl(block) => Ok(methods(&root, &block)),
        Item::Trait(declaration) => match traits::declaration(&root, declaration) {
            Ok(extended) => return extended,
            Err(error) => Err(error),
        },
        _ => Err(Error::new(
            Span::call_site(),
            "`#[colure::function]` goes on a function, a trait or an `impl` block",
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
    let (name, outer) = (&sig.ident, &Generics::default());
    let helper = Helper {
        root,
        owner: &parse_quote!(#name),
        outer,
        operation: "()",
        signature: sig,
        body: block,
    };
    let (marker, helper) = (marker(root, vis, name), helper.expand());
    Ok(quote!(#marker #helper))
}

/// Declares a type with the function's name to carry its translation. A `use` of the function
/// imports the type too.
pub fn marker(root: &TokenStream, vis: &syn::Visibility, name: &Ident) -> TokenStream {
    quote! {
        #[doc(hidden)]
        #[allow(non_camel_case_types, dead_code, missing_debug_implementations, clippy::pedantic)]
        #vis struct #name {}

        #[diagnostic::do_not_recommend]
        impl #root::__private::check::Named for #name {
            type As = Self;
        }

        impl #root::__private::check::Helper for #name {}

        impl #root::__private::check::Described for #name {
            fn ty() -> #root::__private::types::Type {
                #root::__private::types::Type::Transient("helper")
            }
        }
    }
}

fn methods(root: &TokenStream, block: &ItemImpl) -> TokenStream {
    each_function(block, |function| {
        let (signature, body) = (&function.sig, &function.block);
        let operation = &signature.ident.unraw().to_string();
        Helper { root, owner: &block.self_ty, outer: &block.generics, operation, signature, body }
            .expand()
    })
}

/// The items that `expand` gives for each function of the block, under that function's `cfg`.
fn each_function(block: &ItemImpl, expand: impl Fn(&ImplItemFn) -> TokenStream) -> TokenStream {
    let functions = block.items.iter().filter_map(|item| match item {
        ImplItem::Fn(function) => Some(function),
        _ => None,
    });
    let items = functions.map(|function| {
        let conditions = function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let items = expand(function);
        quote!(#(#conditions)* const _: () = { #items };)
    });
    items.collect()
}
