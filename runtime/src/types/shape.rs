//! Questions about a Rust type's parts, and the types that exist only inside closures.

use std::sync::Arc;

use super::{Digits, Enum, Field, SqlField, SqlType, Struct, Type, Variant};

impl Struct {
    /// Marks `std::cmp::Reverse`.
    pub const REVERSE: &'static str = "\0reverse";
    /// Marks `Ordered`.
    pub const ORDERED: &'static str = "\0ordered";
    /// Marks `NaiveTime`, which is stored as text, and held as the duration since midnight.
    pub const TIME_OF_DAY: &'static str = "\0time of day";
    /// Marks `Uuid`, which is held as its lower-case text with hyphens.
    pub const UUID: &'static str = "\0uuid";
    /// Marks `Json`.
    pub const JSON: &'static str = "\0json";
    /// The name of the only field of a newtype that stores a foreign type. That field's `column`
    /// holds the name of the conversion.
    pub const CONVERTED: &'static str = "\0converted";

    /// A struct of these fields.
    pub fn new(fields: Vec<Field>) -> Self {
        Self { fields, transparent: false, flattened: Vec::new(), is_unverified: false }
    }

    /// The place of the struct's own field with this name in Rust.
    pub fn position(&self, name: &str) -> Option<usize> {
        let is_own = |at: &usize| !self.flattened.iter().any(|part| part.positions.contains(at));
        (0..self.fields.len()).find(|at| self.fields[*at].name == name && is_own(at))
    }

    /// The marker of a newtype that needs special treatment, such as `Reverse`. It is kept in the
    /// field's column name, which a newtype does not otherwise use.
    pub fn marker(&self) -> Option<&'static str> {
        self.fields.first().filter(|_| self.transparent).map(|field| field.column)
    }
}

impl Type {
    /// A struct whose columns are named as its fields are.
    pub fn record(fields: impl IntoIterator<Item = (&'static str, Type)>) -> Self {
        let fields = fields.into_iter().map(|(name, ty)| Field::new(name, name, ty));
        Self::Struct(Arc::new(Struct::new(fields.collect())))
    }

    /// A newtype with a [`Struct::marker`].
    pub fn marked(marker: &'static str, ty: Type) -> Self {
        let fields = vec![Field::new("0", marker, ty)];
        Self::Struct(Arc::new(Struct { transparent: true, ..Struct::new(fields) }))
    }

    /// The [`Struct::marker`] of a marked newtype.
    pub fn marker(&self) -> Option<&'static str> {
        let Self::Struct(shape) = self else { return None };
        shape.marker()
    }

    /// The conversion through which a foreign type is stored, if this is one.
    pub fn conversion(&self) -> Option<&'static str> {
        let Self::Struct(shape) = self else { return None };
        shape.marker().filter(|_| shape.fields[0].name == Struct::CONVERTED)
    }

    /// Whether it is unknown which standard traits the type, or one inside it, derives.
    pub fn is_unverified(&self) -> bool {
        self.contains(&|ty| match ty {
            Self::Struct(shape) => shape.is_unverified,
            Self::Enum(shape) => shape.is_unverified,
            _ => false,
        })
    }

    /// An enum without data.
    pub fn names(names: &[&'static str]) -> Self {
        let variants = names.iter().map(|name| Variant { name, tag: name, fields: Vec::new() });
        Self::Enum(Arc::new(Enum::new(variants.collect())))
    }

    /// A map's entry: a pair to Rust, and a struct of `key` and `value` to the engine.
    pub fn entry(key: &Type, value: &Type) -> Self {
        let field = |name, column, ty: &Type| Field::new(name, column, ty.clone());
        let fields = vec![field("0", "key", key), field("1", "value", value)];
        Self::Struct(Arc::new(Struct::new(fields)))
    }

    /// The type without its `Option`s and its newtypes.
    pub fn content(&self) -> &Type {
        match self.peeled() {
            Self::Option(inner) => inner.content(),
            other => other,
        }
    }

    /// The type of an `Option`'s content or of a collection's elements.
    pub fn inner(&self) -> Type {
        match self {
            Self::Option(inner) | Self::List(inner) | Self::Set(inner) => (**inner).clone(),
            Self::Map(key, value) => Self::entry(key, value),
            other => other.clone(),
        }
    }

    /// Whether the type, or any type inside it, passes `test`.
    pub fn contains(&self, test: &dyn Fn(&Type) -> bool) -> bool {
        let any = |fields: &[Field]| fields.iter().any(|field| field.ty.contains(test));
        test(self)
            || match self {
                Self::Option(_) | Self::List(_) | Self::Set(_) | Self::Map(..) => {
                    self.inner().contains(test)
                }
                Self::Struct(shape) => any(&shape.fields),
                Self::Enum(shape) => shape.variants.iter().any(|variant| any(&variant.fields)),
                _ => false,
            }
    }

    /// [`Self::stored`] with the narrowest decimals, so that a placeholder of this type does not
    /// widen the values that it is merged with.
    pub fn narrowest(&self) -> SqlType {
        fn narrow(ty: &SqlType) -> SqlType {
            match ty {
                SqlType::Decimal(_) => SqlType::Decimal(Digits::of_integer(0)),
                SqlType::Array(element) => SqlType::array(narrow(element)),
                SqlType::Map(key, value) => SqlType::map(narrow(key), narrow(value)),
                SqlType::Struct(fields) if fields.is_empty() => {
                    SqlType::structure([SqlField::new("_", SqlType::Boolean)])
                }
                SqlType::Struct(fields) => {
                    SqlType::structure(fields.iter().map(|f| SqlField::new(&f.name, narrow(&f.ty))))
                }
                other => other.clone(),
            }
        }
        match self {
            Self::Transient(_) => SqlType::Null,
            other => narrow(&other.stored()),
        }
    }
}
