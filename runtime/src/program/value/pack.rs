//! Converts between a symbolic value and the single column that stores it.

use super::Value;
use crate::expr::Expr;
use crate::program::{Library, Operations};
use crate::sql;
use crate::types::{Enum, Field, SqlType, Struct, Type};

/// The name of the dummy field in an empty struct, since the engines need at least one field.
const PLACEHOLDER: &str = "_";

impl Value {
    /// The value in one column, of the type that [`Type::stored`] gives but for decimals' digits.
    pub fn pack(&self) -> Expr {
        match self {
            Self::Scalar(ty @ (Type::Int(_) | Type::TimeDelta), expr) => expr.try_cast(ty.stored()),
            Self::Scalar(ty @ Type::List(_), list) if ty.stored() == SqlType::Binary => {
                array_as_bytes(list)
            }
            Self::Scalar(_, expr) => expr.clone(),
            Self::Struct(shape, fields) => match &fields[..] {
                _ if shape.marker() == Some(Struct::TIME_OF_DAY) => {
                    Operations::pack_time_of_day(self)
                }
                [only] if shape.transparent => only.pack(),
                _ => pack_fields(&shape.fields, fields),
            },
            Self::Option(present, content) if content.ty().is_nullable() => {
                Expr::structure([(Type::VALUE, content.pack())]).only_if(present)
            }
            Self::Option(present, content) => content.pack().only_if(present),
            Self::Enum(shape, tag, _) if shape.is_unit() => tag.clone(),
            Self::Enum(shape, tag, payloads) => {
                let data = shape.variants.iter().zip(payloads).filter(|(_, data)| !data.is_empty());
                let data = data.map(|(variant, data)| {
                    let packed = pack_fields(&variant.fields, data);
                    (variant.tag, packed.only_if(&tag.equals(variant.tag)))
                });
                Expr::structure(std::iter::once((Enum::TAG, tag.clone())).chain(data))
            }
            Self::Iter(..) => Expr::invalid("an iterator that has not been run"),
            Self::Never => Expr::null(SqlType::Null),
            Self::Closure(_) | Self::Rows(_) => Expr::invalid("a closure or a group as a value"),
        }
    }

    /// The inverse of [`Self::pack`]. It trusts the column: see [`super::read_column`] for sources.
    pub fn unpack(ty: &Type, column: &Expr) -> Self {
        let fields = |fields: &[Field], column: &Expr| -> Vec<Value> {
            let fields = fields.iter().enumerate();
            fields.map(|(index, field)| Self::unpack(&field.ty, &column.field(index))).collect()
        };
        match ty {
            _ if ty.marker() == Some(Struct::TIME_OF_DAY) => Operations::unpack_time_of_day(column),
            Type::Struct(shape) => Self::Struct(
                shape.clone(),
                match &shape.fields[..] {
                    [only] if shape.transparent => vec![Self::unpack(&only.ty, column)],
                    all => fields(all, column),
                },
            ),
            Type::Option(content) => {
                let inner = if content.is_nullable() { column.field(0) } else { column.clone() };
                Self::unpack(content, &inner).some_if(column.is_not_null())
            }
            Type::Enum(shape) => {
                let tag = if shape.is_unit() { column.clone() } else { column.field(0) };
                let mut position = 0;
                let payloads = shape.variants.iter().map(|variant| {
                    if variant.fields.is_empty() {
                        return Vec::new();
                    }
                    position += 1;
                    fields(&variant.fields, &column.field(position))
                });
                Self::Enum(shape.clone(), tag, payloads.collect())
            }
            scalar => Self::Scalar(scalar.clone(), column.clone()),
        }
    }

    /// The columns of a dataset whose rows are this value, in the order of [`Type::columns`].
    pub fn columns(&self) -> Vec<Expr> {
        match self {
            Self::Struct(shape, fields) => match &fields[..] {
                _ if shape.marker() == Some(Struct::TIME_OF_DAY) => vec![self.pack()],
                [only] if shape.transparent => only.columns(),
                all => all.iter().map(Value::pack).collect(),
            },
            other => vec![other.pack()],
        }
    }

    /// The row of type `ty` whose columns, in the order of [`Type::columns`], hold these values.
    pub fn from_columns(ty: &Type, mut columns: Vec<Value>) -> Self {
        match ty {
            Type::Struct(shape) if matches!(ty.peeled(), Type::Struct(_)) => {
                match &shape.fields[..] {
                    [only] if shape.transparent => {
                        Self::Struct(shape.clone(), vec![Self::from_columns(&only.ty, columns)])
                    }
                    _ => Self::Struct(shape.clone(), columns),
                }
            }
            _ => columns.pop().unwrap_or(Self::Never),
        }
    }
}

fn pack_fields(fields: &[Field], values: &[Value]) -> Expr {
    if fields.is_empty() {
        return Expr::structure([(PLACEHOLDER, true.into())]);
    }
    Expr::structure(fields.iter().zip(values).map(|(field, value)| (field.column, value.pack())))
}

/// A list as an array: a list of bytes may be held as binary.
pub fn bytes_as_array(list: &Expr) -> Expr {
    if *list.ty() != SqlType::Binary {
        return list.clone();
    }
    let hex = sql!(hex(list) -> SqlType::String);
    let pairs = sql!(regexp_extract_all(hex, "..", 0) -> SqlType::array(SqlType::String));
    pairs.transform(|pair| sql!(conv(pair, 16, 10) -> SqlType::String).try_cast(SqlType::Short))
}

fn array_as_bytes(list: &Expr) -> Expr {
    if *list.ty() == SqlType::Binary {
        return list.clone();
    }
    let pairs = list.transform(|byte| {
        let hex = sql!(hex(byte.cast(SqlType::Long)) -> SqlType::String);
        sql!(lpad(hex, 2, "0") -> SqlType::String)
    });
    sql!(unhex(sql!(array_join(pairs, "") -> SqlType::String)) -> SqlType::Binary)
}

/// A map as an array of structs with the fields `key` and `value`.
pub fn map_entries(map: &Expr) -> Expr {
    if let Some([keys, values]) = super::halves(map) {
        let pairs = keys.children().iter().zip(values.children());
        let entries = pairs
            .map(|(key, value)| Expr::structure([("key", key.clone()), ("value", value.clone())]));
        return Expr::array(entries, map.ty().entries().element())
            .replace_faults(map.faults().clone());
    }
    match map.arguments_of("map_from_entries") {
        Some([entries]) => entries.replace_faults(map.faults().clone()),
        _ => sql!(map_entries(map) -> map.ty().entries()),
    }
}

/// The inverse of [`map_entries`]. The keys must be distinct and not NULL on every row.
pub fn map_from_entries(entries: &Expr) -> Expr {
    match entries.ty().element().fields() {
        [key, value] => {
            sql!(map_from_entries(entries) -> SqlType::map(key.ty.clone(), value.ty.clone()))
        }
        _ => Expr::invalid("map entries that are no pairs"),
    }
}
