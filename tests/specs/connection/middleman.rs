//! A gateway in front of a real engine, which behaves as a vendor's might. It holds each answer
//! until its end, so it suits only small ones.

use std::sync::{Arc, Mutex};

use colure_tests::proxy::split_url;
use h2::RecvStream;
use h2::server::SendResponse;
use prost::Message;
use prost::bytes::Bytes;
use tokio::net::{TcpListener, TcpStream};
use tonic::Status;
use tonic::codegen::http::{Request, Response};

/// What the gateway sees of a request.
pub struct Call<'a> {
    pub method: &'a str,
    pub token: &'a str,
    pub body: &'a [u8],
}

impl Call<'_> {
    pub fn holds(&self, text: &str) -> bool {
        self.body.windows(text.len()).any(|part| part == text.as_bytes())
    }
}

type Guard = Box<dyn FnMut(&Call) -> Option<Status> + Send>;

pub struct Rules {
    /// The engine's URL.
    pub engine: String,
    /// Answers in the engine's place.
    pub guard: Guard,
    /// Texts to replace in answers, each with one of the same length.
    pub rewrites: Vec<(String, String)>,
}

pub struct Middleman {
    pub url: String,
    rules: Arc<Mutex<Rules>>,
}

impl Middleman {
    pub async fn start(engine: String) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("sc://{}", listener.local_addr().unwrap());
        let rules = Rules { engine, guard: Box::new(|_| None), rewrites: Vec::new() };
        let rules = Arc::new(Mutex::new(rules));
        let shared = rules.clone();
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                client.set_nodelay(true).unwrap();
                tokio::spawn(serve(client, shared.clone()));
            }
        });
        Self { url, rules }
    }

    pub fn rules(&self) -> std::sync::MutexGuard<'_, Rules> {
        self.rules.lock().unwrap()
    }
}

async fn serve(client: TcpStream, rules: Arc<Mutex<Rules>>) -> Result<(), h2::Error> {
    let mut connection = h2::server::handshake(client).await?;
    while let Some((request, respond)) = connection.accept().await.transpose()? {
        tokio::spawn(relay(request, respond, rules.clone()));
    }
    Ok(())
}

/// Calls a method of the engine as another client would.
pub async fn call<M: Message + Default>(engine: &str, method: &str, message: impl Message) -> M {
    let (server, parameters) = split_url(engine);
    let uri = format!("http://{server}/spark.connect.SparkConnectService/{method}");
    let mut request =
        Request::post(uri).header("content-type", "application/grpc").header("te", "trailers");
    if let Some(token) = parameters.strip_prefix(";token=") {
        request = request.header("authorization", format!("Bearer {token}"));
    }
    let socket = TcpStream::connect(server).await.unwrap();
    let (mut client, connection) = h2::client::handshake(socket).await.unwrap();
    tokio::spawn(connection);
    let (answer, mut sending) = client.send_request(request.body(()).unwrap(), false).unwrap();
    // gRPC puts five bytes before a message: whether it is compressed, and its length.
    let length = (message.encoded_len() as u32).to_be_bytes();
    sending.send_data([&[0], &length[..], &message.encode_to_vec()].concat().into(), true).unwrap();
    M::decode(&whole(answer.await.unwrap().body_mut()).await.unwrap()[5..]).unwrap()
}

async fn whole(stream: &mut RecvStream) -> Result<Vec<u8>, h2::Error> {
    let mut bytes = Vec::new();
    while let Some(chunk) = stream.data().await.transpose()? {
        stream.flow_control().release_capacity(chunk.len())?;
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

async fn relay(
    request: Request<RecvStream>,
    mut respond: SendResponse<Bytes>,
    rules: Arc<Mutex<Rules>>,
) -> Result<(), h2::Error> {
    let (mut head, mut body) = request.into_parts();
    let body = whole(&mut body).await?;
    let token = head.headers.remove("authorization");
    let token = token.as_ref().map_or("", |token| token.to_str().unwrap());
    let method = head.uri.path().rsplit('/').next().unwrap();
    let call = Call { method, token: token.trim_start_matches("Bearer "), body: &body };
    let (refusal, engine, rewrites) = {
        let mut rules = rules.lock().unwrap();
        ((rules.guard)(&call), rules.engine.clone(), rules.rewrites.clone())
    };
    if let Some(status) = refusal {
        return respond.send_response(status.into_http::<()>(), true).map(drop);
    }
    let (server, parameters) = split_url(&engine);
    if let Some(token) = parameters.strip_prefix(";token=") {
        head.headers.insert("authorization", format!("Bearer {token}").parse().unwrap());
    }
    let Ok(server) = TcpStream::connect(server).await else { return Ok(()) };
    server.set_nodelay(true).unwrap();
    let (mut client, connection) = h2::client::handshake(server).await?;
    tokio::spawn(connection);
    let (answer, mut sending) = client.send_request(Request::from_parts(head, ()), false)?;
    sending.send_data(body.into(), true)?;
    let (head, mut body) = answer.await?.into_parts();
    let mut bytes = whole(&mut body).await?;
    for (from, to) in rewrites {
        while let Some(at) = bytes.windows(from.len()).position(|part| part == from.as_bytes()) {
            bytes[at..at + from.len()].copy_from_slice(to.as_bytes());
        }
    }
    let trailers = body.trailers().await?;
    let mut sending = respond.send_response(Response::from_parts(head, ()), trailers.is_none())?;
    if let Some(trailers) = trailers {
        sending.send_data(bytes.into(), false)?;
        sending.send_trailers(trailers)?;
    }
    Ok(())
}
