//! Specs of tables that change, reshaping, views and lineage. They use a Spark with Delta.

mod as_of;
mod history;
mod lineage;
mod model;
#[path = "../ports/mod.rs"]
mod ports;
mod published;
mod reshaping;
mod summaries;
mod tables;
mod views;

use std::fmt::Debug;

use colure::prelude::*;
use colure::{ErrorKind, Result};
use colure_tests::{Table, on_both, on_delta, pipeline};

/// Asserts an error of this kind that contains each phrase, and whose outcome is not unknown.
#[track_caller]
fn assert_fails<T: Debug>(outcome: Result<T>, kind: ErrorKind, phrases: &[&str]) {
    let error = outcome.expect_err(&format!("an error with {phrases:?}"));
    let is_said = phrases.iter().all(|it| error.to_string().contains(it));
    assert!(
        error.kind() == kind && is_said && !error.is_outcome_unknown(),
        "not {kind:?} {phrases:?}: {error:?}"
    );
}

#[track_caller]
fn assert_same<T: Debug>(actual: &[T], expected: &[T]) {
    let sorted = |rows: &[T]| {
        let mut texts = Vec::from_iter(rows.iter().map(|row| format!("{row:?}")));
        texts.sort();
        texts
    };
    assert_eq!(sorted(actual), sorted(expected));
}

fn hour(number: i64) -> DateTime<Utc> {
    DateTime::UNIX_EPOCH + TimeDelta::hours(480_000 + number)
}

/// The name of a table's folder, which is as awkward as the engine allows.
fn place(session: &Session) -> &'static str {
    if session.capabilities().misplaces_escaped_tables() {
        "it's;(a)-table"
    } else {
        "a `table` é%20"
    }
}

/// A new Delta table of the rows, in three files or more.
async fn delta<T: Row>(session: &Session, rows: &[T]) -> (TypedTable<T>, tempfile::TempDir) {
    let (folder, files) = (tempfile::tempdir().unwrap(), Table::scattered(rows));
    let path = folder.path().join(place(session));
    files.read::<T>(session).await.repartition(3).write().format("delta", &path).await.unwrap();
    (session.delta(path).await.unwrap(), folder)
}
