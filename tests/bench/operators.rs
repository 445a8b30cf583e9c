//! Single operators against hand-written columns. Each ends in an aggregate, so that little is sent back.

use std::path::PathBuf;

use colure::prelude::*;
use colure_tests::sql::create_view;
use tpch::data;
use tpch::queries::Query;

use crate::measure::race_sql;
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

#[derive(Row, Debug, Clone, PartialEq)]
pub struct Sale {
    country: String,
    quantity: i32,
    #[row(decimal(18, 2))]
    amount: Decimal,
    day: NaiveDate,
    tags: Vec<i32>,
}

/// Sorted by amount, which runs from 0 to 10,000.
pub fn sales(rows: u32) -> impl Iterator<Item = Sale> {
    (0..rows).map(move |row| {
        let scattered = row.wrapping_mul(2_654_435_761) >> 8;
        Sale {
            country: format!("country {}", scattered % 50),
            quantity: (scattered % 97) as i32,
            amount: Decimal::new(i64::from(row) * 1_000_000 / i64::from(rows), 2),
            day: NaiveDate::default() + Days::new((scattered % 3001).into()),
            tags: (0..scattered % 4).map(|tag| ((scattered + tag) % 1000) as i32).collect(),
        }
    })
}

/// The folder that holds `sales.parquet`.
pub fn sales_folder(rows: u32) -> Result<PathBuf> {
    let folder = data::cache(&format!("bench-{rows}"))?;
    data::write(&folder, "sales", || sales(rows))?;
    Ok(folder)
}

/// Keeps 4% of the rows.
pub fn selective_filter(sales: &TypedDataset<Sale>) -> Box<dyn Query> {
    Box::new(query!(
        sales
            .filter(|s| s.amount > dec!(9600))
            .aggregate(|rows| rows.iter().map(|s| i64::from(s.quantity)).sum::<i64>())
    ))
}

pub fn grouping(sales: &TypedDataset<Sale>) -> Box<dyn Query> {
    Box::new(query!(
        sales
            .group_by(|s| s.country.clone())
            .map_groups(|country, rows| (country, rows.iter().map(|s| s.amount).sum::<Decimal>()))
            .sort_by_key(|(country, _)| country.clone())
    ))
}

pub type Closures = fn(&TypedDataset<Sale>) -> Box<dyn Query>;

const CASES: [(&str, Closures, &str); 9] = [
    ("filter, selective", selective_filter, "SELECT sum(quantity) FROM sales WHERE amount > 9600"),
    (
        "filter, half the rows",
        |sales| {
            let kept = query!(sales.filter(|s| s.quantity > 47 && s.country != "country 3"));
            Box::new(query!(kept.aggregate(|rows| rows.len())))
        },
        "SELECT count(*) FROM sales WHERE quantity > 47 AND country <> 'country 3'",
    ),
    (
        "map, decimals",
        |sales| {
            let totals = query!(sales.map(|s| s.amount * Decimal::from(s.quantity)));
            Box::new(query!(totals.aggregate(|totals| totals.iter().copied().max())))
        },
        "SELECT max(amount * quantity) FROM sales",
    ),
    (
        "map, integers",
        |sales| {
            let scores = query!(sales.map(|s| s.quantity * s.quantity + 1));
            Box::new(query!(scores.aggregate(|scores| scores.iter().copied().max())))
        },
        "SELECT max(quantity * quantity + 1) FROM sales",
    ),
    ("group", grouping, "SELECT country, sum(amount) FROM sales GROUP BY country ORDER BY country"),
    (
        "flat_map",
        |sales| {
            let tags = query!(sales.flat_map(|s| s.tags));
            Box::new(query!(tags.aggregate(|tags| tags.iter().copied().max())))
        },
        "SELECT max(tag) FROM (SELECT explode(tags) AS tag FROM sales)",
    ),
    (
        "sum, decimals",
        |sales| {
            Box::new(query!(sales.aggregate(|rows| rows.iter().map(|s| s.amount).sum::<Decimal>())))
        },
        "SELECT sum(amount) FROM sales",
    ),
    (
        "sum, integers",
        |sales| {
            let quantities = query!(sales.map(|s| i64::from(s.quantity)));
            Box::new(query!(quantities.aggregate(|all| all.iter().sum::<i64>())))
        },
        "SELECT sum(quantity) FROM sales",
    ),
    (
        "sum, 64 bits",
        |sales| {
            let squares = query!(sales.map(|s| i64::from(s.quantity) * i64::from(s.quantity)));
            Box::new(query!(squares.aggregate(|all| all.iter().sum::<i64>())))
        },
        "SELECT sum(bigint(quantity) * quantity) FROM sales",
    ),
];

/// SQL that fails on an overflow, as Spark's does by itself and Sail's does not.
fn checked_on_sail(work: &str) -> Option<&'static str> {
    Some(match work {
        "map, integers" => {
            "SELECT max(CASE WHEN score IS NOT NULL OR quantity IS NULL THEN score \
             ELSE raise_error('overflow') END) \
             FROM (SELECT quantity, try_add(try_multiply(quantity, quantity), 1) AS score FROM sales)"
        }
        "sum, 64 bits" => {
            "SELECT CAST(sum(CAST(bigint(quantity) * quantity AS decimal(20, 0))) AS bigint) FROM sales"
        }
        _ => return None,
    })
}

pub async fn run(options: &Options) -> Result<Section> {
    let (folder, mut figures) = (sales_folder(options.rows)?, Vec::new());
    for &engine in &options.engines {
        let session = session(engine).await?;
        create_view(&session, &folder, "sales").await?;
        let sales = session.read().parquet(folder.join("sales.parquet")).await?;
        for (work, closures, sql) in CASES.into_iter().filter(|case| options.includes(case.0)) {
            let times = race_sql(options, &session, || closures(&sales), sql).await?;
            match checked_on_sail(work) {
                Some(checked) if engine == colure::Engine::Sail => {
                    figures.push(Figure::untargeted(
                        format!("{work}, SQL unchecked"),
                        Some(engine),
                        times,
                    ));
                    let times = race_sql(options, &session, || closures(&sales), checked).await?;
                    figures.push(Figure::new(work, Some(engine), times, 1.15));
                }
                checked => figures.push(Figure::new(
                    work,
                    Some(engine),
                    times,
                    if checked.is_some() { 1.15 } else { 1.1 },
                )),
            }
        }
    }
    Ok(Section { title: format!("Operators on {} rows, against SQL", options.rows), figures })
}
