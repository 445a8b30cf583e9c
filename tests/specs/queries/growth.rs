//! Work whose plan or memory could grow faster than the work. The benchmark has the times.

use std::collections::{HashMap, HashSet};

use colure::ErrorKind;
use colure::prelude::*;
use colure_tests::sizes::{Fields100, statements200};
use colure_tests::{Table, on_both, pipeline};

#[derive(Row, Debug, Clone, PartialEq)]
struct Rate {
    price: Decimal,
    note: Option<String>,
    tags: Vec<i32>,
}

#[test]
fn large_captured_collections_are_joins() {
    let keys =
        Vec::from_iter((0..60).map(|n| (n * 5, format!("k{}", n * 3), (n % 4 > 0).then_some(n))));
    let names: HashMap<_, _> = (0..100).map(|n| (format!("k{n}"), n * 2)).collect();
    let rate = |n| Rate {
        price: Decimal::new(n, n as u32 % 3),
        note: (n % 2 == 0).then(|| format!("{n}")),
        tags: vec![1],
    };
    let rates: HashMap<_, _> = (0..100).map(|n| (n as i32, rate(n))).collect();
    let days: HashMap<_, _> = (0..50)
        .map(|n| ((Some(n), format!("k{}", n * 3)), NaiveDate::from_yo_opt(1582, 250 + n as u32)))
        .collect();
    let many: HashSet<_> = (0..10_001).map(|n| n * 2).collect();
    pipeline!(Rows, [r = keys], r.map(|r| names.get(&r.1).and_then(|n| rates.get(n)).cloned()));
    pipeline!(
        Rows,
        [r = keys],
        r.filter(|r| many.contains(&r.0) && names.contains_key(&r.1))
            .map(|r| names[&r.1] + names.len() as i32)
    );
    pipeline!(Rows, [r = keys], r.filter_map(|r| days.get(&(r.2, r.1)).copied().flatten()));
    pipeline!(
        Rows,
        [r = keys],
        r.map(|r| [r.0, 3]
            .iter()
            .filter_map(|n| rates.get(n))
            .map(|it| it.price)
            .collect::<Vec<_>>())
    );
    pipeline!(
        Rows,
        [r = keys],
        r.group_by(|r| names.get(&r.1).map(|n| n % 7))
            .map_groups(|key, rows| (key, rates.get(&(rows.len() as i32)).map(|it| it.price)))
    );
    pipeline!(FailsToCollect, [r = keys], r.map(|r| names[&r.1]));
    on_both(async |session| {
        let rows = Table::of(&keys);
        let rows = rows.read::<(i32, String, Option<i32>)>(&session).await;
        let explained = query!(rows.map(|r| names.get(&r.1).copied())).explain().await.unwrap();
        assert!(explained.engine_plan().contains("Join"), "{}", explained.engine_plan());
    });
}

#[test]
fn a_partition_counts_its_distinct_values_without_collecting_them() {
    let table =
        Table::scattered(&Vec::from_iter((0..60).map(|n| (n % 2, (n % 7 > 0).then_some(n % 12)))));
    on_both(async |session| {
        let rows = table.read::<(i32, Option<i32>)>(&session).await;
        let counts = query!(rows.window(|r| r.0, |_| ()).map(|_, w| (
            w.partition().iter().map(|r| r.1).collect::<HashSet<_>>().len(),
            w.partition().iter().filter_map(|r| r.1).collect::<HashSet<_>>().len(),
        )));
        assert_eq!(counts.collect().await.unwrap(), [(7, 6); 60]);
        let plan = counts.explain().await.unwrap().engine_plan().to_owned();
        assert!(!plan.contains("collect_set") && !plan.contains("array_agg"), "{plan}");
    });
}

#[test]
fn a_wide_json_row_gives_each_field_its_own_value_and_its_own_error() {
    let record = |last: &str| {
        let value = |at: usize| match at % 4 {
            _ if at == 96 => last.to_owned(),
            1 => format!(r#""\u00e9{at}""#),
            3 => format!(r#""2024-01-{:02}""#, at / 4 + 1),
            _ => at.to_string(),
        };
        format!(
            "{{{}}}",
            Vec::from_iter((0..100).map(|at| format!(r#""f{at}":{}"#, value(at)))).join(",")
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let [good, bad] = [("good", "96.0"), ("bad", "9.6")].map(|(name, last)| {
        let path = folder.path().join(format!("{name}.json"));
        std::fs::write(&path, record(last)).unwrap();
        path
    });
    on_both(async |session| {
        let rows = session.read().json::<Fields100>(&good).await.unwrap().collect().await.unwrap();
        let Fields100 { f0, f1, f50, f96, f97, f99, .. } = rows[0].clone();
        assert_eq!((f0, &*f1, f50, f96, &*f97), (0, "é1", 50.0, 96, "é97"));
        assert_eq!(f99, NaiveDate::from_ymd_opt(2024, 1, 25));

        let rows = session.read().json::<Fields100>(&bad).await.unwrap();
        let error = rows.collect().await.unwrap_err().to_string();
        assert!(error.contains("column `f96` holds `9.6`"), "{error}");
        assert_eq!(query!(rows.map(|row| row.f92)).collect().await.unwrap(), [92]);
    });
}

#[test]
fn two_hundred_statements_keep_their_panics() {
    pipeline!(Rows, [n = [0i64, 7, 720_720]], n.map(|n| statements200(n)));
    pipeline!(
        Rows,
        [n = [0i64, 7, 720_720]],
        n.map(|n| statements200(n)).aggregate(|all| all.iter().copied().max())
    );
    pipeline!(FailsToCollect, [n = [i64::MAX - 7]], n.map(|n| statements200(n)));
}

#[test]
fn a_long_run_of_steps_keeps_its_rows_and_its_panics() {
    let table = Table::of(&[(1i64, 5), (2, 50), (3, -1)]);
    let step = |n: i64, step: i64| n * 3 % 1009 + step;
    on_both(async |session| {
        let start = table.read::<(i64, i64)>(&session).await;
        let rows = (0..60).fold(start, |rows, at| {
            query!(
                rows.map(|(n, stop)| (n * 3 % 1009 + at, stop))
                    .filter(|r| r.0 >= 0 && r.1 != at + 10)
            )
        });
        let last = |n| (0..60).fold(n, step);
        assert_eq!(
            query!(rows.sort_by_key(|r| r.1)).collect().await.unwrap(),
            [(last(3), -1), (last(1), 5)]
        );

        let start = query!(rows.map(|(n, stop)| (n, 7 / (stop - 5))));
        let rows = (0..60)
            .fold(start, |rows, at| query!(rows.map(|(n, x)| (n * 3 % 1009 + at, x % 99 + at))));
        assert!(rows.collect().await.unwrap_err().to_string().contains("divide by zero"));
        assert_eq!(query!(rows.map(|r| r.0)).collect().await.unwrap().len(), 2);
    });
}

#[test]
fn unions_in_a_loop_are_balanced() {
    on_both(async |session| {
        let one = session.from_rows([1]).await.unwrap();
        let all = (2..=260).fold(one.clone(), |all, n| query!(all.union(&one.map(|one| one * n))));
        assert_eq!(
            query!(all.aggregate(|all| all.iter().sum::<i32>())).collect().await.unwrap(),
            [260 * 261 / 2]
        );
    });
}

#[test]
fn a_plan_that_doubles_is_refused_and_a_checkpoint_cuts_it_short() {
    let round = |values: &TypedDataset<i64>| {
        let (even, odd) = query!(values.partition(|n| n % 2 == 0));
        query!(even.map(|n| n / 2).union(&odd.map(|n| 3 * n + 1)))
    };
    on_both(async |session| {
        let mut values = session.from_rows([27i64, 6]).await.unwrap();
        let doubled = (0..60).fold(values.clone(), |values, _| round(&values));
        let error = doubled.collect().await.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit && error.to_string().contains("`checkpoint()`"),
            "{error}"
        );

        for _ in 0..6 {
            values = round(&round(&values)).checkpoint().await.unwrap();
        }
        assert_eq!(query!(values.sort_by_key(|n| *n)).collect().await.unwrap(), [4, 322]);
    });
}

#[test]
fn a_checkpoint_keeps_the_order_and_the_panics() {
    on_both(async |session| {
        let numbers = session.from_rows([2, 0, 5]).await.unwrap();
        let held =
            query!(numbers.sort_by_key(|n| -n).map(|n| (n, 10 / n))).checkpoint().await.unwrap();
        assert_eq!(query!(held.map(|r| r.0)).collect().await.unwrap(), [5, 2, 0]);
        assert_eq!(held.collect().await.unwrap_err().kind(), ErrorKind::Panic);
    });
}
