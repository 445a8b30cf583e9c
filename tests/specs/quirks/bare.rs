//! A client that sends requests as they are. A `Session` would change settings, fit each plan to
//! its engine and resume results, and so hide what a probe looks for.

use std::path::PathBuf;

use colure_tests::proxy::split_url;
use prost::Message;
use prost::bytes::Buf;
use spark_connect_proto::analyze_plan_request::Analyze;
use spark_connect_proto::execute_plan_request::{RequestOption, request_option};
use spark_connect_proto::execute_plan_response::ResponseType;
use spark_connect_proto::plan::OpType;
use spark_connect_proto::{self as proto, ExecutePlanResponse, analyze_plan_response};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tonic::codegen::http::Request;
use tonic::{Code, Status};
use uuid::Uuid;

/// What the engine gave, or the words of its error.
pub type Answer<T = String> = Result<T, String>;

/// A session of its own on a server, and an empty folder.
pub struct Bare {
    url: String,
    pub id: String,
    folder: TempDir,
}

impl Bare {
    pub fn new(url: String) -> Self {
        let folder = TempDir::with_prefix("quirk").unwrap();
        Self { url, id: Uuid::new_v4().to_string(), folder }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Puts the folder for `@`, and for `#` a table's name that no other session uses.
    pub fn fill(&self, text: &str) -> String {
        let table = format!("quirk_{}", self.id.replace('-', ""));
        text.replace('#', &table).replace('@', self.folder.path().to_str().unwrap())
    }

    pub fn user(&self) -> Option<proto::UserContext> {
        Some(proto::UserContext { user_id: "quirks".into(), ..Default::default() })
    }

    /// Calls a method, on a connection that is cut when the call ends or is dropped.
    pub async fn call<M>(&self, method: &str, message: impl Message) -> Answer<Vec<M>>
    where
        M: Message + Default,
    {
        self.call_for(usize::MAX, method, message).await
    }

    /// As [`Self::call`], but it hangs up once it has `enough` responses.
    pub async fn call_for<M: Message + Default>(
        &self,
        enough: usize,
        method: &str,
        message: impl Message,
    ) -> Answer<Vec<M>> {
        let (server, parameters) = split_url(&self.url);
        let uri = format!("http://{server}/spark.connect.SparkConnectService/{method}");
        let mut request =
            Request::post(uri).header("content-type", "application/grpc").header("te", "trailers");
        if let Some(token) = parameters.split(';').find_map(|it| it.strip_prefix("token=")) {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let socket = TcpStream::connect(server).await.unwrap();
        socket.set_nodelay(true).unwrap();
        let (mut client, connection) = h2::client::handshake(socket).await.unwrap();
        let mut tasks = JoinSet::new();
        tasks.spawn(connection);
        let (answer, mut sending) = client.send_request(request.body(()).unwrap(), false).unwrap();
        // gRPC puts five bytes before a message: whether it is compressed, and its length.
        let length = (message.encoded_len() as u32).to_be_bytes();
        let framed = [&[0], &length[..], &message.encode_to_vec()].concat();
        sending.send_data(framed.into(), true).unwrap();

        let (head, mut body) = answer.await.unwrap().into_parts();
        let (mut bytes, mut messages) = (Vec::new(), Vec::new());
        while let Some(chunk) = body.data().await.transpose().unwrap() {
            body.flow_control().release_capacity(chunk.len()).unwrap();
            bytes.extend_from_slice(&chunk);
            while let Some(mut length) = bytes.get(1..5)
                && let Some(message) = bytes[5..].get(..length.get_u32() as usize)
            {
                messages.push(M::decode(message).unwrap());
                bytes.drain(..5 + message.len());
            }
            if messages.len() >= enough {
                return Ok(messages);
            }
        }
        let trailers = body.trailers().await.unwrap().unwrap_or(head.headers);
        let status = Status::from_header_map(&trailers).expect("a status");
        match status.code() {
            Code::Ok => Ok(messages),
            code => Err(format!("{code:?}: {}", status.message())),
        }
    }

    /// A request whose responses the server keeps, as it does for a `Session`.
    pub fn request(&self, plan: OpType) -> proto::ExecutePlanRequest {
        let kept = proto::ReattachOptions { reattachable: true };
        let request_option = Some(request_option::RequestOption::ReattachOptions(kept));
        proto::ExecutePlanRequest {
            session_id: self.id.clone(),
            user_context: self.user(),
            operation_id: Some(Uuid::new_v4().to_string()),
            plan: Some(proto::Plan { op_type: Some(plan) }),
            request_options: vec![RequestOption { request_option }],
            ..Default::default()
        }
    }

    /// Runs a relation or a command.
    pub async fn execute(&self, plan: OpType) -> Answer<Vec<ExecutePlanResponse>> {
        let responses = self.call("ExecutePlan", self.request(plan)).await?;
        let is_end = |it: &ExecutePlanResponse| {
            matches!(it.response_type, Some(ResponseType::ResultComplete(_)))
        };
        if responses.iter().any(is_end) {
            Ok(responses)
        } else {
            Err("the result broke off".into())
        }
    }

    pub async fn analyze(&self, question: Analyze) -> Answer<analyze_plan_response::Result> {
        let request = proto::AnalyzePlanRequest {
            session_id: self.id.clone(),
            user_context: self.user(),
            analyze: Some(question),
            ..Default::default()
        };
        let mut answers = self.call::<proto::AnalyzePlanResponse>("AnalyzePlan", request).await?;
        Ok(answers.remove(0).result.expect("an analysis"))
    }

    pub async fn release(&self) -> Answer<()> {
        let (session_id, user_context) = (self.id.clone(), self.user());
        let request =
            proto::ReleaseSessionRequest { session_id, user_context, ..Default::default() };
        self.call::<proto::ReleaseSessionResponse>("ReleaseSession", request).await.map(drop)
    }
}
