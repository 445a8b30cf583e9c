//! chrono's format strings.
//!
//! A method named `format` may belong to any type, so nothing is refused here. The literal becomes
//! a type that carries its requirements, and only chrono's operations check those.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Expr, Lit, Token};

use super::tap::bare;

const FRACTIONS: [&str; 8] = ["f", ".f", ".3f", ".6f", ".9f", "3f", "6f", "9f"];

/// If the last argument may be a time format, an expression whose type describes it. That type
/// replaces `Fixed` in the operation's request.
pub fn kind(name: &str, arguments: &Punctuated<Expr, Token![,]>) -> Option<TokenStream> {
    let is_read = match (name, arguments.len()) {
        ("format", 1) => false,
        ("parse_from_str", 2) => true,
        _ => return None,
    };
    let Expr::Lit(syn::ExprLit { lit: Lit::Str(format), .. }) = bare(arguments.last()?) else {
        return None;
    };
    let format = format.value();
    let (mut needs, mut refused, mut fractions) = (Vec::new(), None, 0);
    for specifier in specifiers(&format) {
        fractions += usize::from(FRACTIONS.contains(&unpadded(specifier)));
        match parts(specifier) {
            Some(_) if is_read && is_readable(specifier) && fractions < 2 => {}
            Some(parts) if !is_read => {
                needs.extend(parts.iter().map(|part| quote::format_ident!("{part}")))
            }
            _ => refused = refused.or(Some(specifier)),
        }
    }
    let refusal = refused.map(|specifier| {
        let verb = if is_read { "parse with" } else { "write" };
        let specifier = specifier.replace('{', "{{").replace('}', "}}");
        let message = format!("Colure cannot {verb} the specifier `%{specifier}`");
        quote! {
            #[diagnostic::on_unimplemented(
                message = #message,
                label = "the engine has nothing that is known to treat it as chrono does",
                note = "\"Time\" in the manual lists the specifiers; for another, convert after `collect`"
            )]
            trait Specifier {}
        }
    });
    let never = refusal.as_ref().map(|_| quote!(Specifier));
    Some(quote!({
        struct Format;
        #refusal
        impl __colure::check::Constant for Format {}
        impl<T: #(__colure::ops::time::#needs +)* #never> __colure::ops::time::TimeFormat<T> for Format {}
        Format
    }))
}

/// What follows each `%`, up to its letter.
fn specifiers(mut format: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = format.split_once('%')?.1;
        let letter = rest.trim_start_matches(|c: char| c.is_ascii_digit() || "-_.:#".contains(c));
        let length = rest.len() - letter.len() + letter.chars().next().map_or(0, char::len_utf8);
        let specifier;
        (specifier, format) = rest.split_at(length);
        Some(specifier)
    })
}

/// The specifier without its padding flag, which only a number may have.
fn unpadded(specifier: &str) -> &str {
    let is_number = |letter: &&str| letter.len() == 1 && "YyGgmdejUWVuwHkIlMSfs".contains(letter);
    specifier.strip_prefix(['-', '_', '0']).filter(is_number).unwrap_or(specifier)
}

/// The traits that a time type needs for this specifier, or `None` if it has no translation.
fn parts(specifier: &str) -> Option<&'static [&'static str]> {
    Some(match unpadded(specifier) {
        "%" | "t" | "n" => &[],
        "Y" | "y" | "G" | "g" | "m" | "b" | "B" | "h" | "d" | "e" | "j" | "a" | "A" | "u" | "w"
        | "U" | "W" | "V" | "F" | "D" | "x" | "v" | "q" => &["Dated"],
        "H" | "k" | "I" | "l" | "M" | "S" | "p" | "P" | "T" | "R" | "X" | "r" => &["Timed"],
        fraction if FRACTIONS.contains(&fraction) => &["Timed"],
        "s" | "c" => &["Dated", "Timed"],
        "z" | ":z" | "Z" | "+" => &["Zoned"],
        _ => return None,
    })
}

fn is_readable(specifier: &str) -> bool {
    !["G", "g", "u", "w", "U", "W", "V", "q", "s", "Z", "+"].contains(&unpadded(specifier))
}

/// Whether a field's format reads a date, a time of day and an offset. Each must be whole or
/// absent.
pub fn stated_parts(format: &syn::LitStr) -> syn::Result<[bool; 3]> {
    let refuse = |message: String| Err(syn::Error::new(format.span(), message));
    let text = format.value();
    let (mut letters, mut fractions) = (String::new(), 0);
    for specifier in specifiers(&text) {
        let is_fraction = FRACTIONS.contains(&unpadded(specifier));
        fractions += usize::from(is_fraction);
        if parts(specifier).is_none() || !is_readable(specifier) || fractions > 1 {
            return refuse(format!(
                "Colure cannot parse with the specifier `%{specifier}`: \"Time\" in the manual \
                 lists the specifiers; for another, read the field as a `String`"
            ));
        }
        letters.push_str(match unpadded(specifier) {
            "F" | "D" | "x" | "v" => "Ymd",
            "T" | "X" | "r" => "HMS",
            "R" => "HM",
            "c" => "YmdHMS",
            _ if is_fraction => "f",
            other => other,
        });
    }
    let has = |any: &str| letters.contains(|letter| any.contains(letter));
    let date = has("Yy") && (has("j") || has("mbBh") && has("de"));
    let time = (has("Hk") || has("Il") && has("pP")) && has("M") && (has("S") || !has("f"));
    if !date && has("YymbBhdejaA") {
        return refuse("a date needs its year, month and day, as in \"%d.%m.%Y\"".to_owned());
    }
    if !time && has("HkIlpPMSf") {
        let message = "a time of day needs its hour and minute, as in \"%H:%M\" or \"%I:%M %p\", \
                       and a fraction needs its second; the month is `%m`";
        return refuse(message.to_owned());
    }
    Ok([date, time, has("z")])
}
