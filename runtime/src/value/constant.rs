//! Captured variables and constants, as literals.

use std::cmp::Ordering;

use chrono::{NaiveDateTime, TimeDelta};

use super::{Value, map_from_entries};
use crate::expr::{Expr, Fault, Literal};
use crate::ops::lookup;
use crate::program::{Context, Handle};
use crate::types::{Field, SqlType, Struct, Type};
use crate::{Capabilities, Failure};

/// A copy of a Rust value, taken when its closure is created.
#[derive(Debug, Clone, PartialEq)]
pub enum Datum {
    /// A `bool`.
    Bool(bool),
    /// An integer, or a date in days since 1970.
    Integer(i128),
    /// A float.
    Float(f64),
    /// A string or a `char`.
    Text(String),
    /// A decimal's mantissa and scale.
    Decimal(i128, u8),
    /// The decimal zero with its sign set.
    NegativeZero,
    /// A duration, or a time since 1970, in nanoseconds.
    Nanoseconds(i128),
    /// A time in the leap second that follows this second since 1970.
    LeapSecond(i128),
    /// An `Option`.
    Option(Option<Box<Datum>>),
    /// A collection's elements, a map's as pairs, or a struct's fields.
    Many(Vec<Datum>),
    /// A variant's position and its fields.
    Variant(usize, Vec<Datum>),
    /// A value that no column holds.
    Handle(Handle),
}

impl Datum {
    /// A hashed collection in an order that each run of a program gives, as a stream's checkpoint needs.
    pub(crate) fn sorted(mut self) -> Self {
        if let Self::Many(items) = &mut self {
            items.sort_unstable_by(Self::order);
        }
        self
    }

    /// Some total order of the values of one key type.
    fn order(&self, other: &Self) -> Ordering {
        let all = |a: &[Self], b: &[Self]| {
            let first = a.iter().zip(b).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
            first.unwrap_or(a.len().cmp(&b.len()))
        };
        let rank = |datum: &Self| match datum {
            Self::Bool(value) => (0, i128::from(*value), 0),
            Self::Integer(value) | Self::Nanoseconds(value) => (0, *value, 0),
            Self::Float(value) => (0, value.to_bits().into(), 0),
            Self::Decimal(mantissa, scale) => (0, *mantissa, *scale),
            Self::LeapSecond(second) => (1, *second, 0),
            Self::Option(Some(_)) => (2, 0, 0),
            _ => (1, 0, 0),
        };
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Option(Some(a)), Self::Option(Some(b))) => a.order(b),
            (Self::Many(a), Self::Many(b)) => all(a, b),
            (Self::Variant(a, own), Self::Variant(b, others)) => {
                a.cmp(b).then_with(|| all(own, others))
            }
            _ => rank(self).cmp(&rank(other)),
        }
    }

    /// A struct, in which the fields at the positions `flatten` are spread out.
    pub fn of_fields(fields: Vec<Datum>, flatten: &[usize]) -> Self {
        let mut flat = Vec::with_capacity(fields.len());
        for (position, field) in fields.into_iter().enumerate() {
            match field {
                Self::Many(inner) if flatten.contains(&position) => flat.extend(inner),
                other => flat.push(other),
            }
        }
        Self::Many(flat)
    }
}

impl From<TimeDelta> for Datum {
    fn from(delta: TimeDelta) -> Self {
        let seconds = i128::from(delta.num_seconds());
        Self::Nanoseconds(seconds * 1_000_000_000 + i128::from(delta.subsec_nanos()))
    }
}

impl From<NaiveDateTime> for Datum {
    fn from(time: NaiveDateTime) -> Self {
        let time = time.and_utc();
        let (seconds, nanos) = (i128::from(time.timestamp()), time.timestamp_subsec_nanos());
        match nanos {
            1_000_000_000.. => Self::LeapSecond(seconds),
            _ => Self::Nanoseconds(seconds * 1_000_000_000 + i128::from(nanos)),
        }
    }
}

impl Context {
    /// The constant as a value of type `ty`.
    pub fn constant(&mut self, datum: &Datum, ty: &Type) -> Value {
        let scalar = |expr| Value::Scalar(ty.clone(), expr);
        match (datum, ty) {
            (Datum::Bool(value), _) => Value::bool(*value),
            (Datum::Integer(value), _) => scalar(self.number(*value, false, ty)),
            (Datum::Nanoseconds(nanos), _) => {
                scalar(self.number(nanos.div_euclid(1000), nanos % 1000 != 0, ty).exactly(*nanos))
            }
            // No column holds a leap second. It is compared as lying just after its minute's last
            // microsecond.
            (Datum::LeapSecond(second), _) => {
                scalar(self.number(second * 1_000_000 + 999_999, true, ty))
            }
            (Datum::Handle(handle), _) => scalar(self.number_of(handle)),
            (Datum::Float(value), _) => scalar(Expr::float(*value, ty.stored())),
            (Datum::Text(text), _) => scalar(text.as_str().into()),
            (Datum::Decimal(mantissa, scale), _) => scalar(Expr::decimal(*mantissa, *scale)),
            (Datum::NegativeZero, _) => scalar(self.negated_decimal(&Expr::decimal(0, 0))),
            (Datum::Option(Some(content)), Type::Option(inner)) => {
                self.constant(content, inner).some_if(true)
            }
            (Datum::Option(None), _) => Value::garbage(ty),
            (Datum::Many(fields), _) if ty.marker() == Some(Struct::TIME_OF_DAY) => {
                let elapsed = fields.iter().map(|datum| self.constant(datum, &Type::TimeDelta));
                Value::from_fields(ty, elapsed.collect())
            }
            (Datum::Many(fields), Type::Struct(shape)) => {
                let fields = fields.iter().zip(&shape.fields);
                Value::from_fields(
                    ty,
                    fields.map(|(datum, field)| self.constant(datum, &field.ty)).collect(),
                )
            }
            (Datum::Variant(index, fields), Type::Enum(shape)) => {
                let types =
                    shape.variants.get(*index).into_iter().flat_map(|variant| &variant.fields);
                let fields =
                    fields.iter().zip(types).map(|(datum, field)| self.constant(datum, &field.ty));
                Value::variant(ty, *index, fields.collect())
            }
            (Datum::Many(elements), Type::List(element) | Type::Set(element)) => {
                let elements: Vec<_> =
                    elements.iter().map(|datum| self.constant(datum, element)).collect();
                scalar(self.array(&elements, element))
            }
            (Datum::Many(entries), Type::Map(key, value)) if entries.len() > lookup::FEW => {
                let [keys, values] = [(0, key), (1, value)].map(|(half, ty)| {
                    let halves = entries.iter().map(|entry| match entry {
                        Datum::Many(pair) => self.constant(&pair[half], ty),
                        _ => Value::invalid("an entry that is no pair"),
                    });
                    let halves = Vec::from_iter(halves);
                    self.array(&halves, ty)
                });
                let ty = SqlType::map(keys.ty().element(), values.ty().element());
                scalar(crate::sql!(map_from_arrays(keys, values) -> ty))
            }
            (Datum::Many(entries), Type::Map(key, value)) => {
                let entry = Type::entry(key, value);
                let entries: Vec<_> =
                    entries.iter().map(|datum| self.constant(datum, &entry)).collect();
                scalar(map_from_entries(&self.array(&entries, &entry)))
            }
            _ => Value::invalid("a constant that does not match its type"),
        }
    }

    /// The values of type `element`, packed into an array.
    pub fn array(&mut self, elements: &[Value], element: &Type) -> Expr {
        let packed: Vec<_> =
            elements.iter().map(|value| self.settled(value.clone()).pack()).collect();
        let narrowest = element.narrowest();
        let ty = SqlType::common(
            packed.iter().map(Expr::ty).chain(packed.is_empty().then_some(&narrowest)),
        );
        let conformed: Vec<_> = packed.iter().map(|item| self.conform(item, &ty)).collect();
        Expr::array(conformed, ty)
    }

    fn number(&self, value: i128, has_fraction: bool, ty: &Type) -> Expr {
        let held = value.clamp(i128::from(i64::MIN), i64::MAX.into());
        if held == value && !has_fraction {
            return Expr::integer(value, ty.stored());
        }
        let text = match held == value {
            true => {
                "a captured time has nanoseconds, and a column holds microseconds: call `trunc_subsecs(6)` on it"
            }
            false => "a constant is past the 64-bit signed integers that a column holds",
        };
        // Not logged: it is no fault where a comparison consumes the constant exactly.
        let message = Fault::message(Failure::Value, [text.into(), self.location()]);
        let fault = Fault::new(&self.path(), &true.into(), &message);
        let floor = if value < held { held - 1 } else { held };
        Expr::literal(Literal::Above(floor), ty.stored()).with_faults(&fault.into())
    }
}

impl Field {
    /// The constant that `#[row(default)]` asks for, as the column that would store it.
    pub fn default_column(&self, engine: Capabilities) -> Option<Expr> {
        let datum = (self.default?.0)();
        Some(Context::new(engine).constant(&datum, &self.ty).pack())
    }
}
