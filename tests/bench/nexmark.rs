//! Nexmark's queries against their streaming SQL.

mod events;
mod queries;
mod sql;

use std::path::{Path, PathBuf};

use colure::{Engine, Session, StreamProgress};
use colure_runtime::proto::WriteStreamOperationStart;
use colure_runtime::proto::write_stream_operation_start::{SinkDestination, Trigger};
use tempfile::TempDir;

use crate::measure::{Times, equal, race};
use crate::report::{Figure, Section};
use crate::{Options, Result};
use events::{Events, FILES};

/// At least 0.9 of the throughput.
const LIMIT: f64 = 1.0 / 0.9;

pub async fn run(options: &Options) -> Result<Section> {
    let per_file = options.rows as usize / 20 / FILES;
    let builder = Session::builder().config("spark.sql.session.timeZone", "UTC");
    let builder = builder.config("spark.databricks.delta.snapshotPartitions", "2");
    let all = generated(FILES, per_file, true)?;
    let session = builder.with_delta().local_spark().await?;
    sql::create_views(&session, &all, true).await?;
    let events = Events::open(&session, &all).await?;

    let mut figures = Vec::new();
    for (name, text) in sql::QUERIES.into_iter().filter(|(name, _)| options.includes(name)) {
        let query = queries::query(name, &events);
        let (our_home, their_home) = (TempDir::new()?, TempDir::new()?);
        let (mut our_runs, mut their_runs) = (Vec::new(), Vec::new());
        let next = |home: &TempDir, runs: &mut Vec<PathBuf>| {
            runs.push(home.path().join(runs.len().to_string()));
            runs[runs.len() - 1].clone()
        };
        let times = race(
            options,
            async || Ok(query(&next(&our_home, &mut our_runs)).await?.finished().await?),
            async || run_sql(&session, name, text, &next(&their_home, &mut their_runs)).await,
            |ours, theirs| equal(&(ours.late_rows, theirs.late_rows), &(0, 0)),
        );
        let times = times.await.map_err(|error| format!("{name}: {error}"))?;
        // What Q12 has written depends on the clock.
        if name != "Q12" {
            let [ours, theirs] = [our_runs, their_runs].map(|runs| sql::written(name, &runs[0]));
            let checked = sql::check_equal(&session, &ours, &theirs).await;
            checked.map_err(|error| format!("{name}: {error}"))?;
        }
        eprintln!("{name}: {:.1?} against {:.1?}", times.ours, times.theirs);
        figures.push(Figure::untargeted(name, Some(Engine::Spark), times));
    }
    let times = Vec::from_iter(figures.iter().map(|figure| figure.times));
    if !times.is_empty() {
        figures.push(Figure::new(
            "Geometric mean",
            Some(Engine::Spark),
            Times::mean(&times),
            LIMIT,
        ));
    }
    let mut title = format!("Nexmark against streaming SQL, {} events", per_file * FILES);
    if options.includes("state") {
        title += &format!(
            "\n\nRows in state after a tenth, and after all: {}",
            states(&session, per_file).await?
        );
    }
    Ok(Section { title, figures })
}

/// How many rows each query holds after a tenth of the events, and after all.
async fn states(session: &Session, per_file: usize) -> Result<String> {
    let few = Events::open(session, &generated(1, per_file, false)?).await?;
    let many = Events::open(session, &generated(FILES, per_file, false)?).await?;
    let has_state = |text: &str| text.contains("timed_") || text.contains("GROUP BY");
    let mut states = Vec::new();
    for (name, _) in sql::QUERIES.into_iter().filter(|(_, text)| has_state(text)) {
        let state = async |events| {
            let home = TempDir::new()?;
            let running = queries::query(name, events)(home.path()).await?;
            Result::Ok(running.finished().await?.rows_in_state)
        };
        let both = format!("{name} {} and {}", state(&few).await?, state(&many).await?);
        eprintln!("{both}");
        states.push(both);
    }
    Ok(states.join("; "))
}

/// A folder of events, which is kept for the next run.
fn generated(files: usize, per_file: usize, has_end: bool) -> Result<PathBuf> {
    let name = format!("{files}x{per_file}{}", if has_end { "-ended" } else { "" });
    let home = tpch::data::cache("nexmark")?.join(name);
    if !home.join("complete").exists() {
        events::write(&home, files, per_file);
        has_end.then(|| events::write_end(&home));
        std::fs::write(home.join("complete"), "")?;
    }
    Ok(home)
}

async fn run_sql(session: &Session, name: &str, text: &str, home: &Path) -> Result<StreamProgress> {
    let (format, mode, keys) = sql::sink(name);
    let checkpoint = home.join("checkpoint").display().to_string();
    let start = WriteStreamOperationStart {
        input: Some(colure_tests::sql::relation(text)),
        format: format.into(),
        options: [("checkpointLocation".into(), checkpoint)].into(),
        partitioning_column_names: keys.iter().map(|key| (*key).into()).collect(),
        trigger: Some(Trigger::AvailableNow(true)),
        output_mode: mode.into(),
        sink_destination: Some(SinkDestination::Path(queries::output(home).display().to_string())),
        ..Default::default()
    };
    Ok(session.start_stream(start).await?.finished().await?)
}
