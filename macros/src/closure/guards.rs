//! Code that compiles only if the names that were read by their spelling mean what they seem to.

use std::collections::BTreeMap;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Ident, Path};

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

/// Methods of chrono's traits, which a trait of the user's stands in for where those are not imported.
const CALENDAR: [&str; 29] = [
    "with_month0",
    "with_day0",
    "with_ordinal0",
    "num_days_in_month",
    "hour12",
    "num_seconds_from_midnight",
    "with_nanosecond",
    "year",
    "month",
    "month0",
    "day",
    "day0",
    "ordinal",
    "ordinal0",
    "quarter",
    "weekday",
    "iso_week",
    "num_days_from_ce",
    "with_year",
    "with_month",
    "with_day",
    "with_ordinal",
    "hour",
    "minute",
    "second",
    "nanosecond",
    "with_hour",
    "with_minute",
    "with_second",
];

/// Start the names of methods that chrono's types have by reference, as those of [`DECIMAL`] are.
const TIME_PREFIXES: [&str; 11] = [
    "and_", "date", "format", "leap_", "naive_", "num_", "pred_", "succ_", "time", "to_rfc", "week",
];

/// Methods that `Decimal` has by reference, so that a trait's method by value comes first.
const DECIMAL: [&str; 20] = [
    "abs",
    "signum",
    "is_zero",
    "is_integer",
    "fract",
    "normalize",
    "round",
    "round_dp",
    "round_dp_with_strategy",
    "trunc",
    "trunc_with_scale",
    "floor",
    "ceil",
    "to_i8",
    "to_i16",
    "to_i32",
    "to_i64",
    "to_isize",
    "to_f64",
    "to_f32",
];

/// Methods that every signed number gets from a trait in rust_decimal's prelude.
const SIGNED: [&str; 5] = ["abs", "signum", "is_zero", "is_positive", "is_negative"];

/// Whether the name belongs to `ToPrimitive` or `FromPrimitive`.
fn is_primitive_conversion(name: &str) -> bool {
    let ty = name.strip_prefix("to_").or(name.strip_prefix("from_"));
    ty.is_some_and(|ty| ty.starts_with(['i', 'u', 'f']) && super::path::PRIMITIVES.contains(&ty))
}

#[derive(Default)]
pub struct Guards {
    names: BTreeMap<String, Ident>,
    bindings: BTreeMap<String, Ident>,
    /// With whether some call passes no arguments.
    methods: BTreeMap<String, (Ident, bool)>,
    others: TokenStream,
}

impl Guards {
    /// Requires that the path starts with the standard item of that name, if there is one.
    pub fn genuine(&mut self, path: &Path) {
        let Some(first) = path.segments.first().map(|segment| &segment.ident) else { return };
        let is_standard = path.segments.len() == 1
            || ["Option", "Result", "cmp"].iter().any(|name| first == name);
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

    /// Requires that every quotient by this constant ends.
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

/// Uses the method beside the traits of rust_decimal's prelude, so that only another is ambiguous.
fn numeric_probes(name: &Ident) -> Option<TokenStream> {
    let text = name.to_string();
    let is_signed = SIGNED.contains(&text.as_str());
    let calls = is_signed.then(|| quote_spanned!(name.span()=> lent(&0i32).#name(); lent(&0i64).#name(); lent(&0f64).#name();));
    (is_signed || is_primitive_conversion(&text)).then(|| {
        quote_spanned! {name.span()=> {
            #[allow(unused_imports)]
            use __colure::check::probe::{lent, numeric::{Decimal, *}};
            #[allow(deprecated)]
            let _ = Decimal::#name;
            #calls
        }}
    })
}

/// Calls the method on values for which ours is the first candidate, so that another is ambiguous.
fn probes(name: &Ident, is_nullary: bool) -> TokenStream {
    let text = name.to_string();
    let mut receivers = Vec::new();
    if CALENDAR.contains(&text.as_str()) {
        receivers.extend([quote!(date()), quote!(instant()), quote!(local_time())]);
    } else {
        receivers.extend([quote!(text()), quote!(lent_text()), quote!(lent_option())]);
        if !SIGNED.contains(&text.as_str()) && !is_primitive_conversion(&text) {
            receivers.extend([quote!(lent(&0)), quote!(lent(&0.0))]);
        }
        if TIME_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) {
            receivers.extend([
                quote!(date()),
                quote!(instant()),
                quote!(local_time()),
                quote!(duration()),
            ]);
        }
        if DECIMAL.contains(&text.as_str()) {
            receivers.push(quote!(decimal()));
        }
        if is_nullary && (text.starts_with("is_") || text.starts_with("as_")) {
            receivers.push(quote!(option()));
        }
    }
    let span = name.span();
    // The element type is left open until after the call, so that a trait on any `Vec` is seen.
    let list = Ident::new("list", Span::mixed_site());
    quote_spanned! {span=>
        #(__colure::check::probe::#receivers.#name();)*
        let #list = __colure::check::probe::List::new();
        #list.owned().#name();
        #list.lent().#name();
        #list.settle();
    }
}
