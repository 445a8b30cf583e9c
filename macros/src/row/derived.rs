//! Which standard traits a row type derives, as opposed to implementing by hand.
//!
//! The compiler removes the `derive` attribute from a derive macro's input, and no stable trait
//! tells a derived implementation from another. So the attributes are parsed from the source file.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;
use syn::{Attribute, Data, Meta, Path};

/// A marker inserted into the source text before the derive's name. Parsed tokens have no
/// positions, so this is how the derive is found again.
const HERE: &str = "__colure_here";

/// The derives beside the `Row` that is being expanded, each with the `cfg` predicate that it
/// needs.
pub struct Derived(Option<Vec<(Path, TokenStream)>>);

impl Derived {
    pub fn read() -> Self {
        let row = proc_macro::Span::call_site();
        let source = row.local_file().and_then(|file| std::fs::read_to_string(file).ok());
        let place = source.zip(row.source_text());
        Self(place.and_then(|(source, name)| derives(&source, &name, row.line(), row.column())))
    }

    /// Whether the source file could not be read, as happens in editors and doctests.
    pub fn is_unknown(&self) -> bool {
        self.0.is_none()
    }

    /// The `cfg` predicate under which the trait is derived, or `None` if it is not. If the source
    /// could not be read, the trait is assumed to be derived, and using it fails at run time.
    pub fn condition(&self, name: &str) -> Option<TokenStream> {
        let Some(derives) = &self.0 else { return Some(quote!(all())) };
        let listed = derives.iter().filter(|(path, _)| is_standard(path, name));
        let conditions: Vec<_> = listed.map(|(_, condition)| condition).collect();
        (!conditions.is_empty()).then(|| quote!(any(#(#conditions),*)))
    }
}

/// Whether a field or a variant has an attribute such as `#[partial_eq(skip)]`. The standard
/// derives take none, so an import has replaced one of them.
pub fn is_tuned(data: &Data) -> bool {
    let tunes = |attribute: &Attribute| {
        ["partial_eq", "eq", "partial_ord", "ord"]
            .iter()
            .any(|name| attribute.path().is_ident(name))
    };
    let in_fields = |fields: &syn::Fields| fields.iter().flat_map(|field| &field.attrs).any(tunes);
    match data {
        Data::Struct(data) => in_fields(&data.fields),
        Data::Enum(data) => (data.variants.iter())
            .any(|variant| variant.attrs.iter().any(tunes) || in_fields(&variant.fields)),
        Data::Union(_) => false,
    }
}

/// Whether it is an enum without data, and has no attribute of another crate's `Debug`.
pub fn shows_only_names(input: &syn::DeriveInput) -> bool {
    let Data::Enum(data) = &input.data else { return false };
    let mut attributes = input.attrs.iter().chain(data.variants.iter().flat_map(|own| &own.attrs));
    data.variants.iter().all(|variant| variant.fields.is_empty())
        && !attributes.any(|attribute| attribute.path().is_ident("debug"))
}

/// Whether the path is the standard derive `name`. Another crate's version may skip fields.
fn is_standard(path: &Path, name: &str) -> bool {
    let segments: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    let segments: Vec<_> = segments.iter().map(String::as_str).collect();
    matches!(segments[..], [last] | ["std" | "core", .., last] if last == name)
}

/// The derives of the item on which the derive `name` stands at this place.
fn derives(
    source: &str,
    name: &str,
    line: usize,
    column: usize,
) -> Option<Vec<(Path, TokenStream)>> {
    let source = source.trim_start_matches('\u{feff}');
    let start: usize = source.split_inclusive('\n').take(line.checked_sub(1)?).map(str::len).sum();
    let (offset, _) = source[start..].char_indices().nth(column.checked_sub(1)?)?;
    let (before, after) = source.split_at(start + offset);
    // In a doctest, the span's line and column do not match the file.
    if !after.starts_with(name.lines().next()?) {
        return None;
    }
    let attributes = attributes_around(format!("{before} {HERE}, {after}").parse().ok()?)?;
    let mut found = Vec::new();
    attributes.into_iter().for_each(|attribute| collect(attribute, &quote!(all()), &mut found));
    Some(found)
}

/// Finds the consecutive attributes among which the marker stands, and returns their contents.
fn attributes_around(tokens: TokenStream) -> Option<Vec<TokenStream>> {
    let (mut run, mut is_found, mut previous) = (Vec::new(), false, ' ');
    for token in tokens {
        let before = std::mem::replace(&mut previous, ' ');
        match token {
            TokenTree::Punct(mark) if "#$".contains(mark.as_char()) => previous = mark.as_char(),
            TokenTree::Group(group) if before == '#' && group.delimiter() == Delimiter::Bracket => {
                is_found |= has_mark(group.stream());
                run.push(group.stream());
            }
            // Attributes inside a macro's `$(…)*` may be repeated no times, so they do not count.
            TokenTree::Group(group) if before == '$' && is_attributes(group.stream()) => {
                previous = '*';
            }
            TokenTree::Punct(_) if before == '*' => {}
            _ if is_found => break,
            TokenTree::Ident(name) if name == HERE => return Some(Vec::new()),
            TokenTree::Group(group) => match attributes_around(group.stream()) {
                None => run.clear(),
                inner => return inner,
            },
            _ => run.clear(),
        }
    }
    is_found.then_some(run)
}

/// Whether the tokens are only attributes, of which none has the mark.
fn is_attributes(tokens: TokenStream) -> bool {
    tokens.into_iter().all(|token| match token {
        TokenTree::Punct(mark) => mark.as_char() == '#',
        TokenTree::Group(group) => {
            group.delimiter() == Delimiter::Bracket && !has_mark(group.stream())
        }
        _ => false,
    })
}

fn has_mark(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => name == HERE,
        TokenTree::Group(group) => has_mark(group.stream()),
        _ => false,
    })
}

/// Adds the derives in an attribute that applies under `condition`.
fn collect(attribute: TokenStream, condition: &TokenStream, found: &mut Vec<(Path, TokenStream)>) {
    let Ok(Meta::List(list)) = syn::parse2(attribute) else { return };
    let is_comma = |token: &_| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',');
    let tokens = Vec::from_iter(list.tokens.clone());
    let mut items = tokens.split(is_comma).map(|item| TokenStream::from_iter(item.to_vec()));
    if list.path.is_ident("derive") {
        found.extend(items.filter_map(|item| Some((syn::parse2(item).ok()?, condition.clone()))));
    } else if list.path.is_ident("cfg_attr")
        && let Some(own) = items.next()
    {
        // A `cfg_attr` around the running derive is known to hold. One whose predicate has a macro
        // variable cannot be evaluated, so its derives are ignored.
        let condition = match has_mark(list.tokens) {
            true => condition.clone(),
            false if own.to_string().contains('$') => return,
            false => quote!(all(#condition, #own)),
        };
        items.for_each(|inner| collect(inner, &condition, found));
    }
}
