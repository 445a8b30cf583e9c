use colure::prelude::*;
use colure::{Engine, Explain};
use colure_tests::{Table, on_both, write_parquet};

#[derive(Row, Debug, Clone, PartialEq)]
struct Sale {
    country: String,
    branch: String,
    product: String,
    #[row(decimal(18, 2))]
    amount: Decimal,
    day: NaiveDate,
}

#[derive(Row, Debug, Clone)]
struct Addr {
    city: String,
    zip: i32,
}

#[derive(Row, Debug, Clone)]
struct Visit {
    n: i32,
    score: Option<i32>,
    weight: f64,
    at: DateTime<Utc>,
    addr: Addr,
    tags: Vec<String>,
}

fn sales() -> Vec<Sale> {
    let sale = |n: i64| Sale {
        country: format!("c{}", n % 2),
        branch: format!("b{n}"),
        product: "p".into(),
        amount: Decimal::from(n * 30),
        day: NaiveDate::default(),
    };
    (0..5).map(sale).collect()
}

fn visits() -> Vec<Visit> {
    let visit = |n: i32| Visit {
        n,
        score: (n > 0).then_some(n),
        weight: n.into(),
        at: DateTime::UNIX_EPOCH,
        addr: Addr { city: format!("c{n}"), zip: n },
        tags: vec![],
    };
    (0..9).map(visit).collect()
}

/// Asserts the columns read, and that `pushed` are in a pushed filter.
async fn plan<T: Row>(dataset: TypedDataset<T>, columns: &[&str], pushed: &[&str]) -> Explain {
    let explain = dataset.explain().await.unwrap();
    let filters = explain.pushed_filters().join(" ");
    let (mut read, mut columns) = (explain.columns_read(), columns.to_vec());
    read.sort();
    columns.sort();
    assert_eq!(read, columns, "{explain}\n{}", explain.engine_plan());
    assert!(
        pushed.iter().all(|text| filters.contains(text)),
        "{pushed:?} in {explain}\n{}",
        explain.engine_plan()
    );
    explain
}

#[test]
fn the_first_characters_and_the_elements_of_a_list_need_no_lambda() {
    let table = Table::of(&visits());
    on_both(async |session| {
        let visits = table.read::<Visit>(&session).await;
        let prefixes = query!(visits.map(|v| v.addr.city.chars().take(2).collect::<String>()));
        let tags = query!(visits.flat_map(|v| v.tags));
        for dataset in [prefixes, tags] {
            let plan = dataset.explain().await.unwrap().engine_plan().to_owned();
            assert!(
                !["regexp", "exists(", "array_remove"].iter().any(|slow| plan.contains(slow)),
                "{plan}"
            );
        }
    });
}

#[test]
fn alternatives_over_a_join_reach_both_scans() {
    let (sold, visited) = (Table::of(&sales()), Table::of(&visits()));
    on_both(async |session| {
        let (sales, visits) =
            (sold.read::<Sale>(&session).await, visited.read::<Visit>(&session).await);
        let matched = query!(
            sales
                .join(&visits, |s| s.country.clone(), |v| v.addr.city.clone())
                .filter(|(s, v)| match s.branch.as_str() {
                    "b1" => v.n > 0 && v.n < 77,
                    "b2" => v.n == 88,
                    _ => false,
                })
                .map(|(s, v)| (s.branch, v.n))
        );
        let explain = matched.explain().await.unwrap();
        let pushed = explain.pushed_filters().join(" ");
        assert!(
            ["b1", "b2", "77", "88"].iter().all(|text| pushed.contains(text)),
            "{}",
            explain.engine_plan()
        );
        assert_eq!(matched.collect().await.unwrap(), [("b1".to_owned(), 1)]);
    });
}

#[colure::function]
fn is_large(sale: &Sale, floor: Decimal) -> bool {
    sale.amount > floor
}

#[test]
fn queries_read_only_their_columns_and_push_their_comparisons() {
    let table = Table::of(&sales());
    on_both(async |session| {
        let (sales, floor) = (table.read::<Sale>(&session).await, dec!(70));
        let explain = plan(
            query!(sales.filter(|s| s.amount > dec!(50)).map(|s| s.branch)),
            &["branch", "amount"],
            &["amount", "50.00"],
        )
        .await;
        assert_eq!(explain.unpushed_filters(), [""; 0], "{}", explain.engine_plan());
        plan(query!(sales.map(|s| s.product)), &["product"], &[]).await;
        let prefixed = query!(sales.filter(|s| s.branch.starts_with("b2")).map(|s| s.branch));
        plan(prefixed, &["branch"], &["branch", "b2"]).await;
        plan(
            query!(
                sales
                    .group_by(|s| s.country.clone())
                    .map_groups(|country, rows| (country, rows.len()))
            ),
            &["country"],
            &[],
        )
        .await;
        plan(
            query!(sales.aggregate(|rows| rows.iter().map(|s| s.amount).sum::<Decimal>())),
            &["amount"],
            &[],
        )
        .await;
        plan(
            query!(sales.filter(|s| s.amount > floor).filter(|s| s.country == "c1").map(|s| s.day)),
            &["country", "amount", "day"],
            &["70.00", "c1"],
        )
        .await;
        let mapped = query!(sales.map(|s| Sale { product: s.product + "!", ..s }).map(|s| (
            s.amount,
            s.branch,
            s.amount * s.amount
        )));
        plan(
            query!(mapped.filter(|s| s.0 <= floor).map(|s| s.1)),
            &["branch", "amount"],
            &["70.00"],
        )
        .await;
        plan(
            query!(sales.filter(|s| is_large(s, floor)).map(|s| s.amount)),
            &["amount"],
            &["70.00"],
        )
        .await;
        plan(
            query!(
                sales
                    .group_by(|s| s.country.clone())
                    .map_groups(|country, rows| (country, rows.len()))
                    .filter(|r| r.0 == "c1")
            ),
            &["country"],
            &["c1"],
        )
        .await;
        plan(
            query!(sales.union(&sales).filter(|s| s.amount > floor).map(|s| s.branch)),
            &["branch", "amount"],
            &["70.00"],
        )
        .await;
    });
}

#[test]
fn consecutive_maps_are_one_projection() {
    let table = Table::of(&visits());
    on_both(async |session| {
        let visits = table.read::<Visit>(&session).await;
        let one = query!(visits.map(|v| (v.weight * 2.0 + 1.0) * 3.0));
        let three =
            query!(visits.map(|v| (v.weight * 2.0, v.n)).map(|v| v.0 + 1.0).map(|v| v * 3.0));
        let operators = async |dataset: TypedDataset<f64>| {
            dataset.explain().await.unwrap().engine_plan().lines().count()
        };
        assert_eq!(operators(three).await, operators(one).await);
    });
}

#[test]
fn predicates_are_rewritten_into_ones_that_push_down() {
    let table = Table::of(&visits());
    on_both(async |session| {
        let (visits, cutoff) = (table.read::<Visit>(&session).await, Utc::now());
        plan(
            query!(visits.filter(|v| v.score.unwrap_or(0) > 5).map(|v| v.score)),
            &["score"],
            &["5"],
        )
        .await;
        plan(
            query!(visits.filter(|v| v.score.unwrap_or(9) > 5).map(|v| v.score)),
            &["score"],
            &["5"],
        )
        .await;
        plan(
            query!(visits.filter(|v| v.score.is_some_and(|score| score >= 4)).map(|v| v.score)),
            &["score"],
            &["4"],
        )
        .await;
        plan(
            query!(
                visits
                    .filter(|v| if v.n > 3 { v.score == Some(7) } else { v.score < Some(2) })
                    .map(|v| v.n)
            ),
            &["n", "score"],
            &["3", "7"],
        )
        .await;
        plan(
            query!(
                visits
                    .map(|v| match v.n {
                        0..=3 => "low",
                        4 => "mid",
                        _ => "high",
                    }
                    .to_string())
                    .filter(|band| band == "mid")
            ),
            &["n"],
            &["4"],
        )
        .await;
        plan(query!(visits.filter(|v| v.n as i64 > 6).map(|v| v.n)), &["n"], &["6"]).await;
        plan(query!(visits.filter(|v| f64::from(v.n) > 6.5).map(|v| v.n)), &["n"], &["6"]).await;
        plan(query!(visits.filter(|v| v.weight > 6.5).map(|v| v.weight)), &["weight"], &["6.5"])
            .await;
        plan(query!(visits.filter(|v| v.at >= cutoff).map(|v| v.at)), &["at"], &["at"]).await;
        let fine = DateTime::from_timestamp_micros(1).unwrap();
        plan(query!(visits.filter(|v| v.at == fine).map(|v| v.at)), &["at"], &["at"]).await;
        let listed = query!(visits.filter(|v| [1.5, 2.5].contains(&v.weight)).map(|v| v.weight));
        plan(listed, &["weight"], &["1.5", "2.5"]).await;
        plan(query!(visits.flat_map(|v| v.tags)), &["tags"], &[]).await;
    });
}

#[test]
fn a_nested_field_is_pruned_and_pushed_on_spark_only() {
    let table = Table::of(&visits());
    on_both(async |session| {
        let visits = table.read::<Visit>(&session).await;
        let explain =
            plan(query!(visits.filter(|v| v.addr.zip > 3).map(|v| v.n)), &["n", "addr"], &[]).await;
        let is_spark = session.engine() == Engine::Spark;
        assert_eq!(explain.pushed_filters().concat().contains("addr.zip"), is_spark, "{explain}");
        assert_eq!(explain.engine_plan().contains("addr:struct<zip:int>"), is_spark);
    });
}

#[test]
fn a_partition_filter_skips_folders() {
    #[derive(Row, Debug)]
    struct Partitioned {
        branch: String,
        region: String,
    }
    let folder = tempfile::tempdir().unwrap();
    for region in ["east", "west"] {
        let partition = folder.path().join(format!("region={region}"));
        std::fs::create_dir(&partition).unwrap();
        write_parquet(&partition.join("rows.parquet"), &sales());
    }
    on_both(async |session| {
        let rows = session.read().parquet::<Partitioned>(folder.path()).await.unwrap();
        let west = query!(rows.filter(|r| r.region == "west").map(|r| r.branch));
        assert_eq!(west.count().await.unwrap(), 5);
        let explain = plan(west, &["branch"], &["region", "west"]).await;
        assert!(
            !explain.engine_plan().contains("region=east") && explain.unpushed_filters().is_empty(),
            "{}",
            explain.engine_plan()
        );
    });
}

#[test]
fn explain_shows_lines_and_what_was_not_pushed() {
    let table = Table::of(&visits());
    on_both(async |session| {
        let visits = table.read::<Visit>(&session).await;
        let (line, odd) =
            (line!(), query!(visits.filter(|v| v.n % 2 == 1 && v.n > 4).map(|v| v.n)));
        let explain = plan(odd, &["n"], &["4"]).await;
        assert!(
            explain.to_string().contains(&format!("filter         {}:{line}", file!())),
            "{explain}"
        );
        assert!(
            matches!(&explain.unpushed_filters()[..], [only] if only.contains('%')),
            "{explain}"
        );
        assert!(!explain.pushed_filters().concat().contains('%'), "{explain}");

        let doubled =
            query!(visits.filter(|v| v.weight > 0.0 && v.weight * 2.0 < 9.0).map(|v| v.n));
        let explain = doubled.explain().await.unwrap();
        let listed = [explain.pushed_filters(), explain.unpushed_filters()]
            .map(|it| it.concat().contains('*'));
        assert_eq!(listed, [false, true], "{explain}");
    });
}
