//! Which engine types hold which.

use super::{Digits, SqlField, SqlType};

impl Digits {
    /// The most digits that an engine's decimal has.
    pub const MAX_PRECISION: u8 = 38;

    /// The digits of an integer.
    pub fn of_integer(value: i128) -> Self {
        let precision = value.unsigned_abs().checked_ilog10().map_or(1, |log| log as u8 + 1);
        Self { precision, scale: 0 }
    }

    /// `whole` digits before the point and `scale` after it, as far as a decimal has room.
    pub fn with(whole: u8, scale: u8) -> Self {
        Self { precision: (whole + scale).clamp(1, Self::MAX_PRECISION), scale }
    }

    /// The greatest value, without its point.
    pub fn greatest_mantissa(self) -> i128 {
        10i128.saturating_pow(self.precision.into()) - 1
    }
}

impl SqlType {
    /// The digits of a decimal or an integer type.
    pub fn digits(&self) -> Option<Digits> {
        match self {
            Self::Decimal(digits) => Some(*digits),
            other => Some(Digits::of_integer(other.integer_range()?.1)),
        }
    }

    /// The type of an array's elements.
    pub fn element(&self) -> SqlType {
        match self {
            Self::Array(element) => (**element).clone(),
            _ => Self::Null,
        }
    }

    /// A struct's fields.
    pub fn fields(&self) -> &[SqlField] {
        match self {
            Self::Struct(fields) => fields,
            _ => &[],
        }
    }

    /// The type of a map's entries as an array.
    pub fn entries(&self) -> SqlType {
        let Self::Map(key, value) = self else { return Self::Null };
        let (key, value) = ((**key).clone(), (**value).clone());
        Self::array(Self::structure([SqlField::new("key", key), SqlField::new("value", value)]))
    }

    /// The same type, with NULL allowed in every field.
    pub fn relaxed(&self) -> SqlType {
        match self {
            Self::Array(element) => Self::array(element.relaxed()),
            Self::Map(key, value) => Self::map(key.relaxed(), value.relaxed()),
            Self::Struct(fields) => {
                Self::structure(fields.iter().map(|f| SqlField::new(&f.name, f.ty.relaxed())))
            }
            other => other.clone(),
        }
    }

    /// Whether a cast can name the type.
    pub fn is_nameable(&self) -> bool {
        match self {
            Self::Array(element) => element.is_nameable(),
            Self::Map(key, value) => key.is_nameable() && value.is_nameable(),
            Self::Struct(fields) => fields.iter().all(|field| field.ty.is_nameable()),
            other => !matches!(other, Self::Null | Self::CollatedString | Self::Other(_)),
        }
    }

    /// Whether a cast from `other` keeps every value.
    pub fn holds(&self, other: &SqlType) -> bool {
        match (self, other) {
            (_, Self::Null) | (Self::Double, Self::Float) => true,
            (Self::Array(a), Self::Array(b)) => a.holds(b),
            (Self::Map(a, b), Self::Map(c, d)) => a.holds(c) && b.holds(d),
            (Self::Struct(a), Self::Struct(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.ty.holds(&b.ty))
            }
            (_, Self::Decimal(_)) if self.integer_range().is_some() => false,
            _ => match (self.digits(), other.digits()) {
                (Some(own), Some(other)) => {
                    own.scale >= other.scale && own.whole() >= other.whole()
                }
                _ => self == other,
            },
        }
    }

    /// The narrowest type that holds all of `types`, or as much of them as a decimal can.
    pub fn common<'a>(types: impl IntoIterator<Item = &'a SqlType>) -> SqlType {
        types.into_iter().fold(Self::Null, |common, ty| common.widened(ty))
    }

    fn widened(&self, other: &SqlType) -> SqlType {
        match (self, other) {
            _ if self.holds(other) => self.clone(),
            _ if other.holds(self) => other.clone(),
            (Self::Array(a), Self::Array(b)) => Self::array(a.widened(b)),
            (Self::Map(a, b), Self::Map(c, d)) => Self::map(a.widened(c), b.widened(d)),
            (Self::Struct(a), Self::Struct(b)) => Self::structure(
                a.iter().zip(b.iter()).map(|(a, b)| SqlField::new(&a.name, a.ty.widened(&b.ty))),
            ),
            _ => match (self.digits(), other.digits()) {
                (Some(a), Some(b)) => {
                    Self::Decimal(Digits::with(a.whole().max(b.whole()), a.scale.max(b.scale)))
                }
                _ => self.clone(),
            },
        }
    }
}
