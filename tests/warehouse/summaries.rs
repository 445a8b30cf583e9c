//! `describe`.

use std::collections::BTreeMap;

use super::*;

#[derive(Row, Debug, Clone)]
struct Reading {
    id: i64,
    level: Option<f64>,
    #[row(decimal(18, 2))]
    price: Decimal,
    name: Option<String>,
    at: DateTime<Utc>,
    extras: BTreeMap<String, bool>,
}

#[test]
fn every_column_is_summed_up_as_in_rust() {
    let reading = |id: i64| Reading {
        id: id * 37 % 102,
        level: [None, Some(f64::NAN), Some(id as f64 / 3.0), Some(-0.1)][id as usize % 4],
        price: Decimal::new(id * id * 31 % 1000, 2),
        name: (id > 1).then(|| format!("é{id}")),
        at: hour(id),
        extras: BTreeMap::new(),
    };
    let rows = Vec::from_iter((0..102).map(reading));
    let numbers: [Vec<f64>; 3] = [
        rows.iter().map(|r| r.id as f64).collect(),
        rows.iter().filter_map(|r| r.level).filter(|level| !level.is_nan()).collect(),
        rows.iter().map(|r| r.price.to_string().parse().unwrap()).collect(),
    ];
    let files = Table::scattered(&rows);
    on_both(async |session| {
        let found = files.read::<Reading>(&session).await.describe().collect().await.unwrap();
        let counts = Vec::from_iter(found.iter().map(|it| {
            (&*it.column, it.count, it.nones, it.least.as_deref().zip(it.greatest.as_deref()))
        }));
        let expected = [
            ("id", 102, 0, Some(("0", "101"))),
            ("level", 76, 26, None),
            ("price", 102, 0, None),
            ("name", 100, 2, Some(("é10", "é99"))),
            ("at", 102, 0, Some(("2024-10-04T00:00:00Z", "2024-10-08T05:00:00Z"))),
            ("extras", 102, 0, None),
        ];
        assert_eq!(counts, expected);
        for (it, numbers) in found.iter().zip(&numbers) {
            let all = || numbers.iter().copied();
            let quantiles = [0.0, 0.25, 0.5, 0.75, 1.0].map(|fraction| all().quantile(fraction));
            assert_eq!(
                [it.min, it.lower_quartile, it.median, it.upper_quartile, it.max],
                quantiles
            );
            for (found, expected) in [(it.mean, all().mean()), (it.std_dev, all().sample_std_dev())]
            {
                assert!((found.unwrap() / expected.unwrap() - 1.0).abs() < 1e-12, "{it:?}");
            }
        }
        assert_eq!((found[3].mean, found[3].median), (None, None));
    });
}

#[test]
fn no_rows_and_no_numbers_have_a_summary_and_a_panic_has_none() {
    on_both(async |session| {
        let none =
            session.from_rows::<String>([]).await.unwrap().describe().collect().await.unwrap();
        assert_eq!(
            Vec::from_iter(none.iter().map(|it| (&*it.column, it.count, it.nones, it.max))),
            [("value", 0, 0, None)]
        );
        let numbers = session.from_rows([0, 1]).await.unwrap();
        assert_fails(
            query!(numbers.map(|n| 1 / n)).describe().collect().await,
            ErrorKind::Panic,
            &["divide by zero"],
        );
    });
}
