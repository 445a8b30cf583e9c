//! Calls that are ambiguous if a trait of the user's gives a standard type a method of that name.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Ident;

/// Methods of chrono's traits. If those are not imported, a user's trait could supply the name.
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

/// Name prefixes of chrono's methods that take `&self`. As with [`DECIMAL`], a trait's method that
/// takes `self` would be found first.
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

/// Uses the method beside the traits of rust_decimal's prelude, so that only another is ambiguous.
pub fn numeric_probes(name: &Ident) -> Option<TokenStream> {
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

/// Calls the method on receivers for which the guard's own trait is the first candidate. If a
/// user's trait also applies, the call is ambiguous and fails to compile.
pub fn probes(name: &Ident, is_nullary: bool) -> TokenStream {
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
