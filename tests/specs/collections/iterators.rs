use std::cmp::Reverse;

use colure::prelude::*;
use colure_tests::edges::{Pair, pairs, pairs_of};
use colure_tests::specs;

use super::{Ints, Order, ints, orders};

type Options = Pair<Vec<Option<i32>>, bool>;
type Floats = Pair<Vec<f64>, bool>;

specs! {
    adaptors(ints()) {
        |r: &Ints| {
            (
                r.a.iter().map(|x| x / 2).filter(|x| *x > 0).collect::<Vec<_>>(),
                r.a.iter().filter_map(|x| (*x > 1).then(|| 100 / x)).collect::<Vec<_>>(),
            )
        };
        |r: &Ints| {
            (
                r.a.iter().copied().skip(r.b).collect::<Vec<_>>(),
                r.a.iter().cloned().take(r.b).collect::<Vec<_>>(),
                r.a.clone().into_iter().rev().skip(1).take(2).collect::<Vec<_>>(),
            )
        };
        |r: &Ints| {
            r.a.iter()
                .copied()
                .filter(|x| *x != 2)
                .enumerate()
                .filter(|(i, _)| i % 2 == 0)
                .collect::<Vec<_>>()
        };
        |r: &Ints| {
            r.a.iter()
                .copied()
                .zip(r.a.iter().copied().skip(1))
                .chain([(1, 2)])
                .enumerate()
                .collect::<Vec<_>>()
        };
        |r: &Ints| {
            (
                r.a.iter().copied().take_while(|x| *x != 0).collect::<Vec<_>>(),
                r.a.iter().copied().skip_while(|x| *x != 0).collect::<Vec<_>>(),
                r.a.iter().map_while(|x| (*x > 0).then_some(*x)).collect::<Vec<_>>(),
            )
        };
        |r: &Ints| r.a.iter().flat_map(|x| [*x, 0]).chain(r.a.first().copied()).collect::<Vec<_>>();
        |r: &Ints| {
            (
                r.a.iter().copied().partition::<Vec<_>, _>(|x| *x > 2),
                r.a.iter().map(|x| (*x, *x > 0)).unzip::<_, _, Vec<_>, Vec<_>>(),
            )
        };
        #[Panics] |r: &Ints| r.a.iter().copied().step_by(r.b).collect::<Vec<_>>();
    }
    searches(ints()) {
        |r: &Ints| r.a.iter().any(|x| *x > 4);
        |r: &Ints| {
            (
                r.a.iter().all(|x| *x > 0),
                r.a.iter().find(|x| **x > 2).copied(),
                r.a.iter().rfind(|x| **x > 2).copied(),
                r.a.iter().find_map(|x| (*x > 2).then(|| x / 2)),
            )
        };
        |r: &Ints| {
            (
                r.a.iter().position(|x| *x == 2),
                r.a.iter().rposition(|x| *x == 2),
                r.a.iter().filter(|x| **x > 0).position(|x| *x > 4),
            )
        };
        |r: &Ints| {
            (
                r.a.iter().next().copied(),
                r.a.iter().next_back().copied(),
                r.a.iter().last().copied(),
                r.a.iter().nth(r.b).copied(),
                r.a.iter().filter(|x| **x > 0).count(),
            )
        };
        |r: &Ints| {
            let mut it = r.a.iter().copied().filter(|x| *x != 7).peekable();
            (it.peek().copied(), it.next(), it.next_back(), it.nth(1), it.count())
        };
        |r: &Ints| {
            let mut it = r.a.iter().map(|x| x / 2);
            if r.b == 1 {
                it.next();
            }
            it.collect::<Vec<_>>()
        };
    }
    only_items_that_rust_reaches_can_fail(ints()) {
        #[Panics] |r: &Ints| r.a.iter().map(|x| 60 / x + x).collect::<Vec<_>>();
        #[Panics] |r: &Ints| r.a.iter().map(|x| 60 / x).take(r.b).collect::<Vec<_>>();
        #[Panics] |r: &Ints| r.a.iter().filter(|x| 60 / **x > 0).take(1).count();
        #[Panics] |r: &Ints| r.a.iter().map(|x| 60 / x).nth(r.b);
        #[Panics] |r: &Ints| r.a.iter().map(|x| 60 / x).skip(1).next_back();
        #[Panics] |r: &Ints| r.a.iter().map(|x| 60 / x).rev().next();
        #[Panics] |r: &Ints| r.a.iter().any(|x| 60 / x > 0);
        #[Panics] |r: &Ints| r.a.iter().position(|x| 60 / x > 15);
        #[Panics] |r: &Ints| r.a.iter().take_while(|x| 60 / **x < 20).count();
        #[Panics] |r: &Ints| r.a.iter().skip_while(|x| 60 / **x < 20).count();
        #[Panics] |r: &Ints| [1].iter().zip(r.a.iter().map(|x| 60 / x)).map(|(a, b)| a + b).last();
        #[Panics]
        |r: &Ints| {
            r.a.iter().copied().chain(r.a.iter().map(|x| 60 / x)).take(4).collect::<Vec<_>>()
        };
        #[Panics]
        |r: &Ints| {
            r.a.iter().flat_map(|x| r.a.iter().map(move |y| x / y)).take(r.b).collect::<Vec<_>>()
        };
        #[Panics] |r: &Ints| r.a.iter().flat_map(|x| [60 / x, 1]).take(r.b).collect::<Vec<_>>();
        #[Panics]
        |r: &Ints| r.a.iter().map(|x| (*x != 3).then(|| 60 / x)).collect::<Option<Vec<_>>>();
        |r: &Ints| if r.a.contains(&0) { 0 } else { r.a.iter().map(|x| 60 / x).count() };
    }
    totals(ints()) {
        #[Panics] |r: &Ints| r.a.iter().sum::<i32>();
        #[Panics] |r: &Ints| r.a.iter().product::<i32>();
        #[Panics] |r: &Ints| r.a.iter().copied().reduce(|a, b| a - b);
        |r: &Ints| {
            (
                r.a.iter().map(|x| i64::from(*x)).sum::<i64>(),
                r.a.iter().min().copied(),
                r.a.iter().max().copied(),
            )
        };
        |r: &Ints| {
            r.a.iter()
                .enumerate()
                .fold((0, Some(0)), |(n, _), (i, x)| (n + i, (*x > 0).then_some(*x)))
        };
        |r: &Ints| {
            (
                r.a.iter().copied().enumerate().min_by_key(|(_, x)| *x),
                r.a.iter().copied().enumerate().max_by_key(|(_, x)| Reverse(*x)),
            )
        };
        |r: &Ints| {
            (
                r.a.iter().copied().enumerate().min_by(|a, b| a.1.cmp(&b.1)),
                r.a.iter().copied().enumerate().max_by(|a, b| a.1.cmp(&b.1)),
            )
        };
    }
    of_floats(pairs::<Vec<f64>, bool>()) {
        |r: &Floats| {
            (
                r.a.iter().sum::<f64>(),
                1.0 / r.a.iter().sum::<f64>(),
                r.a.iter().product::<f64>(),
                r.a.iter().copied().fold(f64::NAN, f64::max),
                r.a.iter().copied().reduce(f64::min),
            )
        };
        |r: &Floats| {
            (r.a.contains(&f64::NAN), r.a.contains(&0.0), r.a.is_sorted(), r.a.starts_with(&r.a))
        };
    }
    of_options(pairs::<Vec<Option<i32>>, bool>()) {
        |r: &Options| {
            (
                r.a.iter().flatten().copied().collect::<Vec<_>>(),
                r.a.iter().copied().collect::<Option<Vec<_>>>(),
                r.a.contains(&None),
                r.a.contains(&Some(5)),
            )
        };
        |r: &Options| {
            (
                r.a.iter().min() == Some(&None),
                r.a.iter().max().copied().flatten(),
                r.a.first().is_some(),
                r.a.iter().any(|x| x.iter().count() == 0),
                r.b.then_some(1).into_iter().sum::<i32>(),
            )
        };
        |r: &Options| { let mut all = r.a.clone(); all.push(None); all.sort(); all.dedup(); all };
    }
    of_structs(orders()) {
        |r: &Order| {
            r.items
                .iter()
                .enumerate()
                .filter(|(_, it)| it.qty > 0)
                .map(|(n, it)| (r.id, n as i32 + 1, it.sku.clone(), it.price * f64::from(it.qty)))
                .collect::<Vec<_>>()
        };
        |r: &Order| {
            (
                r.items.iter().find(|it| it.qty > 2).cloned(),
                r.items.iter().max_by_key(|it| it.qty).cloned(),
                r.items.iter().filter_map(|it| it.note.clone()).collect::<String>(),
            )
        };
        |r: &Order| {
            (
                r.items.iter().map(|it| it.cost * Decimal::from(it.qty)).sum::<Decimal>(),
                r.items.iter().map(|it| it.cost).max(),
            )
        };
        |r: &Order| {
            r.items.iter().map(|it| it.cost).filter(|cost| *cost < dec!(99)).product::<Decimal>()
        };
        #[Unheld]
        |r: &Order| r.items.iter().map(|it| it.cost).chain([dec!(12345.67)]).product::<Decimal>();
        |r: &Order| {
            (
                r.items.iter().flat_map(|it| &it.sizes).copied().collect::<Vec<_>>(),
                r.items.iter().filter(|it| it.sizes.iter().any(|size| *size > r.id)).count(),
            )
        };
        |r: &Order| {
            (
                r.tags.iter().min().cloned(),
                r.tags.iter().fold(String::new(), |all, tag| all + tag),
                r.tags
                    .iter()
                    .zip(&r.items)
                    .map(|(tag, it)| (tag.clone(), it.qty))
                    .collect::<Vec<_>>(),
            )
        };
        #[Panics]
        |r: &Order| r.items.iter().map(|it| it.sizes.iter().sum::<i64>()).collect::<Vec<_>>();
    }
    of_results(ints()) {
        |r: &Ints| {
            (
                r.a.iter()
                    .map(|x| if *x > 0 { Ok(*x) } else { Err(*x) })
                    .collect::<Result<Vec<_>, _>>()
                    .ok(),
                r.a.iter().flat_map(|x| if *x > 2 { Ok(*x) } else { Err(0) }).collect::<Vec<_>>(),
            )
        };
        |r: &Ints| {
            r.a.iter()
                .map(|x| if *x > 0 { Ok(*x) } else { Err(*x) })
                .collect::<Result<Vec<_>, _>>()
                .err()
        };
    }
    ranges(pairs_of(&[i64::MIN, -2, 0, 3, 7], &[i64::MIN, -3, 0, 3, 4])) {
        |r: &Pair<i64>| (0..r.b).map(|x| x * x).sum::<i64>();
        |r: &Pair<i64>| if r.a < -5 { vec![] } else { (r.a..=r.b).rev().step_by(2).collect() };
        |r: &Pair<i64>| {
            ((1..=3).any(|x| x == r.a), (254..=255u8).collect::<Vec<_>>(), (r.a..r.a).count())
        };
        #[Unheld] |r: &Pair<i64>| (r.a..r.b).take(2).collect::<Vec<_>>();
    }
    shared_lets_inside_a_list_closure(pairs_of(&[vec![], vec![1i64, -7, 90]], &[true])) {
        |r: &Pair<Vec<i64>, bool>| {
            r.a.iter()
                .map(|x| {
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    let x = x / 2 + x % 7;
                    x
                })
                .collect::<Vec<_>>()
        };
    }
}
