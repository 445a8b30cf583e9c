//! Checks all 22 queries against the published answers at scale factor 1, on both engines.

use std::error::Error;
use std::io::IsTerminal;
use std::time::Instant;

use colure::{Progress, Session};
use tpch::{Tables, data, queries};

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let started = Instant::now();
    let folder = data::generate(1.0)?;
    println!("the data is in {} after {:.1?}", folder.display(), started.elapsed());

    let builder = Session::builder().on_progress(draw);
    let mut wrong = 0;
    for session in [builder.clone().local().await?, builder.local_spark().await?] {
        let tables = Tables::open(&session, &folder).await?;
        for (number, query) in (1..).zip(queries::ALL) {
            let started = Instant::now();
            let answer = query(&tables).answer().await;
            let name = format!("{:?} Q{number}", session.engine());
            match answer.and_then(|answer| answer.check_published(number)) {
                Ok(()) => println!("{name:<10} right in {:.1?}", started.elapsed()),
                Err(error) => {
                    println!("{name:<10} WRONG: {error}");
                    wrong += 1;
                }
            }
        }
        session.close().await?;
    }
    if wrong > 0 {
        return Err(format!("{wrong} answers are not the published ones").into());
    }
    Ok(())
}

/// A bar that is erased when its query ends. Only Spark reports how far it has got.
fn draw(progress: &Progress) {
    const WIDTH: usize = 40;
    const ERASE_LINE: &str = "\r\x1b[K";
    if !std::io::stderr().is_terminal() {
        return;
    }
    match progress.fraction() {
        Some(_) if progress.done => eprint!("{ERASE_LINE}"),
        Some(fraction) => {
            let bar = "#".repeat((fraction * WIDTH as f64) as usize);
            let Progress { completed_tasks, total_tasks, .. } = progress;
            eprint!("{ERASE_LINE}[{bar:<WIDTH$}] {completed_tasks} of {total_tasks} tasks");
        }
        None => eprint!("{ERASE_LINE}{} rows", progress.rows_received),
    }
}
