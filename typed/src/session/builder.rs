//! The choices made before a session opens.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use colure_runtime::Engine;
use tracing::Instrument;

use super::Session;
use crate::connection::{Address, Connection, Options, Progress, TokenCallback};
use crate::local::{LocalEngine, Packages};
use crate::{Error, ErrorKind, Result};

/// Opens a [`Session`] with other than the default timeouts, settings or headers.
#[derive(Clone)]
#[must_use]
pub struct SessionBuilder {
    options: Options,
    token: Option<String>,
    token_callback: Option<TokenCallback>,
    headers: Vec<(String, String)>,
    settings: Vec<(String, String)>,
    packages: Packages,
}

impl Default for SessionBuilder {
    fn default() -> Self {
        let options = Options {
            connect_timeout: Duration::from_secs(5),
            request_timeout: None,
            stall_timeout: Duration::from_secs(60),
            retry_timeout: Duration::from_secs(60),
            ca_certificate: None,
            on_progress: None,
            secrets: Arc::default(),
        };
        Self {
            options,
            token: None,
            token_callback: None,
            headers: Vec::new(),
            settings: Vec::new(),
            packages: Packages::default(),
        }
    }
}

impl SessionBuilder {
    /// How long reaching the server may take. The default is 5 seconds.
    ///
    /// Past it, connecting fails with [`Connection`](crate::ErrorKind::Connection).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().connect_timeout(std::time::Duration::from_secs(30));
    /// ```
    pub fn connect_timeout(mut self, limit: Duration) -> Self {
        self.options.connect_timeout = limit;
        self
    }

    /// How long one query or write may take, to its last row, before it is cancelled.
    /// There is no limit by default.
    ///
    /// Past it, the action fails with [`Cancelled`](crate::ErrorKind::Cancelled).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().request_timeout(std::time::Duration::from_secs(3600));
    /// ```
    pub fn request_timeout(mut self, limit: Duration) -> Self {
        self.options.request_timeout = Some(limit);
        self
    }

    /// How long the server may show no sign of life before the connection is replaced.
    /// A slow query on a live server is no stall. The default is 60 seconds.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().stall_timeout(std::time::Duration::from_secs(300));
    /// ```
    pub fn stall_timeout(mut self, limit: Duration) -> Self {
        self.options.stall_timeout = limit;
        self
    }

    /// How long to keep trying after the connection breaks. The default is 60 seconds.
    ///
    /// Past it, the action fails with [`Connection`](crate::ErrorKind::Connection).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().retry_timeout(std::time::Duration::from_secs(600));
    /// ```
    pub fn retry_timeout(mut self, limit: Duration) -> Self {
        self.options.retry_timeout = limit;
        self
    }

    /// A setting for the new session, such as `spark.sql.shuffle.partitions`.
    ///
    /// A local Spark starts with it, so static ones such as `spark.driver.memory` work there too.
    ///
    /// Opening the session fails with the engine's error if it refuses the setting, and with
    /// [`Setup`](crate::ErrorKind::Setup) if the URL joins another client's session. A setting that
    /// would change an answer fails later, as [`Session::set_config`] says.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().config("spark.sql.shuffle.partitions", "8");
    /// ```
    pub fn config(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        let (key, value) = (key.into(), value.into());
        self.options.secrets.add_options([(&key, &value)]);
        self.settings.push((key, value));
        self
    }

    /// Gives a private Spark the release of Delta Lake that fits its version, from Maven Central.
    ///
    /// It changes nothing for Sail, which has Delta built in, or for a server that runs already.
    /// If Delta has no release for that Spark, or the download fails, starting is a `Setup` error.
    ///
    /// ```no_run
    /// # async fn job() -> colure::Result<()> {
    /// let session = colure::Session::builder().with_delta().local_spark().await?;
    /// # Ok(()) }
    /// ```
    pub fn with_delta(mut self) -> Self {
        self.packages.has_delta = true;
        self
    }

    /// Gives a private Spark a Maven package, `group:artifact:version`, and its dependencies.
    ///
    /// It changes nothing for Sail or for a server that runs already. If the name is malformed, or
    /// the download fails, starting is a `Setup` error.
    ///
    /// ```no_run
    /// # async fn job() -> colure::Result<()> {
    /// let builder = colure::Session::builder().package("org.postgresql:postgresql:42.7.4");
    /// let session = builder.local_spark().await?;
    /// # Ok(()) }
    /// ```
    pub fn package(mut self, coordinates: impl Into<String>) -> Self {
        self.packages.coordinates.push(coordinates.into());
        self
    }

    /// A bearer token, in place of the URL's. Beyond loopback it turns TLS on.
    ///
    /// If the server refuses it, connecting fails with
    /// [`Connection`](crate::ErrorKind::Connection).
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example() -> Result<(), Box<dyn std::error::Error>> {
    /// let builder = Session::builder().token(std::env::var("SPARK_TOKEN")?);
    /// # Ok(()) }
    /// ```
    pub fn token(mut self, token: impl Into<String>) -> Self {
        (self.token, self.token_callback) = (Some(token.into()), None);
        self
    }

    /// Takes bearer tokens from `callback`, in place of the URL's. Beyond loopback it turns TLS on.
    ///
    /// It is called on connecting, and again whenever the server refuses the last token; the
    /// refused request is then repeated once. If it fails, the action is a `Connection` error with
    /// its text.
    ///
    /// ```no_run
    /// # async fn job() -> colure::Result<()> {
    /// let session = colure::Session::builder()
    ///     .token_from(|| async { std::fs::read_to_string("/run/secrets/spark-token") })
    ///     .connect("sc://spark.example:443")
    ///     .await?;
    /// # Ok(()) }
    /// ```
    pub fn token_from<F, E>(mut self, callback: impl Fn() -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<String, E>> + Send + 'static,
        E: fmt::Display,
    {
        self.token_callback = Some(Arc::new(move || {
            let token = callback();
            Box::pin(async { token.await.map_err(|error| error.to_string()) })
        }));
        self
    }

    /// A header to send with every request.
    ///
    /// Connecting fails with [`Setup`](crate::ErrorKind::Setup) if gRPC cannot carry the name or
    /// the value.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().header("x-team", "billing");
    /// ```
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Turns TLS on, and trusts these PEM certificates in place of the system's.
    ///
    /// Connecting fails with [`Connection`](crate::ErrorKind::Connection) if none of them vouches
    /// for the server.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # fn example() -> Result<(), Box<dyn std::error::Error>> {
    /// let builder = Session::builder().ca_certificate(std::fs::read("company.pem")?);
    /// # Ok(()) }
    /// ```
    pub fn ca_certificate(mut self, pem: impl Into<Vec<u8>>) -> Self {
        self.options.ca_certificate = Some(pem.into());
        self
    }

    /// Calls `callback` as each query or write advances, and once when it ends. It must not block.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// let builder = Session::builder().on_progress(|now| println!("{} rows", now.rows_received));
    /// ```
    pub fn on_progress(mut self, callback: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.options.on_progress = Some(Arc::new(callback));
        self
    }

    /// Opens the session as [`Session::connect`] does, and fails as that does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let builder = Session::builder().config("spark.sql.shuffle.partitions", "8");
    /// let session = builder.connect("sc://localhost:15002").await?;
    /// # Ok(()) }
    /// ```
    pub async fn connect(mut self, url: impl AsRef<str>) -> Result<Session> {
        let mut address = Address::parse(url.as_ref())?;
        address.token = self.token.take().or(address.token);
        address.token_callback = self.token_callback.take();
        address.headers.append(&mut self.headers);
        address.default_to_environment_token();
        address.use_ssl = address.use_ssl.or(self.options.ca_certificate.as_ref().map(|_| true));
        self.open(address, None).await
    }

    /// Opens the session as [`Session::from_env`] does, and fails as that does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let builder = Session::builder().config("spark.sql.shuffle.partitions", "8");
    /// let session = builder.from_env().await?;
    /// # Ok(()) }
    /// ```
    pub async fn from_env(self) -> Result<Session> {
        match std::env::var_os("SPARK_REMOTE").filter(|url| !url.is_empty()) {
            Some(url) => self.connect(url.to_string_lossy()).await,
            None => self.local().await,
        }
    }

    /// Opens the session as [`Session::local`] does, and fails as that does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let builder = Session::builder().config("spark.sql.shuffle.partitions", "8");
    /// let session = builder.local().await?;
    /// # Ok(()) }
    /// ```
    pub async fn local(self) -> Result<Session> {
        self.start(Engine::Sail).await
    }

    /// Opens the session as [`Session::local_spark`] does, and fails as that does.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # async fn example() -> colure::Result<()> {
    /// let builder = Session::builder().config("spark.sql.shuffle.partitions", "8");
    /// let session = builder.local_spark().await?;
    /// # Ok(()) }
    /// ```
    pub async fn local_spark(self) -> Result<Session> {
        self.start(Engine::Spark).await
    }

    async fn start(mut self, engine: Engine) -> Result<Session> {
        let local;
        (local, self.settings) = LocalEngine::start(engine, self.settings, &self.packages)
            .await
            .map_err(|error| error.map_message(|text| self.options.secrets.scrub(text)))?;
        // The engine is already listening, but a JVM that has just started can be slow to answer.
        self.options.connect_timeout = self.options.connect_timeout.max(Duration::from_secs(60));
        self.options.ca_certificate = None;
        self.open(Address::parse(&local.own_url())?, Some(local)).await
    }

    async fn open(self, address: Address, local: Option<LocalEngine>) -> Result<Session> {
        if address.session_id.is_some() && !self.settings.is_empty() {
            let message = "the builder does not change the settings of a session joined through \
                           session_id, which others share; use `Session::set_config` if they agree";
            return Err(Error::new(ErrorKind::Setup, message));
        }
        let span = tracing::info_span!("connect", host = address.host, port = address.port);
        let open = Box::pin(Connection::open(address, self.options, local));
        let (connection, capabilities, version) = open.instrument(span).await?;
        for (key, value) in self.settings {
            connection.set_config(key, value).await?;
        }
        Ok(Session { connection, capabilities, version: version.into(), memory: Arc::default() })
    }
}

/// Leaves out the token, the headers and the settings, any of which may be secret.
impl fmt::Debug for SessionBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SessionBuilder")
            .field("connect_timeout", &self.options.connect_timeout)
            .field("request_timeout", &self.options.request_timeout)
            .field("stall_timeout", &self.options.stall_timeout)
            .field("retry_timeout", &self.options.retry_timeout)
            .finish_non_exhaustive()
    }
}
