use std::cmp::Reverse;

use colure::prelude::*;
use colure_tests::pipeline;

use super::{Order, orders};

#[test]
fn ranks_and_neighbours() {
    pipeline!(Rows, [o = orders()] o.window(|r| r.customer, |r| Reverse(r.quantity)).map(|r, w| (r.id, w.rank(), w.dense_rank())));
    pipeline!(Rows, [o = orders()] o.window(|r| r.shop.clone(), |r| (r.day, r.id)).map(|r, w| (
        r.id,
        w.row_number(),
        w.lag(1).map(|before| r.amount - before.amount),
        w.lead(2).map(|after| (after.customer,)),
        w.lag(0).cloned(),
        w.lead(100).is_some(),
    )));
    pipeline!(Rows, [o = orders()] o.window(|r| r.quantity, |r| Reverse(r.id)).map(|r, w| (w.row_number(), r)).filter(|(n, _)| *n <= 2));
}

#[test]
fn frames_of_rows() {
    pipeline!(Rows, [o = orders()] o.window(|r| r.shop.clone(), |r| r.id).map(|r, w| (
        w.rows(..=0).iter().map(|r| r.amount).sum::<Decimal>(),
        w.rows(-2..=0).iter().map(|r| r.weight).mean(),
        (w.rows(1..).iter().filter_map(|r| r.customer).min(), w.rows(-3..0).iter().map(|r| r.quantity).sum::<i32>()),
        (w.rows(1..1).len(), w.rows(-1..=1).iter().any(|r| r.quantity == 0), w.partition().len()),
        w.rows(-2..=2).iter().map(|r| r.weight).reduce(f64::max),
        w.rows(..0).iter().max_by_key(|r| (r.day, r.id)).map(|r| r.id),
        Order { quantity: w.partition().iter().map(|r| r.quantity).max().unwrap_or(0), ..r },
    )));
    pipeline!(Rows, [o = orders()] o.window(|_| (), |_| ()).map(|r, w| (r.id, w.partition().iter().map(|r| r.id).sum::<i32>(), w.rank())));
}

#[test]
fn frames_of_a_range_of_keys() {
    pipeline!(Rows, [o = orders()] o.window(|r| r.shop.clone(), |r| r.day).map(|r, w| (
        r.id,
        w.range(-6..=0).iter().map(|r| r.amount).sum::<Decimal>(),
        (w.range(..=0).len(), w.range(1..4).len(), w.range(0..=0).len()),
    )));
    pipeline!(Rows, [n = [i64::MIN, i64::MIN + 1, 0, i64::MAX - 2, i64::MAX]] n.window(|_| (), |n| *n).map(|n, w| (n, w.range(-2..=2).len())));
    let times: Vec<_> = [0, 999_999, 1_000_000, 2_000_001]
        .into_iter()
        .filter_map(DateTime::from_timestamp_micros)
        .collect();
    pipeline!(Rows, [t = times] t.window(|_| (), |t| *t).map(|t, w| (t, w.range(-1..=0).len())));
}

#[test]
fn a_frame_fails_only_where_it_holds_the_failing_row() {
    pipeline!(FailsToCollect, [o = orders()] o.window(|_| (), |r| r.id).map(|_, w| w.rows(-1..=0).iter().map(|r| 12 / r.quantity).sum::<i32>()));
    pipeline!(Rows, [o = orders()] o.window(|_| (), |r| r.id).map(|r, w| {
        (r.quantity == 3).then(|| w.rows(-1..=0).iter().map(|r| 12 / r.quantity).sum::<i32>())
    }));
}
