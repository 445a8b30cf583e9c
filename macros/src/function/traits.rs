//! Marked traits and their implementations.
//!
//! A trait's method is an operation of each type that implements it, as an inherent one is. The
//! trait requires those operations, so generic code can use them.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{
    Block, Error, Ident, ImplItem, ItemImpl, ItemTrait, Path, Result, Signature, TraitItem, Type,
    parse_quote,
};

use super::program::{Kind, program};
use super::types::{self, Qualify};
use super::{display, each_function};
use crate::closure::name_hash;
use crate::root;

/// Standard traits whose methods Rust calls without their names, or that have one known meaning.
const UNMARKABLE: &str = "Clone PartialEq PartialOrd Ord Hash Debug Drop Deref AsRef Borrow Iterator \
    IntoIterator ToString Add Sub Mul Div Rem Neg Not Index AddAssign SubAssign Sum";

/// The operators that can be marked, and the names of their operations.
const OPERATORS: [(&str, &str); 7] = [
    ("Add", "+"),
    ("Sub", "-"),
    ("Mul", "*"),
    ("Div", "/"),
    ("Rem", "%"),
    ("Neg", "neg"),
    ("Not", "!"),
];

fn provided_name(method: &Ident) -> Ident {
    format_ident!("__colure_provided_{}", method.unraw())
}

/// The trait, with what closures need of each type that implements it.
pub fn declaration(root: &TokenStream, mut own: ItemTrait) -> Result<TokenStream> {
    refuse_generics(&own.generics)?;
    let (runtime, check) = (quote!(#root::__private), quote!(#root::__private::check));
    let (name, items) = (own.ident.clone(), own.items.clone());
    let names = items.iter().filter_map(|item| match item {
        TraitItem::Type(associated) => Some(&associated.ident),
        _ => None,
    });
    let mut qualify = Qualify { names: names.collect(), path: &name.clone().into() };
    own.supertraits.push(parse_quote!(#check::Translatable));
    own.colon_token.get_or_insert_default();
    for item in &mut own.items {
        if let TraitItem::Type(associated) = item {
            associated.colon_token.get_or_insert_default();
            associated.bounds.push(parse_quote!(#check::Plain));
        }
    }
    let mut provided = Vec::new();
    for item in &items {
        let TraitItem::Fn(function) = item else { continue };
        refuse_generics(&function.sig.generics)?;
        let mut signature = function.sig.clone();
        qualify.visit_signature_mut(&mut signature);
        let (parameters, result) = types::of_signature(&signature);
        let (parameters, result) =
            (parameters.iter().map(types::described), types::described(&result));
        let (arguments, hash) =
            (quote!((#(#parameters,)*)), name_hash(&signature.ident.unraw().to_string()));
        own.supertraits.push(parse_quote! {
            #check::Method<#hash, #arguments, #result, Effect = #check::Pure, Needs = #check::AreData<#arguments>>
        });
        if let Some(body) = &function.default {
            let (hidden, lifetimes) = (provided_name(&signature.ident), &signature.generics);
            let code = program(root, &signature, body, Kind::Method, false);
            own.items.push(parse_quote! {
                #[doc(hidden)]
                #[allow(clippy::all, clippy::pedantic)]
                fn #hidden #lifetimes() -> (#runtime::program::Program, ()) { #code }
            });
            provided.push(signature.ident);
        }
    }

    // Declare a macro with the trait's name, so that `use` imports both. A marked `impl` calls it
    // to learn which methods have default bodies.
    let place = proc_macro::Span::call_site();
    let unique =
        name_hash(&format!("{}:{}:{}{}", place.file(), place.line(), place.column(), quote!(#own)));
    let (list, visibility) = (format_ident!("__colure_{name}_{unique:x}"), &own.vis);
    let export = matches!(visibility, syn::Visibility::Public(_)).then(|| quote!(#[macro_export]));
    Ok(quote! {
        #own

        #[doc(hidden)]
        #[allow(non_local_definitions, unused_macros)]
        #export
        macro_rules! #list {
            ($then:path; $($block:tt)*) => { $then! { [#(#provided)*] $($block)* } };
        }

        #[doc(hidden)]
        #[allow(unused_imports)]
        #visibility use #list as #name;
    })
}

fn refuse_generics(generics: &syn::Generics) -> Result<()> {
    let message = "a marked trait and its methods cannot have generic parameters\n\n\
                   help: use an associated type, or a generic function that is marked";
    match generics.params.iter().find(|own| !matches!(own, syn::GenericParam::Lifetime(_))) {
        Some(parameter) => Err(Error::new_spanned(parameter, message)),
        None => Ok(()),
    }
}

/// A marked `impl Trait for Type`.
struct Implementation<'a> {
    root: &'a TokenStream,
    block: &'a ItemImpl,
    path: &'a Path,
}

pub fn implementation(root: &TokenStream, block: &ItemImpl) -> Result<TokenStream> {
    let Some((_, path, _)) = &block.trait_ else { return Ok(TokenStream::new()) };
    let own = Implementation { root, block, path };
    let (check, ty) = (quote!(#root::__private::check), &block.self_ty);
    let first = block.items.iter().find_map(|item| match item {
        ImplItem::Fn(function) => Some(function),
        _ => None,
    });
    let name = path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    let operator = OPERATORS.iter().find(|(known, _)| *known == name);
    if let (Some((_, symbol)), Some(function)) = (operator, first)
        && block.generics.type_params().next().is_none()
    {
        return Ok(own.operator(&name, symbol, function));
    }
    Ok(match (name.as_str(), first, types::argument(path)) {
        // The type's own `default` runs when the query is planned.
        ("Default", ..) => TokenStream::new(),
        ("Display", Some(function), _) => {
            let (signature, body) = display::as_text(function)?;
            let guards = [
                same(
                    root,
                    quote!(<Self as #path>::fmt),
                    quote!(<Self as ::core::fmt::Display>::fmt),
                ),
                same(
                    root,
                    quote!(<Self>::to_string),
                    quote!(<Self as ::std::string::ToString>::to_string),
                ),
                quote!({ use #check::genuine::*; use write as _; use writeln as _; }),
            ];
            own.hook(
                quote!(#root::__private::ops::Displayed for #ty),
                &signature,
                &body,
                quote!(#(#guards)*),
            )
        }
        ("FromStr", Some(function), _) => {
            let guard = same(
                root,
                quote!(<Self as #path>::from_str),
                quote!(<Self as ::core::str::FromStr>::from_str),
            );
            let hook = own.hook(
                quote!(#root::__private::ops::Parses for #ty),
                &function.sig,
                &function.block,
                guard,
            );
            let methods = own.methods()?;
            quote!(#hook #methods)
        }
        ("From", Some(function), Some(source)) => {
            let standard = quote!(<Self as ::core::convert::From<#source>>::from);
            let guards = [
                same(root, quote!(<Self as #path>::from), standard.clone()),
                same(root, quote!(<Self>::from), standard),
                only_conversion("From", source),
            ];
            let (source, target) = (types::described(source), types::described(ty));
            let target = quote!(#root::__private::ops::Converts<#target> for #source);
            own.hook(target, &function.sig, &function.block, quote!(#(#guards)*))
        }
        ("TryFrom", Some(function), Some(source)) => {
            let standard = quote!(<Self as ::core::convert::TryFrom<#source>>::try_from);
            let guards = [
                same(root, quote!(<Self as #path>::try_from), standard.clone()),
                same(root, quote!(<Self>::try_from), standard),
                only_conversion("TryFrom", source),
            ];
            let source = types::described(source);
            let target = quote!(#root::__private::ops::TriesFrom<#source> for #ty);
            let hook = own.hook(target, &function.sig, &function.block, quote!(#(#guards)*));
            let lower = quote!(<Self as #root::__private::ops::TriesFrom<#source>>::OWN.unwrap());
            let operation = own.exact_operation("try_from", quote!((#source,)), &lower);
            quote!(#hook #operation)
        }
        (_, _, None) if is_standard_type(ty) => {
            let message = "a trait can be marked only for a type of your own\n\n\
                help: mark a function that takes the value, as in `fn slug(text: &str) -> String`";
            return Err(Error::new_spanned(ty, message));
        }
        (_, _, None) if !UNMARKABLE.split(' ').any(|known| known == name) => own.methods()?,
        _ => {
            let message = "of the standard and the generic traits, only `Display`, `FromStr`, `From`, \
                `TryFrom` and the arithmetic operators of a type without parameters can be marked\n\n\
                help: derive it, or put the body in a marked inherent method and call that";
            return Err(Error::new_spanned(path, message));
        }
    })
}

/// Whether the type is a standard one, for which the orphan rule keeps a user's crate from
/// implementing `Method`.
fn is_standard_type(ty: &Type) -> bool {
    let names = "str String bool char i8 i16 i32 i64 u8 u16 u32 u64 usize f32 f64 Vec Option";
    match ty {
        Type::Path(ty) => ty
            .path
            .segments
            .last()
            .is_some_and(|last| names.split(' ').any(|name| last.ident == name)),
        Type::Reference(reference) => is_standard_type(&reference.elem),
        Type::Slice(_) | Type::Array(_) | Type::Tuple(_) => true,
        _ => false,
    }
}

/// A statement that compiles only if two paths name one function.
fn same(root: &TokenStream, a: TokenStream, b: TokenStream) -> TokenStream {
    quote!(#root::__private::check::another_function_hides_this_marked_one(#a, #b);)
}

/// The types that closures cannot tell from this one: itself with and without a reference.
fn spellings(ty: &Type) -> Vec<TokenStream> {
    let owned = types::described(ty);
    let mut all = vec![quote!(#owned), quote!(&'static #owned)];
    if owned.to_token_stream().to_string().ends_with("String") {
        all.push(quote!(&'static str));
    }
    all
}

/// A constant expression that counts the `pairs` of types `A, B` for which `A` satisfies `bound`.
fn count(bound: TokenStream, pairs: impl Iterator<Item = TokenStream>) -> TokenStream {
    quote!({
        struct Probe<A, B>(::core::marker::PhantomData<(A, B)>);
        trait Absent { const COUNT: u8 = 0; }
        impl<A, B> Absent for Probe<A, B> {}
        impl<A: #bound, B> Probe<A, B> { const COUNT: u8 = 1; }
        #(<Probe<#pairs>>::COUNT +)* 0
    })
}

/// A statement that compiles only if no other conversion of the trait `name` takes the same value
/// with or without a reference, since closures do not tell those apart.
fn only_conversion(name: &str, source: &Type) -> TokenStream {
    let span = Span::call_site().located_at(syn::spanned::Spanned::span(source));
    let message = format!(
        "another `{name}` takes this type with or without a reference, \
        and a closure cannot tell the two apart: keep one of them"
    );
    let (name, pairs) = (format_ident!("{name}"), spellings(source).into_iter());
    let count = count(quote!(::core::convert::#name<B>), pairs.map(|other| quote!(Self, #other)));
    quote_spanned!(span=> const { ::core::assert!((#count) <= 1, #message) };)
}

impl Implementation<'_> {
    /// The items that give the program of a body, and an expression of type `Lower` that calls it.
    fn lowering(
        &self,
        signature: &Signature,
        body: &Block,
        guards: TokenStream,
    ) -> (TokenStream, TokenStream) {
        let Self { root, block, path } = self;
        let (runtime, ty) = (quote!(#root::__private), &block.self_ty);
        let names = block.items.iter().filter_map(|item| match item {
            ImplItem::Type(associated) => Some(&associated.ident),
            _ => None,
        });
        let mut qualify = Qualify { names: names.collect(), path };
        let (mut signature, mut body) = (signature.clone(), body.clone());
        qualify.visit_signature_mut(&mut signature);
        qualify.visit_block_mut(&mut body);
        let code = program(root, &signature, &body, Kind::Method, false);
        let generics = self.generics();
        let (parameters, _, bounds) = generics.split_for_impl();
        let (imported, marker, lifetimes) = (self.imported(), self.marker(), &signature.generics);
        let items = quote! {
            #[allow(unused_imports)]
            use #imported as _;

            trait __ColureBody<Marker> {
                fn program #lifetimes() -> #runtime::program::Program;
            }

            #[allow(clippy::all, clippy::pedantic)]
            impl #parameters __ColureBody<#marker> for #ty #bounds {
                fn program #lifetimes() -> #runtime::program::Program {
                    #guards
                    let (program, ()) = { #code };
                    program
                }
            }
        };
        (
            items,
            quote!(|call, arguments| call.call_on_lists(&<#ty as __ColureBody<#marker>>::program(), arguments)),
        )
    }

    /// A tuple of the impl's type parameters, which keeps them all constrained, even one that
    /// appears only in the trait's arguments.
    fn marker(&self) -> TokenStream {
        let types = self.block.generics.type_params().map(|parameter| &parameter.ident);
        quote!((#(#types,)*))
    }

    fn generics(&self) -> syn::Generics {
        types::translatable(self.root, &self.block.generics, self.block)
    }

    /// The trait's path without its arguments.
    fn imported(&self) -> Path {
        let mut path = self.path.clone();
        path.segments.iter_mut().for_each(|segment| segment.arguments = syn::PathArguments::None);
        path
    }

    /// Implements the runtime's requirement trait `target`, with this body as the translation that
    /// replaces the default one.
    fn hook(
        &self,
        target: TokenStream,
        signature: &Signature,
        body: &Block,
        guards: TokenStream,
    ) -> TokenStream {
        let (root, generics) = (self.root, self.generics());
        let ((items, lower), (parameters, _, bounds)) =
            (self.lowering(signature, body, guards), generics.split_for_impl());
        quote! {
            const _: () = {
                #items

                #[diagnostic::do_not_recommend]
                impl #parameters #target #bounds {
                    const OWN: ::core::option::Option<#root::__private::program::Lower> =
                        ::core::option::Option::Some(#lower);
                }
            };
        }
    }

    /// Makes the trait's method an operation of the type.
    fn operation(&self, method: &Ident, lower: &TokenStream) -> TokenStream {
        let Self { root, block, .. } = self;
        let (check, ty, hash) = (
            quote!(#root::__private::check),
            &block.self_ty,
            name_hash(&method.unraw().to_string()),
        );
        let mut generics = self.generics();
        generics.params.extend::<[syn::GenericParam; 2]>([parse_quote!(__A), parse_quote!(__O)]);
        let (parameters, _, bounds) = generics.split_for_impl();
        quote_spanned! {Span::call_site().located_at(method.span())=>
            #[diagnostic::do_not_recommend]
            impl #parameters #check::Method<#hash, __A, __O> for #ty #bounds {
                type Effect = #check::Pure;
                type Needs = #check::AreData<__A>;
                const LOWER: #root::__private::program::Lower = #lower;
            }
        }
    }

    /// Makes `lower` the type's operation `name` on exactly these arguments.
    fn exact_operation(
        &self,
        name: &str,
        arguments: TokenStream,
        lower: &TokenStream,
    ) -> TokenStream {
        let (root, ty, hash) = (self.root, types::described(&self.block.self_ty), name_hash(name));
        let mut generics = self.generics();
        generics.params.push(parse_quote!(__O));
        let (parameters, _, bounds) = generics.split_for_impl();
        quote! {
            #[diagnostic::do_not_recommend]
            impl #parameters #root::__private::check::Method<#hash, #arguments, __O> for #ty #bounds {
                type Effect = #root::__private::check::Pure;
                type Needs = ();
                const LOWER: #root::__private::program::Lower = #lower;
            }
        }
    }

    /// An operator of the trait `name`. Closures see no references, and read `a += b` as
    /// `a = a + b`, so nothing else may implement any of those forms.
    fn operator(&self, name: &str, symbol: &str, function: &syn::ImplItemFn) -> TokenStream {
        let Self { root, block, path } = self;
        let (left, method, standard) =
            (&*block.self_ty, &function.sig.ident, format_ident!("{name}"));
        let is_self = |ty: &&Type| types::described(ty) == parse_quote!(Self);
        let right = types::argument(path).filter(|ty| !is_self(ty)).unwrap_or(left);
        let (lefts, rights) = (spellings(left), spellings(right));
        let pairs = || lefts.iter().flat_map(|a| rights.iter().map(move |b| quote!(#a, #b)));
        let (a, b) = (&lefts[0], &rights[0]);
        let (arguments, forms) = if function.sig.inputs.len() == 1 {
            let forms = lefts.iter().map(|a| quote!(#a, ()));
            (quote!((#a,)), count(quote!(::core::ops::#standard), forms))
        } else {
            let assigning = format_ident!("{name}Assign");
            let [plain, assigning] =
                [&standard, &assigning].map(|name| count(quote!(::core::ops::#name<B>), pairs()));
            (quote!((#a, #b)), quote!((#plain) + (#assigning)))
        };
        let written = path.segments.last().map(|last| &last.arguments);
        let guard = same(
            root,
            quote!(<Self as #path>::#method),
            quote!(<Self as ::core::ops::#standard #written>::#method),
        );
        let (items, lower) = self.lowering(&function.sig, &function.block, guard);
        let operation = self.exact_operation(symbol, arguments, &lower);
        let message = "this operator also has a form with references or one that assigns, \
            and a closure cannot tell them apart: keep one, or call a marked method";
        let span = Span::call_site().located_at(method.span());
        let is_alone = quote_spanned!(span=> ::core::assert!((#forms) <= 1, #message));
        quote!(const _: () = { #items #operation #is_alone };)
    }

    /// A guard against an inherent method of the same name, which Rust would call instead.
    fn is_not_hidden(&self, method: &Ident) -> TokenStream {
        let path = self.path;
        same(self.root, quote!(<Self as #path>::#method), quote!(<Self>::#method))
    }

    fn methods(&self) -> Result<TokenStream> {
        let Self { root, block, .. } = self;
        let mut outline = (*block).clone();
        for item in &mut outline.items {
            if let ImplItem::Fn(function) = item {
                refuse_generics(&function.sig.generics)?;
                function.block.stmts.clear();
            }
        }
        let own = each_function(block, |function| {
            let name = &function.sig.ident;
            let (items, lower) =
                self.lowering(&function.sig, &function.block, self.is_not_hidden(name));
            let operation = self.operation(name, &lower);
            quote!(#items #operation)
        });
        // The inner `use` shadows the fallback macro only if the trait is marked, and so has a
        // macro of its name.
        let imported = self.imported();
        Ok(quote! {
            #own
            #[allow(unused_imports)]
            const _: () = {
                use #root::__private::provides_nothing as __ColureTrait;
                const _: () = {
                    use #imported as __ColureTrait;
                    const _: () = { __ColureTrait! { #root::__private::provided; #outline } };
                };
            };
        })
    }
}

/// The operations for the methods that an `impl` inherits, given the trait's provided ones.
pub fn provided(input: TokenStream) -> TokenStream {
    let parse = |input: ParseStream| {
        let list;
        syn::bracketed!(list in input);
        let names = std::iter::from_fn(|| list.call(Ident::parse_any).ok()).collect::<Vec<_>>();
        Ok((names, input.parse::<ItemImpl>()?))
    };
    let (names, block) = match parse.parse2(input) {
        Ok(parsed) => parsed,
        Err(error) => return error.into_compile_error(),
    };
    let (root, Some((_, path, _))) = (&root::colure(), &block.trait_) else {
        return TokenStream::new();
    };
    let own = Implementation { root, block: &block, path };
    let is_written = |name: &Ident| {
        block
            .items
            .iter()
            .any(|item| matches!(item, ImplItem::Fn(function) if function.sig.ident == *name))
    };
    let inherited = names.iter().filter(|name| !is_written(name)).map(|name| {
        let (hidden, guard) = (provided_name(name), own.is_not_hidden(name));
        let lower = quote!(|call, arguments| {
            #guard
            call.call_on_lists(&<Self as #path>::#hidden().0, arguments)
        });
        own.operation(name, &lower)
    });
    inherited.collect()
}
