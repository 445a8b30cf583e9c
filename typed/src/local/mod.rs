//! A private engine on this machine, run by `supervisor.py`.

mod output;
mod packages;
mod spark;

use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use colure_runtime::Engine;
use tempfile::TempDir;
use tokio::sync::watch;

use crate::{Error, ErrorKind, Result};
use output::State;
pub(crate) use packages::Packages;

/// Installing is not counted.
const START_TIMEOUT: Duration = Duration::from_secs(300);
/// Spark downloads its packages as it starts, and some have hundreds of megabytes.
const START_TIMEOUT_WITH_PACKAGES: Duration = Duration::from_secs(3600);

pub(crate) struct LocalEngine {
    /// The supervisor ends the engine when this pipe closes.
    lifeline: Mutex<Option<ChildStdin>>,
    state: watch::Receiver<State>,
    port: u16,
    token: Option<String>,
    working_directory: Option<PathBuf>,
    _scratch: TempDir,
}

impl LocalEngine {
    /// Returns the engine, and the settings that are left to make in its session.
    pub async fn start(
        engine: Engine,
        mut settings: Vec<(String, String)>,
        packages: &Packages,
    ) -> Result<(Self, Vec<(String, String)>)> {
        let failed =
            |why: String| Error::new(ErrorKind::Setup, format!("cannot start {engine:?}: {why}"));
        let scratch = private_folder().map_err(|error| failed(error.to_string()))?;
        let warehouse = scratch.path().join("warehouse").display().to_string();
        settings.insert(0, ("spark.sql.warehouse.dir".to_owned(), warehouse));
        // Sail has no authentication.
        let token = (engine == Engine::Spark).then(|| uuid::Uuid::new_v4().simple().to_string());
        let mut coordinates = Vec::new();
        if engine == Engine::Spark {
            coordinates = packages.merge(&mut settings).map_err(failed)?;
            // Spark's launcher ignores the other keys.
            let at_launch: Vec<_> =
                settings.extract_if(.., |(key, _)| key.starts_with("spark.")).collect();
            spark::write_configuration(scratch.path(), &at_launch)
                .map_err(|error| failed(error.to_string()))?;
        }
        let working_directory = std::env::current_dir().ok();
        let (lifeline, state) = supervise(engine, &scratch, token.as_deref(), &coordinates)
            .map_err(|error| {
                failed(match error.kind() {
                    NotFound => "it needs Python 3, and there is no `python3` on PATH".to_owned(),
                    _ => error.to_string(),
                })
            })?;
        let limit =
            if coordinates.is_empty() { START_TIMEOUT } else { START_TIMEOUT_WITH_PACKAGES };
        let port = listening_port(state.clone(), limit).await.map_err(failed)?;
        Ok((
            Self {
                lifeline: Mutex::new(lifeline),
                state,
                port,
                token,
                working_directory,
                _scratch: scratch,
            },
            settings,
        ))
    }

    pub fn url(&self) -> String {
        let token = self.token.as_ref().map(|token| format!("/;token={token}"));
        format!("sc://127.0.0.1:{}{}", self.port, token.unwrap_or_default())
    }

    /// A relative path made absolute, if the program has left the directory that the engine is in.
    pub fn anchored(&self, path: &str) -> Option<String> {
        let has_scheme = path.split('/').next().is_some_and(|first| first.contains(':'));
        if path.is_empty() || has_scheme || Path::new(path).is_absolute() {
            return None;
        }
        let here = std::env::current_dir().ok();
        (here != self.working_directory).then_some(here?.join(path).display().to_string())
    }

    /// How the engine ended, with its last lines, if it has.
    pub fn death(&self) -> Option<String> {
        match &*self.state.borrow() {
            State::Ended(report) => Some(format!("the local engine has stopped: {report}")),
            _ => None,
        }
    }

    pub async fn stop(&self) {
        self.lifeline.lock().unwrap_or_else(PoisonError::into_inner).take();
        self.state.clone().wait_for(|state| matches!(state, State::Ended(_))).await.ok();
    }
}

/// It holds the user's tables, spilled rows and settings.
fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("colure-").tempdir()
}

fn supervise(
    engine: Engine,
    scratch: &TempDir,
    token: Option<&str>,
    packages: &[String],
) -> std::io::Result<(Option<ChildStdin>, watch::Receiver<State>)> {
    let (output, writer) = std::io::pipe()?;
    // The engine inherits the working directory, so relative paths mean what they do here.
    // `-I` keeps Python from importing modules from it.
    let mut supervisor = Command::new("python3")
        .args(["-I", "-c", include_str!("supervisor.py")])
        .arg(format!("{engine:?}").to_lowercase())
        .arg(scratch.path())
        .args(packages)
        .env_remove("SPARK_REMOTE")
        .envs(token.map(|token| ("SPARK_CONNECT_AUTHENTICATE_TOKEN", token)))
        .stdin(Stdio::piped())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let lifeline = supervisor.stdin.take();
    let (report, state) = watch::channel(State::Installing);
    std::thread::Builder::new().name("colure-engine-output".into()).spawn(move || {
        let last_words = output::drain(output, &report);
        supervisor.wait().ok();
        report.send_replace(State::Ended(last_words));
    })?;
    Ok((lifeline, state))
}

async fn listening_port(mut state: watch::Receiver<State>, limit: Duration) -> Result<u16, String> {
    state.wait_for(|state| !matches!(state, State::Installing)).await.ok();
    let launched = state.wait_for(|state| !matches!(state, State::Launching));
    match tokio::time::timeout(limit, launched).await.ok().and_then(Result::ok).as_deref() {
        Some(State::Listening(port)) => Ok(*port),
        Some(State::Ended(report)) => Err(report.clone()),
        _ => Err(format!("it did not listen within {limit:?}")),
    }
}
