//! `collect` against fetching the same batches and dropping them.

use futures::TryStreamExt;

use crate::measure::{equal, race};
use crate::operators::{Sale, sales_folder};
use crate::report::{Figure, Section};
use crate::{Options, Result, session};

pub async fn run(options: &Options) -> Result<Section> {
    let rows = options.rows / 4;
    let (file, mut figures) = (sales_folder(rows)?.join("sales.parquet"), Vec::new());
    for &engine in &options.engines {
        let session = session(engine).await?;
        let sales = session.read().parquet::<Sale>(&file).await?;
        let fetch = async || {
            let batches = session.batches(sales.rows_relation()?);
            Ok(batches.try_fold(0, async |count, batch| Ok(count + batch.num_rows())).await?)
        };
        let collect = async || Ok(sales.collect().await?);
        let times = race(options, collect, fetch, |rows, count| equal(&rows.len(), count)).await?;
        figures.push(Figure::new("`collect`", Some(engine), times, 1.25));
    }
    Ok(Section {
        title: format!("Collecting {rows} rows, against dropping their batches"),
        figures,
    })
}
