//! TLS, headers, and where secrets may not appear.

use std::sync::Arc;

use colure::{Engine, ErrorKind, Session};
use colure_tests::proxy::split_url;
use colure_tests::{block_on, on_both, url};
use futures::TryStreamExt;
use prost::Message;
use spark_connect_proto as proto;
use spark_connect_proto::analyze_plan_response::{Result as Analysis, SparkVersion};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;
use tonic::codegen::http::{HeaderMap, Response};

use super::middleman::Middleman;
use super::{numbers, read};

/// Puts TLS in front of an engine. Returns its port and its certificate, made for `localhost`.
async fn tls_gateway(server: &str) -> (u16, String) {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    #[allow(deprecated, reason = "ring is the provider that the client is built with")]
    let config = ServerConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let mut config = config.with_single_cert(vec![made.cert.der().clone()], key.into()).unwrap();
    config.alpn_protocols = vec![b"h2".to_vec()];
    let acceptor = TlsAcceptor::from(Arc::new(config));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, server) = (listener.local_addr().unwrap().port(), server.to_owned());
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let (client, server) = (acceptor.accept(client), TcpStream::connect(server.clone()));
            tokio::spawn(async {
                tokio::io::copy_bidirectional(&mut client.await?, &mut server.await?).await
            });
        }
    });
    (port, made.cert.pem())
}

#[test]
fn tls_works_and_checks_the_certificate() {
    on_both(async |shared| {
        let url = url(shared.engine());
        let (server, parameters) = split_url(&url);
        let (port, certificate) = tls_gateway(server).await;
        let at = |host| format!("sc://{host}:{port}/{parameters};use_ssl=true");
        let trusting = Session::builder().ca_certificate(certificate);

        let session = trusting.clone().connect(at("localhost")).await.unwrap();
        assert_eq!(numbers(&session, "SELECT id FROM range(2)").await.unwrap(), [0, 1]);

        let stranger = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
        let distrusting = Session::builder().ca_certificate(stranger.cert.pem());
        for refused in [trusting.connect(at("127.0.0.1")), distrusting.connect(at("localhost"))] {
            let error = refused.await.unwrap_err();
            assert_eq!((error.kind(), error.is_retryable()), (ErrorKind::Connection, false));
            assert!(error.to_string().contains("certificate"), "{error}");
        }
    });
}

/// A gRPC server that reports each request's headers, and answers that it runs `version`.
async fn stand_in(version: &str) -> (String, mpsc::UnboundedReceiver<HeaderMap>) {
    let result = Some(Analysis::SparkVersion(SparkVersion { version: version.into() }));
    let answer = proto::AnalyzePlanResponse { result, ..Default::default() }.encode_to_vec();
    let frame = [&[0][..], &(answer.len() as u32).to_be_bytes(), &answer].concat();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("sc://{}", listener.local_addr().unwrap());
    let (report, headers) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let mut connection = h2::server::handshake(listener.accept().await.unwrap().0).await?;
        let mut open_requests = Vec::new();
        while let Some((request, mut respond)) = connection.accept().await.transpose()? {
            report.send(request.headers().clone()).ok();
            open_requests.push(request);
            let mut body = respond.send_response(Response::new(()), false)?;
            body.send_data(frame.clone().into(), false)?;
            body.send_trailers([("grpc-status".parse().unwrap(), 0.into())].into_iter().collect())?;
        }
        Ok::<_, h2::Error>(())
    });
    (url, headers)
}

#[test]
fn headers_are_sent() {
    block_on(async {
        let (url, mut headers) = stand_in("3.5.9").await;
        let url = format!("{url}/;token=a%2Fb;user_agent=nightly;X-Team=data%20eng");
        let error = Session::builder().header("x-run", "7").connect(url).await.unwrap_err();
        assert!(error.to_string().contains("no plan"), "{error}");
        for _ in ["the health check", "the version"] {
            let sent = headers.recv().await.unwrap();
            assert_eq!(sent["authorization"], "Bearer a/b");
            assert_eq!(
                (&sent["x-team"], &sent["x-run"]),
                (&"data eng".parse().unwrap(), &7.into())
            );
            assert!(sent["user-agent"].to_str().unwrap().starts_with("nightly"));
            assert!(!sent.contains_key("token"));
        }
    });
}

#[test]
fn a_token_shows_in_no_debug_text_or_error() {
    block_on(async {
        let gateway = Middleman::start(url(Engine::Sail)).await;
        let builder = Session::builder().token("hush-1").header("x-api-key", "hush-2");
        let builder = builder.config("fs.s3a.secret.key", "hush-3");
        let session = builder.clone().connect(&gateway.url).await.unwrap();
        let echo = "SELECT raise_error('hush-1 hush-2 hush-3') FROM range(1)";
        let error = numbers(&session, echo).await.unwrap_err();
        let text = format!("{builder:?} {session:?} {error:?}");
        assert!(!text.contains("hush") && text.contains("[redacted]"), "{text}");
    });
}

#[test]
fn a_secret_option_shows_in_no_error_or_plan() {
    on_both(async |shared| {
        let session = colure_tests::fresh_session(shared.engine()).await;
        let folder = tempfile::tempdir().unwrap();
        // The engines' errors echo paths but not options, so each secret is also put in a path.
        let read = |name: &str, option: &str, value: &str| {
            let path = folder.path().join(name).display().to_string();
            read(name.rsplit('.').next().unwrap(), &path, [(option, value)])
        };
        for name in ["hush-1.json", "hush-2.json", "hush-3.json"] {
            std::fs::write(folder.path().join(name), r#"{"a": 1}"#).unwrap();
        }
        for plan in [
            read("hush-1.json", "fs.azure.account.key.store", "hush-1"),
            read("hush-2.json", "url", "jdbc:postgresql://db/sales?user=me&password=hush-2"),
            read("hush-3.json", "url", "https://me:hush-3@db/sales"),
        ] {
            let text = session.physical_plan(plan).await.unwrap();
            assert!(!text.contains("hush") && text.contains("[redacted].json"), "{text}");
        }
        let batches = session.batches(read("x.hush-4", "password", "hush-4"));
        let text = batches.try_collect::<Vec<_>>().await.unwrap_err().to_string();
        assert!(!text.contains("hush") && text.contains("[redacted]"), "{text}");
    });
}
