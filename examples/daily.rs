//! A nightly job: read a day's CSV, quarantine bad rows, join a dimension, aggregate, and write that
//! day's partition. It runs one day twice, to show that a rerun replaces that day and no other.
//!
//! `cargo run --example daily -- [--spark]`

use std::path::Path;

use colure::prelude::*;
use colure::{Progress, Threshold};

/// As it arrives. The quantity is text, so that a bad one is quarantined rather than an error.
#[derive(Row)]
struct Order {
    shop: i32,
    quantity: Option<String>,
    #[row(decimal(12, 2))]
    price: Decimal,
}

#[derive(Row)]
struct Shop {
    id: i32,
    region: String,
}

#[derive(Row)]
struct Rejected {
    shop: i32,
    reasons: String,
    day: NaiveDate,
}

#[derive(Row)]
struct Revenue {
    region: String,
    #[row(decimal(18, 2))]
    amount: Decimal,
    day: NaiveDate,
}

#[colure::function]
impl Order {
    fn units(&self) -> Option<u32> {
        self.quantity.as_deref()?.trim().parse().ok()
    }

    fn revenue(&self) -> Decimal {
        self.price * Decimal::from(self.units().unwrap_or(0))
    }
}

async fn run_day(shops: &TypedDataset<Shop>, folder: &Path, day: NaiveDate) -> colure::Result<()> {
    let orders = shops.session().read().csv::<Order>(folder.join(format!("{day}.csv"))).await?;
    let rules = query!(
        orders
            .rules()
            .rule("quantity is a number", |o| o.units().is_some())
            .rule("price is positive", |o| o.price > Decimal::ZERO)
    );
    println!("{day}: {}", rules.gate(Threshold::Fraction(0.5)).await?);
    let (valid, quarantined) = rules.split();

    query!(
        quarantined
            .map(|q| Rejected { shop: q.row.shop, reasons: q.broken.join("; "), day })
            .write()
            .partition_by(|r| r.day)
    )
    .mode(SaveMode::OverwritePartitions)
    .json(folder.join("rejected"))
    .await?;

    query!(
        valid
            .left_join(&shops.broadcast(), |o| o.shop, |s| s.id)
            .group_by(|(_, shop)| shop.as_ref().map_or("unknown", |s| &s.region).to_string())
            .map_groups(|region, rows| Revenue {
                region,
                amount: rows.iter().map(|(o, _)| o.revenue()).sum(),
                day
            })
            .write()
            .partition_by(|r| r.day)
    )
    .mode(SaveMode::OverwritePartitions)
    .parquet(folder.join("revenue"))
    .await
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let builder = Session::builder().on_progress(draw_bar);
    let on_spark = std::env::args().any(|argument| argument == "--spark");
    let session = if on_spark { builder.local_spark().await? } else { builder.local().await? };
    let shops = session
        .from_rows(
            [(1, "north"), (2, "south")].map(|(id, region)| Shop { id, region: region.into() }),
        )
        .await?;

    let folder = tempfile::tempdir()?;
    let deliveries = [
        ("2025-03-01", "1,2,9.50\n2,1,20.00\n2,two,5.00\n"),
        ("2025-03-02", "1,100,9.50\n3,1,1.25\n2,4,0\n"),
        // The second day again, corrected.
        ("2025-03-02", "1,10,9.50\n3,1,1.25\n2,4,0\n"),
    ];
    for (day, lines) in deliveries {
        std::fs::write(
            folder.path().join(format!("{day}.csv")),
            format!("shop,quantity,price\n{lines}"),
        )?;
        run_day(&shops, folder.path(), day.parse()?).await?;
    }

    let revenue = session.read().parquet::<Revenue>(folder.path().join("revenue")).await?;
    query!(revenue.sort_by_key(|r| (r.day, r.region.clone()))).show(10).await?;
    Ok(session.close().await?)
}

fn draw_bar(progress: &Progress) {
    let filled = (progress.fraction().unwrap_or(0.0) * 30.0) as usize;
    let bar = if progress.done { String::new() } else { format!("[{:<30}]", "#".repeat(filled)) };
    eprint!("{bar:<32}\r");
}
