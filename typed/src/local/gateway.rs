//! Lets other clients reach a private Sail, if they have its token.

use std::convert::Infallible;
use std::future::poll_fn;
use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::header::AUTHORIZATION;
use hyper::server::conn::http2;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::task::{JoinHandle, JoinSet};
use tonic::Status;
use tonic::body::Body;
use tonic::codegen::Service;
use tonic::transport::Channel;

const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(100);

/// An HTTP/2 proxy on loopback. It stops when dropped.
pub(super) struct Gateway {
    pub port: u16,
    task: tokio::sync::Mutex<Option<JoinHandle<()>>>,
    abort: tokio::task::AbortHandle,
}

impl Gateway {
    pub fn open(runtime: &Handle, sail: Channel, token: &str) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let _entered = runtime.enter();
        let serve = serve(TcpListener::from_std(listener)?, sail, format!("Bearer {token}"));
        let task = runtime.spawn(serve);
        Ok(Self { port, abort: task.abort_handle(), task: Some(task).into() })
    }

    /// Waits until the port is closed.
    pub async fn close(&self) {
        self.abort.abort();
        if let Some(task) = self.task.lock().await.take() {
            task.await.ok();
        }
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.abort.abort();
    }
}

async fn serve(listener: TcpListener, sail: Channel, credentials: String) {
    let mut clients = JoinSet::new();
    loop {
        let Ok((client, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
            continue;
        };
        while clients.try_join_next().is_some() {}
        client.set_nodelay(true).ok();
        let (sail, credentials) = (sail.clone(), credentials.clone());
        let service = service_fn(move |request: Request<Incoming>| {
            let given = request.headers().get(AUTHORIZATION);
            let is_allowed = given.is_some_and(|it| is_same(it.as_bytes(), credentials.as_bytes()));
            let sail = sail.clone();
            async move {
                let response = match is_allowed {
                    true => forward(sail, request).await,
                    false => Err(Status::unauthenticated("invalid token")),
                };
                Ok::<_, Infallible>(response.unwrap_or_else(Status::into_http))
            }
        });
        let mut server = http2::Builder::new(TokioExecutor::new());
        server.max_concurrent_streams(None);
        clients.spawn(server.serve_connection(TokioIo::new(client), service));
    }
}

async fn forward(mut sail: Channel, request: Request<Incoming>) -> Result<Response<Body>, Status> {
    let broken = |_| Status::unavailable("the private Sail does not answer");
    poll_fn(|context| sail.poll_ready(context)).await.map_err(broken)?;
    sail.call(request.map(Body::new)).await.map_err(broken)
}

/// Compares in constant time, so that timing cannot reveal the token byte by byte.
fn is_same(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && a.iter().zip(b).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
}
