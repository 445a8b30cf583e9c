//! The Spark Connect protocol: one server session, and the calls made in it.

mod address;
pub(crate) mod background;
mod batches;
mod calls;
mod checkpoint;
mod codec;
mod connector;
mod divisions;
mod execution;
mod files;
mod handshake;
mod ipc;
mod marker;
mod older;
mod plans;
mod progress;
mod release;
mod retry;
mod secrets;
mod settings;
mod status;
mod streams;
mod tokens;
mod transport;
pub(crate) mod walk;

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use spark_connect_proto as proto;
use tokio::runtime::Handle;

pub(crate) use address::Address;
pub use batches::Batches;
pub(crate) use checkpoint::Checkpoint;
pub use progress::Progress;
pub(crate) use progress::ProgressCallback;
use secrets::Secrets;
pub(crate) use tokens::TokenCallback;
use transport::Transport;

use crate::local::LocalEngine;
use crate::{Error, ErrorKind, Result};
use colure_runtime::Capabilities;

/// What a [`SessionBuilder`](crate::SessionBuilder) says about the connection.
#[derive(Clone)]
pub(crate) struct Options {
    pub connect_timeout: Duration,
    pub request_timeout: Option<Duration>,
    pub stall_timeout: Duration,
    pub retry_timeout: Duration,
    pub ca_certificate: Option<Vec<u8>>,
    pub on_progress: Option<ProgressCallback>,
    pub secrets: Arc<Secrets>,
}

pub(crate) struct Connection {
    transport: Transport,
    options: Options,
    secrets: Arc<Secrets>,
    session_id: String,
    user_id: String,
    /// Whether the URL named an existing session, which then belongs to another client.
    joined: bool,
    /// Spark's own id for the session. It is sent with requests, so that Spark can detect a
    /// restart.
    server_session_id: OnceLock<String>,
    /// Set by the handshake.
    capabilities: OnceLock<Capabilities>,
    /// The key of the marker setting, on a server that has no other way to show a lost session.
    marker: OnceLock<String>,
    /// The settings whose values the server refuses to reveal.
    hidden_settings: Mutex<Vec<String>>,
    /// The checkpoints that a view reads, which must therefore outlive their handles.
    kept_checkpoints: Mutex<HashSet<String>>,
    closed: AtomicBool,
    runtime: Handle,
    local: Option<LocalEngine>,
}

impl Connection {
    /// Reaches the server and finds out what it is. Returns the Spark version that it reports too.
    pub async fn open(
        address: Address,
        options: Options,
        local: Option<LocalEngine>,
    ) -> Result<(Arc<Self>, Capabilities, String)> {
        Handle::try_current()
            .map_err(|_| Error::new(ErrorKind::Setup, "a session needs a Tokio runtime"))?;
        let secrets = options.secrets.clone();
        address.token.iter().for_each(|token| secrets.add(token));
        secrets.add_options(address.headers.iter().map(|(name, value)| (name, value)));
        let connection = Arc::new(Self {
            transport: Transport::new(
                &address,
                &options,
                local.as_ref().and_then(LocalEngine::connections),
            )?,
            options,
            secrets,
            joined: address.session_id.is_some(),
            session_id: address.session_id.unwrap_or_else(|| uuid::Uuid::new_v4().to_string()),
            user_id: address.user_id,
            server_session_id: OnceLock::new(),
            capabilities: OnceLock::new(),
            marker: OnceLock::new(),
            hidden_settings: Mutex::default(),
            kept_checkpoints: Mutex::default(),
            closed: AtomicBool::new(false),
            runtime: background::runtime()?,
            local,
        });
        let (capabilities, version) = connection.handshake().await?;
        connection.capabilities.get_or_init(|| capabilities);
        connection.improve_defaults().await;
        connection.mark_session().await?;
        Ok((connection, capabilities, version))
    }

    /// Whether the engine has a flag. During the handshake it has none.
    fn has(&self, flag: fn(Capabilities) -> bool) -> bool {
        self.capabilities.get().copied().is_some_and(flag)
    }

    pub fn session_id(&self) -> &str {
        &self.session_id
    }

    pub fn user_id(&self) -> &str {
        &self.user_id
    }

    /// The server's host and port.
    pub fn server(&self) -> &str {
        self.transport.server()
    }

    pub fn local_engine(&self) -> Option<&LocalEngine> {
        self.local.as_ref()
    }

    pub fn local_url(&self) -> Option<String> {
        self.local.as_ref()?.shared_url(&self.runtime, || self.transport.new_channel())
    }

    /// Refuses further calls, and stops a local engine or releases a session that is not joined.
    pub async fn close(&self) -> Result<()> {
        let release = self.release();
        if let Some(engine) = &self.local {
            engine.stop().await;
        }
        match release {
            Some(release) => match release.await {
                // Spark has released the session, and then failed on a query that was being
                // cancelled.
                Err(status) if status.message().contains("SPARK_CONNECT_ILLEGAL_STATE") => Ok(()),
                released => released.map_err(|status| self.unreachable(&status)),
            },
            None => Ok(()),
        }
    }

    fn release(&self) -> Option<impl Future<Output = tonic::Result<()>> + use<>> {
        let stays = self.joined || self.has(Capabilities::cannot_release_sessions);
        if self.closed.swap(true, Ordering::Relaxed) || stays || self.local.is_some() {
            return None;
        }
        let request = proto::ReleaseSessionRequest {
            session_id: self.session_id.clone(),
            user_context: self.user_context(),
            ..Default::default()
        };
        let call =
            self.transport.unary::<proto::ReleaseSessionResponse>("ReleaseSession", &request);
        let call = transport::within(self.options.connect_timeout, call);
        Some(async { call.await.map(drop) })
    }

    fn ensure_open(&self) -> Result<()> {
        if self.closed.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Connection, "the session is closed"));
        }
        Ok(())
    }

    fn user_context(&self) -> Option<proto::UserContext> {
        Some(proto::UserContext { user_id: self.user_id.clone(), ..Default::default() })
    }

    fn observed_session_id(&self) -> Option<String> {
        self.server_session_id.get().cloned()
    }

    /// The background runtime, for work that must finish even if the caller's runtime stops.
    pub fn runtime(&self) -> Handle {
        self.runtime.clone()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(release) = self.release() {
            self.runtime().spawn(release);
        }
    }
}
