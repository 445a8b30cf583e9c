//! Changing the values inside structs, arrays and maps.

use colure_runtime::expr::Expr;
use colure_runtime::schema::find;
use colure_runtime::types::{SqlField, SqlType};
use colure_runtime::value::{map_entries, map_from_entries};

/// Converts a scalar value to a type, and gives a condition that is true if that loses information.
pub type Conversion<'a> = &'a dyn Fn(&Expr, &SqlType) -> (Expr, Expr);

/// Converts `value` to the type `to`, matching struct fields by name and applying `convert` to each
/// scalar. Also gives a condition that is true if any part loses information.
pub fn reshape(value: &Expr, to: &SqlType, convert: Conversion) -> (Expr, Expr) {
    let (reshaped, lost) = match (value.ty(), to) {
        (SqlType::Array(_), SqlType::Array(element)) => (
            value.transform(|item| reshape(item, element, convert).0),
            value.exists(|item| reshape(item, element, convert).1),
        ),
        (SqlType::Map(..), SqlType::Array(_)) => reshape(&map_entries(value), to, convert),
        (SqlType::Map(..), SqlType::Map(..)) => {
            let (entries, lost) = reshape(&map_entries(value), &to.entries(), convert);
            // Keys that failed to convert may be equal, and a repeated key makes the engine raise.
            (map_from_entries(&entries.only_if(&lost.is_true().not())), lost)
        }
        (SqlType::Struct(own), SqlType::Struct(wanted)) => {
            let fields = wanted.iter().filter_map(|field| {
                let position = own.iter().position(|it| Some(it) == find(own, &field.name))?;
                let (reshaped, lost) = reshape(&value.field(position), &field.ty, convert);
                Some(((&*field.name, reshaped), lost))
            });
            let (fields, lost): (Vec<_>, Vec<_>) = fields.unzip();
            (Expr::structure(fields).only_if(&value.is_not_null()), Expr::any(lost))
        }
        _ => convert(value, to),
    };
    (if value.ty() == to { value.clone() } else { reshaped }, lost)
}

/// Replaces each scalar type inside `ty` with the result of `change`, in the order of the fields.
/// `change` also gets the type at the same place in `guide`, if there is one.
pub fn retype(
    ty: &SqlType,
    guide: Option<&SqlType>,
    change: &mut dyn FnMut(&SqlType, Option<&SqlType>) -> SqlType,
) -> SqlType {
    match ty {
        SqlType::Array(element) => {
            SqlType::array(retype(element, guide.map(SqlType::element).as_ref(), change))
        }
        SqlType::Map(key, value) => {
            let (keys, values) = match guide {
                Some(SqlType::Map(key, value)) => (Some(&**key), Some(&**value)),
                _ => (None, None),
            };
            SqlType::map(retype(key, keys, change), retype(value, values, change))
        }
        SqlType::Struct(fields) => SqlType::structure(fields.iter().map(|field| {
            let guide = guide.and_then(|guide| find(guide.fields(), &field.name));
            SqlField { ty: retype(&field.ty, guide.map(|it| &it.ty), change), ..field.clone() }
        })),
        _ => change(ty, guide),
    }
}

/// One value from each place that [`retype`] visits, in its order.
pub fn leaves(value: &Expr) -> Vec<Expr> {
    match value.ty() {
        SqlType::Array(_) => leaves(&value.at(0)),
        SqlType::Map(..) => leaves(&map_entries(value)),
        SqlType::Struct(fields) => {
            (0..fields.len()).flat_map(|i| leaves(&value.field(i))).collect()
        }
        _ => vec![value.clone()],
    }
}
