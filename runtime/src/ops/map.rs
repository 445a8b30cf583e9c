//! `HashMap` and `BTreeMap`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::general::{AreAlike, Converts};
use super::iter::{Lazy, Pass, array, contains, last_wins};
use super::lookup;
use crate::check::{grant, methods, requirement};
use crate::codec::NotOption;
use crate::expr::Expr;
use crate::program::Context;
use crate::sql;
use crate::types::{SqlType, Type};
use crate::value::{FEW, Value, map_entries, map_from_entries};

requirement! {
    /// A type that the engine's maps take as a key.
    MapKey as IsMapKey:
    "a map that the engine builds cannot have keys of type `{Self}`",
    "its keys are never NULL",
    "replace `None` with a value of its own, or keep a `Vec` of pairs",
}
grant!(MapKey: @[K: NotOption] K);

grant!(Converts<_>: @[T] (Vec<T>, HashSet<T>), @[T] (Vec<T>, BTreeSet<T>));
grant!(Converts<_>: @[K: MapKey, V] (Vec<(K, V)>, HashMap<K, V>), @[K: MapKey, V] (Vec<(K, V)>, BTreeMap<K, V>));

methods! {
    impl[K, V] HashMap<K, V> | BTreeMap<K, V> {
        "new" | "with_capacity" => |call| call.scalar(Expr::zero(&call.output.narrowest()));
        "len" => |_, map| Value::usize(size(&map));
        "is_empty" => |_, map| Value::bool(size(&map).equals(0));
        "contains_key" [Q](Self, Q) where AreAlike<(K, Q)> => |_, map, key| Value::bool(has(&map, &key));
        "get" [Q](Self, Q) where AreAlike<(K, Q)> => |call, map, key| get(call, &map, &key);
        "[]" [Q](Self, Q) where AreAlike<(K, Q)> => |call, map, key| {
            let (present, value) = get(call, &map, &key).option();
            value.with_faults(&call.panic_if(&present.not(), "no entry found for key"))
        };
        "insert" as Mutates where IsMapKey<K> => |call, map, key, value| {
            let entry = Value::from_fields(&map.ty().inner(), vec![key.clone(), value]);
            let added = call.array(&[entry], &map.ty().inner());
            let entries = array::joined(call, &[map_entries(&map.expr()), added]);
            call.receiver = Some(Value::Scalar(map.ty(), last_wins(&entries, &map.ty())));
            get(call, &map, &key)
        };
        "remove" [Q](Self, Q) as Mutates where (AreAlike<(K, Q)>, IsMapKey<K>) => |call, map, key| {
            let pass = entries(&map);
            let differs = pass.item.pair()[0].equals(&key).not();
            call.receiver = Some(Value::Scalar(map.ty(), map_from_entries(&pass.keep(&differs).survivors())));
            get(call, &map, &key)
        };
    }
    impl[K, V] HashMap<K, V> {
        "iter" | "into_iter" => |_, map| Lazy::unordered(&map).into();
        "keys" | "into_keys" => |_, map| column(&map, KEY);
        "values" | "into_values" => |_, map| column(&map, VALUE);
    }
    impl[K, V] BTreeMap<K, V> {
        "iter" | "into_iter" | "for" => |_, map| Lazy::of(&map).into();
        "keys" | "into_keys" => |call, map| sorted_column(&map, KEY, call.output.inner());
        "values" | "into_values" => |call, map| sorted_column(&map, VALUE, call.output.inner());
        "first_key_value" => |call, map| call.pass(&map).first(call);
        "last_key_value" => |call, map| call.pass(&Lazy::of(&map).rev().into()).first(call);
    }
}

const KEY: usize = 0;
const VALUE: usize = 1;

fn entries(map: &Value) -> Pass {
    Pass::over(&map_entries(&map.expr()), &map.ty().inner())
}

fn size(map: &Value) -> Expr {
    let map = map.expr();
    if let Some([keys, _]) = crate::value::halves(&map) {
        keys.count().with_faults(map.faults())
    } else if map.arguments_of("map_from_entries").is_some() {
        map_entries(&map).count()
    } else {
        map.count()
    }
}

/// The keys or the values, as a list in the stored order.
fn column(map: &Value, half: usize) -> Value {
    let (pass, entries) = (entries(map), map_entries(&map.expr()));
    let part = &pass.item.pair()[half];
    let array = match entries.arguments_of("array") {
        Some(listed) => {
            let parts = listed.iter().map(|entry| entry.field(half));
            Expr::array(parts, part.pack().ty().clone()).with_faults(entries.faults())
        }
        None => pass.each(part.pack()),
    };
    Value::list(part.ty(), array)
}

fn sorted_column(map: &Value, half: usize, item: Type) -> Value {
    let pick = move |_: &mut Context, pass: Pass| {
        let part = pass.item.pair()[half].clone();
        pass.yielding(part)
    };
    Lazy::of(map).then(item, pick).into()
}

/// The key as the engine's own look-ups take it, if they compare it as Rust does.
fn plain_key(map: &Value, key: &Value) -> Option<Expr> {
    let (packed, SqlType::Map(stored, _)) = (key.pack(), map.expr().ty().clone()) else {
        return None;
    };
    (array::is_plain(&key.ty()) && *packed.ty() == *stored && !packed.is_above()).then_some(packed)
}

fn is_listed(map: &Value) -> bool {
    map_entries(&map.expr()).arguments_of("array").is_some()
}

fn has(map: &Value, key: &Value) -> Expr {
    match plain_key(map, key).filter(|_| !is_listed(map)) {
        Some(key) => sql!(map_contains_key(map.expr(), key) -> SqlType::Boolean),
        None => contains(&column(map, KEY), key),
    }
}

fn get(context: &mut Context, map: &Value, key: &Value) -> Value {
    if let Some(found) = lookup::get(map, key) {
        return found;
    }
    let pass = entries(map);
    let [own, value] = pass.item.pair();
    let all = map_entries(&map.expr());
    let packed = match (all.arguments_of("array"), plain_key(map, key)) {
        (Some(listed), _) if listed.len() <= FEW => {
            let arms = listed.iter().map(|entry| {
                let [own, value] = Value::unpack(&map.ty().inner(), entry).pair();
                (key.equals(&own), value)
            });
            let found = context.case(arms.collect(), Value::garbage(&value.ty()));
            return found.some_if(has(map, key));
        }
        (Some(_), Some(key)) => {
            column(map, VALUE).expr().at(array::place(&column(map, KEY).expr(), key).minus(1))
        }
        (None, Some(key)) => sql!(try_element_at(map.expr(), key) -> value.pack().ty().clone()),
        (_, None) => return pass.keep(&own.equals(key)).yielding(value).first(context),
    };
    let present = if value.ty().is_nullable() { has(map, key) } else { packed.is_not_null() };
    Value::unpack(&value.ty(), &packed).some_if(present)
}

/// `From` of a list, for a set or a map of type `ty`.
pub(super) fn from_list(context: &mut Context, list: &Value, ty: &Type) -> Value {
    let all = array::of(list);
    let is_constant = |packed: &Expr| packed.as_literal().is_some();
    // Keep constants as a written-out array, so that a lookup in them can be pushed down.
    let listed = all.arguments_of("array").filter(|elements| match ty {
        Type::Set(_) => array::is_plain(&ty.inner()) && elements.iter().all(is_constant),
        _ => elements.iter().all(|pair| {
            is_constant(&pair.field(KEY))
                && !matches!(pair.field(KEY).ty(), SqlType::Float | SqlType::Double)
        }),
    });
    let mut seen = HashSet::new();
    let pair = list.ty().inner();
    let entry =
        |packed: &Expr| Value::from_fields(&ty.inner(), Value::unpack(&pair, packed).pair().into());
    let collection = match (ty, listed) {
        (Type::Set(_), Some(listed)) => Expr::array(
            listed.iter().filter(|element| seen.insert(element.id())).cloned(),
            all.ty().element(),
        ),
        (Type::Set(_), None) => {
            super::set::from_array(&Value::Scalar(ty.clone(), all.clone())).expr()
        }
        (_, Some(listed)) => {
            let latest: Vec<_> = listed
                .iter()
                .rev()
                .filter(|pair| seen.insert(pair.field(KEY).id()))
                .map(entry)
                .collect();
            map_from_entries(&context.array(&latest, &ty.inner()))
        }
        (_, None) => last_wins(&all.transform(|pair| entry(pair).pack()), ty),
    };
    Value::Scalar(ty.clone(), collection.with_faults(all.faults()))
}
