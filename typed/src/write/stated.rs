//! Formats the times whose field has a `#[row(format)]`, for CSV and JSON files.

use colure_runtime::Capabilities;
use colure_runtime::expr::Expr;
use colure_runtime::ops::time::{parse_stated, write_stated};
use colure_runtime::types::{Field, Type};
use colure_runtime::value::{map_entries, map_from_entries};

use crate::storage::value_fault;

/// A field's stored value, with text in place of each time that has a `#[row(format)]`.
pub(super) fn with_stated_times(engine: Capabilities, value: &Expr, field: &Field) -> Expr {
    let (converted, is_lost) = Converter(engine).field(value, field);
    let message =
        format!("column `{}` holds a time that its `format` cannot show whole", field.column);
    converted.with_faults(&value_fault(&is_lost, message.as_str()))
}

struct Converter(Capabilities);

/// Each method returns the converted value, and a condition that is true if it would read back
/// changed.
impl Converter {
    fn field(&self, value: &Expr, field: &Field) -> (Expr, Expr) {
        let Some(format) = field.format else { return self.inside(value, &field.ty) };
        let text = write_stated(value, format, &field.ty);
        let is_kept = parse_stated(self.0, &text, format, &field.ty).equals(value).is_true();
        (text, value.is_not_null().and(is_kept.not()))
    }

    fn inside(&self, value: &Expr, ty: &Type) -> (Expr, Expr) {
        let states = |fields: &[Field]| fields.iter().any(|field| field.format.is_some());
        let has_format = ty.contains(&|ty| match ty {
            Type::Struct(shape) => states(&shape.fields),
            Type::Enum(shape) => shape.variants.iter().any(|variant| states(&variant.fields)),
            _ => false,
        });
        match ty {
            _ if !has_format => (value.clone(), false.into()),
            Type::Struct(shape) if shape.transparent => self.field(value, &shape.fields[0]),
            Type::Struct(shape) => self.fields(value, &shape.fields),
            Type::Option(content) if content.is_nullable() => {
                rebuilt(value, |_, only| self.inside(only, content))
            }
            Type::Option(content) => self.inside(value, content),
            Type::List(item) | Type::Set(item) => each(value, |value| self.inside(value, item)),
            Type::Map(key, content) => {
                let entry =
                    |entry: &Expr| rebuilt(entry, |at, part| self.inside(part, [key, content][at]));
                let (entries, is_lost) = each(&map_entries(value), entry);
                // Keys that failed to convert may be equal, and a repeated key makes the engine
                // raise. So build the map only if nothing was lost.
                (map_from_entries(&entries.only_if(&is_lost.is_true().not())), is_lost)
            }
            // An enum is stored as a struct: the tag, and then a field for each variant that has
            // data.
            Type::Enum(shape) => rebuilt(value, |at, part| {
                let mut variants =
                    shape.variants.iter().filter(|variant| !variant.fields.is_empty());
                match at.checked_sub(1).and_then(|at| variants.nth(at)) {
                    Some(variant) => self.fields(part, &variant.fields),
                    None => (part.clone(), false.into()),
                }
            }),
            _ => (value.clone(), false.into()),
        }
    }

    fn fields(&self, value: &Expr, fields: &[Field]) -> (Expr, Expr) {
        rebuilt(value, |at, part| self.field(part, &fields[at]))
    }
}

fn each(list: &Expr, convert: impl Fn(&Expr) -> (Expr, Expr)) -> (Expr, Expr) {
    (list.transform(|item| convert(item).0), list.exists(|item| convert(item).1))
}

fn rebuilt(value: &Expr, convert: impl Fn(usize, &Expr) -> (Expr, Expr)) -> (Expr, Expr) {
    let parts = value.ty().fields().iter().enumerate().map(|(at, field)| {
        let (part, is_lost) = convert(at, &value.field(at));
        ((&*field.name, part), is_lost)
    });
    let (parts, lost): (Vec<_>, Vec<_>) = parts.unzip();
    (Expr::structure(parts).only_if(&value.is_not_null()), Expr::any(lost))
}
