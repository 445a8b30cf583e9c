//! What closures need of a row type: its description, its copies, and its known traits.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::model::{Field, Model, Shape};
use crate::root;

pub fn expand(model: &Model) -> TokenStream {
    let root = root::colure();
    let (runtime, check) = (quote!(#root::__private), quote!(#root::__private::check));
    let mut seen = HashSet::new();
    let fields: Vec<_> = model
        .fields()
        .into_iter()
        .filter(|field| {
            seen.insert((
                field.ty.to_token_stream().to_string(),
                field.stored().to_token_stream().to_string(),
            ))
        })
        .collect();

    // The bounds below use `for<'__row>`, so that one that does not hold disables its impl instead
    // of being a compile error.
    let path = |name: &TokenStream| match name.to_string() == "Debugged" {
        true => quote!(#runtime::ops::#name),
        false => quote!(#check::#name),
    };
    let implement = |name: TokenStream, bounds: TokenStream, items: TokenStream| {
        let path = path(&name);
        let (ident, (parameters, arguments, own)) = (model.ident, model.generics.split_for_impl());
        let own = own.iter().flat_map(|clause| &clause.predicates);
        quote! {
            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl #parameters #path for #ident #arguments where #(#own,)* #bounds { #items }
        }
    };
    let types: Vec<_> = fields.iter().map(|field| field.ty).collect();
    let stored = fields.iter().map(|field| field.stored());
    let each_field = |name: &TokenStream| {
        let path = path(name);
        quote!(#(for<'__row> #types: #path,)*)
    };

    let derived = &model.derived;
    let condition = |name| derived.condition(name).unwrap_or(quote!(any()));
    // A type that derives `Eq` but not `Ord` may have a hand-written `Ord`, so its order is
    // unknown.
    let (ord, eq) = (condition("Ord"), condition("Eq"));
    let is_ordered_by_fields = quote!(any(#ord, not(#eq)));
    let properties = [
        ("ExactClone", &["Clone"][..]),
        ("Debugged", &["Debug"]),
        ("ExactEq", &["PartialEq"]),
        ("Key", &["PartialEq"]),
        ("ExactOrd", &["PartialEq", "PartialOrd"]),
        ("Ordinal", &["PartialEq", "PartialOrd", "Ord"]),
    ];
    let properties = (properties.into_iter())
        .filter(|(name, traits)| {
            traits.iter().all(|name| derived.condition(name).is_some())
                && !(model.has_tuned_comparison && traits.contains(&"PartialEq"))
                && (model.shows_only_names || *name != "Debugged")
                && !(model.is_reordered && name.contains("Ord"))
        })
        .map(|(name, traits)| {
            let order = name.contains("Ord").then_some(&is_ordered_by_fields);
            let conditions = traits.iter().map(|name| condition(name));
            let name = format_ident!("{name}").into_token_stream();
            let granted = implement(name.clone(), each_field(&name), TokenStream::new());
            quote!(#[cfg(all(#(#conditions,)* #order))] #granted)
        });
    let ident = model.ident;
    let cast = (model.is_castable && model.generics.params.is_empty()).then(|| {
        quote! {
            #[automatically_derived]
            #[diagnostic::do_not_recommend]
            impl<__To: #runtime::ops::number::Integer> #runtime::ops::number::Casts<__To> for #ident {}
        }
    });

    let kind = match &model.shape {
        Shape::Enum(_) => quote!(BareVariant),
        _ if model.fields().iter().any(|field| matches!(field.member, syn::Member::Named(_))) => {
            quote!(BracedStruct)
        }
        _ => quote!(TupleStruct),
    };
    let settled = model.generics.type_params().map(|syn::TypeParam { ident, .. }| {
        let is_it = |ty: &syn::Type| matches!(ty, syn::Type::Path(ty) if ty.path.is_ident(ident));
        match model.fields().iter().any(|field| field.flatten && is_it(field.ty)) {
            true => quote!((): #check::SettleColumns<#ident>),
            false => quote!((): #check::Settle<#ident>),
        }
    });
    let datum = datum(model, &runtime);
    let fixed = [
        implement(
            quote!(Describe),
            TokenStream::new(),
            quote!(
                type As = Self;
            ),
        ),
        implement(
            quote!(Described),
            quote!(for<'__row> Self: #runtime::codec::Row),
            quote!(fn ty() -> #runtime::types::Type { <Self as #runtime::codec::Row>::row_type() }),
        ),
        implement(quote!(Named), quote!(#(#settled,)*), quote!(type As = #check::#kind;)),
        implement(
            quote!(Capture),
            quote!(#(for<'__row> #stored: #check::Capture,)*),
            quote!(type Sent = Self; fn datum(&self) -> #runtime::types::Datum { #datum }),
        ),
    ];
    fixed.into_iter().chain(properties).chain(cast).collect()
}

fn datum(model: &Model, runtime: &TokenStream) -> TokenStream {
    let parts = |fields: &[&Field]| {
        let members = fields.iter().map(|field| &field.member);
        let names = super::columns::locals(fields.len());
        let data = fields.iter().zip(&names).map(|(Field { ty, with, .. }, name)| match with {
            Some(with) => quote!(#runtime::check::converted_datum::<#with, #ty>(#name)),
            None => quote!(#runtime::check::Capture::datum(#name)),
        });
        (quote!({ #(#members: #names),* }), quote!(::std::vec![#(#data),*]))
    };
    let Shape::Enum(variants) = &model.shape else {
        let (pattern, data) = parts(&model.fields());
        let flattened = (0_usize..).zip(model.fields()).filter(|(_, field)| field.flatten);
        let flattened = flattened.map(|(position, _)| position);
        return quote!(let Self #pattern = self; #runtime::types::Datum::of_fields(#data, &[#(#flattened),*]));
    };
    let arms = variants.iter().enumerate().map(|(position, variant)| {
        let (name, (pattern, data)) =
            (variant.ident, parts(&variant.fields.iter().collect::<Vec<_>>()));
        quote!(Self::#name #pattern => #runtime::types::Datum::Variant(#position, #data))
    });
    quote!(match self { #(#arms,)* })
}
