//! Captured variables and constants, as literals.

use super::{Value, map_from_entries};
use crate::expr::{Expr, Fault, Literal};
use crate::program::{Context, Library, Operations};
use crate::types::{Datum, Field, SqlType, Struct, Type};
use crate::{Capabilities, Failure};

/// A lookup in a captured map of up to this many entries becomes a `CASE`, which can be pushed down
/// to a scan.
pub(crate) const FEW: usize = 32;

/// The keys and the values of a captured map of more than [`FEW`] entries.
pub(crate) fn halves(map: &Expr) -> Option<[&Expr; 2]> {
    let [keys, values] = map.arguments_of("map_from_arrays")? else { return None };
    keys.arguments_of("array").and(values.arguments_of("array")).map(|_| [keys, values])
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
            (Datum::NegativeZero, _) => scalar(Operations::negative_zero(self)),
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
            (Datum::Many(entries), Type::Map(key, value)) if entries.len() > FEW => {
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
        // The fault is attached to the literal but not logged, so that a comparison, which handles
        // such a constant exactly, can drop it.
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
