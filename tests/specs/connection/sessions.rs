//! Opening, sharing, configuring and releasing a server's session.

use std::time::Duration;

use colure::{Engine, ErrorKind, Session};
use colure_tests::{block_on, fresh_session, on_both, url};

use super::{append, eventually, numbers, with};

async fn join(owner: &Session) -> colure::Result<Session> {
    join_id(owner.engine(), owner.id()).await
}

async fn join_id(engine: Engine, id: &str) -> colure::Result<Session> {
    Session::connect(with(&url(engine), &format!("session_id={id}"))).await
}

/// Whether the server still has the session in which `colure.mark` was set.
async fn is_alive(engine: Engine, id: &str) -> bool {
    match join_id(engine, id).await {
        Ok(session) => session.config("colure.mark").await.is_ok_and(|mark| mark.is_some()),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Connection, "{error}");
            false
        }
    }
}

async fn marked(engine: Engine) -> Session {
    Session::builder().config("colure.mark", "set").connect(url(engine)).await.unwrap()
}

#[test]
fn closing_or_dropping_releases_the_session() {
    on_both(async |shared| {
        let engine = shared.engine();
        let session = marked(engine).await;
        assert!(is_alive(engine, session.id()).await);
        session.clone().close().await.unwrap();
        let stays = session.capabilities().cannot_release_sessions();
        assert_eq!(is_alive(engine, session.id()).await, stays);
        let error = numbers(&session, "SELECT 1L").await.unwrap_err();
        assert_eq!(error.to_string(), "the session is closed");
        session.close().await.unwrap();

        let id = marked(engine).await.id().to_owned();
        eventually(async || is_alive(engine, &id).await == stays).await;
    });
}

#[test]
fn a_joined_session_is_neither_released_nor_changed() {
    on_both(async |shared| {
        let owner = marked(shared.engine()).await;
        join(&owner).await.unwrap().close().await.unwrap();
        drop(join(&owner).await.unwrap());
        let url = with(&url(owner.engine()), &format!("session_id={}", owner.id()));
        let error = Session::builder().config("colure.mark", "changed").connect(url).await;
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Setup);
        assert_eq!(owner.config("colure.mark").await.unwrap().unwrap(), "set");
        assert_eq!(owner.config("colure.unset").await.unwrap(), None);
    });
}

#[test]
fn a_setting_that_would_change_an_answer_is_named_even_if_another_client_made_it() {
    block_on(async {
        let session = fresh_session(Engine::Spark).await;
        let other = join(&session).await.unwrap();
        let folder = tempfile::tempdir().unwrap();
        let out = folder.path().join("out");
        for (key, harmful, fails_queries) in [
            ("spark.sql.icu.caseMappings.enabled", "false", true),
            ("spark.sql.files.ignoreCorruptFiles", "TRUE", true),
            ("spark.sql.files.ignoreMissingFiles", "true", true),
            ("spark.sql.files.ignoreInvalidPartitionPaths", "true", true),
            ("spark.sql.parquet.outputTimestampType", "timestamp_millis", false),
            ("spark.sql.storeAssignmentPolicy", "legacy", false),
        ] {
            // Spark 3.5 lacks some of these settings.
            let default = other.config(key).await.unwrap().unwrap_or_default();
            other.set_config(key, harmful).await.unwrap();
            let write = session.command(append("SELECT 1L", out.to_str().unwrap())).await;
            let query = numbers(&session, "SELECT 1L").await;
            assert_eq!(query.is_err(), fails_queries, "{key}");
            for error in query.err().into_iter().chain([write.unwrap_err()]) {
                assert_eq!(error.kind(), ErrorKind::Setup);
                assert!(error.to_string().contains(key), "{error}");
            }
            other.set_config(key, default).await.unwrap();
        }
        assert!(!out.exists());
        assert_eq!(numbers(&session, "SELECT 1L").await.unwrap(), [1]);
    });
}

#[test]
fn a_malformed_url_is_explained_and_not_quoted() {
    for (url, problem) in [
        ("", "start with sc://"),
        ("http://localhost/;token=hush", "start with sc://"),
        ("sc://", "host"),
        ("sc://me:hush@localhost:1", "host"),
        ("sc://::1", "host"),
        ("sc://localhost:99999", "port"),
        ("sc://localhost:1;token=hush", "`/` is missing"),
        ("sc://localhost:1/token=hush", "path"),
        ("sc://localhost:1/;hush", "no `=`"),
        ("sc://localhost:1/;token=", "empty"),
        ("sc://localhost:1/;token=hush%0A", "control character"),
        ("sc://localhost:1/;token hush=1", "header's name"),
        ("sc://localhost:1/;use_ssl=hush", "use_ssl"),
        ("sc://localhost:1/;session_id=hush", "UUID"),
    ] {
        let error = block_on(Session::connect(url)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Setup, "{url}");
        assert!(error.to_string().contains(problem), "{url}: {error}");
        assert!(!format!("{error:?}").contains("hush"), "{url}: {error}");
    }
}

#[test]
fn a_server_that_is_absent_or_mute_is_an_error() {
    block_on(async {
        let mute = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let absent = tokio::net::TcpSocket::new_v4().unwrap();
        absent.bind("127.0.0.1:0".parse().unwrap()).unwrap();
        for (address, cause) in [(absent.local_addr(), "refused"), (mute.local_addr(), "no answer")]
        {
            let address = address.unwrap();
            let builder = Session::builder().connect_timeout(Duration::from_secs(1));
            let error = builder.connect(format!("sc://{address}")).await.unwrap_err();
            assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Connection, true));
            let text = error.to_string();
            assert!(
                text.contains(&format!("cannot reach {address}")) && text.contains(cause),
                "{text}"
            );
        }
    });
}

#[test]
fn a_session_outlives_the_runtime_that_opened_it() {
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let shared = url(Engine::Spark);
    let sessions = runtime().block_on(async {
        [Session::local().await.unwrap(), Session::connect(shared).await.unwrap()]
    });
    for session in sessions {
        assert_eq!(runtime().block_on(numbers(&session, "SELECT 1L")).unwrap(), [1]);
        runtime().block_on(session.close()).unwrap();
    }
}
