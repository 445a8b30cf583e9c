//! Stable sorting.

use super::comparator::{self, Keys};
use super::{End, Lazy, Pass, array, fold};
use crate::expr::Expr;
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::{SortColumn, Value};

/// Sorts the items by `key`, keeping the order of those with equal keys. The caller accounts for
/// the elements' faults.
pub fn by(pass: &Pass, key: &Value) -> Pass {
    let (ty, item) = (pass.item.ty(), pass.item.pack());
    if array::is_plain(&ty) && array::is_plain(&key.ty()) && key.pack().id() == item.id() {
        let items = pass.items();
        return Pass::over(&sql!(sort_array(&items) -> items.ty().clone()), &ty);
    }
    by_keys(pass, &key.sort_keys())
}

fn by_keys(pass: &Pass, keys: &[SortColumn]) -> Pass {
    let (mut pass, ty, item) = (pass.clone(), pass.item.ty(), pass.item.pack());
    let row = |key: Expr, place: Expr, item: Expr| {
        Expr::structure([("k", key), ("i", place), ("v", item)])
    };
    // Spark's `sort_array` rejects structs that hold a map, even if the map is never compared, so
    // those need a comparator.
    let sorted = if ty.contains(&|ty| matches!(ty, Type::Map(..))) {
        let index = pass.index();
        let rows = pass.gather(row(SortColumn::ordinal(keys), index, item));
        sql!(array_sort(&rows, comparator(&rows.ty().element(), keys)) -> rows.ty().clone())
    } else {
        // `sort_array` has one direction for all fields. So each run of keys with the same
        // direction gets its own stable sort, least significant first. The item is wrapped in the
        // keys of the later sorts, and each sort unwraps one layer.
        let mut runs = Vec::from_iter(keys.chunk_by(|a, b| a.descending == b.descending));
        let last = runs.pop().unwrap_or_default();
        let wrap = |item, run: &&[SortColumn]| {
            Expr::structure([("k", SortColumn::ordinal(run)), ("v", item)])
        };
        let sort = |mut pass: Pass, run: &[SortColumn], key: Expr, item: Expr| {
            let descends = run.first().is_some_and(|key| key.descending);
            let place = if descends { Expr::from(0).minus(pass.index()) } else { pass.index() };
            let rows = pass.gather(row(key, place, item));
            let rows = sql!(sort_array(&rows) -> rows.ty().clone());
            if descends { array::reversed(&rows) } else { rows }
        };
        let rows = sort(pass, last, SortColumn::ordinal(last), runs.iter().fold(item, wrap));
        runs.iter().rev().fold(rows, |rows, run| {
            let pass = Pass::over(&rows, &Type::Transient("sorted row"));
            let wrapped = pass.element.field(2);
            sort(pass, run, wrapped.field(0), wrapped.field(1))
        })
    };
    let pass = Pass::over(&sorted, &Type::Transient("sorted row"));
    let item = Value::unpack(&ty, &pass.element.field(2));
    pass.yielding(item)
}

/// The comparator for `array_sort`. It must be a total order even on garbage values, or the engines
/// raise an error.
fn comparator(row: &SqlType, keys: &[SortColumn]) -> Expr {
    let (a, b) = (Expr::variable(row.clone()), Expr::variable(row.clone()));
    // `Value::ordinal` makes two fields of each sort key, and both take the key's direction.
    let signs = keys.iter().flat_map(|key| [if key.descending { -1 } else { 1 }; 2]);
    let parts = signs
        .enumerate()
        .map(|(part, sign)| (a.field(0).field(part), b.field(0).field(part), sign));
    let arms = parts.chain([(a.field(1), b.field(1), 1)]).flat_map(|(a, b, sign)| {
        [(a.below(&b), Expr::from(-sign)), (a.above(&b), Expr::from(sign))]
    });
    Expr::lambda(&[&a, &b], Expr::case(arms, 0.into()))
}

/// The list in the order of a comparing closure.
pub fn with(context: &mut Context, list: &Value, order: &Value) -> Value {
    let Some(Keys { pass, keys, is_odd }) = comparator::keys(context, list, order) else {
        return by_insertion(context, list, order);
    };
    let quick = Value::Scalar(list.ty(), by_keys(&pass, &keys).items());
    let has_odd = pass.exists(is_odd).is_true();
    if has_odd.as_bool() == Some(false) {
        return quick.with_faults(has_odd.faults());
    }
    let all = array::of(list);
    let odd = Value::Scalar(list.ty(), has_odd.select(&all, Expr::zero(all.ty())));
    let exact = by_insertion(context, &odd, order);
    context.select(&has_odd, exact, quick)
}

/// An insertion sort, for comparators that may not be a total order, on which the engines' sort
/// raises an error. It inserts from the back as Rust does in a short slice, so it also hits the
/// same panics.
fn by_insertion(context: &mut Context, list: &Value, order: &Value) -> Value {
    let (ty, all) = (list.ty().inner(), array::of(list));
    let empty = Value::list(ty.clone(), Expr::zero(all.ty()));
    let insert = |cx: &mut Context, sorted: Vec<Value>, new: Value| {
        let mut pass = Lazy::of(&sorted[0]).enumerate().rev().open(cx, End::Front);
        let is_less = pass.run(cx, |cx, numbered| {
            let [_, old] = numbered.pair();
            Value::bool(cx.apply(order, [new.clone(), old]).expr().equals("Less"))
        });
        let [number, _] = pass.item.pair();
        let (found, before) = pass.keep(&is_less.expr().not()).yielding(number).first(cx).option();
        let (place, sorted) = (found.select(before.expr().plus(1), 0), sorted[0].expr());
        let parts =
            [array::take(&sorted, &place), cx.array(&[new], &ty), array::skip(&sorted, &place)];
        vec![Value::list(ty.clone(), array::joined(cx, &parts))]
    };
    fold(context, Pass::of(list), vec![empty], |_| false.into(), insert).remove(0)
}
