//! Methods whose name another type's method has too, with a translation of its own.
#![allow(for_loops_over_fallibles, reason = "a loop over an `Option` is under test")]

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use colure_tests::{pipeline, specs};

fn lists() -> Vec<Vec<i32>> {
    vec![vec![], vec![2], vec![1, 1, 3, 0, 0, 1], vec![3, 4, 9]]
}

specs! {
    of_sets(lists()) {
        |v: &Vec<i32>| {
            let (mut own, fixed) = (HashSet::with_capacity(2), HashSet::from([1, 7]));
            own.extend(v.clone());
            (
                own.union(&fixed).sum::<i32>(),
                own.iter().flat_map(|x| [*x, 1]).chain(fixed.clone()).count(),
                own.into_iter().map(|x| x.checked_rem(x - 1)).flatten().max(),
            )
        };
        |v: &Vec<i32>| {
            let (own, fixed) = (BTreeSet::from_iter(v.clone()), BTreeSet::from([1, 3]));
            let mut digits = 0;
            for x in &own {
                digits = digits * 10 + x;
            }
            (
                digits,
                own.intersection(&fixed).copied().collect::<Vec<_>>(),
                own.difference(&fixed).next().copied(),
            )
        };
    }
    of_maps(lists()) {
        |v: &Vec<i32>| {
            let mut own = HashMap::with_capacity(2);
            own.insert(v.len(), 4);
            own.insert(1, 5);
            (own.clone().into_values().sum::<i32>(), own.into_iter().min())
        };
        |v: &Vec<i32>| {
            let own: BTreeMap<_, _> = v.iter().map(|x| (-x, *x)).collect();
            (own.iter().map(|(_, x)| *x).collect::<Vec<_>>(), own.into_keys().into_iter().next())
        };
    }
    of_other_types(lists()) {
        |v: &Vec<i32>| {
            let mut last = -1;
            for x in v.last() {
                last = *x;
            }
            (last, last.partial_cmp(&2).map(|order| order.then(v.len().cmp(&0)).is_gt()))
        };
        |v: &Vec<i32>| {
            let text = v.len().to_string();
            let lent: &str = text.as_ref();
            let own = v.first().map(|_| lent.to_string()).ok_or(0);
            own.as_deref().map(str::len).ok()
        };
    }
}

#[test]
fn of_groups() {
    pipeline!(
        Rows,
        [rows = [1, 2, 4, 7]],
        rows.group_by(|n| n % 2).map_groups(|_, rows| {
            let (mut all, large) =
                (rows.to_vec(), rows.into_iter().filter(|n| **n > 1).into_iter());
            all.sort();
            let above = |floor: i32| large.clone().filter(|n| **n > floor).count();
            let least = all.first().map(|_| large.clone().min().copied().unwrap_or(0));
            (all, rows.contains(&7), above(3), least)
        })
    );
}
