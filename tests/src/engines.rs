//! One server for each engine, shared by a whole test run.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{LazyLock, OnceLock};

use colure::Session;
use colure_runtime::Engine;
use tokio::runtime::Runtime;

/// A zone that is not UTC and has daylight saving, to expose any answer that depends on the zone.
const TIME_ZONE: (&str, &str) = ("spark.sql.session.timeZone", "America/New_York");
const WAREHOUSE: &str = "spark.sql.warehouse.dir";

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("a Tokio runtime"));

/// Runs a future on the runtime that all specs share.
pub fn block_on<F: Future>(future: F) -> F::Output {
    RUNTIME.block_on(future)
}

struct Server {
    url: String,
    session: Session,
}

async fn start(engine: Engine, has_delta: bool) -> colure::Result<Server> {
    let builder = Session::builder().config(TIME_ZONE.0, TIME_ZONE.1);
    let builder = if has_delta {
        builder.with_delta().config("spark.databricks.delta.snapshotPartitions", "1")
    } else {
        builder
    };
    let variable = format!("COLURE_TEST_{engine:?}{}", if has_delta { "_DELTA" } else { "" });
    let given = std::env::var(variable.to_uppercase()).ok();
    let session = match (&given, engine) {
        (Some(url), _) => builder.connect(url).await?,
        (None, Engine::Sail) => builder.local().await?,
        // Release builds are for benchmarks, which run on Spark's default JVM settings.
        (None, Engine::Spark) if !cfg!(debug_assertions) => builder.local_spark().await?,
        (None, _) => {
            // Many short queries finish sooner without the JVM's optimising compiler. Turning it
            // off also shrinks the code cache, which the queries would fill, so set its size too.
            let options =
                "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m -XX:+UseParallelGC";
            builder.config("spark.driver.extraJavaOptions", options).local_spark().await?
        }
    };
    assert_eq!(session.engine(), engine);
    Ok(Server { url: given.or(session.local_url()).expect("a local engine has a URL"), session })
}

fn server(engine: Engine) -> &'static Server {
    server_with(engine, false)
}

fn server_with(engine: Engine, has_delta: bool) -> &'static Server {
    static SERVERS: [[OnceLock<colure::Result<Server>>; 2]; 2] =
        [const { [const { OnceLock::new() }; 2] }; 2];
    // Start on a separate thread, since the caller may be inside `block_on` already.
    let start =
        || std::thread::spawn(move || block_on(start(engine, has_delta))).join().expect("a server");
    let server = SERVERS[engine as usize][usize::from(has_delta)].get_or_init(start);
    server.as_ref().unwrap_or_else(|error| panic!("no {engine:?} to test on: {error}"))
}

/// The shared session. A spec that changes settings takes a [`fresh_session`] instead.
pub fn session(engine: Engine) -> Session {
    server(engine).session.clone()
}

/// A new session on the shared server.
pub async fn fresh_session(engine: Engine) -> Session {
    let builder = Session::builder().config(TIME_ZONE.0, TIME_ZONE.1);
    let fresh = builder.connect(url(engine)).await.expect("a session on the shared server");
    // Sail sets the warehouse folder per session, and defaults to the working directory. Use the
    // shared session's folder instead.
    if engine == Engine::Sail
        && let Some(folder) = session(engine).config(WAREHOUSE).await.expect("a setting")
    {
        fresh.set_config(WAREHOUSE, folder).await.expect("a setting");
    }
    fresh
}

/// The shared server's URL. It may end in parameters.
pub fn url(engine: Engine) -> String {
    server(engine).url.clone()
}

/// Sail and Spark, or only the one that `COLURE_TEST_ONLY` names.
pub fn engines() -> Vec<Engine> {
    match std::env::var("COLURE_TEST_ONLY").as_deref() {
        Ok("sail") => vec![Engine::Sail],
        Ok("spark") => vec![Engine::Spark],
        Ok(other) => panic!("COLURE_TEST_ONLY is `{other}`, and not `sail` or `spark`"),
        Err(_) => vec![Engine::Sail, Engine::Spark],
    }
}

/// Runs `body` with the shared session of Sail, then of Spark.
pub fn on_both(body: impl AsyncFn(Session)) {
    on_each(session, body);
}

/// As [`on_both`], with a Spark that has Delta.
pub fn on_delta(body: impl AsyncFn(Session)) {
    on_each(|engine| server_with(engine, engine == Engine::Spark).session.clone(), body);
}

fn on_each(session: impl Fn(Engine) -> Session, body: impl AsyncFn(Session)) {
    for engine in engines() {
        let session = session(engine);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| block_on(body(session)))) {
            eprintln!("the failure above is on {engine:?}");
            resume_unwind(panic);
        }
    }
}
