//! The `&mut` references that are followed, and folds that may stop.

use std::collections::BTreeMap;

use colure::prelude::*;
use colure_tests::specs;

fn lists() -> Vec<Vec<i32>> {
    vec![vec![], vec![2], vec![1, 1, 3, 0, 0, 1], vec![3, 4, 9], vec![2, 0, 2], vec![i32::MAX, 1]]
}

#[derive(Row, Debug, Clone, Default)]
struct Tally {
    seen: Vec<i32>,
    total: i32,
}

#[colure::function]
impl Tally {
    fn add(&mut self, number: i32) -> bool {
        if number == 0 {
            self.reset();
            return false;
        }
        self.seen.push(number);
        self.total += number;
        true
    }

    fn reset(&mut self) {
        *self = Self { total: -self.total, seen: Vec::new() };
    }
}

specs! {
    methods_that_change_their_receiver(lists()) {
        #[Panics]
        |v: &Vec<i32>| {
            let (mut tally, mut added) = (Tally::default(), 0);
            for x in v {
                if tally.add(*x) {
                    added += 1;
                }
            }
            (tally, added)
        };
        |v: &Vec<i32>| {
            let mut pair = (Tally::default(), 0);
            (v.len() > 1 && pair.0.add(7), pair.0)
        };
    }
    loops_over_references(lists()) {
        #[Panics]
        |v: &Vec<i32>| {
            let mut own = v.clone();
            for x in own.iter_mut() {
                if *x > 1 {
                    *x += 1;
                }
            }
            own
        };
        |v: &Vec<i32>| {
            let mut all = vec![Tally::default(); 2];
            for tally in &mut all {
                tally.add(v.len() as i32);
                tally.total *= 2;
            }
            all
        };
        #[Panics]
        |v: &Vec<i32>| {
            let mut seen = BTreeMap::new();
            for x in v {
                seen.entry(x % 2).and_modify(|n: &mut i32| *n += x).or_insert(*x);
            }
            seen
        };
    }
    folds_that_may_stop(lists()) {
        #[Panics]
        |v: &Vec<i32>| {
            v.iter()
                .scan(0, |total, x| {
                    *total += x;
                    if *x == 0 {
                        return None;
                    }
                    Some(*total)
                })
                .collect::<Vec<_>>()
        };
        // Rust never computes the item that would overflow or divide by zero.
        |v: &Vec<i32>| {
            v.iter()
                .map(|x| x + 0 / x)
                .scan(0, |total, x| {
                    *total += x;
                    Some(*total)
                })
                .next()
        };
        |v: &Vec<i32>| {
            (
                v.iter().try_fold(6, |rest: i32, x| rest.checked_div(*x)),
                v.iter().try_fold(0u8, |n, x| u8::try_from(*x).map(|x| n + x)).ok(),
            )
        };
        #[Unheld] |v: &Vec<i32>| v.partition_point(|x| *x < 4 && *x > 0);
    }
}
