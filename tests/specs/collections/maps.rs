use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use colure::prelude::*;
use colure_tests::specs;

use super::{Ints, Order, ints, orders};

#[derive(Row, Debug, Clone, PartialEq)]
struct Stock {
    key: String,
    hashed: HashMap<String, i32>,
    sorted: BTreeMap<String, Option<i32>>,
    labels: HashSet<String>,
    codes: BTreeSet<i32>,
}

fn stocks() -> Vec<Stock> {
    let lists: [&[(&str, i32)]; 3] = [&[], &[("a", 0)], &[("é", -4), ("b", 2), ("", 9), ("a", 2)]];
    let stock = |key: &str, entries: &[(&str, i32)]| Stock {
        key: key.into(),
        hashed: entries.iter().map(|(k, v)| (k.to_string(), *v)).collect(),
        sorted: entries.iter().map(|(k, v)| (k.to_string(), (*v > 0).then_some(*v))).collect(),
        labels: entries.iter().map(|(k, _)| k.to_string()).collect(),
        codes: entries.iter().map(|(_, v)| *v).collect(),
    };
    lists.iter().flat_map(|entries| ["a", "", "z"].map(|key| stock(key, entries))).collect()
}

specs! {
    of_maps(stocks()) {
        |r: &Stock| {
            (
                r.hashed.len(),
                r.hashed.is_empty(),
                r.hashed.get(&r.key).copied(),
                r.hashed.get("a").copied(),
                r.sorted.contains_key(&r.key),
                r.sorted.get(&r.key) == Some(&None),
            )
        };
        |r: &Stock| r.hashed.contains_key("b");
        #[Panics] |r: &Stock| r.hashed[&r.key];
        |r: &Stock| {
            (
                r.hashed.values().sum::<i32>(),
                r.hashed.keys().max().cloned(),
                r.hashed.iter().filter(|(k, v)| **v > 0 && **k != r.key).count(),
                r.hashed.clone().into_keys().collect::<BTreeSet<_>>(),
            )
        };
        |r: &Stock| {
            (
                r.sorted.keys().cloned().collect::<Vec<_>>(),
                r.sorted.values().copied().collect::<Vec<_>>(),
                r.sorted.clone().into_iter().rev().collect::<Vec<_>>(),
                r.sorted.clone().into_values().flatten().next(),
            )
        };
        |r: &Stock| {
            (
                r.sorted.first_key_value().map(|(k, _)| k.clone()),
                r.sorted.last_key_value().map(|(k, _)| k.clone()),
            )
        };
        |r: &Stock| {
            let mut m = r.hashed.clone();
            (m.insert(r.key.clone(), 5), m.remove("b"), m)
        };
        |r: &Stock| {
            let mut m = BTreeMap::new();
            for (k, v) in &r.sorted {
                m.insert(v.unwrap_or(0), k.clone());
            }
            m
        };
        |r: &Stock| {
            (
                HashMap::from([("a", 1), ("b", 2), ("a", 3)]).get(r.key.as_str()).copied(),
                BTreeMap::from([(r.key.clone(), 1), ("a".to_string(), 2)]),
            )
        };
    }
    of_sets(stocks()) {
        |r: &Stock| {
            (
                r.labels.len(),
                r.labels.is_empty(),
                r.labels.contains(&r.key),
                r.codes.contains(&2),
                r.codes.iter().copied().collect::<Vec<_>>(),
                r.codes.first().copied(),
                r.codes.last().copied(),
            )
        };
        |r: &Stock| {
            let s = BTreeSet::from([2, 0, 2]);
            (
                r.codes.is_subset(&s),
                r.codes.is_superset(&s),
                r.codes.is_disjoint(&s),
                s.len(),
                r.codes.union(&s).copied().collect::<Vec<_>>(),
            )
        };
        |r: &Stock| {
            let s = HashSet::from([r.key.clone(), "a".into()]);
            (
                r.labels.intersection(&s).count(),
                r.labels.difference(&s).cloned().collect::<HashSet<_>>(),
                s.len(),
            )
        };
        |r: &Stock| {
            let mut s = r.labels.clone();
            s.extend(r.sorted.keys().cloned());
            (s.insert(r.key.clone()), s.remove("b"), s)
        };
    }
    collected(ints()) {
        |r: &Ints| {
            (
                r.a.iter().copied().collect::<BTreeSet<_>>(),
                r.a.iter().collect::<HashSet<_>>().len(),
                r.a.iter().enumerate().map(|(i, x)| (*x, i)).collect::<HashMap<_, _>>(),
            )
        };
        |r: &Ints| Vec::from_iter(BTreeSet::from_iter(r.a.iter().copied()));
        #[Panics] |r: &Ints| r.a.iter().map(|x| (60 / x, *x)).collect::<BTreeMap<_, _>>();
        |r: &Ints| {
            let mut seen = HashSet::new();
            for x in &r.a {
                if !seen.insert(*x) {
                    return Some(*x);
                }
            }
            None
        };
    }
    with_compound_keys(orders()) {
        |r: &Order| {
            r.items
                .iter()
                .map(|it| ((it.qty, it.note.clone()), it.cost))
                .collect::<BTreeMap<_, _>>()
                .into_iter()
                .collect::<Vec<_>>()
        };
        |r: &Order| {
            r.items
                .iter()
                .map(|it| (it.cost, it.sku.clone()))
                .collect::<HashMap<_, _>>()
                .get(&dec!(3))
                .cloned()
        };
        |r: &Order| {
            r.items
                .iter()
                .map(|it| (it.note.clone(), it.qty))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
        };
    }
}
