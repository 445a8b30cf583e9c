//! `collect` against fetching the same batches and dropping them.

use colure_runtime::codec::{decode_rows, encode_rows};
use futures::TryStreamExt;

use crate::measure::{equal, race};
use crate::operators::{Sale, sales, sales_folder};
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
        figures.push(Figure::untargeted("`collect`", Some(engine), times));
    }
    figures.push(against_a_copy(options, rows).await?);
    Ok(Section {
        title: format!("Collecting {rows} rows, against dropping their batches"),
        figures,
    })
}

/// A copy makes the same allocations, which no decoder can avoid.
async fn against_a_copy(options: &Options, rows: u32) -> Result<Figure> {
    let sales: Vec<_> = sales(rows).collect();
    let batch = encode_rows(&sales)?;
    let decode = async || {
        let mut decoded: Vec<Sale> = Vec::new();
        decode_rows(&batch, &mut decoded)?;
        Ok(decoded)
    };
    let times = race(options, decode, async || Ok(sales.clone()), equal).await?;
    Ok(Figure {
        limit: None,
        ..Figure::new("decoding alone, against cloning the rows", None, times, 0.0)
    })
}
