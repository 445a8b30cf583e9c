//! Totals by country, with the columns read and the filters pushed.
//!
//! `cargo run --example sales -- [--spark] [PARQUET]` writes its own input if it is given none.

use colure::prelude::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Sale {
    country: String,
    branch: String,
    product: String,
    #[row(decimal(18, 2))]
    amount: Decimal,
    day: NaiveDate,
}

#[derive(Row, Debug)]
struct Total {
    country: String,
    amount: Decimal,
    sales: usize,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (flags, paths): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument == "--spark");
    let session =
        if flags.is_empty() { Session::local().await? } else { Session::local_spark().await? };

    let scratch = tempfile::tempdir()?;
    let path = paths.first().map_or(scratch.path().join("sales"), Into::into);
    if paths.is_empty() {
        session.from_rows(made_up_sales()).await?.write().parquet(&path).await?;
    }

    let sales = session.read().parquet::<Sale>(&path).await?;
    let floor = dec!(50);

    let totals =
        query!(sales.filter(|s| s.amount > floor).group_by(|s| s.country.clone()).map_groups(
            |country, rows| Total {
                country,
                amount: rows.iter().map(|s| s.amount * dec!(2)).sum(),
                sales: rows.len(),
            }
        ));

    println!("{}\n", totals.explain().await?);
    for total in query!(totals.sort_by_key(|t| t.country.clone())).collect().await? {
        println!("{}: {} from {} sales", total.country, total.amount, total.sales);
    }
    Ok(session.close().await?)
}

fn made_up_sales() -> impl Iterator<Item = Sale> {
    (0..1000).map(|n: u16| Sale {
        country: ["DE", "FR", "NO"][usize::from(n % 3)].into(),
        branch: format!("branch {}", n % 7),
        product: format!("product {}", n % 11),
        amount: Decimal::new(i64::from(n) * 3719 % 10_000, 2),
        day: NaiveDate::default() + Days::new(20_000 + u64::from(n % 30)),
    })
}
