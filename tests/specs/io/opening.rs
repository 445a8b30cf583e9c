//! What it costs to open many files.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use colure_tests::write_parquet;
use tracing::instrument::WithSubscriber;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use super::*;

/// Counts Colure's spans, of which each query has one.
struct Counter(Arc<AtomicUsize>);

impl Subscriber for Counter {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("colure")
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        self.0.fetch_add(1, Ordering::Relaxed);
        Id::from_u64(1)
    }

    fn event(&self, _: &Event<'_>) {}
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn many_files_are_opened_and_read_in_a_few_queries() {
    let folder = Folder::new();
    for index in 0..300 {
        write_parquet(&folder.put(&format!("parquet/{index}"), ""), &[(index,)]);
        folder.put(&format!("csv/{index}"), format!("_1\n{index}\n"));
        folder.put(&format!("json/{index}"), format!("{{\"_1\":{index}}}\n"));
    }
    near_and_far(async |session| {
        for format in ["parquet", "csv", "json"] {
            let queries = Arc::new(AtomicUsize::new(0));
            let count = async {
                session.read().format::<(i32,)>(format, folder.at(format)).await?.count().await
            };
            assert_eq!(count.with_subscriber(Counter(queries.clone())).await.unwrap(), 300);
            let queries = queries.load(Ordering::Relaxed);
            assert!((1..30).contains(&queries), "{queries} queries for {format}");
        }
    });
}

#[test]
fn a_sail_server_names_the_odd_one_among_many_small_files() {
    let folder = Folder::new();
    for index in 0..300 {
        write_parquet(&folder.put(&format!("f{index:03}"), ""), &[(index,)]);
    }
    colure_tests::block_on(async {
        let session = colure_tests::fresh_session(colure::Engine::Sail).await;
        let numbers = session.read().parquet::<(i32,)>(folder.at("")).await.unwrap();
        write_parquet(&folder.at("odd"), &[(2.75,)]);
        assert_fails(numbers.collect().await, ErrorKind::Schema, &["odd", "`_1` is double"]);
        folder.put("odd", "");
        assert_fails(numbers.collect().await, ErrorKind::Schema, &["odd", "no bytes"]);
        // The schema of a file over 1 MiB is found by a different code path.
        let large = Vec::from_iter((0..400_000).map(|n| (f64::from(n).sqrt(),)));
        write_parquet(&folder.at("odd"), &large);
        assert!(folder.at("odd").metadata().unwrap().len() > 1 << 20);
        assert_fails(numbers.collect().await, ErrorKind::Schema, &["odd", "`_1` is double"]);
    });
}
