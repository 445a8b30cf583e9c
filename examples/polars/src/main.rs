//! Rows from a Polars `DataFrame` to an engine, and the result back.
//!
//! Polars has an Arrow library of its own, so the batches pass between the two as Arrow IPC bytes.

use std::io::Cursor;

use colure::arrow::ipc::reader::StreamReader;
use colure::arrow::ipc::writer::StreamWriter;
use colure::prelude::*;
use futures::TryStreamExt;
use polars::df;
use polars::prelude::{DataFrame, IpcStreamReader, IpcStreamWriter, SerReader, SerWriter};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Row)]
struct Sale {
    shop: String,
    units: i64,
    discount: Option<f64>,
}

#[derive(Row)]
struct Total {
    shop: String,
    units: i64,
    discounted: i64,
}

/// The frame's rows, whose columns are checked against `T`.
fn from_polars<T: Row>(session: &Session, frame: &mut DataFrame) -> Result<TypedDataset<T>> {
    let mut bytes = Vec::new();
    IpcStreamWriter::new(&mut bytes).finish(frame)?;
    let batches =
        StreamReader::try_new(&bytes[..], None)?.collect::<colure::Result<Vec<_>, _>>()?;
    Ok(session.from_arrow(batches).wait()?)
}

/// The dataset's rows, with a column for each field. A result without rows may have no columns.
fn to_polars<T: Row>(dataset: &TypedDataset<T>) -> Result<DataFrame> {
    let batches: Vec<_> = dataset.to_arrow().try_collect().wait()?;
    let Some(first) = batches.first() else { return Ok(DataFrame::empty()) };
    let mut writer = StreamWriter::try_new(Vec::new(), first.schema_ref())?;
    batches.iter().try_for_each(|batch| writer.write(batch))?;
    Ok(IpcStreamReader::new(Cursor::new(writer.into_inner()?)).finish()?)
}

fn main() -> Result<()> {
    let session = Session::local().wait()?;
    let mut frame = df!(
        "shop" => ["Oslo", "Rome", "Oslo"],
        "units" => [2i64, 5, 1],
        "discount" => [Some(0.1), None, None],
    )?;

    let sales = from_polars::<Sale>(&session, &mut frame)?;
    let totals = query!(sales.group_by(|s| s.shop.clone()).map_groups(|shop, rows| Total {
        shop,
        units: rows.iter().map(|s| s.units).sum(),
        discounted: rows.iter().filter(|s| s.discount.is_some()).map(|s| s.units).sum(),
    }));
    let totals = to_polars(&query!(totals.sort_by_key(|t| t.shop.clone())))?;

    let expected =
        df!("shop" => ["Oslo", "Rome"], "units" => [3i64, 5], "discounted" => [2i64, 0])?;
    assert!(totals.equals_missing(&expected), "{totals:?}");
    println!("Polars has the totals of {} shops", totals.height());
    Ok(session.close().wait()?)
}
