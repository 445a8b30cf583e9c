//! Streams rows from a local engine, and prints this process's peak memory. Linux only.

use std::time::Duration;

use colure::Session;
use futures::TryStreamExt;
use spark_connect_proto as proto;

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let usage = "usage: stream_memory sail|spark ROWS";
    let rows: usize = std::env::args().nth(2).ok_or(usage)?.parse()?;
    let session = match std::env::args().nth(1).as_deref() {
        Some("sail") => Session::local().await?,
        Some("spark") => Session::local_spark().await?,
        _ => return Err(usage.into()),
    };
    let partitions = rows.div_ceil(500_000);
    let query = format!("SELECT id, concat('row ', id) FROM range(0, {rows}, 1, {partitions})");
    let query = proto::relation::RelType::Sql(proto::Sql { query, ..Default::default() });
    let mut batches = session.batches(proto::Relation { common: None, rel_type: Some(query) });
    let mut received = 0;
    while let Some(batch) = batches.try_next().await? {
        received += batch.num_rows();
        // Slower than the engine, so that unbounded buffering would show.
        tokio::time::sleep(Duration::from_millis(2)).await;
    }
    assert_eq!(received, rows);
    let status = std::fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    println!("{:?}, {rows} rows: peak resident memory {}", session.engine(), peak.trim());
    Ok(session.close().await?)
}
