//! The `Row` impl: the type as data, and how one value is read and written.
//!
//! Each use of a field's type is spelled `<Type as Row>::…`, so that for an unsupported type rustc
//! makes the same error at the same tokens, and prints it once.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{DeriveInput, Generics, Ident, parse_quote};

use super::attributes::TimeFormat;
use super::columns;
use super::model::{Field, Model, Shape, Variant};
use crate::root;

pub fn expand(model: &Model) -> TokenStream {
    let runtime = runtime();
    let code = Code {
        runtime: &runtime,
        row: quote!(#runtime::codec::Row),
        is_unverified: model.derived.is_unknown(),
    };
    let Methods { row_type, read, write } = match &model.shape {
        Shape::Struct(fields) if model.has_named_columns() => code.named(fields),
        Shape::Struct(fields) => code.structure(fields),
        Shape::Newtype(field) => code.newtype(field),
        Shape::Enum(variants) => code.enumeration(model, variants),
    };
    let row = &code.row;
    let types = model.fields().into_iter().map(Field::stored);
    let (guards, guard) = columns::guards(&runtime, model);
    let items = quote! {
        const NON_RECURSIVE_DEPTH: ::core::primitive::usize =
            #runtime::codec::depth(&[#(<#types as #row>::NON_RECURSIVE_DEPTH),*]);

        fn row_type() -> #runtime::types::Type {
            // Naming the constant evaluates it, which fails for types that contain each other.
            let _ = Self::NON_RECURSIVE_DEPTH;
            #guard
            #row_type
        }

        #[inline]
        fn read(
            reader: &#runtime::codec::Reader,
            index: ::core::primitive::usize,
        ) -> #runtime::codec::CodecResult<Self> {
            #read
        }

        #[inline]
        fn write(&self, writer: &mut #runtime::codec::Writer) -> #runtime::codec::CodecResult<()> {
            #write
        }
    };
    let inner = match &model.shape {
        Shape::Newtype(field) => Some(field.ty),
        _ => None,
    };
    let (ident, generics) = (model.ident, code.bounded(model));
    let columns = match &model.shape {
        Shape::Struct(fields) if model.has_named_columns() => {
            let items = columns::items(&runtime, fields);
            let (parameters, arguments, bounds) = generics.split_for_impl();
            quote! {
                #[automatically_derived]
                #[diagnostic::do_not_recommend]
                impl #parameters #runtime::codec::Columns for #ident #arguments #bounds { #items }
            }
        }
        _ => TokenStream::new(),
    };
    let impls = impls(&runtime, ident, generics, &items, inner);
    quote!(#impls #columns #guards)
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
        ) -> #runtime::codec::CodecResult<Self> {
            ::core::unreachable!()
        }

        fn write(&self, _: &mut #runtime::codec::Writer) -> #runtime::codec::CodecResult<()> {
            ::core::unreachable!()
        }
    };
    impls(&runtime, &input.ident, input.generics.clone(), &items, None)
}

pub(super) fn runtime() -> TokenStream {
    let root = root::colure();
    quote!(#root::__private)
}

/// The `Row` and `NotOption` impls. With `for<'__row>`, a bound that does not hold disables the
/// impl instead of being a compile error.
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
    /// Whether it is unknown which traits the type derives.
    is_unverified: bool,
}

/// The bodies of the trait's methods.
struct Methods {
    row_type: TokenStream,
    read: TokenStream,
    write: TokenStream,
}

impl Code<'_> {
    /// Bounds the field types rather than the type parameters, because `T: Row` does not imply
    /// `Option<T>: Row`.
    fn bounded(&self, model: &Model) -> Generics {
        let Self { runtime, row, .. } = self;
        let parameters: Vec<_> = model.generics.type_params().map(|it| &it.ident).collect();
        let mut generics = model.generics.clone();
        let bounds = &mut generics.make_where_clause().predicates;
        for Field { ty, decimal, default, flatten, .. } in model.fields() {
            if mentions(ty.to_token_stream(), &parameters) {
                let decimals = decimal.map(|_| quote!(+ #runtime::codec::Decimals));
                let default =
                    default.then(|| quote!(+ ::core::default::Default + #runtime::check::Capture));
                let columns = flatten.then(|| quote!(+ #runtime::codec::Columns));
                bounds.push(parse_quote!(#ty: #row #decimals #default #columns));
            }
        }
        generics
    }

    fn named(&self, fields: &[Field]) -> Methods {
        let runtime = self.runtime;
        let columns = quote!(<Self as #runtime::codec::Columns>);
        Methods {
            row_type: self.struct_type(fields, false),
            read: quote!(#columns::read_columns(reader.columns(index)?, index)),
            write: quote!(#columns::write_columns(self, writer.columns()?)),
        }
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

    fn enumeration(&self, model: &Model, variants: &[Variant]) -> Methods {
        let Self { runtime, is_unverified, .. } = self;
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
        let name = model.ident.to_string();
        let castable = variants.iter().filter(|_| model.is_castable).map(|variant| variant.ident);
        Methods {
            row_type: quote! {
                #runtime::types::Type::Enum(::std::sync::Arc::new(#runtime::types::Enum {
                    variants: ::std::vec::Vec::from([#(#types),*]),
                    discriminants: ::std::vec::Vec::from([#(Self::#castable as ::core::primitive::i128),*]),
                    is_unverified: #is_unverified,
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
        let Self { runtime, is_unverified, .. } = self;
        let flattened = (0_usize..).zip(fields).filter(|(_, field)| field.flatten);
        let (flattened, fields) = (flattened.map(|(at, _)| at), self.field_types(fields));
        quote!(#runtime::codec::structure(#fields, &[#(#flattened),*], #transparent, #is_unverified))
    }

    /// Describes the fields as a table of function pointers. An array of built values would need
    /// drop code for every prefix, in case a later one panics.
    fn field_types(&self, fields: &[Field]) -> TokenStream {
        let Self { runtime, row, .. } = self;
        let entries = fields.iter().map(|field| {
            let Field { ty, name, column, decimal, default, format, with, .. } = field;
            let stored = field.stored();
            let build = match decimal {
                Some((precision, scale)) => quote! {
                    || <#stored as #runtime::codec::Decimals>::with_digits(
                        #runtime::types::Digits { precision: #precision, scale: #scale },
                    )
                },
                None => quote!(<#stored as #row>::row_type),
            };
            let build = match with {
                Some(with) => quote!(|| #runtime::codec::converted::<#with>((#build)())),
                None => build,
            };
            let column = &column.text;
            let none = || quote!(::core::option::Option::None);
            let default = match with {
                _ if !default => none(),
                Some(with) => quote!(#runtime::check::converted_default::<#with, #ty>()),
                None => quote!(#runtime::check::default_of::<#ty>()),
            };
            let format = format.as_ref().map_or_else(none, |TimeFormat { text, parts }| {
                quote!(#runtime::ops::time::format_of::<#stored, #(#parts),*>(#text))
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
        let read = columns::read(self.runtime, path, fields);
        quote!(let columns = #reader.columns(index)?; #read)
    }

    /// A pattern that binds the fields, and the code that writes them.
    fn write_fields(&self, fields: &[Field], writer: &TokenStream) -> (TokenStream, TokenStream) {
        let (pattern, write) = columns::write(self.runtime, fields);
        (pattern, quote!(let columns = #writer.columns()?; #write))
    }
}

pub fn mentions(tokens: TokenStream, names: &[&Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => names.contains(&&ident),
        TokenTree::Group(group) => mentions(group.stream(), names),
        _ => false,
    })
}
