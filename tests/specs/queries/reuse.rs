//! A dataset is the same rows at each use.

use std::collections::HashMap;

use colure::prelude::*;
use colure::{ErrorKind, Threshold};
use colure_tests::{Table, fresh_session, on_both, write_parquet};

/// An id and one of 50 keys.
type Pair = (i64, i64);

/// Two tables with the same rows in opposite orders, so that an engine reads them in different
/// orders.
fn tables(count: i64) -> [Table; 2] {
    let rows: Vec<Pair> = (0..count).map(|id| (id, id % 50)).collect();
    [Table::scattered(&rows), Table::scattered(&Vec::from_iter(rows.into_iter().rev()))]
}

fn picks(rows: &TypedDataset<Pair>) -> [(&'static str, TypedDataset<Pair>); 9] {
    [
        ("distinct_by_key", query!(rows.distinct_by_key(|r| r.1))),
        ("take", rows.take(70)),
        ("skip", rows.skip(19_900)),
        ("ties", query!(rows.sort_by_key(|r| r.1).skip(5).take(70))),
        ("flat_map", query!(rows.sort_by_key(|r| r.1).flat_map(|r| vec![r, (-r.0, r.1)]).take(71))),
        (
            "max_by_key",
            query!(
                rows.group_by(|r| r.1)
                    .map_groups(|_, all| *all.iter().max_by_key(|r| r.1).unwrap())
            ),
        ),
        (
            "row_number",
            query!(
                rows.window(|r| r.1, |r| r.0 % 2)
                    .map(|r, w| (r.0, w.row_number() as i64))
                    .filter(|r| r.1 < 3)
            ),
        ),
        (
            "lag",
            query!(
                rows.window(|r| r.1, |_| ())
                    .map(|r, w| (r.0, w.lag(1).map_or(0, |b| b.0)))
                    .filter(|r| r.0 < 99)
            ),
        ),
        ("sample", rows.distinct().sample(0.01, 3)),
    ]
}

async fn sorted(rows: &TypedDataset<Pair>) -> Vec<Pair> {
    let mut rows = rows.collect().await.unwrap();
    rows.sort();
    rows
}

#[test]
fn a_pick_depends_on_the_rows_alone() {
    let [forwards, backwards] = tables(20_000);
    on_both(async |session| {
        let (one, other) =
            (forwards.read(&session).await, backwards.read(&session).await.repartition(5));
        for ((name, one), (_, other)) in picks(&one).into_iter().zip(picks(&other)) {
            let (even, odd) = query!(other.partition(|r| r.0 % 2 == 0));
            let all = sorted(&one).await;
            assert!(all.len() >= 50, "{name}");
            assert_eq!(sorted(&even.union(&odd)).await, all, "{name}");
        }
    });
}

#[test]
fn rows_with_lists_and_maps_are_picked_alike() {
    type Nested = (i32, Vec<Option<f64>>, HashMap<String, Vec<i32>>);
    let row = |id: i32| (id % 2, vec![None, Some(f64::from(id))], [("k".into(), vec![id])].into());
    let rows: Vec<Nested> = (0..60).map(row).collect();
    let tables =
        [Table::scattered(&rows), Table::scattered(&Vec::from_iter(rows.into_iter().rev()))];
    on_both(async |session| {
        let mut picked = Vec::new();
        for table in &tables {
            let rows = table.read::<Nested>(&session).await;
            picked.push(
                query!(rows.take(30).distinct_by_key(|r| r.0).sort_by_key(|r| r.0))
                    .collect()
                    .await
                    .unwrap(),
            );
        }
        assert!(picked[0].len() == 2 && picked[0] == picked[1], "{picked:?}");
    });
}

#[test]
fn a_sample_is_fair_to_rare_and_to_equal_rows() {
    let [table, _] = tables(100_000);
    on_both(async |session| {
        let rows = table.read::<Pair>(&session).await;
        let mut seen = Vec::new();
        for seed in 1..=4 {
            // The expected size is 100, and the bounds are four standard deviations from it.
            let sample = sorted(&rows.sample(0.001, seed)).await;
            assert!((60..=140).contains(&sample.len()), "{} rows for seed {seed}", sample.len());
            assert!(sample.iter().filter(|row| seen.contains(*row)).count() < 5);
            seen.extend(sample);
        }
        let keys = query!(
            rows.map(|r| r.1 % 2)
                .sample(0.01, 1)
                .group_by(|key| *key)
                .map_groups(|_, all| all.len())
        );
        let counts = keys.collect().await.unwrap();
        assert!(
            counts.len() == 2 && counts.iter().all(|count| (410..=590).contains(count)),
            "{counts:?}"
        );
        assert_eq!(
            [
                rows.sample(0.0, 1).count().await.unwrap(),
                rows.sample(1.0, 1).count().await.unwrap()
            ],
            [0, 100_000]
        );
    });
}

#[test]
fn what_passed_a_gate_is_what_a_cache_gives() {
    on_both(async |shared| {
        for session in [fresh_session(shared.engine()).await, shared] {
            let table = Table::scattered(&[(1i64, 1i64), (2, 2), (3, 3)]);
            let cached = table.read::<Pair>(&session).await.cache().await.unwrap();
            query!(cached.rules().rule("positive", |r| r.1 > 0))
                .gate(Threshold::Rows(0))
                .await
                .unwrap();
            write_parquet(&table.path().join("bad.parquet"), &[(4i64, -4i64)]);
            write_parquet(&table.path().join("worse.parquet"), &[(5i64, 0.5)]);
            assert_eq!(sorted(&cached).await, [(1, 1), (2, 2), (3, 3)]);

            cached.release().await.unwrap();
            assert_eq!(cached.count().await.unwrap_err().kind(), ErrorKind::Schema);
            std::fs::remove_file(table.path().join("worse.parquet")).unwrap();
            assert_eq!(cached.count().await.unwrap(), 4);
            assert_eq!(
                query!(cached.filter(|r| r.0 > 9)).cache().await.unwrap().count().await.unwrap(),
                0
            );
        }
    });
}
