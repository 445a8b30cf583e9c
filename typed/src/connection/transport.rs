//! The gRPC channel, with its TLS and its headers.

use std::sync::Arc;
use std::time::Duration;

use prost::Message;
use prost::bytes::Bytes;
use tokio::sync::watch;
use tonic::client::Grpc;
use tonic::codegen::http::uri::PathAndQuery;
use tonic::metadata::{AsciiMetadataKey, AsciiMetadataValue, MetadataMap};
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint};
use tonic::{Request, Status, Streaming};

use super::background::{self, Spawner};
use super::codec::Encoded;
use super::connector::Connector;
use super::status::causes;
use super::tokens::{Tokens, is_refused_token};
use super::{Address, Options};
use crate::local::Lifeline;
use crate::{Error, ErrorKind, Result};

/// How much of one unread result may be in flight. It stays below the 10 MiB that Spark can resend
/// after a broken connection.
const STREAM_WINDOW: u32 = 2 << 20;
/// The most that HTTP/2 allows, so that unread results do not starve the other queries.
const CONNECTION_WINDOW: u32 = (1 << 31) - 1;
/// The limit on headers. Errors arrive in them, and one past the limit would look like a broken
/// connection.
const MAX_HEADERS: u32 = 1 << 20;

/// gRPC's standard health check. A server without it answers `Unimplemented`, which also proves
/// that it is reachable.
pub(super) const HEALTH_CHECK: &str = "/grpc.health.v1.Health/Check";

/// A handle on the connection that a call was made on, which signals when that is replaced.
pub(super) type Link = watch::Receiver<Channel>;

pub(super) struct Transport {
    server: String,
    endpoint: Endpoint,
    /// The supply of connections to a private Sail, which has no open port.
    connections: Option<Arc<Lifeline>>,
    channel: watch::Sender<Channel>,
    headers: MetadataMap,
    tokens: Option<Arc<Tokens>>,
    max_message_size: usize,
}

impl Transport {
    pub fn new(
        address: &Address,
        options: &Options,
        connections: Option<Arc<Lifeline>>,
    ) -> Result<Self> {
        let server = format!("{}:{}", address.host, address.port);
        let endpoint = endpoint(&server, address, options)?;
        Ok(Self {
            server,
            channel: watch::Sender::new(channel(&endpoint, connections.clone())),
            endpoint,
            connections,
            tokens: address
                .token_callback
                .clone()
                .map(|callback| Arc::new(Tokens::new(callback, options.secrets.clone()))),
            headers: headers(address)?,
            max_message_size: address.max_message_size.unwrap_or(usize::MAX),
        })
    }

    pub fn server(&self) -> &str {
        &self.server
    }

    /// Makes later calls use a new connection. A channel reconnects by itself only after an error,
    /// and a stalled connection reports none.
    pub fn reconnect(&self) {
        self.channel.send_replace(self.new_channel());
    }

    pub fn new_channel(&self) -> Channel {
        channel(&self.endpoint, self.connections.clone())
    }

    /// Runs the token callback, if there is one and it has not run yet.
    pub async fn fetch_token(&self) -> tonic::Result<()> {
        let Some(tokens) = &self.tokens else { return Ok(()) };
        tokens.header(None).await.map(drop)
    }

    pub fn can_replace_token(&self) -> bool {
        self.tokens.is_some()
    }

    /// A handle that is notified of each later [`reconnect`](Self::reconnect).
    pub fn link(&self) -> Link {
        self.channel.subscribe()
    }

    pub fn unary<M: Message + Default + 'static>(
        &self,
        method: &'static str,
        request: &dyn Encode,
    ) -> impl Future<Output = tonic::Result<M>> + use<M> {
        let call = self.stream(method, request);
        async {
            let mut responses = call.await?;
            let response = responses.message().await?;
            responses.trailers().await?;
            response.ok_or_else(|| Status::unavailable("the server's answer is empty"))
        }
    }

    pub fn stream<M: Message + Default + 'static>(
        &self,
        method: &'static str,
        request: &dyn Encode,
    ) -> impl Future<Output = tonic::Result<Streaming<M>>> + use<M> {
        let channel = self.channel.borrow().clone();
        let grpc = Grpc::new(channel).max_decoding_message_size(self.max_message_size);
        let (headers, body, tokens) =
            (self.headers.clone(), request.encoded(), self.tokens.clone());
        async move {
            let Some(tokens) = tokens else { return send(grpc, method, headers, body).await };
            let send_with = |token| {
                let mut headers = headers.clone();
                headers.insert("authorization", token);
                send(grpc.clone(), method, headers, body.clone())
            };
            let token = tokens.header(None).await?;
            match send_with(token.clone()).await {
                // The engine has not seen the request, so even a write may be sent again.
                Err(status) if is_refused_token(&status) => {
                    send_with(tokens.header(Some(&token)).await?).await
                }
                answer => answer,
            }
        }
    }
}

async fn send<M: Message + Default + 'static>(
    mut grpc: Grpc<Channel>,
    method: &'static str,
    headers: MetadataMap,
    body: Bytes,
) -> tonic::Result<Streaming<M>> {
    let path = match method {
        HEALTH_CHECK => method.to_owned(),
        _ => format!("/spark.connect.SparkConnectService/{method}"),
    };
    let path = PathAndQuery::try_from(path).map_err(|e| Status::from_error(e.into()))?;
    grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
    let request = Request::from_parts(headers, <_>::default(), body);
    Ok(grpc.server_streaming(request, path, Encoded::default()).await?.into_inner())
}

fn channel(endpoint: &Endpoint, connections: Option<Arc<Lifeline>>) -> Channel {
    match connections {
        Some(lifeline) => endpoint.connect_with_connector_lazy(Connector(lifeline)),
        None => endpoint.connect_lazy(),
    }
}

/// A request, or its bytes.
pub(super) trait Encode {
    fn encoded(&self) -> Bytes;
}

/// A request that was encoded once, to be sent as often as needed.
pub(super) struct Prepared(Bytes);

impl Prepared {
    pub fn new(request: impl Message) -> Self {
        Self(request.encoded())
    }
}

impl Encode for Prepared {
    fn encoded(&self) -> Bytes {
        self.0.clone()
    }
}

impl<M: Message> Encode for M {
    fn encoded(&self) -> Bytes {
        self.encode_to_vec().into()
    }
}

/// Fails as a broken connection does if `call` takes longer than `limit`.
pub(super) async fn within<T>(
    limit: Duration,
    call: impl Future<Output = tonic::Result<T>>,
) -> tonic::Result<T> {
    let answer = tokio::time::timeout(limit, call).await;
    answer.unwrap_or_else(|_| Err(Status::unavailable(format!("no answer within {limit:?}"))))
}

fn endpoint(server: &str, address: &Address, options: &Options) -> Result<Endpoint> {
    let invalid = |error: tonic::transport::Error| {
        let message = format!("cannot connect to {server}: {}", causes(&error));
        Error::new(ErrorKind::Setup, message).with_source(error)
    };
    let tls = address.uses_tls()?;
    let scheme = if tls { "https" } else { "http" };
    let agent = concat!("colure/", env!("CARGO_PKG_VERSION"));
    let endpoint = Endpoint::from_shared(format!("{scheme}://{server}"))
        .and_then(|endpoint| endpoint.user_agent(address.user_agent.as_deref().unwrap_or(agent)))
        .map_err(invalid)?
        .executor(Spawner(background::runtime()?))
        .connect_timeout(options.connect_timeout)
        .initial_stream_window_size(STREAM_WINDOW)
        .initial_connection_window_size(CONNECTION_WINDOW)
        .http2_max_header_list_size(MAX_HEADERS);
    if !tls {
        return Ok(endpoint);
    }
    let config = ClientTlsConfig::new().domain_name(address.bare_host());
    let config = match &options.ca_certificate {
        Some(pem) => config.ca_certificate(Certificate::from_pem(pem)),
        None => config.with_native_roots(),
    };
    endpoint.tls_config(config).map_err(invalid)
}

fn headers(address: &Address) -> Result<MetadataMap> {
    let bearer = address.token.iter().map(|token| ("authorization", format!("Bearer {token}")));
    let extra = address.headers.iter().map(|(name, value)| (name.as_str(), value.clone()));
    let mut headers = MetadataMap::new();
    for (name, value) in extra.chain(bearer) {
        let invalid = |message| Error::new(ErrorKind::Setup, message);
        let key = AsciiMetadataKey::from_bytes(name.as_bytes())
            .map_err(|_| invalid("a header's name is not valid in gRPC".to_owned()))?;
        let mut value = AsciiMetadataValue::try_from(value)
            .map_err(|_| invalid(format!("the `{name}` header holds a control character")))?;
        value.set_sensitive(true);
        headers.insert(key, value);
    }
    Ok(headers)
}
