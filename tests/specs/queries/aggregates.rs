use std::collections::{BTreeSet, HashSet};

use colure::Engine;
use colure::prelude::*;
use colure_tests::edges::{Pair, pairs};
use colure_tests::{Table, on_both, pipeline};

use super::{Order, orders};

#[test]
fn several_aggregates_mix_with_scalar_code() {
    for rows in [orders(), Vec::new()] {
        pipeline!(
            Rows,
            [o = rows],
            o.aggregate(|rows| (
                (
                    rows.len(),
                    rows.is_empty(),
                    rows.iter().filter(|r| r.quantity > 0).count(),
                    rows.iter().filter_map(|r| r.customer).count()
                ),
                (
                    rows.iter().map(|r| r.quantity).sum::<i32>(),
                    rows.iter().map(|r| r.customer).flatten().sum::<i64>()
                ),
                (
                    rows.iter().map(|r| r.amount * r.amount).sum::<Decimal>(),
                    rows.iter().map(|r| r.weight).sum::<f64>()
                ),
                (
                    rows.iter().map(|r| r.amount).min(),
                    rows.iter().map(|r| &r.shop).max().cloned(),
                    rows.iter().map(|r| r.day).max()
                ),
                (
                    rows.iter().map(|r| r.customer).min().map(|c| (c,)),
                    rows.iter().map(|r| (r.customer, r.id)).max()
                ),
                (
                    rows.iter().any(|r| r.quantity > 3),
                    rows.iter().all(|r| r.quantity > 0),
                    rows.iter().all(|r| r.id >= 0)
                ),
                (!rows.is_empty())
                    .then(|| rows.iter().map(|r| r.weight).sum::<f64>() / rows.len() as f64),
                rows.iter().map(|r| r.weight).mean(),
            ))
        );
    }
}

#[test]
fn groups_by_every_kind_of_key() {
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.shop.clone()).map_groups(|shop, rows: &[Order]| (
            shop,
            rows.iter().map(|r| r.amount).sum::<Decimal>()
        ))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| (r.customer, (r.quantity > 1, 7))).map_groups(|(customer, flags), rows| (
            flags,
            customer,
            rows.len()
        ))
    );
    pipeline!(Rows, [o = orders()], o.group_by(|r| r.tags.clone()).map_groups(|tags, _| tags));
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.id % 3)
            .map_groups(|key, rows| rows.iter().filter(|r| r.quantity > key).count())
            .filter(|n| *n > 3)
    );
    pipeline!(Rows, [o = orders()], o.group_by(|_| ()).map_groups(|(), rows| rows.len()));
    pipeline!(
        Empty,
        [o = orders()],
        o.filter(|r| r.id < 0).group_by(|_| ()).map_groups(|(), rows| rows.len())
    );
    pipeline!(
        Empty,
        [o = orders()],
        o.filter(|r| r.id < 0).group_by(|_| 1).map_groups(|_, rows| rows.len())
    );
}

#[test]
fn picks_the_row_with_the_least_or_greatest_key() {
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.shop.clone()).map_groups(|_, rows| rows
            .iter()
            .max_by_key(|r| (r.day, r.id))
            .cloned()
            .unwrap())
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.quantity).map_groups(|_, rows| (
            rows.iter().min_by_key(|r| (r.customer, r.id)).map(|r| r.id),
            rows.iter().filter(|r| r.id > 36).max_by_key(|r| r.id).map(|r| (r.customer,)),
            rows.iter().max_by_key(|r| Ordered(r.weight)).map(|r| r.weight),
        ))
    );
}

#[test]
fn collects_and_counts_distinct_values() {
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.shop.clone()).map_groups(|_, rows| (
            rows.iter().map(|r| r.customer).collect::<BTreeSet<_>>(),
            rows.iter().map(|r| (r.quantity, r.shop.clone())).collect::<HashSet<_>>(),
            rows.iter().filter(|r| r.id == 5).map(|r| r.customer).collect::<Vec<_>>(),
            rows.iter().filter(|r| r.id == 6).cloned().collect::<Vec<_>>(),
        ))
    );
}

#[test]
fn folds_and_reduces_with_known_operations() {
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.quantity).map_groups(|_, rows| (
            rows.iter().fold(dec!(1), |total, r| total + r.amount),
            rows.iter().filter(|r| r.id > 37).fold(5, |most, r| r.id.max(most)),
            rows.iter().fold(true, |all, r| all && r.id > 1),
            rows.iter().map(|r| r.id > 38).reduce(|a, b| a || b),
            rows.iter().filter(|r| r.id < 3).map(|r| r.id).reduce(|a, b| a + b),
            rows.iter().map(|r| r.day).reduce(std::cmp::min),
        ))
    );
}

#[test]
fn float_extremes_pass_over_nan() {
    let rows: Vec<Pair<f64>> = pairs();
    pipeline!(
        Rows,
        [p = rows],
        p.flat_map(|r| [(r.a, r.b, r.a), (r.a, r.b, r.b)])
            .group_by(|r| (Ordered(r.0), Ordered(r.1)))
            .map_groups(|_, rows| (
                rows.iter().map(|r| r.2).reduce(f64::min),
                rows.iter().map(|r| r.2).fold(f64::NEG_INFINITY, f64::max),
                rows.iter().map(|r| Ordered(r.2)).max().map(|most| most.0),
            ))
    );
}

#[test]
fn an_aggregate_can_be_used_on_each_row_of_its_group() {
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| r.shop.clone()).map_groups(|shop, rows| {
            let (total, count) = (rows.iter().map(|r| r.quantity).sum::<i32>(), rows.len() as i32);
            let above = rows.iter().filter(|r| r.quantity * count > total);
            let least = above.clone().map(|r| r.id).min();
            (shop, total, above.count(), rows.iter().filter(|r| Some(r.id) > least).count())
        })
    );
}

#[test]
fn a_row_that_decides_any_or_all_hides_the_panics_of_the_others() {
    let rows = [(1, 4), (1, 0), (2, 3)];
    pipeline!(
        Rows,
        [p = rows],
        p.group_by(|r| r.0).map_groups(|_, rows| (
            rows.iter().any(|r| 8 / r.1 == 2),
            rows.iter().map(|r| 8 / r.1).all(|n| n > 5)
        ))
    );
    pipeline!(
        Rows,
        [p = rows],
        p.window(|r| r.0, |r| -r.1).map(|_, w| w.rows(..=0).iter().any(|r| 8 / r.1 == 2))
    );
    pipeline!(FailsToCollect, [p = rows], p.aggregate(|rows| rows.iter().any(|r| 8 / r.1 == 9)));
    pipeline!(
        FailsToCollect,
        [p = rows],
        p.group_by(|r| r.0).map_groups(|_, rows| rows.iter().all(|r| 8 / r.1 > 0))
    );
}

#[test]
fn a_sum_of_64_bits_is_exact_up_to_both_ends() {
    // Each group's addends carry from one limb into the next.
    let groups: [&[i64]; 7] = [
        &[i64::MAX - 1, 1],
        &[i64::MIN + 1, -1],
        &[i64::MIN, i64::MAX],
        &[-1; 9],
        &[(1 << 22) - 1; 9],
        &[(1 << 44) - 1, 1, -(1 << 22), -(1 << 44)],
        &[0],
    ];
    let rows: Vec<(usize, i64)> =
        (0..).zip(groups).flat_map(|(key, all)| all.iter().map(move |n| (key, *n))).collect();
    pipeline!(
        Rows,
        [n = rows],
        n.group_by(|r| r.0).map_groups(|key, rows| (
            key,
            rows.iter().map(|r| r.1).sum::<i64>(),
            rows.iter().filter(|r| r.1 > 0).map(|r| r.1 as u64).sum::<u64>(),
            rows.iter().map(|r| r.1 >> 20).sum::<i64>(),
            rows.iter().map(|_| 1_i64 << 50).sum::<i64>(),
        ))
    );
    pipeline!(
        Rows,
        [n = rows],
        n.window(|r| r.0, |r| r.1).map(|r, w| (r.0, w.rows(1..).iter().map(|r| r.1).sum::<i64>()))
    );
    pipeline!(
        Rows,
        [n = rows],
        n.filter(|r| r.0 > 9).aggregate(|rows| rows.iter().map(|r| r.1).sum::<i64>())
    );
    pipeline!(FailsToCollect, [n = [i64::MIN, -1]], n.aggregate(|rows| rows.iter().sum::<i64>()));
    pipeline!(FailsToCollect, [n = [i64::MIN; 2]], n.aggregate(|rows| rows.iter().sum::<i64>()));
    pipeline!(
        FailsToCollect,
        [n = [7_i64, 0]],
        n.aggregate(|rows| rows.iter().map(|n| 70 / n).sum::<i64>())
    );
}

#[test]
fn a_sum_of_decimals_by_key_is_exact_at_every_width() {
    #[derive(Row, Debug, Clone, PartialEq)]
    struct Amounts {
        key: i32,
        #[row(decimal(18, 0))]
        whole: Decimal,
        #[row(decimal(18, 2))]
        cents: Decimal,
        #[row(decimal(9, 6))]
        fine: Decimal,
    }
    let most = 10_i64.pow(18) - 1;
    let mantissas = [most, most, -most, -1, -99, 101, 419_430_399, -419_430_401, most - 50, 0];
    let row = |(key, n): (i32, i64)| Amounts {
        key: key % 3,
        whole: Decimal::new(n, 0),
        cents: Decimal::new(n, 2),
        fine: Decimal::new(n % 1_000_000_000, 6),
    };
    // Values around the threshold at which the whole part is summed separately.
    let near = [999_999, 1_000_000, 1_000_001].into_iter().flat_map(|n| [(0, n), (1, -n)]);
    let all = (0..).zip(mantissas).chain(near).chain([(1, most); 20]).chain([(2, -most); 20]);
    let rows: Vec<_> = all.map(row).collect();
    let small = [(0, 1), (0, -999_999), (1, 999_999), (1, 999_999)].map(row);
    pipeline!(
        Rows,
        [a = small],
        a.group_by(|r| r.key).map_groups(|_, rows| rows.iter().map(|r| r.cents).sum::<Decimal>())
    );
    pipeline!(
        Rows,
        [a = rows],
        a.group_by(|r| r.key).map_groups(|key, rows| (
            key,
            rows.iter().map(|r| r.whole).sum::<Decimal>(),
            rows.iter().map(|r| r.cents).sum::<Decimal>(),
            rows.iter().map(|r| r.fine).sum::<Decimal>(),
            rows.iter()
                .filter(|r| r.key == 1 && r.cents < dec!(5))
                .map(|r| r.cents)
                .sum::<Decimal>(),
            (key != 0).then(|| rows
                .iter()
                .map(|r| r.fine * Decimal::from((6 / r.key) as i8))
                .sum::<Decimal>()),
        ))
    );
}

#[test]
fn an_integer_sum_fails_on_its_total() {
    pipeline!(
        FailsToCollect,
        [n = [i64::MAX, 1]],
        n.group_by(|n| *n > 0).map_groups(|_, rows| rows.iter().sum::<i64>())
    );
    pipeline!(FailsToCollect, [n = [i32::MAX, 1]], n.aggregate(|rows| rows.iter().sum::<i32>()));
    pipeline!(
        FailsToCollect,
        [n = [200u8, 56]],
        n.aggregate(|rows| rows.iter().copied().sum::<u8>())
    );
    pipeline!(
        FailsToCollect,
        [n = [Decimal::MAX, dec!(1)]],
        n.aggregate(|rows| rows.iter().sum::<Decimal>())
    );
    let table = Table::of(&[i64::MAX, 1, -1]);
    on_both(async |session| {
        let total =
            query!(table.read::<i64>(&session).await.aggregate(|rows| rows.iter().sum::<i64>()));
        assert_eq!(total.collect().await.unwrap(), [i64::MAX]);
    });
}

#[test]
fn subtotals_have_option_keys() {
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| (r.shop.clone(), r.id % 2))
            .rollup(|key, rows| (key, rows.iter().map(|r| r.id).sum::<i32>()))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.group_by(|r| (r.customer, r.quantity > 0)).cube(|(customer, sold), rows| (
            customer.map(|c| (c,)),
            sold,
            rows.len()
        ))
    );
    pipeline!(
        Empty,
        [o = orders()],
        o.filter(|r| r.id < 0).group_by(|r| (r.id, r.day)).rollup(|key, rows| (key, rows.len()))
    );
}

#[test]
fn statistics_are_close_to_rusts() {
    let rows: Vec<(f64, Option<i32>)> =
        (0..5000).map(|n| (f64::from(n % 1000), (n % 800 > 0).then_some(n % 800))).collect();
    let (table, values) = (Table::of(&rows), rows.iter().map(|r| r.0));
    on_both(async |session| {
        let dataset = table.read::<(f64, Option<i32>)>(&session).await;
        let statistics = query!(dataset.aggregate(|rows| (
            rows.iter().map(|r| r.0).sample_variance(),
            rows.iter().map(|r| r.0).sample_std_dev(),
            rows.iter().filter(|r| r.0 < 0.0).map(|r| r.0).sample_variance(),
            rows.iter().map(|r| r.0).approx_median(),
            rows.iter().map(|r| r.1).approx_distinct_count(),
        )));
        let (variance, deviation, none, median, distinct) =
            statistics.first().await.unwrap().unwrap();
        let near = |actual: Option<f64>, expected: Option<f64>, error: f64| {
            (actual.unwrap() / expected.unwrap() - 1.0).abs() < error
        };
        assert!(
            near(variance, values.clone().sample_variance(), 1e-12)
                && near(deviation, values.clone().sample_std_dev(), 1e-12)
        );
        assert!(none.is_none() && near(median, values.clone().approx_median(), 0.02), "{median:?}");
        assert!(
            near(
                Some(distinct as f64),
                Some(rows.iter().map(|r| r.1).approx_distinct_count() as f64),
                0.15
            ),
            "{distinct}"
        );
    });
}

#[test]
fn aggregates_are_partial_and_collect_no_rows() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let summary = query!(
            table
                .read::<Order>(&session)
                .await
                .repartition(2)
                .group_by(|r| r.shop.clone())
                .map_groups(|_, rows| (
                    rows.iter().map(|r| r.amount).sum::<Decimal>(),
                    rows.iter().max_by_key(|r| r.day).map(|r| r.id),
                ))
        );
        let explain = summary.explain().await.unwrap();
        let plan = explain.engine_plan();
        let partial =
            if session.engine() == Engine::Spark { "partial_sum" } else { "mode=Partial" };
        assert!(
            plan.contains(partial)
                && !["collect_", "array_agg", "Window"].iter().any(|word| plan.contains(word)),
            "{plan}"
        );
    });
}
