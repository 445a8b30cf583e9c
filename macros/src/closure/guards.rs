//! Guards: code that compiles only if the names that the macro recognised by spelling really are
//! the standard items.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Ident, Path};

use super::probes::{numeric_probes, probes};

/// Methods that `String`, `Vec` or a reference get from a standard trait, and which would collide
/// with the probe. A second trait with one of these names makes the user's own call ambiguous.
const STANDARD: [&str; 19] = [
    "clone",
    "to_owned",
    "to_string",
    "into",
    "try_into",
    "as_ref",
    "into_iter",
    "eq",
    "ne",
    "cmp",
    "partial_cmp",
    "min",
    "max",
    "clamp",
    "extend",
    "from",
    "try_from",
    "default",
    "from_iter",
];

#[derive(Default)]
pub struct Guards {
    names: BTreeMap<String, Ident>,
    bindings: BTreeMap<String, Ident>,
    /// The methods called, each with whether some call of it has no arguments.
    methods: BTreeMap<String, (Ident, bool)>,
    others: TokenStream,
}

impl Guards {
    /// Requires that the path starts with the standard item of that name, if there is one.
    pub fn genuine(&mut self, path: &Path) {
        let Some(first) = path.segments.first().map(|segment| &segment.ident) else { return };
        let is_standard = path.segments.len() == 1
            || ["Option", "Result", "cmp", "iter"].iter().any(|name| first == name);
        if is_standard {
            self.names.entry(first.to_string()).or_insert_with(|| first.clone());
        }
    }

    /// As [`Self::genuine`], for the type before an associated function's name.
    pub fn genuine_owner(&mut self, function: &syn::Expr) {
        if let syn::Expr::Path(function) = super::tap::bare(function) {
            super::path::owner(&function.path).inspect(|owner| self.genuine(owner));
        }
    }

    /// Requires that the name is no constant, which a pattern would compare with.
    pub fn binding(&mut self, name: &Ident) {
        if name != "self" {
            self.bindings.entry(name.to_string()).or_insert_with(|| name.clone());
        }
    }

    /// Requires that a variable that is `declared` does not hide the one that is `used`.
    pub fn distinct(&mut self, used: &Ident, declared: &Ident) {
        self.others.extend(quote!({ let #used = (); let #declared = 0_u8; let () = #used; }));
    }

    /// Requires that dividing by this constant always gives a terminating decimal.
    pub fn exact_divisor(&mut self, divisor: &syn::Expr) {
        let span = syn::spanned::Spanned::span(divisor);
        let message = "a decimal division needs an explicit rounding, and this is not the divisor that it seems to be";
        self.others.extend(quote_spanned! {span=>
            const _: () = ::core::assert!(__colure::check::divides_exactly(#divisor), #message);
        });
    }

    /// Requires that no trait in scope gives a standard type a method of this name, ahead of the
    /// type's own.
    pub fn method(&mut self, name: &Ident, arguments: usize) {
        if !STANDARD.iter().any(|standard| name == standard) {
            self.methods.entry(name.to_string()).or_insert_with(|| (name.clone(), false)).1 |=
                arguments == 0;
        }
    }

    pub fn emit(self) -> TokenStream {
        let (names, bindings, others) = (self.names.values(), self.bindings.values(), &self.others);
        let declarations = self.methods.values().map(|(name, _)| {
            let name =
                Ident::new_raw(&syn::ext::IdentExt::unraw(name).to_string(), Span::call_site());
            quote!(fn #name(self) {})
        });
        let probes = self.methods.values().map(|(name, is_nullary)| probes(name, *is_nullary));
        let methods = (!self.methods.is_empty()).then(|| {
            quote! {
                trait StandardMethodThatColureTranslates: ::core::marker::Sized { #(#declarations)* }
                impl<T> StandardMethodThatColureTranslates for T {}
                #(#probes)*
            }
        });
        let numeric = self.methods.values().map(|(name, _)| numeric_probes(name));
        quote! {
            fn __colure_guards() {
                { use __colure::check::genuine::*; #(use #names as _;)* }
                #(let #bindings @ _ = ();)*
                #(#numeric)*
                #others
                { #methods }
            }
        }
    }
}
