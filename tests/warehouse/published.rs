//! The ported queries against their SQL on the same engine.

use colure_tests::{fresh_session, sql};
use futures::TryStreamExt;
use tpch::answer::Answer;

use super::*;
use crate::ports::{Port, h2o, tpcds};

async fn assert_as_sql<T>(session: &Session, tables: &T, ports: &[Port<T>], is_sorted: bool) {
    let mut failures = Vec::new();
    for Port { name, closures, sql } in ports {
        let checked = async {
            let expected = Answer::new(sql::batches(session, sql).try_collect().await?);
            assert!(
                expected.cells()?.first().is_some_and(|row| row.iter().any(|it| !it.is_empty())),
                "{name} finds nothing"
            );
            let found = closures(tables).answer().await?;
            if is_sorted {
                found.check_against(&expected)
            } else {
                found.check_in_any_order(&expected)
            }
        };
        failures.extend(checked.await.err().map(|error| format!("{name}: {error}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_h2o_questions_match_their_sql() {
    on_both(async |session| {
        let session = fresh_session(session.engine()).await;
        assert_as_sql(
            &session,
            &h2o::Tables::open(&session, 2000).await.unwrap(),
            &h2o::ALL,
            false,
        )
        .await;
    });
}

#[test]
fn the_tpcds_queries_match_their_sql() {
    on_both(async |session| {
        let session = fresh_session(session.engine()).await;
        assert_as_sql(
            &session,
            &tpcds::Tables::open(&session, 80_000).await.unwrap(),
            &tpcds::ALL,
            true,
        )
        .await;
    });
}
