//! What Colure tells `tracing`.

use std::fmt::{Debug, Write};
use std::sync::Mutex;

use colure::{Engine, Session};
use colure_tests::proxy::{Fault, Proxy};
use colure_tests::{block_on, url};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::{append, numbers, sql};

static LOG: Mutex<String> = Mutex::new(String::new());

struct Recorder;

fn record(field: &Field, value: &dyn Debug) {
    write!(LOG.lock().unwrap(), " {field}={value:?}").unwrap();
}

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("colure")
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut line = format!("\n{}", span.metadata().name());
        span.record(&mut |field: &Field, value: &dyn Debug| line += &format!(" {field}={value:?}"));
        *LOG.lock().unwrap() += &line;
        Id::from_u64(1)
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut record);
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_call_has_a_span_and_no_token_is_logged() {
    tracing::subscriber::set_global_default(Recorder).unwrap();
    let id = block_on(async {
        let proxy = Proxy::start(&url(Engine::Sail)).await;
        let session = Session::connect(proxy.url()).await.unwrap();
        // Spawned, to show that these futures are `Send`.
        let calls = tokio::spawn(async move {
            proxy.set(Fault::LoseRequest("SELECT 1L".into()));
            numbers(&session, "SELECT 1L").await.unwrap();
            session.analyze_schema(sql("SELECT 1L")).await.unwrap();
            session.physical_plan(sql("SELECT 1L")).await.unwrap();
            session.command(append("SELECT nope", "unwritten")).await.unwrap_err();
            session.close().await.unwrap();
            session.id().to_owned()
        });
        calls.await.unwrap()
    });
    let log = LOG.lock().unwrap().clone();
    for span in ["query", "schema", "explain", "command"] {
        assert!(log.contains(&format!("\n{span} session={id:?}")), "no {span} span");
    }
    assert!(log.contains("\nconnect host=") && log.contains("retrying"));
    assert!(!log.contains(url(Engine::Sail).split_once("token=").unwrap().1));
}
