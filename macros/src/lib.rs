//! The procedural macros of Colure. Use them through the `colure` crate.
#![warn(missing_docs)]

mod closure;
mod engine;
mod function;
mod manual;
mod query;
mod root;
mod row;

/// Makes a struct or an enum a row of a dataset, or a field of one.
///
/// | Attribute | On | Effect |
/// |---|---|---|
/// | `#[row(rename = "…")]` | a field or a variant | sets its stored name |
/// | `#[row(rename_all = "…")]` | a struct, an enum or a variant | sets the case of the names in it |
/// | `#[row(decimal(precision, scale))]` | a field that holds `Decimal`s | sets the column's digits |
/// | `#[row(default)]` | a field | gives it its type's `Default` value where a source lacks its column |
/// | `#[row(format = "%d.%m.%Y")]` | a date or a time | sets its chrono format in CSV and JSON text |
/// | `#[row(flatten)]` | a field that is a struct | stores its fields as columns of this struct |
/// | `#[row(with = AsText)]` | a field of a foreign type | stores it through a `Conversion` |
#[proc_macro_derive(Row, attributes(row))]
pub fn derive_row(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    row::derive(&syn::parse_macro_input!(input)).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn query(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    query::query(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn expr(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    query::expr(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn provided(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    function::provided(input.into()).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn manual(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    manual::modules().into()
}

/// The literal, if it is a pattern that the engines can run.
#[cfg(feature = "regex")]
#[doc(hidden)]
#[proc_macro]
pub fn checked_pattern(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let pattern: syn::LitStr = syn::parse_macro_input!(input);
    match colure_patterns::Pattern::new(&pattern.value()) {
        Ok(_) => quote::quote!(#pattern).into(),
        Err(error) => syn::Error::new(pattern.span(), error).into_compile_error().into(),
    }
}

/// Makes a function, or all those of a trait or an `impl` block, callable from translated closures.
///
/// The function stays plain Rust. Its body follows the rules of a closure's, and is translated
/// where it is called, so filters push down through it. It can be generic, but not recursive.
///
/// Of the standard traits, an `impl` of `Display`, `FromStr`, `From`, `TryFrom` or an arithmetic
/// operator can be marked.
#[proc_macro_attribute]
pub fn function(
    options: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    function::expand(options.into(), item.into()).into()
}

/// Declares functions of the engine, for translated closures to call.
///
/// Each is written `fn name(parameter: Type, …) -> Type;`, or
/// `fn name = "engine_name"(…) -> Type;`. They are outside Colure's promise: the engine decides
/// what they return, and one that can fail may do so on a row that a condition excludes. Called
/// from plain Rust, they panic.
#[proc_macro]
pub fn engine_function(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    engine::expand(input.into()).into()
}
