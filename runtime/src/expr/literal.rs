use std::rc::Rc;

use super::{Expr, Kind};
use crate::types::{Digits, SqlType};

/// A constant, whose expression gives its engine type.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Literal {
    /// NULL.
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer, a decimal's mantissa, a date in days or a timestamp in microseconds.
    Integer(i128),
    /// A value that lies strictly between this `Integer` and the next that the type holds, such
    /// as a time with nanoseconds. It compares exactly, and any other use of it is a fault.
    Above(i128),
    /// The bits of an `f64`.
    Float(u64),
    /// Text.
    Text(Rc<str>),
    /// Bytes.
    Bytes(Rc<[u8]>),
}

impl Expr {
    /// A constant of type `ty`.
    pub fn literal(literal: Literal, ty: SqlType) -> Self {
        Self::new(Kind::Literal(literal), Vec::new(), ty)
    }

    /// A typed NULL.
    pub fn null(ty: SqlType) -> Self {
        Self::literal(Literal::Null, ty)
    }

    /// An integer, a date or a timestamp of type `ty`.
    pub fn integer(value: i128, ty: SqlType) -> Self {
        Self::literal(Literal::Integer(value), ty)
    }

    /// A float or a double.
    pub fn float(value: f64, ty: SqlType) -> Self {
        Self::literal(Literal::Float(value.to_bits()), ty)
    }

    /// `mantissa` times ten to the power of `-scale`, in the narrowest decimal type.
    pub fn decimal(mut mantissa: i128, mut scale: u8) -> Self {
        while scale > 0 && mantissa % 10 == 0 {
            mantissa /= 10;
            scale -= 1;
        }
        let precision = Digits::of_integer(mantissa).precision.max(scale);
        Self::integer(mantissa, SqlType::decimal(precision, scale))
    }

    /// The constant, if the expression is one.
    pub fn as_literal(&self) -> Option<&Literal> {
        match self.kind() {
            Kind::Literal(literal) => Some(literal),
            _ => None,
        }
    }

    /// The constant, if the expression is a boolean one.
    pub fn as_bool(&self) -> Option<bool> {
        match self.as_literal()? {
            Literal::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// The constant, if the expression is a [`Literal::Integer`].
    pub fn as_integer(&self) -> Option<i128> {
        match self.as_literal()? {
            Literal::Integer(value) => Some(*value),
            _ => None,
        }
    }

    /// The constant, if the expression is a floating-point one.
    pub fn as_float(&self) -> Option<f64> {
        match self.as_literal()? {
            Literal::Float(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    /// The constant, if the expression is a text one.
    pub fn as_text(&self) -> Option<&str> {
        match self.as_literal()? {
            Literal::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<bool> for Expr {
    fn from(value: bool) -> Self {
        Self::literal(Literal::Bool(value), SqlType::Boolean)
    }
}

impl From<i32> for Expr {
    fn from(value: i32) -> Self {
        Self::integer(value.into(), SqlType::Int)
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self::integer(value.into(), SqlType::Long)
    }
}

impl From<f64> for Expr {
    fn from(value: f64) -> Self {
        Self::float(value, SqlType::Double)
    }
}

impl From<&str> for Expr {
    fn from(text: &str) -> Self {
        Self::literal(Literal::Text(text.into()), SqlType::String)
    }
}
