//! The procedural macros of Colure. Use them through the `colure` crate.

mod root;
mod row;

/// Makes a struct or an enum a row of a dataset, or a field of one.
///
/// | Attribute | On | Effect |
/// |---|---|---|
/// | `#[row(rename = "…")]` | a field or a variant | sets its stored name |
/// | `#[row(rename_all = "…")]` | a struct, an enum or a variant | sets the case of the names in it |
/// | `#[row(decimal(precision, scale))]` | a field that holds `Decimal`s | sets the column's digits |
#[proc_macro_derive(Row, attributes(row))]
pub fn derive_row(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    row::derive(&syn::parse_macro_input!(input)).into()
}
