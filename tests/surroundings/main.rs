//! Specs on a cluster, table formats, an object store, a database and Kafka.
//! `scripts/test-surroundings` runs them.

mod catalogs;
mod cluster;
mod database;
mod interruptions;
mod object_store;
mod readers;
mod streams;

use std::fmt::Debug;
use std::sync::OnceLock;

use colure::prelude::*;
use colure::{ErrorKind, Result};
use colure_tests::block_on;
use colure_tests::surroundings::*;
use tempfile::TempDir;

const ACTOR: &str = env!("CARGO_BIN_EXE_actor");

/// The server of this kind that the specs share.
fn host(server: Server) -> &'static Host {
    static HOSTS: [OnceLock<Host>; 5] = [const { OnceLock::new() }; 5];
    HOSTS[server as usize].get_or_init(|| Host::start(ACTOR, server))
}

/// Runs `body` in a new session on a shared server.
fn on(server: Server, body: impl AsyncFnOnce(&Session)) {
    let host = host(server);
    block_on(async { body(&host.session().await).await });
}

/// What a target holds after a write.
fn after(mut contents: Contents, mode: SaveMode, new: Contents) -> Contents {
    contents.retain(|(part, _), _| match mode {
        SaveMode::Overwrite => false,
        SaveMode::OverwritePartitions => !new.keys().any(|(new_part, _)| new_part == part),
        _ => true,
    });
    contents.into_iter().chain(new).collect()
}

/// Each mode in turn stores what it should, and a query that fails changes nothing.
async fn assert_each_mode(session: &Session, target: &Target, modes: &[SaveMode]) {
    let mut expected = Contents::new();
    for (writer, mode) in (0..).zip(modes) {
        let rows = items(session, writer, 3).await.unwrap();
        target
            .write(&rows, *mode)
            .await
            .unwrap_or_else(|error| panic!("{mode:?} {target:?}: {error}"));
        expected = after(expected, *mode, contents_of(writer, 3));
        assert!(target.contents(session).await.unwrap() == expected, "{mode:?} {target:?}");
    }
    let rows = items(session, 9, 3).await.unwrap();
    assert_fails(
        target.write(&rows, SaveMode::ErrorIfExists).await,
        ErrorKind::Write,
        &["already exists"],
    );
    let bad = query!(rows.map(|item| Item { id: 1 / (item.id - 599), ..item }));
    assert_fails(
        target.write(&bad, SaveMode::Overwrite).await,
        ErrorKind::Panic,
        &["divide by zero"],
    );
    assert!(
        target.contents(session).await.unwrap() == expected,
        "a failed query changed {target:?}"
    );
}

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

/// The number of commits that a statement lists.
async fn commits(session: &Session, statement: String) -> usize {
    #[derive(Row)]
    struct Commit {
        operation: String,
    }
    session.sql::<Commit>(statement).await.unwrap().count().await.unwrap()
}

/// The first column of a statement's rows, sorted.
async fn texts(session: &Session, statement: String) -> Vec<String> {
    let mut texts = session.sql::<String>(statement).await.unwrap().collect().await.unwrap();
    texts.sort();
    texts
}
