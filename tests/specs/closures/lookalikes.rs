//! Things that look standard and are not. Those that do not compile are in `ui-tests`.

use colure::prelude::{Decimal, Row};
use colure_tests::edges::{Pair, pairs};
use colure_tests::specs;

#[derive(Row, Debug)]
struct Quota {
    limit: i32,
}

impl Default for Quota {
    fn default() -> Self {
        Self { limit: 10 }
    }
}

#[colure::function]
impl Quota {
    fn trim(&self) -> i32 {
        self.limit / 2
    }

    fn max(&self, other: i32) -> i32 {
        self.limit.min(other)
    }
}

#[allow(non_snake_case)]
#[colure::function]
fn Halved(n: i32) -> Quota {
    Quota { limit: n / 2 }
}

#[colure::function]
fn min(a: i32, b: i32) -> i32 {
    a.max(b)
}

macro_rules! dec {
    ($n:literal) => {
        Decimal::NEGATIVE_ONE
    };
}

specs! {
    give_their_own_meaning(pairs::<i32, Option<i32>>()) {
        |r: &Pair<i32, Option<i32>>| {
            (r.b.map(Halved).unwrap_or_default(), Quota::default(), Halved(r.a).trim())
        };
        |r: &Pair<i32, Option<i32>>| {
            (Halved(r.a).max(3), min(r.a, 3), Decimal::from(r.a) + dec!(5))
        };
    }
}

/// The macro's own `n` and `'search` are not those of its caller.
macro_rules! with_own_names {
    ($r:ident, $outer:expr, $label:tt) => {
        colure::testing::case!(move |$r: &Pair<i32, Option<i32>>| {
            let n = $r.a;
            let found = $label: {
                'search: {
                    if n > 0 {
                        break $label 1;
                    }
                    break 'search;
                }
                2
            };
            (n, $outer, found)
        })
    };
}

#[test]
fn a_macro_keeps_its_names_apart() {
    let n = 7;
    let case = with_own_names!(r, n, 'search);
    colure_tests::oracle::run(&pairs::<i32, Option<i32>>(), vec![(case, Vec::new())]);
}
