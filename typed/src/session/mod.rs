//! A session on an engine.

mod builder;
mod memory;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use colure_runtime::{Capabilities, Engine};
use spark_connect_proto as proto;
use tracing::Instrument;

pub use builder::SessionBuilder;
use memory::Memory;

use crate::Result;
use crate::connection::{Batches, Connection};

/// A session on Apache Spark or Sail. Clones share it, and may run queries at the same time.
///
/// When the last clone is dropped, those in datasets included, the server's session is released
/// and a local engine stops. A session needs a Tokio runtime.
#[derive(Clone)]
pub struct Session {
    connection: Arc<Connection>,
    capabilities: Capabilities,
    version: Arc<str>,
    memory: Arc<Mutex<Memory>>,
}

impl Session {
    /// Starts a private Sail, installing it on first use. Needs Python 3.
    ///
    /// It fails with [`Setup`](crate::ErrorKind::Setup) if Python is missing, or if the engine
    /// cannot be installed or does not start.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let session = Session::local().await?;
    /// # Ok(()) }
    /// ```
    pub async fn local() -> Result<Self> {
        Self::builder().local().await
    }

    /// Starts a private Apache Spark, installing it on first use. Needs Python 3 and Java 17.
    ///
    /// It fails as [`local`](Self::local) does, and also if Java is missing.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let session = Session::local_spark().await?;
    /// # Ok(()) }
    /// ```
    pub async fn local_spark() -> Result<Self> {
        Self::builder().local_spark().await
    }

    /// Connects to the server at a URL such as `sc://host:15002/;token=…`.
    ///
    /// It fails with [`Setup`](crate::ErrorKind::Setup) for a malformed URL or an unsupported
    /// version, and with [`Connection`](crate::ErrorKind::Connection) if the server is out of reach
    /// or refuses the credentials.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let session = Session::connect("sc://localhost:15002").await?;
    /// # Ok(()) }
    /// ```
    pub async fn connect(url: impl AsRef<str>) -> Result<Self> {
        Self::builder().connect(url).await
    }

    /// Connects to the URL in `SPARK_REMOTE`, or starts a private Sail if it is not set.
    ///
    /// It fails as [`connect`](Self::connect) or [`local`](Self::local) does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let session = Session::from_env().await?;
    /// # Ok(()) }
    /// ```
    pub async fn from_env() -> Result<Self> {
        Self::builder().from_env().await
    }

    /// Sets timeouts, settings, headers or a progress callback before connecting.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let session = Session::builder().config("spark.driver.memory", "4g").local_spark().await?;
    /// # Ok(()) }
    /// ```
    pub fn builder() -> SessionBuilder {
        SessionBuilder::default()
    }

    /// The kind of server behind this session.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(session: Session) {
    /// let is_sail = session.engine() == colure::Engine::Sail;
    /// # }
    /// ```
    pub fn engine(&self) -> Engine {
        self.capabilities.engine()
    }

    #[doc(hidden)]
    pub fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    /// The Spark version that the server reports. Sail reports the one that it imitates.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(session: Session) {
    /// println!("{:?}, as Spark {}", session.engine(), session.version());
    /// # }
    /// ```
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The session's id, with which another client can join it (`session_id=` in a URL).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example(session: Session) {
    /// let url = format!("sc://localhost:15002/;session_id={}", session.id());
    /// # }
    /// ```
    pub fn id(&self) -> &str {
        self.connection.session_id()
    }

    pub(crate) fn user_id(&self) -> &str {
        self.connection.user_id()
    }

    /// The URL of this session's local engine, for other clients. It includes the engine's token.
    ///
    /// For Sail the first call opens a port. It is `None` if that fails, or if the engine is not
    /// local.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// if let Some(url) = session.local_url() {
    ///     let second = Session::connect(url).await?;
    /// }
    /// # Ok(()) }
    /// ```
    pub fn local_url(&self) -> Option<String> {
        self.connection.local_url()
    }

    /// Whether this program started the engine, in which case both see the same disk.
    pub(crate) fn is_local(&self) -> bool {
        self.connection.local_engine().is_some()
    }

    /// Changes a setting of the server's session.
    ///
    /// It fails with the engine's error for a setting that the engine refuses. One that would
    /// change an answer is accepted here, and each later action that it affects fails with
    /// [`Setup`](crate::ErrorKind::Setup).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// session.set_config("spark.sql.shuffle.partitions", "8").await?;
    /// # Ok(()) }
    /// ```
    pub async fn set_config(&self, key: impl Into<String>, value: impl Into<String>) -> Result<()> {
        self.connection.set_config(key.into(), value.into()).await
    }

    /// The value of a setting, if it has one.
    ///
    /// It fails with [`Connection`](crate::ErrorKind::Connection) if the server or the session is
    /// gone.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// let zone = session.config("spark.sql.session.timeZone").await?;
    /// # Ok(()) }
    /// ```
    pub async fn config(&self, key: impl Into<String>) -> Result<Option<String>> {
        self.connection.config(key.into()).await
    }

    /// Ends the session for all its clones, and waits until the server has released it.
    ///
    /// A local engine stops. A session that was joined through `session_id=` stays open on the
    /// server.
    ///
    /// It fails with [`Connection`](crate::ErrorKind::Connection) if the server is out of reach.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example(session: Session) -> colure::Result<()> {
    /// session.close().await?;
    /// # Ok(()) }
    /// ```
    pub async fn close(&self) -> Result<()> {
        self.connection.close().await
    }

    pub(crate) fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn connection(&self) -> &Arc<Connection> {
        &self.connection
    }

    #[doc(hidden)]
    pub async fn analyze_schema(&self, relation: proto::Relation) -> Result<proto::DataType> {
        let span = tracing::info_span!("schema", session = self.id());
        Box::pin(self.connection.analyze_schema(relation)).instrument(span).await
    }

    #[doc(hidden)]
    pub async fn physical_plan(&self, relation: proto::Relation) -> Result<String> {
        let span = tracing::info_span!("explain", session = self.id());
        Box::pin(self.connection.physical_plan(relation)).instrument(span).await
    }

    pub(crate) async fn set_cached(
        &self,
        relation: proto::Relation,
        is_cached: bool,
    ) -> Result<()> {
        Box::pin(self.connection.set_cached(relation, is_cached)).await
    }

    #[doc(hidden)]
    pub fn batches(&self, relation: proto::Relation) -> Batches {
        self.connection.batches(relation)
    }

    #[doc(hidden)]
    pub async fn command(&self, command: proto::Command) -> Result<()> {
        Box::pin(self.connection.command(command)).await
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Session")
            .field("server", &self.connection.server())
            .field("engine", &self.engine())
            .field("version", &self.version)
            .finish_non_exhaustive()
    }
}
