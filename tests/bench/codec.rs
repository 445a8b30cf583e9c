//! Decoding and encoding against serde_arrow, and `collect` against apache-spark-connect's.

use arrow::array::RecordBatch;
use colure::{Engine, Row};
use colure_runtime::codec::{decode_rows, encode_rows};
use serde::{Deserialize, Serialize};
use spark_connect::SparkSession;
use spark_connect::row::Value;
use tpch::data;

use crate::measure::{equal, race};
use crate::report::{Figure, Section};
use crate::{Options, Result};

/// It has no decimals or times, which serde would pass as text.
#[derive(Row, Serialize, Deserialize, PartialEq)]
struct Item {
    id: i64,
    name: String,
    score: f64,
    quantity: Option<i32>,
    is_active: bool,
}

impl Item {
    fn new(row: u32) -> Self {
        Self {
            id: row.into(),
            name: format!("item {row}"),
            score: f64::from(row) / 8.0,
            quantity: (row % 7 > 0).then_some((row % 100) as i32),
            is_active: row % 3 > 0,
        }
    }

    fn values(&self) -> [Value; 5] {
        [
            Value::Long(self.id),
            Value::String(self.name.clone()),
            Value::Double(self.score),
            self.quantity.map_or(Value::Null, Value::Integer),
            Value::Bool(self.is_active),
        ]
    }
}

pub async fn run(options: &Options) -> Result<Section> {
    let rows = options.rows / 20;
    let items: Vec<_> = (0..rows).map(Item::new).collect();
    let batch = encode_rows(&items)?;

    let decode = async || {
        let mut decoded: Vec<Item> = Vec::new();
        decode_rows(&batch, &mut decoded)?;
        Ok(decoded)
    };
    let deserialize = async || Ok(serde_arrow::from_record_batch(&batch)?);
    let decoding = race(options, decode, deserialize, equal).await?;

    let serialize = async || Ok(serde_arrow::to_record_batch(batch.schema_ref().fields(), &items)?);
    let encode = async || Ok(encode_rows(&items)?);
    let encoding = race(options, encode, serialize, equal::<RecordBatch>).await?;

    let mut figures = vec![
        Figure::new("decoding, against serde_arrow", None, decoding, 0.5),
        Figure::new("encoding, against serde_arrow", None, encoding, 0.5),
    ];
    if options.engines.contains(&Engine::Sail) {
        figures.push(against_the_other_client(options, rows).await?);
    }
    Ok(Section { title: format!("Decoding and encoding {rows} rows"), figures })
}

/// That client's decoder cannot be called alone, so both sides also fetch, from the quicker engine.
async fn against_the_other_client(options: &Options, rows: u32) -> Result<Figure> {
    let folder = data::cache(&format!("bench-{rows}"))?;
    data::write(&folder, "items", || (0..rows).map(Item::new))?;
    let session = colure_tests::fresh_session(Engine::Sail).await;
    colure_tests::sql::create_view(&session, &folder, "items").await?;
    let items = session.read().parquet::<Item>(folder.join("items.parquet")).await?;

    // It blocks on a runtime of its own.
    use tokio::task::block_in_place;
    let url = format!("{}/;session_id={}", colure_tests::url(Engine::Sail), session.id());
    let other = block_in_place(|| SparkSession::builder().remote(&url).get_or_create())?;
    let theirs = async || Ok(block_in_place(|| other.sql("SELECT * FROM items")?.collect())?);
    let same = |ours: &Vec<Item>, theirs: &Vec<spark_connect::row::Row>| {
        let mut ours: Vec<_> = ours.iter().map(Item::values).collect();
        let mut theirs: Vec<_> = theirs.iter().map(|row| row.values()).collect();
        ours.sort_by_key(|values| values[0].as_i64());
        theirs.sort_by_key(|values| values[0].as_i64());
        equal(&ours.iter().map(|values| &values[..]).collect(), &theirs)
    };
    let times = race(options, async || Ok(items.collect().await?), theirs, same).await?;
    Ok(Figure::new("`collect`, against apache-spark-connect", Some(Engine::Sail), times, 0.5))
}
