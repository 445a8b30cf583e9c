//! What a path names. The naming convention gives a guess, and generated code makes rustc confirm
//! it.

use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, Path, PathArguments};

use super::chain::Operation;
use super::{Slot, Translator};

pub const PRIMITIVES: [&str; 15] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32",
    "u64", "usize",
];

pub fn is_capitalized(name: &Ident) -> bool {
    name.unraw().to_string().starts_with(char::is_uppercase)
}

pub fn last_name(path: &Path) -> String {
    path.segments.last().map(|segment| segment.ident.unraw().to_string()).unwrap_or_default()
}

/// The path without its last segment, if that seems to name a type or a trait.
pub fn owner(path: &Path) -> Option<Path> {
    let mut owner = path.clone();
    owner.segments.pop();
    owner.segments.pop_punct();
    let name = &owner.segments.last()?.ident;
    (is_capitalized(name) || PRIMITIVES.iter().any(|primitive| name == primitive)).then_some(owner)
}

/// Whether the path claims to be one of these standard items.
pub fn is_standard(path: &Path, names: &[&str]) -> bool {
    let is_rooted = |first: &syn::PathSegment| {
        ["std", "core", "alloc", "chrono", "Option", "Result", "cmp", "iter"]
            .iter()
            .any(|root| first.ident == root)
    };
    names.contains(&last_name(path).as_str())
        && (path.segments.len() == 1 || path.segments.first().is_some_and(is_rooted))
}

pub fn is_none(path: &Path) -> bool {
    is_standard(path, &["None"])
}

/// Whether the path is chrono's `LocalResult::None`. It cannot be captured as a constant, because
/// its type parameter could not be inferred.
pub fn is_no_local_time(path: &Path) -> bool {
    let is_chronos =
        |owner: Path| ["LocalResult", "MappedLocalTime"].contains(&&*last_name(&owner));
    last_name(path) == "None" && owner(path).is_some_and(is_chronos)
}

/// Whether the path names a variant with certainty.
pub fn is_variant(path: &Path) -> bool {
    let is_qualified = owner(path).is_some()
        && path.segments.last().is_some_and(|last| is_capitalized(&last.ident));
    is_qualified || is_standard(path, &["Some", "Ok", "Err"])
}

/// The path without generic arguments.
fn plain(path: &Path) -> Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    path
}

/// The type that `path` has as a pattern.
pub fn pattern_type(path: &impl quote::ToTokens, span: proc_macro2::Span) -> TokenStream {
    let value = Ident::new("value", proc_macro2::Span::mixed_site());
    quote_spanned!(span=> __colure::check::type_of(|#value| if let #path { .. } = *#value {}))
}

impl Translator {
    /// The variant's name in a pattern or a struct literal, which is ignored for a struct.
    pub(super) fn variant_or_struct(&mut self, path: &Path) -> String {
        if is_variant(path) {
            self.guards.genuine(path);
        } else if !path.is_ident("Self") {
            let span = path.span();
            let owner = self.chain.push("named", span, pattern_type(&plain(path), span));
            let checked = self.chain.operation(Operation {
                name: "{}".into(),
                span,
                owner,
                arguments: &[],
                fixed: false,
            });
            self.chain.settle(checked, span);
        }
        last_name(path)
    }

    /// Makes rustc confirm that a path that is called names a variant.
    pub(super) fn confirm_variant(&mut self, path: &Path) {
        self.guards.genuine(path);
        if !is_standard(path, &["Some", "Ok", "Err"]) {
            let span = path.span();
            self.chain.push("named", span, pattern_type(&plain(path), span));
        }
    }

    /// The slot for a name that is called: a helper, a tuple struct, or anything else.
    pub(super) fn callee(&mut self, path: &Path) -> Slot {
        self.chain.push("named", path.span(), super::callee::marker(&plain(path)))
    }
}
