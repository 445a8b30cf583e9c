//! Operations on whole arrays, none of which raises.

use crate::expr::{Expr, Faults};
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::{Value, bytes_as_array};

/// Longer than any array, and short enough that two add up within the engines' 32 bits.
pub const ENDLESS: i32 = (1 << 30) - 1;

/// The array that holds a list's or a set's elements.
pub fn of(list: &Value) -> Expr {
    bytes_as_array(&list.expr())
}

/// The number of a list's elements.
pub fn length(list: &Value) -> Expr {
    let list = list.expr();
    match list.ty() {
        SqlType::Binary => sql!(octet_length(list) -> SqlType::Int).within(0, i32::MAX.into()),
        _ => list.count(),
    }
}

/// A list's element, which is garbage outside the list.
pub fn element(list: &Value, position: impl Into<Expr>) -> Value {
    Value::unpack(&list.ty().inner(), &of(list).at(position))
}

/// Up to `length` elements from position `start`, clamped to the array.
pub fn slice(array: &Expr, start: impl Into<Expr>, length: impl Into<Expr>) -> Expr {
    if let Some(text) = array.text_of_chars() {
        return text.skip_chars(start).first_chars(length).chars();
    }
    let clamped = |count: Expr| {
        let limits = [(count.below(0), 0.into()), (count.above(ENDLESS), ENDLESS.into())];
        Expr::case(limits, count)
    };
    let (start, length) = (clamped(start.into()).plus(1), clamped(length.into()));
    sql!(slice(array, start.try_cast(SqlType::Int), length.try_cast(SqlType::Int)) -> array.ty().clone())
}

/// The first `count` elements.
pub fn take(array: &Expr, count: impl Into<Expr>) -> Expr {
    slice(array, 0, count)
}

/// All but the first `count` elements.
pub fn skip(array: &Expr, count: impl Into<Expr>) -> Expr {
    slice(array, count, ENDLESS)
}

/// The elements from last to first.
pub fn reversed(array: &Expr) -> Expr {
    if let Some(text) = array.text_of_chars() {
        return text.backwards().chars();
    }
    sql!(reverse(array) -> array.ty().clone())
}

/// The arrays in their common type.
pub fn alike(context: &mut Context, arrays: &[Expr]) -> Vec<Expr> {
    let ty = SqlType::common(arrays.iter().map(Expr::ty));
    arrays.iter().map(|array| context.conform(array, &ty)).collect()
}

/// The elements of each array in turn.
pub fn joined(context: &mut Context, arrays: &[Expr]) -> Expr {
    let is_empty = |array: &Expr| array.arguments_of("array").is_some_and(<[Expr]>::is_empty);
    let filled: Vec<_> = arrays.iter().filter(|array| !is_empty(array)).cloned().collect();
    let whole = match &alike(context, &filled)[..] {
        [] => arrays.first().cloned().unwrap_or_else(|| Expr::invalid("no arrays to join")),
        [only] => only.clone(),
        several => Expr::call("concat", several.iter().cloned(), several[0].ty().clone()),
    };
    whole.with_faults(&Faults::of(arrays))
}

/// For arrays of one length, a struct of their elements at each place. One array stays as it is.
#[cfg(feature = "regex")]
pub fn zipped(arrays: &[Expr]) -> Expr {
    use crate::types::SqlField;
    if let [only] = arrays {
        return only.clone();
    }
    let field = |(at, array): (usize, &Expr)| SqlField::new(&at.to_string(), array.ty().element());
    let ty = SqlType::array(SqlType::structure(arrays.iter().enumerate().map(field)));
    // The cast names the fields, which the engines would name after the arrays' columns.
    Expr::call("arrays_zip", arrays.iter().cloned(), ty).nullable()
}

/// The elements of an array's arrays.
pub fn flattened(arrays: &Expr) -> Expr {
    sql!(flatten(arrays) -> arrays.ty().element())
}

/// The first element that is not NULL, or NULL.
pub fn first_present(array: &Expr) -> Expr {
    array.keep(Expr::is_not_null).at(0)
}

/// The place, counted from 1, of the first element that is `wanted`, or 0.
pub fn place(array: &Expr, wanted: impl Into<Expr>) -> Expr {
    sql!(array_position(array, wanted.into()) -> SqlType::Long).within(0, ENDLESS.into())
}

/// The numbers from 0 up to `count`, which the caller has bounded.
pub fn positions(count: &Expr) -> Expr {
    // `sequence` includes its end, and counts down if the end is negative. So clamp the end to 0,
    // and drop the last element.
    let end = count.above(0).is_true().select(count.cast(SqlType::Long), 0);
    take(&sql!(sequence(0i64, &end) -> SqlType::array(SqlType::Long)), end)
}

/// Whether values of the type are never NULL, and the engines compare their columns as Rust does.
pub fn is_plain(ty: &Type) -> bool {
    matches!(ty, Type::Int(_) | Type::String | Type::Char | Type::Date)
}
