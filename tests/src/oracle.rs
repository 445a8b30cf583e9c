//! Specs of closures, with the closure in Rust as the oracle.

use std::fmt::Debug;

use colure::testing::{Agreement, Case, CheckError, check};
use colure::{Engine, Row};

pub use crate::engines::engines;
use crate::{Table, block_on, session};

/// Declares tests that each run some closures over some rows, in Rust and on both engines.
///
/// A line may start with a [`Mark`](crate::oracle::Mark): `#[Ulps(2)]`, `#[Panics]` or `#[Unheld]`.
#[macro_export]
macro_rules! specs {
    ($($name:ident($rows:expr) { $($(#[$mark:expr])* |$row:ident: &$ty:ty| $body:expr;)+ })*) => {$(
        #[test]
        #[allow(clippy::all)]
        fn $name() {
            #[allow(unused_imports)]
            use $crate::oracle::Mark::*;
            $crate::oracle::run(&$rows, vec![$(
                (::colure::testing::case!(|$row: &$ty| $body), vec![$($mark),*])
            ),+]);
        }
    )*};
}

/// What a spec expects in addition to "the engine agrees with Rust".
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    /// Floats may differ by this many units in the last place.
    Ulps(u64),
    /// The closure panics on some row, so the failure is what is tested.
    Panics,
    /// On some row Rust computes a value that no column holds, and the query fails with that
    /// reason.
    Unheld,
}

/// Panics unless both engines agree with Rust on each case, and each case fits its marks.
pub fn run<T: Row + Debug>(rows: &[T], cases: Vec<(Case<T>, Vec<Mark>)>) {
    run_on(&Table::of(rows), rows.len(), cases);
}

/// As [`run`], on a table of `count` rows.
pub fn run_on<T: Row + Debug>(table: &Table, count: usize, cases: Vec<(Case<T>, Vec<Mark>)>) {
    let with_tolerance = |(case, marks): (Case<T>, Vec<Mark>)| {
        let ulps = marks
            .iter()
            .find_map(|mark| if let Mark::Ulps(ulps) = mark { Some(*ulps) } else { None });
        (case.within_ulps(ulps.unwrap_or(0)), marks)
    };
    let (cases, marks): (Vec<_>, Vec<_>) = cases.into_iter().map(with_tolerance).unzip();
    let mut problems = Vec::new();
    for engine in engines() {
        let outcomes = block_on(outcomes(engine, table, &cases));
        for ((case, marks), outcome) in cases.iter().zip(&marks).zip(outcomes) {
            let problem = match outcome {
                Err(error @ CheckError::Disagreement { .. }) => error.to_string(),
                Err(error) => format!("`{case:?}` fails: {error:.600}", error = error.to_string()),
                Ok(agreement) if !fits(&agreement, marks, count) => {
                    format!("`{case:?}` is marked {marks:?}: {agreement:?}")
                }
                Ok(_) => continue,
            };
            problems.push(format!("on {engine:?}, {problem}"));
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
}

/// Runs all the cases in one query. If that fails, runs each alone to find every one that fails.
async fn outcomes<T: Row + Debug>(
    engine: Engine,
    table: &Table,
    cases: &[Case<T>],
) -> Vec<Result<Agreement, CheckError>> {
    let rows = table.read::<T>(&session(engine)).await;
    let together = match check(&rows, cases).await {
        Ok(agreements) => return agreements.into_iter().map(Ok).collect(),
        Err(error) => error,
    };
    let mut outcomes = Vec::new();
    for case in cases {
        outcomes.push(
            check(&rows, std::slice::from_ref(case))
                .await
                .map(|mut agreements| agreements.remove(0)),
        );
    }
    if outcomes.iter().all(Result::is_ok) {
        outcomes[0] = Err(together);
    }
    outcomes
}

fn fits(agreement: &Agreement, marks: &[Mark], rows: usize) -> bool {
    agreement.values + agreement.panics + agreement.unheld == rows
        && (agreement.unheld > 0) == marks.contains(&Mark::Unheld)
        && (agreement.panics > 0 || !marks.contains(&Mark::Panics))
        && (agreement.values > 0 || !marks.is_empty())
}
