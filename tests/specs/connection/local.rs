//! Private engines. A spec that needs its own environment runs again as a child process.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use colure::{Engine, ErrorKind, Session};
use colure_tests::block_on;
use colure_tests::proxy::split_url;
use futures::{StreamExt, TryStreamExt};
use spark_connect_proto::write_operation::{SaveTable, SaveType, save_table::TableSaveMethod};

use super::{append, eventually, numbers, read, sql, write};

fn is_child() -> bool {
    std::env::var_os("COLURE_TEST_CHILD").is_some()
}

/// The current spec, to run in another process.
fn child() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let spec = std::thread::current().name().unwrap().to_owned();
    command.args(["--exact", &spec, "--nocapture"]).env("COLURE_TEST_CHILD", "1");
    command
}

fn assert_passes(child: &mut Command) {
    let output = child.output().unwrap();
    let passed = String::from_utf8_lossy(&output.stdout).contains("1 passed");
    assert!(passed, "{}", String::from_utf8_lossy(&output.stderr));
}

fn entries(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn listens(url: &str) -> bool {
    std::net::TcpStream::connect(split_url(url).0).is_ok()
}

async fn scratch_folder(session: &Session) -> PathBuf {
    let warehouse = session.config("spark.sql.warehouse.dir").await.unwrap().unwrap();
    Path::new(warehouse.trim_start_matches("file:")).parent().unwrap().into()
}

#[test]
fn engines_use_the_working_directory_leave_nothing_there_and_die_with_a_killed_program() {
    if is_child() {
        return block_on(async {
            let (sail, spark) = tokio::join!(Session::local(), Session::local_spark());
            let sessions = [sail.unwrap(), spark.unwrap()];
            for session in &sessions {
                session.command(append("SELECT id FROM range(2)", "out")).await.unwrap();
                let table = SaveType::Table(SaveTable {
                    table_name: "kept".into(),
                    save_method: TableSaveMethod::SaveAsTable.into(),
                });
                session.command(write("SELECT id FROM range(2)", table)).await.unwrap();
                assert_eq!(numbers(session, "SELECT id FROM kept").await.unwrap(), [0, 1]);
            }
            for session in &sessions {
                let rows = numbers(session, "SELECT id FROM parquet.`out`").await.unwrap();
                assert_eq!(rows, [0, 0, 1, 1]);
            }
            std::env::set_current_dir("out").unwrap();
            for (session, written) in sessions.iter().zip([3, 6]) {
                session.command(append("SELECT id FROM range(3)", "inner")).await.unwrap();
                let inner = session.batches(read("parquet", "inner", []));
                let sizes: Vec<_> =
                    inner.map_ok(|batch| batch.num_rows()).try_collect().await.unwrap();
                assert_eq!(sizes.iter().sum::<usize>(), written);
                println!("\n{}", session.local_url().unwrap());
            }
            std::future::pending().await
        });
    }
    let (work, temporary) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    // Neither may reach the engines.
    std::fs::write(work.path().join("threading.py"), "raise SystemExit").unwrap();
    let mut program = child()
        .env("SPARK_REMOTE", "sc://127.0.0.1:1")
        .current_dir(&work)
        .env("TMPDIR", temporary.path())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = BufReader::new(program.stdout.take().unwrap()).lines().map(Result::unwrap);
    let urls: Vec<String> = lines.filter(|line| line.starts_with("sc://")).take(2).collect();
    let listening = urls.iter().filter(|url| listens(url)).count();
    program.kill().unwrap();
    program.wait().unwrap();
    assert_eq!(listening, 2);
    block_on(eventually(async || {
        !urls.iter().any(|url| listens(url)) && entries(temporary.path()).is_empty()
    }));
    let mut left = entries(work.path());
    left.sort();
    assert_eq!(left, ["out", "threading.py"]);
}

#[test]
fn several_start_at_once_and_stop_on_close_or_drop() {
    block_on(async {
        let (closed, dropped) = tokio::try_join!(Session::local(), Session::local()).unwrap();
        assert_eq!(closed.engine(), Engine::Sail);
        let (closed_url, dropped_url) = (closed.local_url().unwrap(), dropped.local_url().unwrap());
        let scratch = scratch_folder(&closed).await;
        closed.close().await.unwrap();
        assert!(!listens(&closed_url) && !scratch.exists());
        assert_eq!(numbers(&dropped, "SELECT id FROM range(1)").await.unwrap(), [0]);
        drop(dropped);
        eventually(async || !listens(&dropped_url)).await;
    });
}

async fn assert_killing_it_mid_result_is_an_error(session: Session) {
    let pid = std::fs::read_to_string(scratch_folder(&session).await.join("pid")).unwrap();
    let mut batches = session.batches(sql("SELECT id FROM range(0, 5000000, 1, 10)"));
    batches.next().await.unwrap().unwrap();
    assert!(Command::new("sh").args(["-c", "kill -9 $0", &pid]).status().unwrap().success());
    let error = batches.try_collect::<Vec<_>>().await.unwrap_err();
    assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Connection, false), "{error}");
    assert!(error.to_string().contains("has stopped: its process ended with signal 9"), "{error}");
    assert!(!error.to_string().contains("\tat "), "{error}");
}

#[test]
fn a_killed_sail_is_an_error_that_says_so() {
    block_on(async {
        assert_killing_it_mid_result_is_an_error(Session::local().await.unwrap()).await
    });
}

/// These share a spec because each start of Spark takes long.
#[test]
fn a_spark_that_ends_streams_early_gives_whole_results_wants_its_token_and_reports_its_death() {
    block_on(async {
        let odd_text = "a=b\\n \"é\"\n#😀";
        let session = Session::builder()
            .config("spark.connect.execute.reattachable.senderMaxStreamSize", "1m")
            .config("spark.connect.execute.reattachable.senderMaxStreamDuration", "1s")
            .config("spark.colure.odd", odd_text)
            .config("colure.odd", odd_text)
            .local_spark()
            .await
            .unwrap();
        for key in ["spark.colure.odd", "colure.odd"] {
            assert_eq!(session.config(key).await.unwrap().unwrap(), odd_text);
        }
        let rows = numbers(&session, "SELECT id FROM range(3000000)").await.unwrap();
        assert!(rows.into_iter().eq(0..3_000_000));

        let url = session.local_url().unwrap();
        for parameters in ["", "/;token=not-the-token"] {
            let url = format!("sc://{}{parameters}", split_url(&url).0);
            let error = Session::connect(url).await.unwrap_err();
            assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Connection, false));
            assert!(error.to_string().contains("refused the credentials"), "{error}");
        }
        assert_killing_it_mid_result_is_an_error(session).await;
    });
}

#[test]
fn a_missing_python_is_named() {
    if !is_child() {
        return assert_passes(child().env("PATH", "/nonexistent"));
    }
    let error = block_on(Session::local()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Setup);
    assert!(error.to_string().contains("needs Python 3"), "{error}");
}

#[test]
fn a_missing_java_or_install_is_named() {
    if !is_child() {
        let missing = ["JAVA_HOME", "COLURE_SAIL_HOME"].map(|name| (name, "/nonexistent"));
        return assert_passes(child().envs(missing));
    }
    let error = block_on(Session::local_spark()).unwrap_err();
    assert!(error.to_string().contains("needs Java 17"), "{error}");
    let error = block_on(Session::local()).unwrap_err();
    assert!(error.to_string().contains("COLURE_SAIL_HOME names /nonexistent"), "{error}");
}

#[test]
fn an_engine_that_fails_to_start_reports_its_last_lines() {
    if !is_child() {
        return assert_passes(child().env("SAIL_EXECUTION__BATCH_SIZE", "plenty"));
    }
    let error = block_on(Session::local()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Setup);
    assert!(error.to_string().contains("plenty"), "{error}");
}

#[test]
fn spark_remote_names_the_server() {
    if !is_child() {
        return assert_passes(child().env("SPARK_REMOTE", colure_tests::url(Engine::Spark)));
    }
    let session = block_on(Session::from_env()).unwrap();
    assert_eq!((session.engine(), session.local_url()), (Engine::Spark, None));
}
