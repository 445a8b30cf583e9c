//! A nightly job: read a day's CSV, quarantine bad rows, join a dimension, aggregate, and write that
//! day's partition. It runs one day twice, to show that a rerun replaces that day and no other.
//!
//! `cargo run --example daily -- [--spark]` works in a temporary folder. With `--lake s3a://bucket/shop`
//! it works there, on the Spark cluster that `SPARK_REMOTE` names, and writes a Delta table.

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

/// Where the files are, and the format of the result.
struct Lake {
    root: String,
    format: &'static str,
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

async fn run_day(shops: &TypedDataset<Shop>, lake: &Lake, day: NaiveDate) -> colure::Result<()> {
    let orders = shops.session().read().csv::<Order>(format!("{}/inbox/{day}", lake.root)).await?;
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
    .json(format!("{}/rejected", lake.root))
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
    .format(lake.format, format!("{}/revenue", lake.root))
    .await
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let builder = Session::builder().on_progress(draw_bar);
    let (arguments, folder) = (Vec::from_iter(std::env::args().skip(1)), tempfile::tempdir()?);
    let here = Lake { root: folder.path().display().to_string(), format: "parquet" };
    let (session, lake) = match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        [] => (builder.local().await?, here),
        ["--spark"] => (builder.local_spark().await?, here),
        ["--lake", root] => {
            let url = std::env::var("SPARK_REMOTE")
                .map_err(|_| "set SPARK_REMOTE to the cluster's URL")?;
            (builder.connect(url).await?, Lake { root: root.to_string(), format: "delta" })
        }
        _ => return Err("usage: daily [--spark | --lake URL]".into()),
    };
    let shops = session
        .from_rows(
            [(1, "north"), (2, "south")].map(|(id, region)| Shop { id, region: region.into() }),
        )
        .await?;

    let deliveries = [
        ("2025-03-01", [(1, "2", dec!(9.50)), (2, "1", dec!(20)), (2, "two", dec!(5))]),
        ("2025-03-02", [(1, "100", dec!(9.50)), (3, "1", dec!(1.25)), (2, "4", dec!(0))]),
        // The second day again, corrected.
        ("2025-03-02", [(1, "10", dec!(9.50)), (3, "1", dec!(1.25)), (2, "4", dec!(0))]),
    ];
    for (day, orders) in deliveries {
        // This stands for the system that delivers the files.
        let orders =
            orders.map(|(shop, units, price)| Order { shop, quantity: Some(units.into()), price });
        let inbox = format!("{}/inbox/{day}", lake.root);
        session.from_rows(orders).await?.write().mode(SaveMode::Overwrite).csv(inbox).await?;

        run_day(&shops, &lake, day.parse()?).await?;
    }

    let revenue =
        session.read().format::<Revenue>(lake.format, format!("{}/revenue", lake.root)).await?;
    query!(revenue.sort_by_key(|r| (r.day, r.region.clone()))).show(10).await?;
    Ok(session.close().await?)
}

fn draw_bar(progress: &Progress) {
    let filled = (progress.fraction().unwrap_or(0.0) * 30.0) as usize;
    let bar = if progress.done { String::new() } else { format!("[{:<30}]", "#".repeat(filled)) };
    eprint!("{bar:<32}\r");
}
