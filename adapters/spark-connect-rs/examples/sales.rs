//! A spark-connect-rs program that uses closures as columns, and a typed step between untyped ones.

use colure::prelude::*;
use colure_spark_connect_rs::Bridge;
use spark_connect_rs::functions::{col, lit};

#[derive(Row)]
struct Sale {
    country: String,
    branch: String,
    #[row(decimal(18, 2))]
    amount: Decimal,
}

#[derive(Row)]
struct Total {
    country: String,
    amount: Decimal,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bridge = Bridge::local(Session::local().await?).await?;

    let folder = tempfile::tempdir()?;
    let path = format!("{}/sales", folder.path().display());
    let rows = [("DE", "Berlin", 120), ("DE", "Bonn", 30), ("DE", "Köln", 75), ("FR", "Lyon", 80)];
    let rows = rows.map(|(country, branch, amount)| Sale {
        country: country.into(),
        branch: branch.into(),
        amount: amount.into(),
    });
    bridge.session().from_rows(rows).await?.write().parquet(&path).await?;
    let frame = bridge.spark().read().format("parquet").load([path.as_str()])?;

    // Closures as columns.
    let (sale, floor) = (bridge.columns::<Sale>(&frame).await?, dec!(50));
    let is_large = sale.column(expr!(|s| s.amount > floor))?;
    let label = sale.column(expr!(|s| format!("{} ({})", s.branch, s.country)))?;
    let labels = frame.clone().filter(is_large).select([label.alias("label")]);
    labels.show(None, None, None).await?;

    // From a frame to a dataset, and back.
    let sales = bridge.dataset::<Sale>(&frame.filter(col("country").eq(lit("DE")))).await?;
    let totals =
        query!(sales.filter(|s| s.amount > floor).group_by(|s| s.country.clone()).map_groups(
            |country, rows| Total { country, amount: rows.iter().map(|s| s.amount).sum() }
        ));
    println!("{}", totals.explain().await?);
    bridge.dataframe(&totals).await?.show(None, None, None).await?;
    Ok(())
}
