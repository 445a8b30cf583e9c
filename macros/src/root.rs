//! How generated code names the `colure` crate.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

/// The path to the `colure` crate, under whatever name the user's manifest gives it.
pub fn colure() -> TokenStream {
    match crate_name("colure") {
        Ok(FoundCrate::Name(name)) => {
            let name = format_ident!("{name}");
            quote!(::#name)
        }
        // `Itself` is also the answer in the crate's doctests, where `crate` is another crate.
        Ok(FoundCrate::Itself) | Err(_) => quote!(::colure),
    }
}
