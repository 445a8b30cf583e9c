//! Types and bounds, as the runtime's operations are declared on them.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    GenericArgument, Generics, Ident, Path, PathArguments, ReturnType, Signature, Type,
    TypeParamBound, WherePredicate, parse_quote,
};

use crate::closure::name_hash;

/// The type without references, as `Describe` gives it. Where an alias hides one, no call matches.
pub fn described(ty: &Type) -> Type {
    struct Strip;

    impl VisitMut for Strip {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            *ty = match &*ty {
                Type::Reference(syn::TypeReference { elem, .. })
                | Type::Paren(syn::TypeParen { elem, .. })
                | Type::Group(syn::TypeGroup { elem, .. }) => described(elem),
                Type::Slice(syn::TypeSlice { elem, .. })
                | Type::Array(syn::TypeArray { elem, .. }) => {
                    let element = described(elem);
                    parse_quote!(::std::vec::Vec<#element>)
                }
                Type::Path(name) if name.path.is_ident("str") => {
                    parse_quote!(::std::string::String)
                }
                Type::Path(name) if is_named(&name.path, &["Box", "Rc", "Arc", "Cow"]) => {
                    match argument(&name.path) {
                        Some(inner) => described(inner),
                        None => return,
                    }
                }
                _ => return visit_mut::visit_type_mut(self, ty),
            };
        }
    }

    let mut ty = ty.clone();
    Strip.visit_type_mut(&mut ty);
    ty
}

pub fn is_named(path: &Path, names: &[&str]) -> bool {
    path.segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
}

/// The last type among the generic arguments at the path's end.
pub fn argument(path: &Path) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &path.segments.last()?.arguments else { return None };
    list.args.iter().rev().find_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    })
}

/// The types of a function's parameters, and that of its result.
pub fn of_signature(signature: &Signature) -> (Vec<Type>, Type) {
    let parameters = signature.inputs.iter().map(|parameter| match parameter {
        syn::FnArg::Typed(typed) => (*typed.ty).clone(),
        syn::FnArg::Receiver(receiver) => (*receiver.ty).clone(),
    });
    let result = match &signature.output {
        ReturnType::Type(_, ty) => (**ty).clone(),
        ReturnType::Default => parse_quote!(()),
    };
    (parameters.collect(), result)
}

/// Spells `Self::Name` as the trait's associated type, for code that stands outside the trait.
pub struct Qualify<'a> {
    pub names: Vec<&'a Ident>,
    pub path: &'a Path,
}

impl VisitMut for Qualify<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Path(syn::TypePath { qself: None, path }) = &*ty
            && let [first, second] = Vec::from_iter(&path.segments)[..]
            && first.ident == "Self"
            && self.names.contains(&&second.ident)
        {
            let owner = self.path;
            *ty = parse_quote!(<Self as #owner>::#second);
        }
        visit_mut::visit_type_mut(self, ty);
    }
}

/// Adds the bounds that a generic body needs to translate: for each standard trait bound, the
/// marker that says its implementation is known, such as `ExactEq` for `PartialEq`.
pub fn translatable(root: &TokenStream, generics: &Generics, body: &impl ToTokens) -> Generics {
    let check = quote!(#root::__private::check);
    let declared = generics.type_params().map(|parameter| {
        let name = &parameter.ident;
        (quote!(#name), &parameter.bounds)
    });
    let clauses = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let clauses = clauses.filter_map(|predicate| match predicate {
        WherePredicate::Type(bound) => Some((bound.bounded_ty.to_token_stream(), &bound.bounds)),
        _ => None,
    });
    let text = body.to_token_stream().to_string().replace(char::is_whitespace, "");
    // A row type could have an inherent method with one of these names, so a body that calls one is
    // limited to built-in types.
    let calls_order = [".min(", ".max(", ".cmp(", ".clamp("]
        .iter()
        .any(|call| text.split(call).skip(1).any(|arguments| !arguments.starts_with(')')));

    let mut added: Vec<WherePredicate> = Vec::new();
    for name in generics.type_params().map(|parameter| &parameter.ident) {
        added.push(parse_quote!(#name: #check::Plain));
    }
    for (ty, bounds) in declared.chain(clauses) {
        for bound in bounds {
            let TypeParamBound::Trait(syn::TraitBound { path, .. }) = bound else { continue };
            let operator = |symbol| {
                let hash = name_hash(symbol);
                quote!(#check::Method<#hash, (#ty, #ty), #ty, Effect = #check::Pure, Needs = ()>)
            };
            let known = match path.segments.last().map(|last| last.ident.to_string()).as_deref() {
                Some("Clone" | "Copy") => quote!(#check::ExactClone),
                Some("PartialEq" | "Eq") => quote!(#check::ExactEq),
                Some("Hash") => quote!(#check::Key),
                Some("PartialOrd") => quote!(#check::ExactEq + #check::ExactOrd),
                Some("Ord") => {
                    let builtin = calls_order.then(|| quote!(+ #check::Builtin));
                    quote!(#check::ExactEq + #check::ExactOrd + #check::Key #builtin)
                }
                Some("Display" | "ToString") => quote!(#root::__private::ops::Displayed),
                Some("FromStr") => {
                    quote!(#root::__private::ops::Parses + ::core::str::FromStr<Err: #check::Describe<As: #check::Described>>)
                }
                Some("Add") => operator("+"),
                Some("Sub") => operator("-"),
                Some("Mul") => operator("*"),
                _ => continue,
            };
            added.push(parse_quote!(#ty: #known));
        }
    }
    let mut generics = generics.clone();
    generics.make_where_clause().predicates.extend(added);
    generics
}
