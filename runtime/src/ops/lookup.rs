//! Look-ups in large captured maps, sets and lists, which the plan turns into joins.

use super::iter::array;
use crate::expr::{Expr, Kind};
use crate::types::{SqlType, Type};
use crate::value::{FEW, Value, halves};

/// Up to this many plain values become an `IN` list, which a scan can use too.
const LISTED: usize = 10_000;

/// `get`, if the map is large and the engines can join by its keys.
pub(super) fn get(map: &Value, key: &Value) -> Option<Value> {
    let (Type::Map(_, ty), map) = (map.ty(), map.expr()) else { return None };
    let [keys, values] = halves(&map)?;
    let (keys, key) = comparable(keys, key)?;
    if matches!(Value::garbage(&ty), Value::Scalar(..)) {
        let value = key.look_up(&keys, values).with_faults(map.faults());
        return Some(Value::Scalar((*ty).clone(), value).some_unless_null());
    }
    // Look up each part of the value separately, so that only the parts in use are sent.
    let parts = values.children().iter().map(|value| Value::unpack(&ty, uncast(value)).exprs());
    let (parts, mut places) = (Vec::from_iter(parts), 0..);
    let mut fits = true;
    let value = Value::garbage(&ty).map_exprs(&mut |_| {
        let place = places.next().unwrap_or_default();
        let ty = SqlType::common(parts.iter().map(|parts| parts[place].ty()));
        fits &= parts.iter().all(|parts| ty.holds(parts[place].ty()));
        let column = parts.iter().map(|parts| parts[place].cast(ty.clone()));
        key.look_up(&keys, &Expr::array(column, ty.clone()))
    });
    fits.then(|| value.some_if(is_among(&keys, &key)).with_faults(map.faults()))
}

/// `contains`, if the items are too many for an `IN` list, or have parts.
pub(super) fn contains(items: &Value, wanted: &Value) -> Option<Expr> {
    let Value::Scalar(_, items) = items else { return None };
    let most = if matches!(wanted, Value::Scalar(..)) { LISTED } else { FEW };
    items.arguments_of("array").filter(|all| all.len() > most && items.reads_no_column())?;
    let (keys, key) = comparable(items, wanted).filter(|_| items.variables().is_empty())?;
    Some(is_among(&keys, &key).with_faults(items.faults()))
}

fn is_among(keys: &Expr, key: &Expr) -> Expr {
    let marks = vec![Expr::from(true); keys.children().len()];
    key.look_up(keys, &Expr::array(marks, SqlType::Boolean)).is_not_null()
}

/// The packed `keys` and the key in a form without NULL, in which the engine's `=` is Rust's.
fn comparable(keys: &Expr, key: &Value) -> Option<(Expr, Expr)> {
    let ty = key.ty();
    let is_unfit = |part: &Type| match part {
        Type::Struct(_) | Type::Option(_) | Type::Enum(_) => part.marker().is_some(),
        other => !array::is_plain(other) && *other != Type::Bool,
    };
    if ty.contains(&is_unfit) || key.exprs().iter().any(Expr::is_above) {
        return None;
    }
    let own = key.ordinal();
    let keys = match key {
        Value::Scalar(..) => keys.clone(),
        _ => {
            let each = keys.children().iter().map(|packed| Value::unpack(&ty, packed).ordinal());
            Expr::array(each, own.ty().clone())
        }
    };
    keys.children().iter().all(|known| known.ty() == own.ty()).then_some((keys, own))
}

/// Strips the cast that widened a constant's decimals to the common type of its array.
fn uncast(constant: &Expr) -> &Expr {
    match (constant.kind(), constant.children()) {
        (Kind::Cast, [inner]) => inner,
        _ => constant,
    }
}
