//! Times two sides in turn.

use std::time::{Duration, Instant};

use colure::Session;
use futures::TryStreamExt;
use tpch::answer::Answer;
use tpch::queries::Query;

use crate::{Options, Result};

const MOST_REPETITIONS: usize = 80;

/// The median time of Colure, and of what it is compared with.
#[derive(Clone, Copy)]
pub struct Times {
    pub ours: Duration,
    pub theirs: Duration,
}

impl Times {
    /// The geometric mean of each side.
    pub fn mean(all: &[Self]) -> Self {
        let mean = |side: fn(&Self) -> Duration| {
            let logarithms = all.iter().map(|times| side(times).as_secs_f64().ln());
            Duration::from_secs_f64((logarithms.sum::<f64>() / all.len().max(1) as f64).exp())
        };
        Self { ours: mean(|times| times.ours), theirs: mean(|times| times.theirs) }
    }

    pub fn ratio(self) -> f64 {
        self.ours.div_duration_f64(self.theirs)
    }
}

/// Runs both sides, taking turns to go first. The first quarter of the runs, or one, warms up.
/// Every pair of results must pass `check`. Checking and dropping them is not timed.
pub async fn race<A, B>(
    options: &Options,
    mut ours: impl AsyncFnMut() -> Result<A>,
    mut theirs: impl AsyncFnMut() -> Result<B>,
    check: impl Fn(&A, &B) -> Result<()>,
) -> Result<Times> {
    let (mut our_times, mut their_times) = (Vec::new(), Vec::new());
    let (started, mut rounds) = (Instant::now(), 0..);
    // Short work varies most, and Spark's compiler is still warming to it.
    let is_due = |round: &usize| {
        *round <= options.repetitions
            || *round <= MOST_REPETITIONS && started.elapsed() < options.short
    };
    while let Some(round) = rounds.next().filter(is_due) {
        let (a, b);
        if round % 2 == 0 {
            a = timed(&mut our_times, ours()).await?;
            b = timed(&mut their_times, theirs()).await?;
        } else {
            b = timed(&mut their_times, theirs()).await?;
            a = timed(&mut our_times, ours()).await?;
        }
        check(&a, &b)?;
    }
    let warm = (our_times.len() / 4).clamp(1, our_times.len() - options.repetitions);
    Ok(Times { ours: median(&mut our_times[warm..]), theirs: median(&mut their_times[warm..]) })
}

/// Closures, from building their dataset on, against SQL text that must give the same rows.
pub async fn race_sql(
    options: &Options,
    session: &Session,
    closures: impl Fn() -> Box<dyn Query>,
    sql: &str,
) -> Result<Times> {
    explain(options, session, &*closures(), sql).await?;
    let run_sql = async || run_sql(session, sql).await;
    let times = race(options, async || closures().answer().await, run_sql, Answer::check_against);
    Ok(times.await.map_err(|error| format!("on {:?}, for `{sql}`: {error}", session.engine()))?)
}

/// Prints the plans of both sides, if they are asked for.
pub async fn explain(
    options: &Options,
    session: &Session,
    closures: &dyn Query,
    sql: &str,
) -> Result<()> {
    if options.explain {
        let theirs = session.physical_plan(colure_tests::sql::relation(sql)).await?;
        let theirs = theirs.rsplit("== Physical Plan ==").next().unwrap_or_default();
        println!("{}\n{sql}\n{theirs}", closures.plan().await?.engine_plan());
    }
    Ok(())
}

pub async fn run_sql(session: &Session, sql: &str) -> Result<Answer> {
    Ok(Answer::new(colure_tests::sql::batches(session, sql).try_collect().await?))
}

/// A check for [`race`].
pub fn equal<T: PartialEq>(ours: &T, theirs: &T) -> Result<()> {
    if ours == theirs { Ok(()) } else { Err("the two sides' results differ".into()) }
}

async fn timed<T>(times: &mut Vec<Duration>, work: impl Future<Output = T>) -> T {
    let started = Instant::now();
    let result = work.await;
    times.push(started.elapsed());
    result
}

fn median(times: &mut [Duration]) -> Duration {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}
