//! The `Row` impl: the type as data, and how one value is read and written.
//!
//! Each use of a field's type is spelled `<Type as Row>::…`, so that for an unsupported type rustc
//! makes the same error at the same tokens, and prints it once.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, Generics, Ident, parse_quote};

use super::attributes::TimeFormat;
use super::model::{Field, Model, Shape, Variant};
use crate::root;

/// The most fields whose reads and writes are inlined.
const INLINED_FIELDS: usize = 48;

pub fn expand(model: &Model) -> TokenStream {
    let runtime = runtime();
    let code = Code { runtime: &runtime, row: quote!(#runtime::codec::Row) };
    let Methods { row_type, read, write } = match &model.shape {
        Shape::Struct(fields) => code.structure(fields),
        Shape::Newtype(field) => code.newtype(field),
        Shape::Enum(variants) => code.enumeration(model.ident, variants),
    };
    let row = &code.row;
    let types = model.fields().into_iter().map(|field| field.ty);
    let items = quote! {
        const NON_RECURSIVE_DEPTH: ::core::primitive::usize =
            #runtime::codec::depth(&[#(<#types as #row>::NON_RECURSIVE_DEPTH),*]);

        fn row_type() -> #runtime::types::Type {
            // Naming the constant evaluates it, which fails for types that contain each other.
            let _ = Self::NON_RECURSIVE_DEPTH;
            #row_type
        }

        #[inline]
        fn read(
            reader: &#runtime::codec::Reader,
            index: ::core::primitive::usize,
        ) -> #runtime::codec::Outcome<Self> {
            #read
        }

        #[inline]
        fn write(&self, writer: &mut #runtime::codec::Writer) -> #runtime::codec::Outcome<()> {
            #write
        }
    };
    let inner = match &model.shape {
        Shape::Newtype(field) => Some(field.ty),
        _ => None,
    };
    impls(&runtime, model.ident, code.bounded(model), &items, inner)
}

/// An impl that only type-checks, to stand beside a compile error.
pub fn stub(input: &DeriveInput) -> TokenStream {
    let runtime = runtime();
    let items = quote! {
        fn row_type() -> #runtime::types::Type {
            ::core::unreachable!()
        }

        fn read(
            _: &#runtime::codec::Reader,
            _: ::core::primitive::usize,
        ) -> #runtime::codec::Outcome<Self> {
            ::core::unreachable!()
        }

        fn write(&self, _: &mut #runtime::codec::Writer) -> #runtime::codec::Outcome<()> {
            ::core::unreachable!()
        }
    };
    impls(&runtime, &input.ident, input.generics.clone(), &items, None)
}

fn runtime() -> TokenStream {
    let root = root::colure();
    quote!(#root::__private)
}

/// `for<'__row>` lets a bound be false without being an error in the definition.
fn impls(
    runtime: &TokenStream,
    ident: &Ident,
    mut generics: Generics,
    items: &TokenStream,
    newtype_of: Option<&syn::Type>,
) -> TokenStream {
    let shareable = parse_quote!(for<'__row> Self: ::core::marker::Send + ::core::marker::Sync);
    generics.make_where_clause().predicates.push(shareable);
    if !generics.params.is_empty() {
        generics.make_where_clause().predicates.push(parse_quote!(Self: 'static));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let not_option = quote!(#runtime::codec::NotOption);
    let inner_bound = newtype_of.map(|inner| quote!(, for<'__row> #inner: #not_option));
    quote! {
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #parameters #runtime::codec::Row for #ident #arguments #bounds {
            #items
        }

        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #parameters #not_option for #ident #arguments #bounds #inner_bound {}
    }
}

struct Code<'a> {
    runtime: &'a TokenStream,
    row: TokenStream,
}

/// The bodies of the trait's methods.
struct Methods {
    row_type: TokenStream,
    read: TokenStream,
    write: TokenStream,
}

impl Code<'_> {
    /// Bounds the fields' types rather than the parameters: `T: Row` does not make `Option<T>` one.
    fn bounded(&self, model: &Model) -> Generics {
        let Self { runtime, row } = self;
        let parameters: Vec<_> = model.generics.type_params().map(|it| &it.ident).collect();
        let mut generics = model.generics.clone();
        let bounds = &mut generics.make_where_clause().predicates;
        for Field { ty, decimal, default, .. } in model.fields() {
            if mentions(ty.to_token_stream(), &parameters) {
                let decimals = decimal.map(|_| quote!(+ #runtime::codec::Decimals));
                let default =
                    default.then(|| quote!(+ ::core::default::Default + #runtime::check::Capture));
                bounds.push(parse_quote!(#ty: #row #decimals #default));
            }
        }
        generics
    }

    fn structure(&self, fields: &[Field]) -> Methods {
        let (pattern, write) = self.write_fields(fields, &quote!(writer));
        Methods {
            row_type: self.struct_type(fields, false),
            read: self.read_fields(&quote!(Self), fields, &quote!(reader)),
            write: quote!(let Self #pattern = self; #write),
        }
    }

    fn newtype(&self, field: &Field) -> Methods {
        let (row, ty) = (&self.row, field.ty);
        Methods {
            row_type: self.struct_type(std::slice::from_ref(field), true),
            read: quote!(<#ty as #row>::read(reader, index).map(Self)),
            write: quote!(<#ty as #row>::write(&self.0, writer)),
        }
    }

    fn enumeration(&self, ident: &Ident, variants: &[Variant]) -> Methods {
        let runtime = self.runtime;
        let payloads = variants.iter().filter(|variant| variant.has_data()).count();
        let (mut types, mut reads, mut writes) = (Vec::new(), Vec::new(), Vec::new());
        let mut position = 0_usize;
        for variant in variants {
            let Variant { ident, name, fields, .. } = variant;
            let (tag, field_types) = (&variant.tag.text, self.field_types(fields));
            types.push(quote! {
                #runtime::types::Variant { name: #name, tag: #tag, fields: #field_types }
            });
            if variant.has_data() {
                let reader = quote!(payloads[#position]);
                reads.push(self.read_fields(&quote!(Self::#ident), fields, &reader));
                let (pattern, write) = self.write_fields(fields, &reader);
                writes.push(quote!(Self::#ident #pattern => {
                    let chosen = ::core::option::Option::Some(#position);
                    let payloads = writer.variant::<#payloads>(#tag, chosen)?;
                    #write
                }));
                position += 1;
            } else {
                reads.push(quote!(::core::result::Result::Ok(Self::#ident {})));
                writes.push(match payloads {
                    0 => quote!(Self::#ident {} => writer.text(#tag),),
                    _ => quote!(Self::#ident {} => {
                        writer.variant::<0>(#tag, ::core::option::Option::None).map(|_| ())
                    }),
                });
            }
        }
        let columns = payloads + 1;
        let open = (payloads > 0)
            .then(|| quote!(let [reader, payloads @ ..] = reader.fields::<#columns>(index)?;));
        let tags: Vec<_> = variants.iter().map(|variant| &variant.tag.text).collect();
        let name = ident.to_string();
        Methods {
            row_type: quote! {
                #runtime::types::Type::Enum(::std::sync::Arc::new(#runtime::types::Enum {
                    variants: ::std::vec::Vec::from([#(#types),*]),
                }))
            },
            read: quote! {
                #open
                match reader.text(index)? {
                    #(#tags => { #reads })*
                    other => ::core::result::Result::Err(
                        reader.unknown_variant(other, #name, &[#(#tags),*]),
                    ),
                }
            },
            write: quote!(match self { #(#writes)* }),
        }
    }

    fn struct_type(&self, fields: &[Field], transparent: bool) -> TokenStream {
        let (runtime, fields) = (self.runtime, self.field_types(fields));
        quote! {
            #runtime::types::Type::Struct(::std::sync::Arc::new(#runtime::types::Struct {
                fields: #fields,
                transparent: #transparent,
            }))
        }
    }

    /// A table of functions, since an array of built fields needs clean-up code for each prefix.
    fn field_types(&self, fields: &[Field]) -> TokenStream {
        let Self { runtime, row } = self;
        let entries =
            fields.iter().map(|Field { ty, name, column, decimal, default, format, .. }| {
                let build = match decimal {
                    Some((precision, scale)) => quote! {
                        || <#ty as #runtime::codec::Decimals>::with_digits(
                            #runtime::types::Digits { precision: #precision, scale: #scale },
                        )
                    },
                    None => quote!(<#ty as #row>::row_type),
                };
                let column = &column.text;
                let none = || quote!(::core::option::Option::None);
                let default =
                    if *default { quote!(#runtime::codec::default_of::<#ty>()) } else { none() };
                let format = format.as_ref().map_or_else(none, |TimeFormat { text, parts }| {
                quote!(#runtime::ops::time::format_of::<#ty, #(#parts),*>(#text))
            });
                quote!((#name, #column, #build, #default, #format))
            });
        quote!(#runtime::codec::fields(&[#(#entries),*]))
    }

    fn read_fields(
        &self,
        path: &TokenStream,
        fields: &[Field],
        reader: &TokenStream,
    ) -> TokenStream {
        let (row, count) = (&self.row, fields.len());
        let (types, members) = (fields.iter().map(|it| it.ty), fields.iter().map(|it| &it.member));
        let (positions, locals) = (0..count, locals(count));
        let read = if count > INLINED_FIELDS { quote!(read_outlined) } else { quote!(read) };
        quote! {
            let columns = #reader.fields::<#count>(index)?;
            #(let #locals = <#types as #row>::#read(&columns[#positions], index)?;)*
            ::core::result::Result::Ok(#path { #(#members: #locals),* })
        }
    }

    /// A pattern that binds the fields, and the code that writes them.
    fn write_fields(&self, fields: &[Field], writer: &TokenStream) -> (TokenStream, TokenStream) {
        let (row, count) = (&self.row, fields.len());
        let (types, members) = (fields.iter().map(|it| it.ty), fields.iter().map(|it| &it.member));
        let (positions, locals) = (0..count, locals(count));
        let write = if count > INLINED_FIELDS { quote!(write_outlined) } else { quote!(write) };
        let code = quote! {
            let columns = #writer.fields::<#count>()?;
            #(<#types as #row>::#write(#locals, &mut columns[#positions])?;)*
            ::core::result::Result::Ok(())
        };
        (quote!({ #(#members: #locals),* }), code)
    }
}

fn locals(count: usize) -> Vec<Ident> {
    (0..count).map(|position| format_ident!("__field{position}")).collect()
}

fn mentions(tokens: TokenStream, names: &[&Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => names.contains(&&ident),
        TokenTree::Group(group) => mentions(group.stream(), names),
        _ => false,
    })
}
