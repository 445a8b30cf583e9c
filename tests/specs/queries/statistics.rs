//! Quantiles, covariance and correlation.

use colure::prelude::*;
use colure_tests::{Table, on_both, pipeline};

/// Groups of 1 to 9 rows, and some groups with special values such as NaN and infinity.
fn readings() -> Vec<(i32, f64)> {
    let usual = (1..10)
        .flat_map(|group| (0..group).map(move |n| (group, f64::from(n * 37 % 11) / 3.0 - 1.0)));
    let odd = [
        (10, f64::NAN),
        (11, f64::NAN),
        (11, -f64::NAN),
        (11, 2.0),
        (12, f64::INFINITY),
        (12, f64::INFINITY),
        (13, f64::MAX),
        (13, f64::MIN),
        (14, f64::NEG_INFINITY),
        (14, 0.0),
    ];
    usual.chain(odd).collect()
}

#[test]
fn quantiles_are_rusts_to_the_last_digit() {
    pipeline!(
        Rows,
        [r = readings()],
        r.group_by(|r| r.0).map_groups(|group, rows| {
            let values = rows.iter().map(|r| r.1);
            let own = values.clone().quantile(f64::from(group) / 14.0);
            (
                group,
                values.clone().median(),
                values.clone().quantile(0.0),
                values.clone().quantile(0.9),
                own,
                values.filter(|v| *v > 1.0).median(),
            )
        })
    );
    pipeline!(
        Rows,
        [r = readings()],
        r.filter(|r| r.0 < 0).aggregate(|rows| rows.iter().map(|r| r.1).median())
    );
    pipeline!(
        Rows,
        [r = readings()],
        r.group_by(|r| (r.0 % 2, r.0 % 3))
            .rollup(|key, rows| (key, rows.iter().map(|r| r.1).median()))
    );
    pipeline!(
        Rows,
        [r = readings()],
        r.window(|r| r.0, |r| Ordered(r.1))
            .map(|r, w| (r.0, w.rows(-2..=0).iter().map(|r| r.1).median()))
    );
}

#[test]
fn a_discrete_quantile_is_one_of_the_items() {
    pipeline!(
        Rows,
        [r = readings()],
        r.group_by(|r| r.0 % 4).map_groups(|group, rows| (
            rows.iter().map(|r| Decimal::from(r.0) * dec!(0.25)).discrete_quantile(0.5),
            rows.iter()
                .map(|r| (r.0 > 5).then(|| r.0.to_string()))
                .discrete_quantile(0.3)
                .flatten(),
            rows.iter().map(|r| (-r.0, r.1 > 0.0)).discrete_quantile(f64::from(group) / 3.0),
            rows.iter().map(|r| r.0).filter(|n| *n < 0).discrete_quantile(1.0),
        ))
    );
}

#[test]
fn a_fraction_past_one_panics() {
    pipeline!(
        FailsToCollect,
        [r = readings()],
        r.aggregate(|rows| rows.iter().map(|r| r.1).quantile(1.5))
    );
    pipeline!(
        FailsToCollect,
        [r = readings()],
        r.group_by(|r| r.0)
            .map_groups(|group, rows| rows.iter().map(|r| r.0).discrete_quantile(f64::from(group)))
    );
}

#[test]
fn covariance_and_correlation_are_near_rusts() {
    let pair = |group: i32, n: i32| match group {
        0 => (0.1, f64::from(n)),
        1 => (f64::from(n), if n == 3 { f64::NAN } else { 1.0 }),
        _ => (1e6 + f64::from(n * 7 % 13), f64::from(n * n % 17 * group) / 7.0),
    };
    let rows =
        Vec::from_iter((0..90).map(|n| (n % 4, pair(n % 4, n / 4))).chain([(4, (1.0, 2.0))]));
    let files = Table::scattered(&rows);
    on_both(async |session| {
        let pairs = files.read::<(i32, (f64, f64))>(&session).await;
        let found = query!(pairs.group_by(|r| r.0).map_groups(|group, rows| {
            (
                group,
                rows.iter().map(|r| r.1).sample_covariance(),
                rows.iter().map(|r| r.1).correlation(),
            )
        }));
        let found = found.collect().await.unwrap();
        assert_eq!(found.len(), 5);
        for (group, covariance, correlation) in found {
            let pairs = || rows.iter().filter(|r| r.0 == group).map(|r| r.1);
            for both in
                [(covariance, pairs().sample_covariance()), (correlation, pairs().correlation())]
            {
                let is_near = match both {
                    (Some(a), Some(b)) => (a - b).abs() < 1e-8 || a.is_nan() && b.is_nan(),
                    (a, b) => a == b,
                };
                assert!(is_near, "{both:?} in group {group}");
            }
        }
    });
}
