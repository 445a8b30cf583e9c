use std::sync::Arc;

use super::{Datum, Int, SqlField, SqlType};

/// A Rust type, with references and newtypes' storage details left out.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Type {
    /// `bool`.
    Bool,
    /// An integer.
    Int(Int),
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// `String` or `&str`.
    String,
    /// `char`, stored as a string of one character.
    Char,
    /// `Decimal`, with the digits that `#[row(decimal(p, s))]` declares, if it does.
    Decimal(Option<Digits>),
    /// `NaiveDate`.
    Date,
    /// `DateTime<Utc>`.
    Timestamp,
    /// `NaiveDateTime`.
    NaiveTimestamp,
    /// `TimeDelta`, stored as a count of microseconds.
    TimeDelta,
    /// `Option<T>`.
    Option(Arc<Type>),
    /// `Vec<T>`, a slice or an array. A list of `u8` is stored as binary.
    List(Arc<Type>),
    /// `HashSet<T>` or `BTreeSet<T>`, stored as an array.
    Set(Arc<Type>),
    /// `HashMap<K, V>` or `BTreeMap<K, V>`.
    Map(Arc<Type>, Arc<Type>),
    /// A struct or a tuple.
    Struct(Arc<Struct>),
    /// An enum.
    Enum(Arc<Enum>),
    /// A type that exists only inside a closure, such as an iterator, and is never stored.
    Transient(&'static str),
}

/// The precision and scale of a decimal column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Digits {
    /// Digits in all.
    pub precision: u8,
    /// Digits after the point.
    pub scale: u8,
}

/// The fields of a struct or a tuple.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Struct {
    /// The fields in declaration order.
    pub fields: Vec<Field>,
    /// A newtype is stored as its one field.
    pub transparent: bool,
    /// The `#[row(flatten)]` fields, whose own fields are spread out in `fields`.
    pub flattened: Vec<Flattened>,
    /// Whether the derive could not see which standard traits the type derives.
    pub is_unverified: bool,
}

/// A field with `#[row(flatten)]`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Flattened {
    /// The name in Rust.
    pub name: &'static str,
    /// Where its fields are among those of the struct around it.
    pub positions: std::ops::Range<usize>,
    /// Its own type.
    pub shape: Arc<Struct>,
}

/// A field of a struct, a tuple or a variant.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Field {
    /// The name in Rust, without `r#`: `amount`, or `0` in a tuple.
    pub name: &'static str,
    /// The name in the engine: the same after renaming, or `_1` in a tuple.
    pub column: &'static str,
    /// The field's type.
    pub ty: Type,
    /// What `#[row(default)]` gives the field where a source lacks its column.
    pub default: Option<DefaultValue>,
    /// The chrono format that `#[row(format = "…")]` gives the field in CSV and JSON text.
    pub format: Option<&'static str>,
}

/// A function that gives a field's `Default` value. Any two compare equal, since the field's type
/// determines the value.
#[derive(Debug, Clone, Copy)]
pub struct DefaultValue(pub fn() -> Datum);

/// The variants of an enum.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Enum {
    /// The variants in declaration order.
    pub variants: Vec<Variant>,
    /// What `as` gives for each variant, if it applies. The variants are ordered by these.
    pub discriminants: Vec<i128>,
    /// Whether the derive could not see which standard traits the type derives.
    pub is_unverified: bool,
}

/// A variant of an enum.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    /// The name in Rust.
    pub name: &'static str,
    /// The stored name, after renaming.
    pub tag: &'static str,
    /// The variant's data.
    pub fields: Vec<Field>,
}

impl PartialEq for DefaultValue {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for DefaultValue {}

impl std::hash::Hash for DefaultValue {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Field {
    /// A field without options.
    pub fn new(name: &'static str, column: &'static str, ty: Type) -> Self {
        Self { name, column, ty, default: None, format: None }
    }
}

impl Digits {
    /// How a `Decimal` with no declared digits is written to files and tables.
    pub const DEFAULT: Self = Self { precision: 38, scale: 18 };

    /// Digits before the point.
    pub fn whole(self) -> u8 {
        self.precision.saturating_sub(self.scale)
    }
}

impl Enum {
    /// An enum whose variants are ordered as they are listed.
    pub fn new(variants: Vec<Variant>) -> Self {
        Self { variants, discriminants: Vec::new(), is_unverified: false }
    }

    /// The field that names the variant in an enum with data.
    pub const TAG: &'static str = "variant";

    /// Whether no variant has data, so that the enum is stored as a string.
    pub fn is_unit(&self) -> bool {
        self.variants.iter().all(|variant| variant.fields.is_empty())
    }
}

impl Type {
    /// The column of a dataset whose rows are not structs or tuples.
    pub const VALUE: &'static str = "value";

    /// The type of a tuple of up to 12 elements.
    pub fn tuple(elements: impl IntoIterator<Item = Type>) -> Self {
        const NAMES: [&str; 12] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"];
        const COLUMNS: [&str; 12] =
            ["_1", "_2", "_3", "_4", "_5", "_6", "_7", "_8", "_9", "_10", "_11", "_12"];
        let fields = (NAMES.into_iter().zip(COLUMNS).zip(elements))
            .map(|((name, column), ty)| Field::new(name, column, ty))
            .collect();
        Self::Struct(Arc::new(Struct::new(fields)))
    }

    /// The type inside any newtypes.
    pub fn peeled(&self) -> &Type {
        match self {
            Self::Struct(shape) if shape.transparent => {
                shape.fields.first().map_or(self, |field| field.ty.peeled())
            }
            _ => self,
        }
    }

    /// Whether `None` is one of the type's values, so that its column may hold NULL.
    pub fn is_nullable(&self) -> bool {
        matches!(self.peeled(), Self::Option(_))
    }

    /// The columns of a dataset of this type: a struct's fields, or one column named `value`.
    pub fn columns(&self) -> Vec<Field> {
        match self.peeled() {
            Self::Struct(shape) => shape.fields.clone(),
            _ => vec![Field::new(Self::VALUE, Self::VALUE, self.clone())],
        }
    }

    /// The engine type that stores this one.
    ///
    /// An enum with data is a struct: the variant's name, then one nullable struct for each
    /// variant that has data.
    pub fn stored(&self) -> SqlType {
        match self.peeled() {
            Self::Bool | Self::Transient(_) => SqlType::Boolean,
            Self::Int(int) => int.stored(),
            Self::F32 => SqlType::Float,
            Self::F64 => SqlType::Double,
            Self::String | Self::Char => SqlType::String,
            Self::Decimal(digits) => SqlType::Decimal(digits.unwrap_or(Digits::DEFAULT)),
            Self::Date => SqlType::Date,
            Self::Timestamp => SqlType::Timestamp,
            Self::NaiveTimestamp => SqlType::TimestampNtz,
            Self::TimeDelta => SqlType::Long,
            // A nested `Option` occurs only inside a closure. It needs a wrapper, because one NULL
            // cannot stand for both `None` and `Some(None)`.
            Self::Option(inner) if inner.is_nullable() => {
                SqlType::structure([SqlField::new(Self::VALUE, inner.stored())])
            }
            Self::Option(inner) => inner.stored(),
            Self::List(element) if **element == Self::Int(Int::U8) => SqlType::Binary,
            Self::List(element) | Self::Set(element) => SqlType::array(element.stored()),
            Self::Map(key, value) => SqlType::map(key.stored(), value.stored()),
            Self::Struct(shape) => stored_fields(&shape.fields),
            Self::Enum(shape) if shape.is_unit() => SqlType::String,
            Self::Enum(shape) => {
                let payloads = (shape.variants.iter())
                    .filter(|variant| !variant.fields.is_empty())
                    .map(|variant| SqlField::new(variant.tag, stored_fields(&variant.fields)));
                let tag = SqlField::new(Enum::TAG, SqlType::String);
                SqlType::structure(std::iter::once(tag).chain(payloads))
            }
        }
    }
}

fn stored_fields(fields: &[Field]) -> SqlType {
    SqlType::structure(fields.iter().map(|field| SqlField::new(field.column, field.ty.stored())))
}
