//! Names that are called, or passed where a dataset wants a closure. Only rustc knows what they
//! are.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Ident, Path};

use super::path::{is_capitalized, pattern_type};
use super::tap::bare;

/// Whether the path is spelled like a variable or a static, rather than like a struct.
pub fn may_be_variable(path: &Path) -> bool {
    let is_shouted =
        |name: &Ident| name.to_string().len() > 1 && !name.to_string().contains(char::is_lowercase);
    path.get_ident().is_some_and(|name| !is_capitalized(name) || is_shouted(name))
}

/// An expression of type `PhantomData<T>`, where `T` is the type that shares the path's name, or
/// `Unmarked` if there is none.
pub fn marker(path: &Path) -> TokenStream {
    if path.is_ident("Self") {
        return quote!(::core::marker::PhantomData::<Self>);
    }
    let span = path.span();
    let name = Ident::new("__ColureCallee", span);
    let ty = pattern_type(&name, span);
    // `use` cannot import a variable, so shadow it with dummy functions of the same name. Two are
    // needed, because rustc looks past the first.
    let stand_in = may_be_variable(path).then(|| quote!(fn #path() {}));
    // The inner `use` shadows `Unmarked` only if the path also names a type.
    quote_spanned!(span=> {
        use __colure::check::Unmarked as #name;
        #stand_in
        { #stand_in { use #path as #name; #ty } }
    })
}

/// A dataset's closure, from an argument that may be a `Function`, a marked function or the result
/// of `expr!`.
pub fn passed(root: &impl quote::ToTokens, argument: &Expr) -> TokenStream {
    let span = Span::call_site().located_at(argument.span());
    let marker = match bare(argument) {
        Expr::Path(name) if may_be_variable(&name.path) && !name.path.is_ident("self") => {
            marker(&name.path)
        }
        _ => quote!(::core::marker::PhantomData::<__colure::check::Unmarked>),
    };
    let value = Ident::new("value", Span::mixed_site().located_at(span));
    let line = super::line(argument.span());
    let body = quote_spanned! {span=>
        use __colure::check::passed::{First as _, Last as _, Pass as _, Second as _, Third as _};
        static SOURCE: __colure::program::syntax::Source = __colure::check::passed::source(::core::file!(), #line);
        (&&&&__colure::check::callee(&#value, __colure::check::named(#marker))).way().pass(#value, &SOURCE)
    };
    let body = super::scope(root, body);
    quote_spanned!(span=> match #argument { #value => { #body } })
}
