//! A bad network between the client and each real engine.

use std::time::Duration;

use colure::{Engine, Error, ErrorKind, Session};
use colure_tests::proxy::{Fault, Proxy};
use colure_tests::{block_on, on_both, url};
use futures::{StreamExt, TryStreamExt};

use super::{append, eventually, numbers, sql};

async fn through_proxy(engine: Engine) -> (Proxy, Session) {
    let proxy = Proxy::start(&url(engine)).await;
    let session = Session::connect(proxy.url()).await.unwrap();
    (proxy, session)
}

/// A session that notices a stall and gives up sooner than by default.
async fn impatient(proxy: &Proxy, retry_timeout: Duration) -> Session {
    let builder = Session::builder().stall_timeout(Duration::from_secs(4));
    builder.retry_timeout(retry_timeout).connect(proxy.url()).await.unwrap()
}

#[track_caller]
fn assert_retryable(error: &Error) {
    assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Connection, true), "{error}");
}

/// Sail forgets a result once it has sent the end, so only an earlier fault can be survived.
/// The network therefore heals after `faults`, which must leave most of the 45 MB to go.
async fn assert_survives(proxy: &Proxy, session: &Session, fault: Fault, faults: usize) {
    proxy.set(fault);
    let heal = async {
        while proxy.injected() < faults {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        proxy.set(Fault::None);
        std::future::pending().await
    };
    // Wide rows, so that the data in flight fits in the 128 batches that Sail keeps for
    // reattaching.
    let query = numbers(session, "SELECT id, repeat('x', 100) FROM range(0, 400000, 1, 8)");
    let rows = tokio::select! { rows = query => rows.unwrap(), () = heal => unreachable!() };
    assert!(proxy.injected() >= faults);
    assert!(rows.into_iter().eq(0..400_000));
}

#[test]
fn a_result_cut_again_and_again_is_complete_with_no_row_twice() {
    on_both(async |shared| {
        let (proxy, session) = through_proxy(shared.engine()).await;
        assert_survives(&proxy, &session, Fault::CutEvery(1_300_000), 10).await;
    });
}

#[test]
fn a_stalled_connection_is_replaced() {
    on_both(async |shared| {
        let proxy = Proxy::start(&url(shared.engine())).await;
        let session = impatient(&proxy, Duration::from_secs(60)).await;
        assert_survives(&proxy, &session, Fault::StallEvery(3_000_000), 1).await;
    });
}

#[test]
fn what_a_server_cannot_resend_is_an_error_and_never_a_short_result() {
    on_both(async |shared| {
        // The whole result is under way when the connection breaks.
        let (proxy, session) = through_proxy(shared.engine()).await;
        let batches = session.batches(sql("SELECT id FROM range(0, 100, 1, 1)"));
        proxy.set(Fault::LoseAnswer("range(0, 100, 1, 1)".into()));
        match batches.map_ok(|batch| batch.num_rows()).try_collect::<Vec<_>>().await {
            Ok(sizes) => assert_eq!(sizes.iter().sum::<usize>(), 100),
            Err(error) => assert_retryable(&error),
        }
        assert!(proxy.injected() > 0);
    });
}

#[test]
fn sail_dropping_unreceived_batches_is_an_error() {
    block_on(async {
        let proxy = Proxy::start(&url(Engine::Sail)).await;
        let session = impatient(&proxy, Duration::from_secs(60)).await;
        // Batches so small that more are lost in the stall than the 128 which Sail keeps.
        let query =
            "SELECT explode(if(id % 100 = 0, array(id), NULL)) FROM range(0, 2000000000, 1, 1)";
        proxy.set(Fault::StallEvery(200_000));
        let error = numbers(&session, query).await.unwrap_err();
        assert_retryable(&error);
        assert!(error.to_string().contains("cannot resend"), "{error}");
    });
}

#[test]
fn a_network_that_stays_down_or_silent_is_an_error() {
    on_both(async |shared| {
        for silent in [false, true] {
            let proxy = Proxy::start(&url(shared.engine())).await;
            let session = impatient(&proxy, Duration::from_millis(500)).await;
            let mut batches = session.batches(sql("SELECT id FROM range(0, 2000000, 1, 4)"));
            batches.next().await.unwrap().unwrap();
            proxy.set(if silent { Fault::StallEvery(0) } else { Fault::CutEvery(0) });
            assert_retryable(&batches.by_ref().try_collect::<Vec<_>>().await.unwrap_err());
            assert!(batches.next().await.is_none());
        }
    });
}

#[test]
fn a_query_that_never_arrived_is_sent_again() {
    on_both(async |shared| {
        let (proxy, session) = through_proxy(shared.engine()).await;
        proxy.set(Fault::LoseRequest("range(3)".into()));
        assert_eq!(numbers(&session, "SELECT id FROM range(3)").await.unwrap(), [0, 1, 2]);
        assert_eq!(proxy.injected(), 1);
    });
}

#[test]
fn a_write_is_never_sent_twice() {
    on_both(async |shared| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out").display().to_string();
        let write = || append("SELECT id FROM range(3)", &path);
        let assert_unknown = |error: Error| {
            assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Connection, false));
            assert!(error.to_string().contains("may or may not have taken effect"), "{error}");
        };

        let (proxy, session) = through_proxy(shared.engine()).await;
        proxy.set(Fault::LoseRequest(path.clone()));
        assert_unknown(session.command(write()).await.unwrap_err());
        assert!(!folder.path().join("out").exists());

        // Every attempt to send the write counts as a fault, so the count shows whether it was
        // resent.
        proxy.set(Fault::LoseAnswer(path.clone()));
        let outcome = session.command(write()).await;
        eventually(async || proxy.injected() >= 2).await;
        assert_eq!(proxy.injected(), 2);
        match outcome {
            Ok(()) => {
                let rows = numbers(&shared, &format!("SELECT id FROM parquet.`{path}`")).await;
                assert_eq!(rows.unwrap(), [0, 1, 2]);
            }
            Err(error) => assert_unknown(error),
        }
    });
}
