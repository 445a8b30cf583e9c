//! `#[derive(Row)]`.

mod attributes;
mod codec;
pub mod model;
mod validate;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use model::Model;

pub fn derive(input: &DeriveInput) -> TokenStream {
    match Model::parse(input).and_then(validate::validate) {
        Ok(model) => codec::expand(&model),
        Err(error) => {
            // The stub keeps each use of the type from repeating the error.
            let mut tokens = error.into_compile_error();
            tokens.extend(codec::stub(input));
            tokens
        }
    }
}
