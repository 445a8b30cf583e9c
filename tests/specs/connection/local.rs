//! Private engines. A spec that needs its own environment runs again as a child process.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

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
    // Neither this `threading.py` nor the `SPARK_REMOTE` below may affect the engines.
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
    // Spark 3.5 makes this folder in its working directory.
    let artifacts =
        colure_tests::session(Engine::Spark).version().starts_with("3.").then_some("artifacts");
    assert_eq!(left, Vec::from_iter(artifacts.into_iter().chain(["out", "threading.py"])));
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

async fn pid(session: &Session) -> String {
    std::fs::read_to_string(scratch_folder(session).await.join("pid")).unwrap()
}

/// A column of `ps` for a process.
fn ps(pid: &str, column: &str) -> String {
    let output = Command::new("ps").args(["-ww", "-o", &format!("{column}="), "-p", pid]).output();
    String::from_utf8(output.unwrap().stdout).unwrap().trim().to_owned()
}

/// Prints how each address answers. Under root it becomes `nobody` first; any other user can only
/// be a stranger by not knowing the token.
const STRANGER: &str = "
import os, sys, grpc
channels = [grpc.insecure_channel(at, [('grpc.enable_http_proxy', 0)]) for at in sys.argv[1:]]
if os.getuid() == 0:
    os.setuid(65534)
for channel in channels:
    try:
        channel.unary_unary('/grpc.health.v1.Health/Check')(b'', timeout=30)
        print('ANSWERED')
    except grpc.RpcError as error:
        print(error.code().name)
";

#[test]
fn another_user_cannot_reach_a_private_sail() {
    block_on(async {
        let session = Session::local().await.unwrap();
        let (url, described) = (session.local_url().unwrap(), format!("{session:?}"));
        let (own_port, gateway) = (described.split('"').nth(1).unwrap(), split_url(&url).0);
        let command = ps(&pid(&session).await, "args");
        let python = command.split(" -I ").next().unwrap();
        let output =
            Command::new(python).args(["-c", STRANGER, own_port, gateway]).output().unwrap();
        assert_eq!(output.stdout, b"UNAVAILABLE\nUNAUTHENTICATED\n", "{output:?}");

        let error = Session::builder().token("guess").connect(&url).await.unwrap_err();
        assert!(error.to_string().contains("refused the credentials"), "{error}");
        let invited = Session::connect(&url).await.unwrap();
        for session in [&session, &invited] {
            assert_eq!(numbers(session, "SELECT 1L").await.unwrap(), [1]);
        }
    });
}

#[test]
fn a_private_sail_is_connected_to_again_after_a_stall() {
    block_on(async {
        let builder = Session::builder().stall_timeout(Duration::from_secs(2));
        let session = builder.local().await.unwrap();
        let pid = pid(&session).await;
        let signal = |name| Command::new("sh").args(["-c", "kill -$0 $1", name, &pid]).status();
        signal("STOP").unwrap();
        let resume = async {
            tokio::time::sleep(Duration::from_secs(3)).await;
            signal("CONT").unwrap();
        };
        let (schema, ()) = tokio::join!(session.analyze_schema(sql("SELECT 1L")), resume);
        schema.unwrap();
    });
}

#[test]
#[cfg(target_os = "linux")]
fn closing_sails_port_leaves_no_copies_of_its_files_open() {
    block_on(async {
        let session = Session::local().await.unwrap();
        let open = Path::new("/proc").join(pid(&session).await).join("fd");
        let output = std::fs::read_link(open.join("1")).unwrap();
        let is_output =
            |name: &String| std::fs::read_link(open.join(name)).is_ok_and(|it| it == output);
        let copies = entries(&open).into_iter().filter(is_output).count();
        assert!(copies <= 2, "{copies} descriptors are Sail's output");
    });
}

#[test]
fn sail_frees_the_rows_of_dropped_datasets() {
    block_on(async {
        let session = Session::local().await.unwrap();
        let pid = pid(&session).await;
        let resident_mib_after = async |rounds| {
            for _ in 0..rounds {
                let rows = session.from_rows(vec!["x".repeat(1 << 10); 8 << 10]).await.unwrap();
                assert_eq!(rows.count().await.unwrap(), 8 << 10);
            }
            ps(&pid, "rss").parse::<i64>().unwrap() / 1024
        };
        let (before, after) = (resident_mib_after(10).await, resident_mib_after(40).await);
        eprintln!("{before} MiB, then {after}");
        assert!(after - before < 160, "320 MiB of rows took it from {before} MiB to {after}");
        let checkpoints = scratch_folder(&session).await.join("checkpoints");
        let files = || Command::new("find").arg(&checkpoints).args(["-type", "f"]).output();
        eventually(async || files().is_ok_and(|it| it.status.success() && it.stdout.is_empty()))
            .await;
    });
}

#[test]
fn an_install_from_before_an_upgrade_of_python_is_made_again() {
    if !is_child() {
        let cache = tempfile::tempdir().unwrap();
        let home = cache.path().join("colure/pysail-0.7.2");
        let made =
            Command::new("python3").args(["-m", "venv", "--without-pip"]).arg(&home).status();
        assert!(made.unwrap().success());
        std::fs::create_dir_all(home.join("lib/python3.1/site-packages/pysail")).unwrap();
        std::fs::write(home.join("complete"), "").unwrap();
        // Without a package index the install fails at once, which still shows that it was started.
        let mut child = child();
        child.env("XDG_CACHE_HOME", cache.path()).env("PIP_NO_INDEX", "1");
        assert_passes(child.env_remove("COLURE_SAIL_HOME"));
        return assert!(!home.join("lib/python3.1").exists());
    }
    let error = block_on(Session::local()).unwrap_err();
    assert!(error.to_string().contains("pip ended with status 1"), "{error}");
}

#[test]
fn a_malformed_package_is_named_and_sail_needs_none() {
    let builder = Session::builder().with_delta().package("org.postgresql:postgresql");
    let error = block_on(builder.clone().local_spark()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Setup);
    assert!(error.to_string().contains("`org.postgresql:postgresql` is not"), "{error}");
    block_on(builder.local()).unwrap();
}

#[test]
fn the_environment_has_the_token_that_a_url_lacks() {
    if !is_child() {
        let url = colure_tests::url(Engine::Sail);
        let (server, token) = url.split_once("/;token=").unwrap();
        let variables = [("SPARK_REMOTE", server), ("SPARK_CONNECT_AUTHENTICATE_TOKEN", token)];
        return assert_passes(child().envs(variables));
    }
    block_on(Session::from_env()).unwrap();
    block_on(Session::builder().token("not-the-token").from_env()).unwrap_err();
}

async fn assert_killing_it_mid_result_is_an_error(session: Session) {
    let pid = pid(&session).await;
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
