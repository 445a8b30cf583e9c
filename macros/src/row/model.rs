//! A row type's definition, with its attributes applied.

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Generics, Ident, Member, Result, Type};

use super::attributes::{Case, Options, Place, TimeFormat};
use super::derived::Derived;

pub struct Model<'a> {
    pub ident: &'a Ident,
    pub generics: &'a Generics,
    pub shape: Shape<'a>,
    /// Whether explicit discriminants may order the variants differently from their declaration, in
    /// an enum whose discriminants cannot be read with `as`.
    pub is_reordered: bool,
    /// Whether an attribute inside the type changes what another crate's comparison derives do.
    pub has_tuned_comparison: bool,
    /// Whether it is an enum that `as` turns into a number.
    pub is_castable: bool,
    /// Whether a derived `Debug` would write just a variant's name.
    pub shows_only_names: bool,
    pub derived: Derived,
}

pub enum Shape<'a> {
    /// Named fields, or several unnamed ones.
    Struct(Vec<Field<'a>>),
    /// One unnamed field, stored as that field.
    Newtype(Box<Field<'a>>),
    Enum(Vec<Variant<'a>>),
}

pub struct Field<'a> {
    pub member: Member,
    pub ty: &'a Type,
    /// The name in Rust, without `r#`: `amount`, or `0`.
    pub name: String,
    pub column: StoredName,
    /// The declared precision and scale.
    pub decimal: Option<(u8, u8)>,
    /// Whether a missing column gives the type's `Default` value.
    pub default: bool,
    pub format: Option<TimeFormat>,
    /// Whether its struct's columns stand in its place.
    pub flatten: bool,
    /// The `Conversion` through which it is stored.
    pub with: Option<Type>,
}

pub struct Variant<'a> {
    pub ident: &'a Ident,
    /// The name in Rust, without `r#`.
    pub name: String,
    pub tag: StoredName,
    pub fields: Vec<Field<'a>>,
}

/// A name in the engine, and the token that decides it.
pub struct StoredName {
    pub text: String,
    pub span: Span,
}

impl<'a> Model<'a> {
    pub fn parse(input: &'a DeriveInput) -> Result<Self> {
        let case = |place| Options::parse(&input.attrs, place).map(|options| options.rename_all);
        let shape = match &input.data {
            Data::Struct(data) => match &data.fields {
                Fields::Unnamed(unnamed) if unnamed.unnamed.len() == 1 => {
                    let case = case(Place::TupleStruct)?;
                    Shape::Newtype(Box::new(Field::parse(
                        &unnamed.unnamed[0],
                        0,
                        case,
                        Place::NewtypeField,
                    )?))
                }
                Fields::Unnamed(_) => {
                    Shape::Struct(fields(&data.fields, case(Place::TupleStruct)?)?)
                }
                _ => Shape::Struct(fields(&data.fields, case(Place::Type)?)?),
            },
            Data::Enum(data) => {
                let case = case(Place::Type)?;
                let variants = data.variants.iter().map(|variant| Variant::parse(variant, case));
                Shape::Enum(variants.collect::<Result<_>>()?)
            }
            Data::Union(data) => {
                let message = "a union cannot be a row, since nothing records which of its \
                               fields is set: use an enum";
                return Err(Error::new(data.union_token.span, message));
            }
        };
        let is_bare = |variant: &syn::Variant| matches!(variant.fields, Fields::Unit);
        let is_castable =
            matches!(&input.data, Data::Enum(data) if data.variants.iter().all(is_bare));
        let is_reordered =
            !is_castable && matches!(&input.data, Data::Enum(data) if !is_ascending(data));
        let has_tuned_comparison = super::derived::is_tuned(&input.data);
        let (ident, generics) = (&input.ident, &input.generics);
        let derived = Derived::read();
        Ok(Self {
            ident,
            generics,
            shape,
            is_reordered,
            has_tuned_comparison,
            is_castable,
            shows_only_names: super::derived::shows_only_names(input),
            derived,
        })
    }

    /// Whether it is a struct with named fields.
    pub fn has_named_columns(&self) -> bool {
        let is_named = |field: &Field| matches!(field.member, Member::Named(_));
        matches!(&self.shape, Shape::Struct(fields) if fields.iter().all(is_named))
    }

    /// Every field, of every variant.
    pub fn fields(&self) -> Vec<&Field<'a>> {
        match &self.shape {
            Shape::Struct(fields) => fields.iter().collect(),
            Shape::Newtype(field) => vec![field],
            Shape::Enum(variants) => variants.iter().flat_map(|variant| &variant.fields).collect(),
        }
    }
}

fn is_ascending(data: &syn::DataEnum) -> bool {
    let next = |last: i128, variant: &syn::Variant| match &variant.discriminant {
        None => Some(last + 1),
        Some((_, syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(value), .. }))) => {
            value.base10_parse().ok().filter(|value| *value > last)
        }
        Some(_) => None,
    };
    data.variants.iter().try_fold(-1, next).is_some()
}

fn fields(fields: &Fields, case: Option<Case>) -> Result<Vec<Field<'_>>> {
    (fields.iter().enumerate())
        .map(|(position, field)| Field::parse(field, position, case, Place::Field))
        .collect()
}

impl<'a> Field<'a> {
    fn parse(
        field: &'a syn::Field,
        position: usize,
        case: Option<Case>,
        place: Place,
    ) -> Result<Self> {
        let options = Options::parse(&field.attrs, place)?;
        let (member, name, column) = match &field.ident {
            Some(ident) => {
                let name = ident.unraw().to_string();
                let column = StoredName::new(&name, ident.span(), &options, case);
                (Member::from(ident.clone()), name, column)
            }
            None => {
                let column = format!("_{}", position + 1);
                let column = StoredName::new(&column, field.ty.span(), &options, None);
                (Member::from(position), position.to_string(), column)
            }
        };
        let Options { decimal, default, format, flatten, with, .. } = options;
        Ok(Self { member, ty: &field.ty, name, column, decimal, default, format, flatten, with })
    }
}

impl Field<'_> {
    /// The row type that stores the field.
    pub fn stored(&self) -> Type {
        let (ty, root) = (self.ty, crate::root::colure());
        match &self.with {
            Some(with) => syn::parse_quote!(<#with as #root::Conversion<#ty>>::Stored),
            None => ty.clone(),
        }
    }
}

impl<'a> Variant<'a> {
    fn parse(variant: &'a syn::Variant, case: Option<Case>) -> Result<Self> {
        let options = Options::parse(&variant.attrs, Place::Variant)?;
        let name = variant.ident.unraw().to_string();
        let tag = StoredName::new(&name, variant.ident.span(), &options, case);
        let fields = fields(&variant.fields, options.rename_all)?;
        Ok(Self { ident: &variant.ident, name, tag, fields })
    }

    pub fn has_data(&self) -> bool {
        !self.fields.is_empty()
    }
}

impl StoredName {
    fn new(name: &str, span: Span, options: &Options, case: Option<Case>) -> Self {
        match &options.rename {
            Some(rename) => Self { text: rename.value(), span: rename.span() },
            None => Self { text: case.map_or_else(|| name.to_owned(), |case| case(name)), span },
        }
    }
}
