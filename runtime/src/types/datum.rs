//! Copies of Rust values, which closures capture and fields have as defaults.

use std::any::Any;
use std::cmp::Ordering;
use std::sync::Arc;

use chrono::{NaiveDateTime, TimeDelta};

use super::{Int, Type};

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
    /// Sorts the elements of a hashed collection, so that the plan is the same on every run. A
    /// stream's checkpoint depends on that.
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

/// A captured value, such as a regex, that is used during translation and never sent to the engine.
#[derive(Debug, Clone)]
pub struct Handle {
    /// The marker of its type.
    pub(crate) kind: &'static str,
    pub(crate) value: Arc<dyn Any + Send + Sync>,
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value)
    }
}

impl Handle {
    /// The type of the handles of one kind.
    pub(crate) fn ty(kind: &'static str) -> Type {
        Type::marked(kind, Type::Int(Int::I32))
    }

    /// A copy of a value of the type [`Self::ty`].
    pub(crate) fn datum(kind: &'static str, value: Arc<dyn Any + Send + Sync>) -> Datum {
        Datum::Many(vec![Datum::Handle(Self { kind, value })])
    }
}
