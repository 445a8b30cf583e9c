//! One line for each kind of disagreement that generated closures and pipelines have shown.

use colure_tests::edges::{Pair, pairs};
use colure_tests::{pipeline, specs};

specs! {
    lists_have_the_methods_of_ord(pairs::<Vec<i32>, Vec<i32>>()) {
        |r: &Pair<Vec<i32>>| (r.a.cmp(&r.b).is_lt(), r.a.clone().min(r.b.clone()), r.a.clone().max(vec![1]), r.a.eq(&r.b));
    }
}

#[test]
fn a_batch_without_rows_raises_nothing() {
    pipeline!(Rows, [p = pairs::<i32, bool>()] p.semi_join(&p, |_| 0, |r| r.a).filter(|r| r.b).map(|r| r.a));
    pipeline!(Rows, [p = pairs::<i32, bool>()] p.semi_join(&p, |_| 0, |r| r.a).filter(|r| r.b).map(|_| true));
}
