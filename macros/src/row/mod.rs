//! `#[derive(Row)]`.

mod attributes;
mod codec;
mod columns;
mod derived;
pub mod model;
mod reflect;
mod validate;

use proc_macro2::TokenStream;
use syn::DeriveInput;

pub use codec::mentions;
use model::Model;

pub fn derive(input: &DeriveInput) -> TokenStream {
    match Model::parse(input).and_then(validate::validate) {
        Ok(model) => {
            let uniform =
                model.has_named_columns().then(|| columns::uniform(&codec::runtime(), &model));
            [codec::expand(&model), reflect::expand(&model)].into_iter().chain(uniform).collect()
        }
        Err(error) => {
            // The stub keeps each use of the type from repeating the error.
            let mut tokens = error.into_compile_error();
            tokens.extend(codec::stub(input));
            tokens
        }
    }
}
