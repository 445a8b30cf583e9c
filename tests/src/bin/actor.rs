//! A program for the specs to kill.
//!
//! `actor serve SERVER` starts an engine and prints its URL.
//!
//! `actor stream URL_OR_SERVER` runs the streams of `relay` in the working directory. It prints
//! `started`, and `wrote` once each has finished a batch.
//!
//! `actor write URL_OR_SERVER` reads one job per line, until an empty line. A job is a kind of
//! target, its place, an index into `MODES`, the number of partitions, a twist, and a delay as a
//! percentage of the time that the setup takes. The twist is `-` for none, `drop` to cancel the
//! write, or `twice` to start a second one beside it.
//!
//! The setup gives each target its old rows, and prints how many milliseconds that took. After a
//! further line, the actor runs all the jobs at once, prints a line for each write's outcome, and
//! then prints `end`.

use std::io::stdin;
use std::time::{Duration, Instant};

use colure::{Error, RunningStream, SaveMode, Session, Trigger};
use colure_tests::surroundings::{MODES, Server, Target, fresh_name, items, relay};
use futures::future::{join_all, try_join_all};

struct Job {
    target: Target,
    mode: SaveMode,
    partitions: i32,
    twist: String,
    delay: u32,
}

#[tokio::main]
async fn main() -> colure::Result<()> {
    let [_, role, engine] = &Vec::from_iter(std::env::args())[..] else { panic!("two arguments") };
    let session = match engine.starts_with("sc://") {
        true => Session::builder().retry_timeout(Duration::from_secs(1)).connect(engine).await?,
        false => Server::named(engine).start().await?,
    };
    match &**role {
        "serve" => println!("{}", session.local_url().expect("a private engine")),
        "stream" => return stream(&session).await,
        _ => write(&session).await?,
    }
    stdin().lines().count();
    Ok(())
}

async fn stream(session: &Session) -> colure::Result<()> {
    let streams =
        relay::start(session, &std::env::current_dir().unwrap(), Trigger::default()).await?;
    println!("started");
    let written = streams.iter().map(async |running| {
        while running.progress().await?.batches == 0 {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        Ok(())
    });
    let report = async { try_join_all(written).await.map(|_| println!("wrote")) };
    tokio::try_join!(report, try_join_all(streams.iter().map(RunningStream::finished))).map(drop)
}

async fn write(session: &Session) -> colure::Result<()> {
    let lines = stdin().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let jobs: Vec<_> = lines.map(|line| job(&line)).collect();
    let started = Instant::now();
    let prepare = async |job: &Job| {
        // This mode needs a target that does not exist yet, so time a write to another name.
        let suffix = if job.mode == SaveMode::ErrorIfExists { fresh_name() } else { String::new() };
        let target = Target::new(&job.target.kind, format!("{}{suffix}", job.target.place));
        target.write(&items(session, 0, job.partitions).await?, SaveMode::ErrorIfExists).await
    };
    join_all(jobs.iter().map(prepare)).await.into_iter().collect::<Result<(), _>>()?;
    let time = started.elapsed();
    println!("{}", time.as_millis());
    stdin().lines().next();

    let run = async |(number, job): (usize, &Job)| {
        let write = async |writer| {
            let rows = items(session, writer, job.partitions).await;
            let written = async { job.target.write(&rows?, job.mode).await };
            println!("{number} {writer} {}", outcome(written.await));
        };
        let delay = time * job.delay / 100;
        let second = async {
            tokio::time::sleep(delay / 2).await;
            write(2).await;
        };
        match &*job.twist {
            "drop" => drop(tokio::time::timeout(delay, write(1)).await),
            "twice" => drop(tokio::join!(write(1), second)),
            _ => write(1).await,
        }
    };
    join_all(jobs.iter().enumerate().map(run)).await;
    println!("end");
    Ok(())
}

fn job(line: &str) -> Job {
    let [kind, place, mode, partitions, twist, delay] = Vec::from_iter(line.split(' '))[..] else {
        panic!("`{line}` is no job")
    };
    Job {
        target: Target::new(kind, place),
        mode: MODES[mode.parse::<usize>().unwrap()],
        partitions: partitions.parse().unwrap(),
        twist: twist.into(),
        delay: delay.parse().unwrap(),
    }
}

fn outcome(written: Result<(), Error>) -> String {
    match written {
        Ok(()) => "ok".into(),
        Err(error) if error.is_outcome_unknown() => format!("unknown {error:?}"),
        Err(error) => format!("failed {error:?}"),
    }
}
