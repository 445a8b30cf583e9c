use colure::prelude::*;
use colure_tests::specs;

use super::{Ints, Order, ints, orders};

specs! {
    accumulators_and_exits(ints()) {
        #[Panics] |r: &Ints| { let mut total = 0; for x in &r.a { total += x; } total };
        |r: &Ints| {
            let (mut n, mut best) = (0, None);
            for (i, x) in r.a.iter().enumerate() {
                if *x < 0 {
                    continue;
                }
                n += i;
                if Some(*x) > best {
                    best = Some(*x);
                }
            }
            (n, best)
        };
        |r: &Ints| {
            let mut seen = Vec::new();
            for x in &r.a {
                if *x == 0 {
                    break;
                }
                seen.push(60 / x);
            }
            seen
        };
        |r: &Ints| { for x in &r.a { if *x > 4 { return *x; } if *x == 0 { return -1; } } -2 };
        |r: &Ints| { let mut total = 0; for i in 0..3 { total += *r.a.get(i)? / 4; } Some(total) };
        |r: &Ints| {
            let mut n = 0;
            'outer: for x in &r.a {
                for y in &r.a {
                    if x == y {
                        continue 'outer;
                    }
                    if *y == 7 {
                        break 'outer;
                    }
                    n += 1;
                }
            }
            n
        };
        |r: &Ints| {
            let mut found = false;
            for x in r.a.iter().map(|x| 60 / (i64::from(*x) - 5)) {
                if x != 0 {
                    found = true;
                    break;
                }
            }
            found
        };
        |r: &Ints| {
            let mut rest = r.a.iter();
            let mut last = None;
            for _ in 0..2 {
                last = rest.next().copied();
            }
            (last, rest.count())
        };
        #[Panics]
        |r: &Ints| {
            let mut rest = r.a.iter().map(|x| 60 / x);
            let mut first = None;
            for _ in 0..1 {
                first = rest.next();
            }
            first
        };
        #[Panics]
        |r: &Ints| {
            let mut rest = r.a.iter().map(|x| 60 / x);
            for _ in 0..1 {
                rest.next();
            }
            rest.next()
        };
        |r: &Ints| {
            let mut weighted = 0;
            for (x, place) in r.a.iter().zip(1..) {
                weighted += i64::from(*x) * place;
            }
            weighted
        };
        #[Panics] |r: &Ints| r.a.iter().zip(252u8..).map(|(_, n)| n).collect::<Vec<_>>();
        |r: &Ints| (1..).zip(&r.a).map(|(n, x)| format!("{n}. {x}")).collect::<Vec<_>>();
        #[Panics] |r: &Ints| { for x in &r.a { assert!(*x != 0, "a zero after {}", r.b); } r.b };
    }
    over_structs(orders()) {
        |r: &Order| {
            let mut total = Decimal::ZERO;
            let mut costs = vec![];
            for it in &r.items {
                total += it.cost * dec!(1.19);
                costs.push(it.cost);
            }
            (total, costs)
        };
        |r: &Order| {
            let mut text = String::new();
            for it in &r.items {
                for note in it.note.iter() {
                    text.push_str(note);
                }
                text.push(';');
            }
            text
        };
        |r: &Order| {
            for it in &r.items {
                if let Some(note) = &it.note {
                    return Some((note.clone(), it.cost));
                }
            }
            None
        };
    }
}
