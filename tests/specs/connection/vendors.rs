//! Real engines behind a gateway that restarts them, renames them, or answers as a managed service
//! does.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use colure::{Engine, ErrorKind, Session};
use colure_tests::{block_on, on_both, url};
use prost::Message;
use tonic::{Code, Status};

use super::middleman::Middleman;
use super::{append, numbers, sql};

/// A status with one detail, such as a `google.rpc.RetryInfo`.
fn detailed(message: &str, name: &str, detail: Vec<u8>) -> Status {
    #[derive(Message)]
    struct Any {
        #[prost(string, tag = "1")]
        type_url: String,
        #[prost(bytes = "vec", tag = "2")]
        value: Vec<u8>,
    }
    #[derive(Message)]
    struct Details(#[prost(message, repeated, tag = "3")] Vec<Any>);
    let any = Any { type_url: format!("type.googleapis.com/google.rpc.{name}"), value: detail };
    Status::with_details(Code::Internal, message, Details(vec![any]).encode_to_vec().into())
}

async fn connect_rewriting(engine: Engine, from: &str, to: &str) -> colure::Result<Session> {
    let gateway = Middleman::start(url(engine)).await;
    gateway.rules().rewrites = vec![(from.into(), to.into())];
    Session::connect(&gateway.url).await
}

#[test]
fn sail_is_judged_by_its_own_version_and_a_newer_one_keeps_its_workarounds() {
    block_on(async {
        let beside_old_pyspark = connect_rewriting(Engine::Sail, "4.2.0", "3.3.0").await.unwrap();
        assert_eq!(beside_old_pyspark.version(), "3.3.0");
        assert_eq!(beside_old_pyspark.capabilities().to_string(), "Sail 0.7");

        let newer = connect_rewriting(Engine::Sail, "0.7.2", "9.1.0").await.unwrap().capabilities();
        assert_eq!(newer.to_string(), "Sail 9.1");
        assert!(newer.decimal_sum_wraps() && newer.resumes_with_silent_gaps());

        let error = connect_rewriting(Engine::Sail, "0.7.2", "0.6.9").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Setup);
        assert!(error.to_string().contains("runs Sail 0.6.9, and Colure supports"), "{error}");
    });
}

#[test]
fn an_old_spark_is_refused_and_a_vendors_version_is_not() {
    let version = colure_tests::session(Engine::Spark).version().to_owned();
    block_on(async {
        let error = connect_rewriting(Engine::Spark, &version, "3.4.4").await.unwrap_err();
        assert!(error.to_string().contains("runs Spark 3.4.4, and Colure supports"), "{error}");
        let vendors = format!("{}-x", &version[..3]);
        let session = connect_rewriting(Engine::Spark, &version, &vendors).await.unwrap();
        assert_eq!(session.capabilities().to_string(), format!("Spark {}", &version[..3]));
    });
}

#[test]
fn an_unknown_engine_is_never_taken_for_spark() {
    on_both(async |shared| {
        let error = connect_rewriting(shared.engine(), "Range", "Count").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Setup);
        assert!(error.to_string().contains("neither Apache Spark nor Sail"), "{error}");
    });
}

#[test]
fn a_restarted_sail_is_a_lost_session() {
    block_on(async {
        let restarted = Session::local().await.unwrap();
        let gateway = Middleman::start(url(Engine::Sail)).await;
        let session = Session::connect(&gateway.url).await.unwrap();
        assert_eq!(numbers(&session, "SELECT 1L").await.unwrap(), [1]);

        gateway.rules().engine = restarted.local_url().unwrap();
        // Another client of the same session does not hide the loss.
        Session::connect(format!("{}/;session_id={}", gateway.url, session.id())).await.unwrap();
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("out");
        for error in [
            numbers(&session, "SELECT 1L").await.unwrap_err(),
            numbers(&session, "SELECT * FROM a_lost_view").await.unwrap_err(),
            session.analyze_schema(sql("SELECT 1")).await.unwrap_err(),
            session.config("spark.sql.session.timeZone").await.unwrap_err(),
            session.set_config("colure.spec", "1").await.unwrap_err(),
            session.command(append("SELECT 1L", out.to_str().unwrap())).await.unwrap_err(),
        ] {
            assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Connection, false));
            assert!(error.to_string().contains("has lost the session"), "{error}");
        }
        assert!(!out.exists());
    });
}

#[test]
fn resetting_the_settings_is_no_lost_session() {
    block_on(async {
        let session = colure_tests::fresh_session(Engine::Spark).await;
        session.execute("RESET").await.unwrap();
        assert_eq!(numbers(&session, "SELECT 1L").await.unwrap(), [1]);
    });
}

#[test]
fn a_hidden_setting_is_asked_for_once_and_the_others_are_still_checked() {
    block_on(async {
        let gateway = Middleman::start(url(Engine::Spark)).await;
        let refusals = Arc::new(AtomicUsize::new(0));
        let counted = refusals.clone();
        gateway.rules().guard = Box::new(move |call| {
            (call.method == "Config" && call.holds("icu.caseMappings")).then(|| {
                counted.fetch_add(1, SeqCst);
                detailed("[CONFIG_NOT_AVAILABLE] It is not available.", "ErrorInfo", Vec::new())
            })
        });
        let session = Session::connect(&gateway.url).await.unwrap();
        assert_eq!(numbers(&session, "SELECT 1L").await.unwrap(), [1]);
        let after_first = refusals.load(SeqCst);
        session.set_config("spark.sql.files.ignoreCorruptFiles", "true").await.unwrap();
        let error = numbers(&session, "SELECT 1L").await.unwrap_err();
        assert!(error.to_string().contains("ignoreCorruptFiles"), "{error}");
        assert!(after_first > 0 && refusals.load(SeqCst) == after_first);
    });
}

#[test]
fn a_server_that_names_a_delay_is_left_alone_for_that_long() {
    block_on(async {
        let gateway = Middleman::start(url(Engine::Sail)).await;
        let times = Arc::new(Mutex::new(Vec::new()));
        let seen = times.clone();
        gateway.rules().guard = Box::new(move |call| {
            let mut seen = seen.lock().unwrap();
            seen.extend((call.method == "AnalyzePlan").then(Instant::now));
            let one_second = vec![0x0a, 2, 0x08, 1];
            (seen.len() < 2).then(|| detailed("the cluster is starting", "RetryInfo", one_second))
        });
        Session::connect(&gateway.url).await.unwrap();
        let times = times.lock().unwrap();
        assert!(times[1] - times[0] >= Duration::from_secs(1));
    });
}

#[test]
fn an_expired_token_is_replaced_and_a_refused_write_runs_once() {
    on_both(async |shared| {
        let gateway = Middleman::start(url(shared.engine())).await;
        // The first token expires just as the write arrives.
        let mut valid = 1;
        gateway.rules().guard = Box::new(move |call| {
            valid += usize::from(valid == 1 && call.holds("range(3)"));
            (call.token != format!("hush-{valid}"))
                .then(|| Status::unauthenticated(format!("{} has expired", call.token)))
        });
        let issued = Arc::new(AtomicUsize::new(0));
        let counter = issued.clone();
        let builder = Session::builder().token_from(move || {
            let number = counter.fetch_add(1, SeqCst) + 1;
            async move { (number < 4).then(|| format!("hush-{number}\n")).ok_or("it is down") }
        });
        let session = builder.connect(&gateway.url).await.unwrap();
        assert_eq!(issued.load(SeqCst), 1);

        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out").display().to_string();
        session.command(append("SELECT id FROM range(3)", &path)).await.unwrap();
        let rows = numbers(&session, &format!("SELECT id FROM parquet.`{path}`")).await;
        assert_eq!((rows.unwrap(), issued.load(SeqCst)), (vec![0, 1, 2], 2));

        gateway.rules().guard = Box::new(|call| Some(Status::permission_denied(call.token)));
        for text in ["refused the credentials: [redacted]", "the token callback failed: it is down"]
        {
            let error = session.config("colure.spec").await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Connection);
            assert!(error.to_string().contains(text), "{error}");
        }
    });
}
