//! A connector that gives a gRPC channel the ready-made connections of a private Sail.

use std::future::{Ready, ready};
use std::io;
use std::sync::Arc;
use std::task::{Context, Poll};

use hyper::Uri;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tonic::codegen::Service;

use crate::local::Lifeline;

pub(super) struct Connector(pub Arc<Lifeline>);

impl Service<Uri> for Connector {
    type Response = TokioIo<TcpStream>;
    type Error = io::Error;
    type Future = Ready<io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        ready(self.0.next_connection().and_then(|connection| {
            connection.set_nonblocking(true)?;
            connection.set_nodelay(true)?;
            TcpStream::from_std(connection).map(TokioIo::new)
        }))
    }
}
