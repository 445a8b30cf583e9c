//! Results on a good network: their size, their concurrency, their progress and their cancellation.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use arrow::array::AsArray;
use colure::{Engine, ErrorKind, Progress, Session};
use colure_tests::{on_both, url};
use futures::{StreamExt, TryStreamExt};
use spark_connect_proto as proto;
use spark_connect_proto::interrupt_request::InterruptType;

use super::middleman::call;
use super::{eventually, numbers, sql, with};

/// A query that would run for hours, on one core.
const ENDLESS: &str = "SELECT max(hash(id)) FROM range(0, 100000000000000, 1, 1)";

#[test]
fn sixty_four_concurrent_queries_each_get_their_own_answer() {
    on_both(async |session| {
        let queries = (0..64).map(|n| {
            let session = session.clone();
            tokio::spawn(async move {
                let query = format!("SELECT id FROM range({n}, {})", 100 * n);
                assert!(numbers(&session, &query).await.unwrap().into_iter().eq(n..100 * n));
            })
        });
        futures::future::try_join_all(queries).await.unwrap();
    });
}

#[test]
fn a_batch_may_exceed_four_mebibytes() {
    on_both(async |session| {
        let query = sql("SELECT repeat(concat('x', id), 5000000) FROM range(0, 2, 1, 1)");
        let batches: Vec<_> = session.batches(query).try_collect().await.unwrap();
        let texts = batches.iter().flat_map(|batch| batch.column(0).as_string::<i32>()).flatten();
        assert!(texts.eq(["x0".repeat(5_000_000), "x1".repeat(5_000_000)]));
    });
}

/// A session, and the last progress report in it.
async fn observed(engine: Engine) -> (Session, Arc<Mutex<Option<Progress>>>) {
    let last = Arc::<Mutex<Option<Progress>>>::default();
    let report = last.clone();
    let builder =
        Session::builder().on_progress(move |p| *report.lock().unwrap() = Some(p.clone()));
    (builder.connect(with(&url(engine), "user_id=spec")).await.unwrap(), last)
}

#[test]
fn a_stream_is_lazy_reads_only_a_little_ahead_and_holds_up_no_other_query() {
    on_both(async |shared| {
        let (session, last) = observed(shared.engine()).await;
        let mut batches = session.batches(sql("SELECT id FROM range(0, 2000000, 1, 200)"));
        assert_eq!(running_operations(&session).await, 0);
        batches.next().await.unwrap().unwrap();
        tokio::time::sleep(Duration::from_millis(500)).await;
        let received = last.lock().unwrap().clone().unwrap().rows_received;
        assert!((1..=30_000).contains(&received), "{received} rows are more than three batches");
        assert_eq!(numbers(&session, "SELECT id FROM range(2)").await.unwrap(), [0, 1]);
    });
}

#[test]
fn progress_ends_with_the_whole_count() {
    on_both(async |shared| {
        let (session, last) = observed(shared.engine()).await;
        let has_tasks = shared.engine() == Engine::Spark && !shared.version().starts_with("3.");
        // Spark counts tasks in a thread that may lag behind a short query.
        eventually(async || {
            numbers(&session, "SELECT id FROM range(0, 50000, 1, 5)").await.unwrap();
            let last = last.lock().unwrap().clone().unwrap();
            assert_eq!((last.rows_received, last.done, last.fraction()), (50_000, true, Some(1.0)));
            last.total_tasks == if has_tasks { 5 } else { 0 }
        })
        .await;
    });
}

/// Counts the session's running operations by interrupting them, as another client would.
async fn running_operations(session: &Session) -> usize {
    let request = proto::InterruptRequest {
        session_id: session.id().into(),
        user_context: Some(proto::UserContext { user_id: "spec".into(), ..Default::default() }),
        interrupt_type: InterruptType::All.into(),
        ..Default::default()
    };
    let answer: proto::InterruptResponse = call(&url(session.engine()), "Interrupt", request).await;
    answer.interrupted_ids.len()
}

#[test]
fn an_interrupt_from_elsewhere_is_a_cancelled_error() {
    on_both(async |shared| {
        let (session, _) = observed(shared.engine()).await;
        let interrupt = eventually(async || {
            tokio::time::sleep(Duration::from_secs(1)).await;
            running_operations(&session).await == 1
        });
        let (outcome, ()) = tokio::join!(numbers(&session, ENDLESS), interrupt);
        let error = outcome.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
    });
}

#[test]
fn dropping_a_stream_or_a_future_cancels_the_query_on_the_server() {
    on_both(async |shared| {
        let (session, _) = observed(shared.engine()).await;
        let mut batches = session.batches(sql("SELECT id FROM range(0, 20000000, 1, 2000)"));
        batches.next().await.unwrap().unwrap();
        drop(batches);
        for wait in [1, 5, 1000].map(Duration::from_millis) {
            tokio::time::timeout(wait, numbers(&session, ENDLESS)).await.unwrap_err();
        }
        // Counting the operations also interrupts them, so wait and count once instead of polling.
        tokio::time::sleep(Duration::from_secs(5)).await;
        assert_eq!(running_operations(&session).await, 0);
    });
}

#[test]
fn a_slow_query_is_no_stall_and_ends_at_the_request_timeout() {
    on_both(async |shared| {
        let session = Session::builder()
            .stall_timeout(Duration::from_secs(6))
            .request_timeout(Duration::from_secs(8))
            .connect(url(shared.engine()))
            .await
            .unwrap();
        let error = numbers(&session, ENDLESS).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Cancelled, "{error}");
        assert!(error.to_string().contains("request timeout of 8s"), "{error}");
        session.close().await.unwrap();
    });
}
