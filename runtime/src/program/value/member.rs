//! Access to a struct's fields by their Rust names. A `#[row(flatten)]` field is one member in
//! Rust, but several fields in the symbolic value.

use super::Value;
use crate::Failure;
use crate::expr::{Expr, Fault};
use crate::types::Type;

impl Value {
    /// The field that Rust calls `name`.
    pub fn member(&self, name: &str) -> Option<Value> {
        if let Self::Struct(shape, fields) = self
            && let Some(part) = shape.flattened.iter().find(|part| part.name == name)
        {
            let fields = fields.get(part.positions.clone())?;
            return Some(Self::Struct(part.shape.clone(), fields.to_vec()));
        }
        self.field(name).cloned()
    }

    /// Replaces the field that Rust calls `name`.
    pub fn set_member(&mut self, name: &str, value: Value) {
        let Self::Struct(shape, fields) = self else { return };
        match (shape.flattened.iter().find(|part| part.name == name), value) {
            (Some(part), Self::Struct(_, inner)) => {
                fields.splice(part.positions.clone(), inner);
            }
            (_, value) => {
                if let Some(position) = shape.position(name) {
                    fields[position] = value.as_field(&shape.fields[position].ty);
                }
            }
        }
    }

    /// Prepares the value to be stored in a field of type `ty`. Moving it between fields with
    /// different `#[row(with = …)]` conversions is a fault: Rust allows that, but their columns
    /// hold the value differently.
    pub fn as_field(self, ty: &Type) -> Value {
        let conversion = match &self {
            Self::Never => return Self::garbage(ty),
            Self::Struct(..) => self.ty().conversion(),
            _ => None,
        };
        if conversion == ty.conversion() {
            return self;
        }
        let text = "a value of a foreign type can only move between fields with the same \
                    `#[row(with = …)]`";
        Self::garbage(ty).map_exprs(&mut |expr| expr.refused(text))
    }
}

impl Expr {
    /// Adds a fault on every row, for a misuse that is only detected when the query is planned.
    pub fn refused(&self, reason: &str) -> Expr {
        let message = Fault::message(Failure::Value, [reason.into()]);
        self.with_faults(&Fault::new(&[], &true.into(), &message).into())
    }
}
