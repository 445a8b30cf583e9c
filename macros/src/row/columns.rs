//! How fields are read from and written to their columns, of which a flattened one has several.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Ident;
use syn::spanned::Spanned;

use super::model::{Field, Model};

/// The most fields whose reads and writes are inlined.
const INLINED_FIELDS: usize = 48;

/// The items of the `Columns` impl of a struct with named fields.
pub fn items(runtime: &TokenStream, fields: &[Field]) -> TokenStream {
    let names =
        fields.iter().map(|Field { ty, column, flatten, .. }| match (flatten, &column.text) {
            (true, _) => {
                quote!(#runtime::codec::Names::Many(<#ty as #runtime::codec::Columns>::NAMES))
            }
            (false, name) => quote!(#runtime::codec::Names::One(#name)),
        });
    let (read, (pattern, write)) = (read(runtime, &quote!(Self), fields), write(runtime, fields));
    quote! {
        const NAMES: &'static [#runtime::codec::Names] = &[#(#names),*];

        #[inline]
        fn read_columns(
            columns: &[#runtime::codec::Reader],
            index: ::core::primitive::usize,
        ) -> #runtime::codec::CodecResult<Self> {
            #read
        }

        #[inline]
        fn write_columns(
            &self,
            columns: &mut [#runtime::codec::Writer],
        ) -> #runtime::codec::CodecResult<()> {
            let Self #pattern = self;
            #write
        }
    }
}

/// The `Uniform` impl of a struct with named fields, which applies only if they have one type.
pub fn uniform(runtime: &TokenStream, model: &Model) -> TokenStream {
    let mut generics = model.generics.clone();
    generics.params.push(syn::parse_quote!(__Value));
    let mut seen = std::collections::HashSet::new();
    for Field { ty, flatten, .. } in model.fields() {
        let bound = if *flatten { quote!(Uniform) } else { quote!(Same) };
        let bound: syn::WherePredicate = syn::parse_quote!(#ty: #runtime::codec::#bound<__Value>);
        if seen.insert(quote!(#bound).to_string()) {
            generics.make_where_clause().predicates.push(bound);
        }
    }
    let ((parameters, _, bounds), ident) = (generics.split_for_impl(), model.ident);
    let arguments = model.generics.split_for_impl().1;
    quote! {
        #[automatically_derived]
        impl #parameters #runtime::codec::Uniform<__Value> for #ident #arguments #bounds {}
    }
}

/// Compile-time checks for mistakes that the macro cannot see in the syntax. Returns items, and a
/// statement for a generic type, which can only be checked for each instantiation.
pub fn guards(runtime: &TokenStream, model: &Model) -> (TokenStream, TokenStream) {
    let (mut items, mut statement) = (TokenStream::new(), TokenStream::new());
    if let Some(field) = model.fields().into_iter().find(|field| field.flatten) {
        let message = "a flattened struct has a column with the name of another: choose another \
                       name with `#[row(rename = \"…\")]`";
        let distinct = |ty: &dyn quote::ToTokens| {
            let names = quote!(<#ty as #runtime::codec::Columns>::NAMES);
            quote_spanned!(field.ty.span()=> ::core::assert!(#runtime::codec::are_distinct(#names), #message))
        };
        let (named, own) = (distinct(model.ident), distinct(&quote!(Self)));
        match model.generics.params.is_empty() {
            true => items.extend(quote!(const _: () = #named;)),
            false => statement.extend(quote!(const { #own };)),
        }
    }
    for Field { ty, .. } in model.fields().into_iter().filter(|field| field.with.is_some()) {
        // If closures knew the field's type, they would apply its operations to the converted
        // value.
        let message = "`with` is for a type that Colure does not know: store this one as it is, or \
                       wrap it in a struct of your own that does not derive `Row`";
        items.extend(quote_spanned! {ty.span()=>
            const _: () = {
                #[allow(unused_imports)]
                use #runtime::check::Foreign as _;
                ::core::assert!(<#runtime::check::Probe<#ty>>::IS_FOREIGN, #message);
            };
        });
    }
    (items, statement)
}

/// The position of each field's first column, and the number of columns.
fn positions(runtime: &TokenStream, fields: &[Field]) -> (Vec<TokenStream>, TokenStream) {
    let (mut plain, mut widths) = (0_usize, TokenStream::new());
    let mut starts = Vec::new();
    for Field { ty, flatten, .. } in fields {
        starts.push(quote!(#plain #widths));
        match flatten {
            true => widths.extend(quote!(+ <#ty as #runtime::codec::Columns>::WIDTH)),
            false => plain += 1,
        }
    }
    (starts, quote!(#plain #widths))
}

/// Code that builds `path` from the row `index` of the slice `columns`.
pub fn read(runtime: &TokenStream, path: &TokenStream, fields: &[Field]) -> TokenStream {
    let ((starts, width), locals) = (positions(runtime, fields), locals(fields.len()));
    let read = if fields.len() > INLINED_FIELDS { quote!(read_outlined) } else { quote!(read) };
    let values =
        fields.iter().zip(starts).map(|(Field { ty, flatten, with, .. }, start)| match with {
            Some(with) => quote!(#runtime::codec::load::<#with, #ty>(&columns[#start], index)),
            None if *flatten => {
                quote!(<#ty as #runtime::codec::Columns>::read_columns(&columns[#start..], index))
            }
            None => quote!(<#ty as #runtime::codec::Row>::#read(&columns[#start], index)),
        });
    let members = fields.iter().map(|field| &field.member);
    quote! {
        #runtime::codec::has_columns(columns, #width)?;
        #(let #locals = #values?;)*
        ::core::result::Result::Ok(#path { #(#members: #locals),* })
    }
}

/// A pattern that binds the fields, and the code that writes them to the slice `columns`.
pub fn write(runtime: &TokenStream, fields: &[Field]) -> (TokenStream, TokenStream) {
    let ((starts, width), locals) = (positions(runtime, fields), locals(fields.len()));
    let write = if fields.len() > INLINED_FIELDS { quote!(write_outlined) } else { quote!(write) };
    let writes = fields.iter().zip(starts).zip(&locals).map(|((field, start), local)| {
        let Field { ty, flatten, with, .. } = field;
        match with {
            Some(with) => quote!(#runtime::codec::store::<#with, #ty>(#local, &mut columns[#start])),
            None if *flatten => {
                quote!(<#ty as #runtime::codec::Columns>::write_columns(#local, &mut columns[#start..]))
            }
            None => quote!(<#ty as #runtime::codec::Row>::#write(#local, &mut columns[#start])),
        }
    });
    let code = quote! {
        #runtime::codec::has_columns(columns, #width)?;
        #(#writes?;)*
        ::core::result::Result::Ok(())
    };
    let members = fields.iter().map(|field| &field.member);
    (quote!({ #(#members: #locals),* }), code)
}

pub fn locals(count: usize) -> Vec<Ident> {
    (0..count).map(|position| format_ident!("__field{position}")).collect()
}
