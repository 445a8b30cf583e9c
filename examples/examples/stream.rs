//! Counts clicks by the minute as their files arrive, stops, and resumes from its checkpoint.
//!
//! `cargo run --example stream` runs it on a private Spark, in a temporary folder.

use std::path::Path;

use colure::RunningStream;
use colure::prelude::*;

#[derive(Row)]
struct Click {
    page: String,
    at: DateTime<Utc>,
}

#[derive(Row)]
struct Visits {
    minute: DateTime<Utc>,
    page: String,
    clicks: usize,
}

async fn start(session: &Session, home: &Path) -> colure::Result<RunningStream> {
    let clicks = session.read_stream().parquet::<Click>(home.join("clicks")).await?;
    let visits = query!(
        clicks
            .watermark(|c| c.at, TimeDelta::seconds(30))
            .group_by(|c| c.page.clone())
            .tumbling(TimeDelta::minutes(1))
            .map_groups(|page, window, rows| Visits {
                minute: window.start,
                page,
                clicks: rows.len()
            })
    );
    visits.write(home.join("checkpoint")).parquet(home.join("visits")).await
}

/// Adds a file of clicks, each a page and its seconds after noon.
async fn arrive(session: &Session, home: &Path, clicks: &[(&str, i64)]) -> colure::Result<()> {
    let noon = DateTime::from_timestamp(1_709_294_400, 0).unwrap_or_default();
    let click = |(page, seconds): &(&str, i64)| Click {
        page: (*page).to_owned(),
        at: noon + TimeDelta::seconds(*seconds),
    };
    let rows = session.from_rows(clicks.iter().map(click)).await?;
    rows.write().mode(SaveMode::Append).parquet(home.join("clicks")).await
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (session, home) = (Session::local_spark().await?, folder.path());
    // The minute from 12:01 has a click in each run. The click at 12:00:05 comes too late.
    let first = [("home", 10), ("cart", 20), ("home", 50), ("home", 100)];
    let second = [("home", 110), ("cart", 5), ("cart", 200)];
    for (run, clicks) in [("Started", &first[..]), ("Resumed", &second)] {
        arrive(&session, home, clicks).await?;
        let running = start(&session, home).await?;
        running.caught_up().await?;
        let progress = running.stop().await?;
        println!(
            "{run}, read {} clicks ({} late), and stopped.",
            progress.rows_read, progress.late_rows
        );

        let visits = session.read().parquet::<Visits>(home.join("visits")).await?;
        for visit in query!(visits.sort_by_key(|v| (v.minute, v.page.clone()))).collect().await? {
            println!("  {} {}: {}", visit.minute.format("%H:%M"), visit.page, visit.clicks);
        }
    }
    Ok(session.close().await?)
}
