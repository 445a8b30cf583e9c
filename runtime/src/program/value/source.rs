//! Reading a source's columns as Rust values, with a fault for each value that Rust has no form
//! for.

use super::{Value, map_entries, map_from_entries};
use crate::expr::{Expr, Fault, Faults};
use crate::program::{Library, Operations};
use crate::types::{Enum, Field, Int, SqlField, SqlType, Struct, Type};
use crate::{Capabilities, Failure, dialect, schema, sql};

/// The row of type `ty`, given the source's column for each of [`Type::columns`].
pub fn read_row(engine: Capabilities, ty: &Type, columns: &[(SqlField, Expr)]) -> Value {
    let fields = ty.columns().into_iter().zip(columns);
    let values =
        fields.map(|(field, (source, column))| read_column(engine, &field.ty, source, column));
    Value::from_columns(ty, values.collect())
}

/// The value of type `ty` in a column that passed the schema check.
pub fn read_column(engine: Capabilities, ty: &Type, source: &SqlField, column: &Expr) -> Value {
    let place = Place { engine, name: source.name.to_string(), path: Vec::new() };
    place.read(ty, column, source.nullable)
}

/// The message of the fault for a NULL in this column.
pub fn null_message(column: &str) -> Expr {
    let text = format!("column `{column}` holds a NULL, and its field is not an `Option`");
    Fault::message(Failure::Null, [text.as_str().into()])
}

/// Where in a row a value lies, and the conditions under which it is there.
struct Place {
    engine: Capabilities,
    name: String,
    path: Vec<Expr>,
}

impl Place {
    fn read(&self, ty: &Type, column: &Expr, nullable: bool) -> Value {
        match ty {
            _ if is_respelled(ty) => {
                self.respelled(ty, column).with_faults(&self.missing(column, nullable))
            }
            Type::Struct(shape) if shape.transparent => {
                let fields =
                    shape.fields.iter().map(|field| self.read(&field.ty, column, nullable));
                Value::from_fields(ty, fields.collect())
            }
            Type::Option(_) if *column.ty() == SqlType::Null => Value::garbage(ty),
            Type::Option(content) => {
                let present = if nullable { column.is_not_null() } else { true.into() };
                self.under(&present).read(content, column, false).some_if(present)
            }
            // On Spark the fields of a NULL struct read as NULL, so checking each used field also
            // catches a NULL struct, and the unused fields stay unread. Only an `Option` field has
            // to check the struct itself.
            Type::Struct(shape) => {
                Value::from_fields(ty, self.read_fields(&shape.fields, column, nullable))
            }
            _ => {
                let missing = self.missing(column, nullable);
                self.read_present(ty, column).with_faults(&missing)
            }
        }
    }

    fn read_fields(&self, fields: &[Field], column: &Expr, nullable: bool) -> Vec<Value> {
        let read = |field: &Field| {
            let Some((source, child)) = child(column, field.column) else {
                return Value::invalid("a field that the schema check should have missed");
            };
            let place = self.inside(&format!(".{}", source.name));
            match field.ty.is_nullable() || self.engine.fills_fields_of_null_structs() {
                true => {
                    let may_be_null = field.ty.is_nullable() || source.nullable;
                    place
                        .read(&field.ty, &child, may_be_null)
                        .with_faults(&self.missing(column, nullable))
                }
                false => place.read(&field.ty, &child, nullable || source.nullable),
            }
        };
        fields.iter().map(read).collect()
    }

    fn read_present(&self, ty: &Type, column: &Expr) -> Value {
        let scalar = |expr| Value::Scalar(ty.clone(), expr);
        match ty {
            Type::Int(int) => scalar(self.integer(*int, column)),
            Type::Decimal(_) => {
                let digits = column.ty().digits().map(SqlType::Decimal);
                scalar(digits.map_or(column.clone(), |ty| column.cast(ty)).as_stored_decimal())
            }
            Type::Char => {
                let text = column.cast(SqlType::String);
                let not_one = sql!(length(&text) -> SqlType::Int).equals(1).not();
                scalar(text.with_faults(&self.unfit(&not_one, &text, "a `char`")))
            }
            Type::Enum(shape) => self.variant(shape, column),
            Type::List(_) if *column.ty() == SqlType::Binary => scalar(column.clone()),
            Type::List(element) => scalar(self.elements(element, column)),
            Type::Set(element) => {
                let array = self.elements(element, column);
                scalar(sql!(array_distinct(&array) -> array.ty().clone()))
            }
            Type::Map(key, value) => {
                let entries = map_entries(column);
                let read = self.elements(&Type::entry(key, value), &entries);
                let map = if read.id() == entries.id() {
                    column.clone()
                } else {
                    map_from_entries(&read)
                };
                scalar(map.with_faults(read.faults()))
            }
            _ => scalar(column.cast(ty.stored())),
        }
    }

    fn respelled(&self, ty: &Type, column: &Expr) -> Value {
        let is_binary = *column.ty() == SqlType::Binary;
        let text = match is_binary {
            true => sql!(hex(column) -> SqlType::String),
            false => column.cast(SqlType::String),
        };
        let (fits, canonical, wanted) = Operations::respell(ty, &text);
        Value::unpack(ty, &canonical).with_faults(&self.unfit(&fits.not(), &text, wanted))
    }

    fn integer(&self, int: Int, column: &Expr) -> Expr {
        let (value, outside) = match column.ty() {
            SqlType::Decimal(_) => {
                let value = column.try_cast(SqlType::Long);
                let outside = value.is_null().or(value.below(Expr::long(int.min())));
                (value, outside)
            }
            _ => {
                let too_great = column.above(Expr::long(int.stored_max()));
                (column.clone(), column.below(Expr::long(int.min())).or(too_great))
            }
        };
        let wanted = format!("a {}-bit unsigned integer that a column holds", int.bits());
        value.with_faults(&self.unfit(&outside, column, &wanted))
    }

    fn variant(&self, shape: &std::sync::Arc<Enum>, column: &Expr) -> Value {
        let tag = match child(column, Enum::TAG) {
            Some((_, tag)) => tag.with_faults(&self.inside(".variant").missing(&tag, true)),
            None => column.clone(),
        };
        let tag = tag.cast(SqlType::String);
        let unknown = tag.is_in(shape.variants.iter().map(|variant| variant.tag.into())).not();
        let tag = tag.with_faults(&self.unfit(&unknown, &tag, "a variant of its enum"));
        let payloads = shape.variants.iter().map(|variant| match child(column, variant.tag) {
            Some((_, data)) if !variant.fields.is_empty() => {
                let place =
                    self.under(&tag.equals(variant.tag)).inside(&format!(".{}", variant.tag));
                place.read_fields(&variant.fields, &data, true)
            }
            _ => variant.fields.iter().map(|field| Value::garbage(&field.ty)).collect(),
        });
        let payloads = payloads.collect();
        Value::Enum(shape.clone(), tag, payloads)
    }

    /// Checks every element here, once, so that no later operation on the list has to.
    fn elements(&self, element: &Type, array: &Expr) -> Expr {
        let item = Expr::variable(array.ty().element());
        let place = Place { path: Vec::new(), ..self.inside("[]") };
        let packed = place.read(element, &item, true).pack();
        let faults = packed.faults().iter().map(|fault| {
            let message = match fault.message.variables() {
                [] => fault.message.clone(),
                _ => {
                    let message = Expr::lambda(&[&item], fault.message.only_if(&fault.occurs()));
                    let messages =
                        sql!(transform(array, message) -> SqlType::array(SqlType::String));
                    messages.keep(Expr::is_not_null).at(0)
                }
            };
            Fault::new(
                &self.path,
                &dialect::any_element(self.engine, array, &item, fault.occurs()),
                &message,
            )
        });
        let faults = faults.collect();
        let is_canonical = same_layout(packed.ty(), item.ty())
            && !element.contains(&|ty| matches!(ty, Type::Set(_)) || is_respelled(ty));
        if is_canonical {
            return array.with_faults(&faults);
        }
        let ty = SqlType::array(packed.ty().clone());
        sql!(transform(array, Expr::lambda(&[&item], packed)) -> ty).with_faults(&faults)
    }

    fn missing(&self, column: &Expr, nullable: bool) -> Faults {
        Fault::new(&self.path, &column.is_null().and(nullable), &null_message(&self.name)).into()
    }

    fn unfit(&self, condition: &Expr, value: &Expr, wanted: &str) -> Faults {
        let (before, after) =
            (format!("column `{}` holds `", self.name), format!("`, which is not {wanted}"));
        let shown = value.cast(SqlType::String).or_else("NULL");
        let message =
            Fault::message(Failure::Value, [before.as_str().into(), shown, after.as_str().into()]);
        Fault::new(&self.path, &value.is_not_null().and(condition), &message).into()
    }

    fn under(&self, condition: &Expr) -> Self {
        let path = self.path.iter().chain([condition]).cloned().collect();
        Self { name: self.name.clone(), path, ..*self }
    }

    fn inside(&self, step: &str) -> Self {
        Self { name: format!("{}{step}", self.name), path: self.path.clone(), ..*self }
    }
}

/// Whether the type is stored as text, in which one value has several spellings.
fn is_respelled(ty: &Type) -> bool {
    matches!(ty.marker(), Some(Struct::UUID | Struct::TIME_OF_DAY | Struct::JSON))
}

fn child<'a>(column: &'a Expr, name: &str) -> Option<(&'a SqlField, Expr)> {
    let fields = column.ty().fields();
    let found = schema::find(fields, name)?;
    Some((found, column.field(fields.iter().position(|field| std::ptr::eq(field, found))?)))
}

/// Equality but for nullability.
fn same_layout(a: &SqlType, b: &SqlType) -> bool {
    match (a, b) {
        (SqlType::Array(a), SqlType::Array(b)) => same_layout(a, b),
        (SqlType::Map(a, b), SqlType::Map(c, d)) => same_layout(a, c) && same_layout(b, d),
        (SqlType::Struct(a), SqlType::Struct(b)) => {
            let same =
                |(a, b): (&SqlField, &SqlField)| a.name == b.name && same_layout(&a.ty, &b.ty);
            a.len() == b.len() && a.iter().zip(b.iter()).all(same)
        }
        _ => a == b,
    }
}
