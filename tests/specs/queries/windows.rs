use std::cmp::Reverse;

use colure::prelude::*;
use colure_tests::pipeline;

use super::{Order, orders};

#[test]
fn ranks_and_neighbours() {
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|r| r.customer, |r| Reverse(r.quantity)).map(|r, w| (
            r.id,
            w.rank(),
            w.dense_rank()
        ))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|r| r.shop.clone(), |r| (r.day, r.id)).map(|r, w| (
            r.id,
            w.row_number(),
            w.lag(1).map(|before| r.amount - before.amount),
            w.lead(2).map(|after| (after.customer,)),
            w.lag(0).cloned(),
            w.lead(100).is_some(),
        ))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|r| r.quantity, |r| Reverse(r.id))
            .map(|r, w| (w.row_number(), r))
            .filter(|(n, _)| *n <= 2)
    );
}

#[test]
fn frames_of_rows() {
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|r| r.shop.clone(), |r| r.id).map(|r, w| (
            w.rows(..=0).iter().map(|r| r.amount).sum::<Decimal>(),
            w.rows(-2..=0).iter().map(|r| r.weight).mean(),
            (
                w.rows(1..).iter().filter_map(|r| r.customer).min(),
                w.rows(-3..0).iter().map(|r| r.quantity).sum::<i32>()
            ),
            (
                w.rows(1..1).len(),
                w.rows(-1..=1).iter().any(|r| r.quantity == 0),
                w.partition().len()
            ),
            w.rows(-2..=2).iter().map(|r| r.weight).reduce(f64::max),
            w.rows(..0).iter().max_by_key(|r| (r.day, r.id)).map(|r| r.id),
            Order { quantity: w.partition().iter().map(|r| r.quantity).max().unwrap_or(0), ..r },
        ))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|_| (), |_| ()).map(|r, w| (
            r.id,
            w.partition().iter().map(|r| r.id).sum::<i32>(),
            w.rank()
        ))
    );
}

#[test]
fn frames_of_a_range_of_keys() {
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|r| r.shop.clone(), |r| r.day).map(|r, w| (
            r.id,
            w.range(-6..=0).iter().map(|r| r.amount).sum::<Decimal>(),
            (w.range(..=0).len(), w.range(1..4).len(), w.range(0..=0).len()),
        ))
    );
    pipeline!(
        Rows,
        [n = [i64::MIN, i64::MIN + 1, 0, i64::MAX - 2, i64::MAX]],
        n.window(|_| (), |n| *n).map(|n, w| (n, w.range(-2..=2).len()))
    );
    let times: Vec<_> = [0, 999_999, 1_000_000, 2_000_001]
        .into_iter()
        .filter_map(DateTime::from_timestamp_micros)
        .collect();
    pipeline!(Rows, [t = times], t.window(|_| (), |t| *t).map(|t, w| (t, w.range(-1..=0).len())));
}

#[test]
fn a_frame_fails_only_where_it_holds_the_failing_row() {
    pipeline!(
        FailsToCollect,
        [o = orders()],
        o.window(|_| (), |r| r.id).map(|_, w| w
            .rows(-1..=0)
            .iter()
            .map(|r| 12 / r.quantity)
            .sum::<i32>())
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|_| (), |r| r.id).map(|r, w| {
            (r.quantity == 3).then(|| w.rows(-1..=0).iter().map(|r| 12 / r.quantity).sum::<i32>())
        })
    );
}

#[test]
fn a_float_leaves_no_trace_in_the_frames_after_it() {
    let values = [f64::INFINITY, 1.0, 2.0, 1e30, 3.0, 5.0, f64::NAN, 7.0, 9.0, 13.0];
    let rows: Vec<(i32, f64)> = (0..).zip(values).collect();
    pipeline!(
        Rows,
        [p = rows],
        p.window(|_| (), |r| r.0).map(|r, w| (
            r.0,
            (
                w.rows(-1..=0).iter().map(|r| r.1).sum::<f64>(),
                w.rows(-1..0).iter().map(|r| r.1 as f32).sum::<f32>()
            ),
            (
                w.range(0..=1).iter().map(|r| r.1).mean(),
                w.rows(1..=1).iter().filter(|r| r.0 > 4).map(|r| r.1).mean()
            ),
            (
                w.rows(-1..=0).iter().map(|r| r.1).sample_variance(),
                w.range(-1..=0).iter().map(|r| r.1).sample_std_dev()
            ),
            (
                w.rows(0..).iter().map(|r| r.1).sum::<f64>(),
                w.range(1..).iter().map(|r| r.1).sum::<f64>()
            ),
            (
                w.rows(-1..).iter().map(|r| r.1).mean(),
                w.rows(1..).iter().map(|r| r.1).sample_variance().map(f64::round)
            ),
        ))
    );
}

#[test]
fn any_frame_has_extremes_of_any_type() {
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|r| r.shop.clone(), |r| r.id).map(|r, w| (
            r.id,
            w.rows(-1..=1).iter().max_by_key(|r| (r.day, r.id)).cloned(),
            w.rows(1..3)
                .iter()
                .filter(|r| r.quantity > 1)
                .min_by_key(|r| (Ordered(r.weight), r.id))
                .map(|r| r.id),
            w.range(-9..=0).iter().map(|r| r.customer).min().map(|least| (least,)),
            w.rows(-2..0).iter().map(|r| r.tags.clone()).max(),
            w.rows(1..).iter().map(|r| (r.quantity, r.id)).min(),
            w.range(-3..).iter().max_by_key(|r| (r.day, r.id)).map(|r| r.id),
        ))
    );
}

#[test]
fn the_frames_of_one_step_break_ties_alike() {
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|_| (), |r| r.quantity).map(|_, w| {
            w.rows(..=0).iter().map(|r| r.id).sum::<i32>()
                + w.rows(1..).iter().map(|r| r.id).sum::<i32>()
        })
    );
}

#[test]
fn a_window_orders_lists_and_collects_only_the_kept_rows() {
    pipeline!(
        Rows,
        [o = orders()],
        o.window(|r| r.shop.clone(), |r| r.id).map(|r, w| {
            let mut near =
                w.rows(-1..3).iter().filter(|r| r.quantity > 1).map(|r| r.id).collect::<Vec<_>>();
            let mut earlier = w.rows(..0).iter().filter_map(|r| r.customer).collect::<Vec<_>>();
            near.sort();
            earlier.sort();
            let most = w
                .partition()
                .iter()
                .filter(|r| r.id > 9)
                .map(|r| (r.quantity > 0, r.tags.clone()))
                .max();
            (r.id, near, earlier, most, w.rows(..=0).iter().map(|r| r.tags.clone()).max())
        })
    );
    // An aggregate inside another is a window too.
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.shop.clone()).map_groups(|_, rows| {
            let most = rows.iter().map(|r| r.tags.clone()).max();
            let large = rows.iter().filter(|r| r.quantity > 1).map(|r| r.id).collect::<Vec<_>>();
            (
                rows.iter().filter(|r| Some(r.tags.clone()) == most).count(),
                rows.iter().map(|r| r.id as usize + large.len()).max(),
            )
        })
    );
}
