use colure::prelude::*;
use colure::{Totals, TypedStream};

#[derive(Row, Clone)]
struct Click {
    user: i64,
    at: DateTime<Utc>,
}

async fn job(counts: TypedStream<(i64, usize), Totals>) {
    let _ = counts.write("checkpoint").parquet("counts").await;
    let _ = counts.write("checkpoint").updates().delta("counts").await;
    let _ = counts.write("checkpoint").kafka("localhost:9092", "counts").await;
}

fn main() {}
