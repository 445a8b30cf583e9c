//! A TCP proxy on loopback that puts a bad network in front of a real engine.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, JoinSet};

/// What the proxy does to the traffic.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Fault {
    /// Nothing.
    #[default]
    None,
    /// Cuts each connection once it has carried this many bytes from the server.
    CutEvery(usize),
    /// Leaves each connection open but silent once it has carried this many bytes from the server.
    StallEvery(usize),
    /// Cuts the connection in place of the next request that holds this text.
    LoseRequest(String),
    /// Delivers every request that holds this text, and cuts the connection at the next answer.
    LoseAnswer(String),
}

#[derive(Default)]
struct Shared {
    fault: Mutex<Fault>,
    injected: AtomicUsize,
}

/// A running proxy. Dropping it stops it and closes all its connections.
pub struct Proxy {
    url: String,
    shared: Arc<Shared>,
    task: JoinHandle<()>,
}

impl Proxy {
    /// Starts a proxy for the server at `url`.
    pub async fn start(url: &str) -> Self {
        let (server, parameters) = split_url(url);
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("sc://{}/{parameters}", listener.local_addr().unwrap());
        let (server, shared) = (server.to_owned(), Arc::<Shared>::default());
        let state = shared.clone();
        let task = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            while let Ok((client, _)) = listener.accept().await {
                client.set_nodelay(true).unwrap();
                connections.spawn(relay(client, server.clone(), state.clone()));
            }
        });
        Self { url, shared, task }
    }

    /// The server's URL, through the proxy.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sets the fault, for the connections that are already open as well as for new ones.
    pub fn set(&self, fault: Fault) {
        *self.shared.fault.lock().unwrap() = fault;
    }

    /// How many times a fault has struck.
    pub fn injected(&self) -> usize {
        self.shared.injected.load(SeqCst)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// The `host:port` of a URL, and its parameters.
pub fn split_url(url: &str) -> (&str, &str) {
    let rest = url.strip_prefix("sc://").expect("an sc:// URL");
    rest.split_once('/').unwrap_or((rest, ""))
}

async fn relay(mut client: TcpStream, server: String, shared: Arc<Shared>) -> std::io::Result<()> {
    let mut server = TcpStream::connect(server).await?;
    server.set_nodelay(true)?;
    let ((from_client, to_client), (from_server, to_server)) = (client.split(), server.split());
    let lose_answer = Mutex::new(false);
    let requests = pump(from_client, to_server, |bytes| {
        let holds = |text: &str| bytes.windows(text.len()).any(|part| part == text.as_bytes());
        let mut fault = shared.fault.lock().unwrap();
        match &*fault {
            Fault::LoseRequest(text) if holds(text) => {
                *fault = Fault::None;
                return Some(0);
            }
            Fault::LoseAnswer(text) if holds(text) => *lose_answer.lock().unwrap() = true,
            _ => {}
        }
        None
    });
    let mut carried = 0;
    let answers = pump(from_server, to_client, |bytes| {
        let allowed = match *shared.fault.lock().unwrap() {
            Fault::CutEvery(limit) | Fault::StallEvery(limit) => limit.saturating_sub(carried),
            _ if *lose_answer.lock().unwrap() => 0,
            _ => usize::MAX,
        };
        carried += bytes.len();
        (allowed < bytes.len()).then_some(allowed)
    });
    let struck = tokio::select! { struck = requests => struck?, struck = answers => struck? };
    if struck {
        shared.injected.fetch_add(1, SeqCst);
        if matches!(*shared.fault.lock().unwrap(), Fault::StallEvery(_)) {
            std::future::pending::<()>().await;
        }
    }
    Ok(())
}

/// Copies data until the input ends or `fault` returns `Some(n)`, in which case only `n` bytes of
/// that chunk are passed on. Returns whether the fault struck.
async fn pump(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    mut fault: impl FnMut(&[u8]) -> Option<usize>,
) -> std::io::Result<bool> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let read = from.read(&mut buffer).await?;
        let last = fault(&buffer[..read]);
        to.write_all(&buffer[..last.unwrap_or(read)]).await?;
        if read == 0 || last.is_some() {
            return Ok(last.is_some());
        }
    }
}
