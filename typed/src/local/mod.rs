//! A private engine on this machine, run by `supervisor.py`.

mod gateway;
mod lifeline;
mod output;
mod packages;
mod spark;

use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use colure_runtime::Engine;
use tempfile::TempDir;
use tokio::runtime::Handle;
use tokio::sync::watch;
use tonic::transport::Channel;

use crate::{Error, ErrorKind, Result};
use gateway::Gateway;
pub(crate) use lifeline::Lifeline;
use output::State;
pub(crate) use packages::Packages;

/// How long the engine may take to start listening, not counting its installation.
const START_TIMEOUT: Duration = Duration::from_secs(300);
/// Spark downloads its packages as it starts, and some have hundreds of megabytes.
const START_TIMEOUT_WITH_PACKAGES: Duration = Duration::from_secs(3600);

pub(crate) struct LocalEngine {
    engine: Engine,
    lifeline: Arc<Lifeline>,
    state: watch::Receiver<State>,
    port: u16,
    token: String,
    /// Opened when a Sail's URL is first asked for.
    gateway: OnceLock<Option<Gateway>>,
    working_directory: Option<PathBuf>,
    scratch: TempDir,
}

impl LocalEngine {
    /// Starts the engine. Also returns the settings that could not be given at launch, and must be
    /// set in the session.
    pub async fn start(
        engine: Engine,
        mut settings: Vec<(String, String)>,
        packages: &Packages,
    ) -> Result<(Self, Vec<(String, String)>)> {
        let failed =
            |why: String| Error::new(ErrorKind::Setup, format!("cannot start {engine:?}: {why}"));
        let io_failed = |error: std::io::Error| failed(error.to_string()).with_source(error);
        let scratch = private_folder().map_err(io_failed)?;
        let warehouse = scratch.path().join("warehouse").display().to_string();
        settings.insert(0, ("spark.sql.warehouse.dir".to_owned(), warehouse));
        let mut coordinates = Vec::new();
        match engine {
            Engine::Sail => std::fs::write(scratch.path().join("sail.py"), include_str!("sail.py")),
            _ => {
                coordinates = packages.merge(&mut settings).map_err(failed)?;
                // Spark's launcher ignores the other keys.
                let at_launch: Vec<_> =
                    settings.extract_if(.., |(key, _)| key.starts_with("spark.")).collect();
                spark::write_configuration(scratch.path(), &at_launch)
            }
        }
        .map_err(io_failed)?;
        let token = uuid::Uuid::new_v4().simple().to_string();
        let working_directory = std::env::current_dir().ok();
        let (lifeline, input) = Lifeline::new().map_err(io_failed)?;
        let state = supervise(engine, &scratch, &token, &coordinates, input).map_err(|error| {
            failed(match error.kind() {
                NotFound => "it needs Python 3, and there is no `python3` on PATH".to_owned(),
                _ => error.to_string(),
            })
            .with_source(error)
        })?;
        let limit =
            if coordinates.is_empty() { START_TIMEOUT } else { START_TIMEOUT_WITH_PACKAGES };
        let port = listening_port(state.clone(), limit).await.map_err(failed)?;
        // This file tells the supervisor that the packages have been fetched.
        std::fs::write(scratch.path().join("listening"), "").map_err(io_failed)?;
        let (lifeline, gateway) = (Arc::new(lifeline), OnceLock::new());
        let started =
            Self { engine, lifeline, state, port, token, gateway, working_directory, scratch };
        Ok((started, settings))
    }

    /// The engine's own address. Sail's port is closed by now, so it is reached through
    /// [`Self::connections`].
    pub fn own_url(&self) -> String {
        self.url_at(self.port)
    }

    /// Where the connections come from, if the engine has no open port.
    pub fn connections(&self) -> Option<Arc<Lifeline>> {
        (self.engine == Engine::Sail).then(|| self.lifeline.clone())
    }

    /// The URL for other clients, unless no port can be opened for them.
    pub fn shared_url(
        &self,
        runtime: &Handle,
        connect: impl FnOnce() -> Channel,
    ) -> Option<String> {
        if self.connections().is_none() {
            return Some(self.own_url());
        }
        let gateway =
            self.gateway.get_or_init(|| Gateway::open(runtime, connect(), &self.token).ok());
        Some(self.url_at(gateway.as_ref()?.port))
    }

    /// The folder in which a private Sail keeps its checkpoints, with a subfolder for each session.
    pub fn checkpoints(&self) -> PathBuf {
        self.scratch.path().join("checkpoints")
    }

    fn url_at(&self, port: u16) -> String {
        format!("sc://127.0.0.1:{port}/;token={}", self.token)
    }

    /// Makes a relative path absolute if the program has changed its working directory since the
    /// engine started. Otherwise it returns `None`, and the path can be sent as it is.
    pub fn anchored(&self, path: &str) -> Option<String> {
        let has_scheme = path.split('/').next().is_some_and(|first| first.contains(':'));
        if path.is_empty() || has_scheme || Path::new(path).is_absolute() {
            return None;
        }
        let here = std::env::current_dir().ok();
        (here != self.working_directory).then_some(here?.join(path).display().to_string())
    }

    /// If the engine has stopped, a message with the reason and its last lines of output.
    pub fn death(&self) -> Option<String> {
        match &*self.state.borrow() {
            State::Ended(report) => Some(format!("the local engine has stopped: {report}")),
            _ => None,
        }
    }

    pub async fn stop(&self) {
        self.lifeline.cut();
        if let Some(Some(gateway)) = self.gateway.get() {
            gateway.close().await;
        }
        self.state.clone().wait_for(|state| matches!(state, State::Ended(_))).await.ok();
    }
}

impl Drop for LocalEngine {
    fn drop(&mut self) {
        self.lifeline.cut();
    }
}

/// Creates the engine's scratch folder. Only its owner may open it, since it holds the user's
/// tables, spilled rows and settings.
fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("colure-").tempdir()
}

fn supervise(
    engine: Engine,
    scratch: &TempDir,
    token: &str,
    packages: &[String],
    lifeline: Stdio,
) -> std::io::Result<watch::Receiver<State>> {
    let (output, writer) = std::io::pipe()?;
    // The engine inherits the working directory, so relative paths mean what they do here.
    // `-I` keeps Python from importing modules from it.
    let mut supervisor = Command::new("python3")
        .args(["-I", "-c", include_str!("supervisor.py")])
        .arg(format!("{engine:?}").to_lowercase())
        .arg(scratch.path())
        .args(packages)
        .env_remove("SPARK_REMOTE")
        .env("SPARK_CONNECT_AUTHENTICATE_TOKEN", token)
        .stdin(lifeline)
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let (report, state) = watch::channel(State::Installing);
    std::thread::Builder::new().name("colure-engine-output".into()).spawn(move || {
        let last_words = output::drain(output, &report);
        supervisor.wait().ok();
        report.send_replace(State::Ended(last_words));
    })?;
    Ok(state)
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
