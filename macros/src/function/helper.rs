//! A free function or an inherent method, as an operation of its owner.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Block, Error, GenericParam, Generics, Ident, Signature, Type, parse_quote};

use super::program::{Kind, changes_receiver, is_any_text, program};
use super::{slices, types};
use crate::closure::name_hash;
use crate::row::mentions;

pub struct Helper<'a> {
    pub root: &'a TokenStream,
    pub owner: &'a Type,
    /// The generics of the `impl` block.
    pub outer: &'a Generics,
    pub operation: &'a str,
    pub signature: &'a Signature,
    pub body: &'a Block,
}

impl Helper<'_> {
    pub fn expand(&self) -> TokenStream {
        let Self { root, owner, operation, signature, body, .. } = self;
        let (runtime, check) = (quote!(#root::__private), quote!(#root::__private::check));
        let outer = types::translatable(root, self.outer, body);
        let own = types::translatable(root, &signature.generics, body);
        let generic: Vec<_> = own.type_params().map(|parameter| &parameter.ident).collect();
        if let Some(error) = self.hidden_parameter() {
            return error.into_compile_error();
        }
        let is_concrete = generic.is_empty() && outer.params.is_empty();
        let kind = match *operation {
            "()" => Kind::Free,
            _ if changes_receiver(signature) => Kind::Changing,
            _ => Kind::Method,
        };
        let code = program(root, signature, body, kind, is_concrete);

        // A parameter type that mentions no type parameter becomes a wildcard in the impl, since
        // rustc has already checked the call.
        let mut all = outer.clone();
        all.params.extend(own.type_params().cloned().map(GenericParam::Type));
        let mut pattern = |(position, ty): (usize, &Type)| -> Type {
            // Only a `String` is accepted here, since another type's `AsRef` or `Into` could be
            // hand-written.
            if is_any_text(ty) {
                return parse_quote!(::std::string::String);
            }
            if mentions(ty.to_token_stream(), &generic) {
                return types::described(ty);
            }
            let name = format_ident!("__A{position}");
            all.params.push(parse_quote!(#name));
            parse_quote!(#name)
        };
        let (parameters, result) = types::of_signature(signature);
        let arguments: Vec<_> = parameters.iter().enumerate().map(&mut pattern).collect();
        let result = pattern((parameters.len(), &result));
        let clauses = own.where_clause.iter().flat_map(|clause| &clause.predicates);
        let lifetimes: Vec<_> = own.lifetimes().map(|own| &own.lifetime.ident).collect();
        let clauses = clauses.filter(|clause| !mentions(clause.to_token_stream(), &lifetimes));
        all.make_where_clause().predicates.extend(clauses.cloned());

        let slice = slices::groupable(signature, body).filter(|_| kind != Kind::Changing);
        let is_group = |at: usize| is_many_rows(&parameters[at]) || Some(at) == slice;
        let data = (0..arguments.len()).filter(|at| !is_group(*at)).map(|at| &arguments[at]);
        let mut effect = quote!(#check::Pure);
        let mut needs = quote!(#check::AreData<(#(#data,)*)>);
        if let Some(at) = slice {
            let mut rows = arguments[at].clone();
            // For a slice of a generic type, accept any list or group with that element type.
            if let Some(element) = element_of(&rows) {
                all.params.push(parse_quote!(__Rows));
                all.make_where_clause()
                    .predicates
                    .push(parse_quote!(__Rows: #check::Rows<Element = #element>));
                rows = parse_quote!(__Rows);
            }
            all.make_where_clause().predicates.push(parse_quote!(#rows: #check::Rows));
            effect = quote!(<#rows as #check::Rows>::Effect);
            needs = quote!((#needs, <#rows as #check::Rows>::Needs));
        }
        let header = arguments.iter().enumerate().map(|(at, ty)| {
            match Some(at) == slice && element_of(ty).is_some() {
                true => quote!(__Rows),
                false => quote!(#ty),
            }
        });
        if parameters.iter().any(is_many_rows) {
            effect = quote!(#check::Aggregates);
        }
        let call = if kind == Kind::Changing {
            effect = quote!(#check::Mutates);
            quote!(call_on_receiver)
        } else if (0..arguments.len()).any(is_group) {
            quote!(call_program)
        } else {
            quote!(call_on_lists)
        };

        let function = format_ident!("__colure_{}", signature.ident.unraw());
        let callees = quote_spanned!(signature.ident.span()=> impl ::core::marker::Sized);
        let hidden = is_concrete.then(|| quote!(#[diagnostic::do_not_recommend]));
        let (hash, (outer, _, outer_bounds)) = (name_hash(operation), outer.split_for_impl());
        let ((all, _, all_bounds), (own, _, own_bounds)) =
            (all.split_for_impl(), own.split_for_impl());
        quote! {
            #[allow(non_local_definitions, non_snake_case, clippy::all, clippy::pedantic)]
            impl #outer #owner #outer_bounds {
                fn #function #own() -> (#runtime::program::Program, #callees) #own_bounds {
                    #code
                }
            }

            #[allow(non_local_definitions, clippy::all, clippy::pedantic)]
            #hidden
            impl #all #check::Method<#hash, (#(#header,)*), #result> for #owner #all_bounds {
                type Effect = #effect;
                type Needs = #needs;
                const LOWER: #runtime::program::Lower =
                    |call, arguments| call.#call(&Self::#function::<#(#generic),*>().0, arguments);

                fn callees() -> #callees {
                    Self::#function::<#(#generic),*>().1
                }
            }
        }
    }

    /// An error if a generic parameter cannot be inferred from the argument and result types.
    fn hidden_parameter(&self) -> Option<Error> {
        let (parameters, result) = types::of_signature(self.signature);
        let is_shown = |name: &Ident| mentions(quote!(#(#parameters)* #result), &[name]);
        let hidden = self.signature.generics.params.iter().find(|parameter| match parameter {
            GenericParam::Type(parameter) => !is_shown(&parameter.ident),
            other => matches!(other, GenericParam::Const(_)),
        })?;
        let message = "Colure finds a helper's generic arguments in the types of its call\n\n\
                       help: use this type in a parameter or in the result, and pass a constant as a value";
        Some(Error::new_spanned(hidden, message))
    }
}

/// Whether the parameter is declared as a group, a frame or a window.
fn is_many_rows(ty: &Type) -> bool {
    let is_ours = |path: &syn::Path| {
        types::is_named(path, &["Group", "FrameRows", "Window"]) && types::argument(path).is_some()
    };
    matches!(types::described(ty), Type::Path(name) if is_ours(&name.path))
}

fn element_of(list: &Type) -> Option<Type> {
    let Type::Path(list) = list else { return None };
    types::argument(&list.path).cloned()
}
