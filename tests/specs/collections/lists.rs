use std::cmp::{Ordering, Reverse};

use colure_tests::edges::{Pair, pairs, pairs_of};
use colure_tests::specs;

use super::{Ints, Order, ints, orders};

type Limits = Pair<usize>;
type Bytes = Pair<Vec<u8>>;

specs! {
    reading(ints()) {
        |r: &Ints| {
            (
                r.a.len(),
                r.a.is_empty(),
                r.a.first().copied(),
                r.a.last().copied(),
                r.a.get(r.b).copied(),
                r.a.get(1).copied(),
                r.a.get(1..r.b).map(|part| part.to_vec()),
            )
        };
        |r: &Ints| {
            (
                r.a.split_first().map(|(x, rest)| (*x, rest.to_vec())),
                r.a.split_last().map(|(x, rest)| (*x, rest.to_vec())),
                r.a.is_sorted(),
                r.a[..].to_vec(),
            )
        };
        |r: &Ints| {
            (
                r.a.contains(&2),
                r.a.contains(&(r.b as i32)),
                r.a.starts_with(&[3, 0]),
                r.a.ends_with(&[0]),
                r.a.ends_with(&r.a),
                r.a.starts_with(&[]),
            )
        };
        |r: &Ints| {
            let view: &[i32] = r.a.as_ref();
            (
                Vec::from(view),
                [r.a.as_slice(), &[1]].concat(),
                r.a.clone().into_boxed_slice().into_vec(),
            )
        };
        #[Panics] |r: &Ints| r.a[r.b];
        #[Panics] |r: &Ints| r.a[1..].to_vec();
        #[Panics]
        |r: &Ints| {
            let (left, right) = r.a.split_at(r.b);
            (left.to_vec(), right.to_vec())
        };
        #[Panics] |r: &Ints| r.a.windows(r.b).map(|w| w.to_vec()).collect::<Vec<_>>();
        #[Panics]
        |r: &Ints| {
            (r.a.chunks(r.b).map(|w| w.to_vec()).collect::<Vec<_>>(), r.a.chunks_exact(r.b).count())
        };
        |r: &Ints| r.a.windows(2).all(|w| w[0] <= w[1]);
    }
    slicing(pairs_of(&[0, 1, 2, 3, 4, 1 << 40], &[0, 1, 2, 3, 4, i64::MAX as usize])) {
        #[Panics] |r: &Limits| [5, 6, 7][r.a..r.b].to_vec();
        #[Panics] |r: &Limits| [5, 6, 7][r.a..=r.b].to_vec();
        #[Panics] |r: &Limits| ([5, 6, 7][..r.a].to_vec(), [5, 6, 7][..=r.b].to_vec());
    }
    changing(ints()) {
        |r: &Ints| {
            let mut v = Vec::with_capacity(2);
            v.push(1);
            v.extend(r.a.iter().filter(|x| **x > 0));
            v.extend_from_slice(&r.a);
            v.reverse();
            v
        };
        |r: &Ints| {
            let mut v = r.a.clone();
            let last = v.pop();
            v.truncate(r.b);
            if r.b == 3 {
                v.clear();
            }
            (last, v)
        };
        |r: &Ints| {
            let mut v = r.a.clone();
            v.retain(|x| *x != 7);
            v.dedup();
            let mut w = v.clone();
            w.sort_unstable();
            w.dedup_by_key(|x| *x / 3);
            (v, w)
        };
        #[Panics] |r: &Ints| { let mut v = r.a.clone(); v.insert(r.b, 9); v };
        #[Panics] |r: &Ints| { let mut v = r.a.clone(); (v.remove(r.b), v) };
        #[Panics] |r: &Ints| { let mut v = r.a.clone(); v.sort_by_key(|x| 60 / x); v };
    }
    sorting(orders()) {
        |r: &Order| {
            let mut tags = r.tags.clone();
            tags.sort();
            tags.dedup();
            (
                tags.join(", "),
                tags.concat(),
                tags.join(&r.id.to_string()),
                tags.contains(&"a".to_string()),
            )
        };
        |r: &Order| { let mut v = r.items.clone(); v.sort_by_key(|it| it.qty); v };
        |r: &Order| {
            let mut v = r.items.clone();
            v.sort_by_cached_key(|it| (Reverse(it.note.clone()), it.qty > 2));
            v
        };
        |r: &Order| {
            let mut v = r.items.clone();
            v.sort_unstable_by_key(|it| Reverse(it.cost));
            v.dedup_by_key(|it| it.qty);
            v
        };
        |r: &Order| { let mut v = r.items.clone(); v.sort_by(|a, b| b.sku.cmp(&a.sku)); v };
        #[Panics]
        |r: &Order| {
            let mut v = r.items.clone();
            v.sort_by(|a, b| a.price.partial_cmp(&b.price).unwrap());
            v
        };
        |r: &Order| {
            let mut v: Vec<_> = r.items.iter().map(|it| it.price).collect();
            v.sort_by(|a, b| b.partial_cmp(a).unwrap_or(Ordering::Equal));
            v
        };
        |r: &Order| { let mut v = r.tags.clone(); v.sort_unstable_by(|a, b| b.cmp(a)); v };
        |r: &Order| {
            let mut v: Vec<_> = r.items.iter().map(|it| (it.sizes.clone(), it.cost)).collect();
            v.sort();
            v
        };
    }
    of_text(orders()) {
        |r: &Order| {
            let mut tags: Vec<String> =
                r.tags.iter().map(|t| t.trim().to_lowercase()).filter(|t| !t.is_empty()).collect();
            tags.sort();
            tags.dedup();
            tags
        };
        |r: &Order| {
            r.tags
                .iter()
                .flat_map(|t| t.split(',').filter(|s| !s.is_empty()))
                .map(String::from)
                .collect::<Vec<_>>()
        };
        |r: &Order| r.tags.iter().map(|t| t.chars().rev().collect::<String>()).collect::<Vec<_>>();
    }
    bytes(pairs::<Vec<u8>, Vec<u8>>()) {
        |r: &Bytes| {
            (
                r.a.len(),
                r.a.is_empty(),
                r.a.first().copied(),
                r.a.contains(&255),
                r.a.starts_with(&r.b),
                r.a.iter().map(|x| u32::from(*x)).sum::<u32>(),
            )
        };
        |r: &Bytes| {
            let mut v = r.a.clone();
            v.push(7);
            v.extend(&r.b);
            v.sort();
            (v.chunks(2).map(|c| c.to_vec()).collect::<Vec<_>>(), v)
        };
    }
}
