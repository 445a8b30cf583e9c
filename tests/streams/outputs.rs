//! A stream's folder, read as a dataset.

use std::fs;

use colure::prelude::*;
use colure::{Engine, ErrorKind, Trigger};
use colure_tests::{fresh_session, session, write_parquet};

use crate::harness::*;

/// A private session and a remote session for each engine.
async fn readers() -> [Session; 4] {
    [session(Engine::Sail), fresh_session(Engine::Sail).await, spark(), remote_spark().await]
}

#[test]
fn each_format_reads_back_on_both_engines() {
    spec(async |flow| {
        let all = [flow.feed_clicks(), vec![last_click()]].concat();
        let clicks = flow.session.read_stream().parquet::<Click>(flow.at("in")).await.unwrap();
        let writer = |name: &str| {
            clicks.write(flow.at(&format!("{name}.checkpoint"))).trigger(Trigger::AvailableNow)
        };
        for running in [
            query!(writer("parquet").partition_by(|c| (c.page, c.user)))
                .parquet(flow.at("parquet"))
                .await,
            writer("csv").delimiter(';').csv(flow.at("csv")).await,
            writer("json").json(flow.at("json")).await,
        ] {
            running.unwrap().finished().await.unwrap();
        }
        for format in ["parquet", "csv", "json"] {
            for reader in [session(Engine::Sail), spark()] {
                let rows = reader.read().format::<Click>(format, flow.at(format)).await.unwrap();
                assert_rows(sorted(rows.collect().await.unwrap()), all.clone());
            }
        }
    });
}

#[test]
fn only_committed_files_are_read() {
    spec(async |flow| {
        // Write enough batches that Spark compacts its log, and enough files that the reader scans
        // the whole folder instead of naming each.
        let all = clicks();
        all.chunks(50).for_each(|rows| flow.feed(rows));
        let reader = flow.session.read_stream().files_per_batch(1);
        let writer =
            reader.parquet::<Click>(flow.at("in")).await.unwrap().write(flow.at("checkpoint"));
        let writer = query!(writer.trigger(Trigger::AvailableNow).partition_by(|c| c.page));
        writer.parquet(flow.at("out")).await.unwrap().finished().await.unwrap();
        assert!(flow.at("out/_spark_metadata/9.compact").exists());

        // Add the uncommitted files that an interrupted batch would leave behind.
        write_parquet(&flow.at("out/page=home/part-whole.parquet"), &[click(-7, 0)]);
        flow.put("out/page=cart/part-cut-short.parquet", "PAR1");
        for reader in readers().await {
            let rows = reader.read().parquet::<Click>(flow.at("out")).await.unwrap();
            assert_rows(sorted(rows.collect().await.unwrap()), all.clone());
            let part = reader.read().parquet::<Click>(flow.at("out/page=home")).await.map(drop);
            assert_fails(part, ErrorKind::Analysis, &["never committed"]);
        }
        let next = flow.session.read_stream().parquet::<Click>(flow.at("out")).await.unwrap();
        assert_rows(flow.output("next", &next).await, all);

        fs::remove_dir_all(flow.at("out/page=cart")).unwrap();
        let damaged = session(Engine::Sail).read().parquet::<Click>(flow.at("out")).await;
        assert_fails(damaged, ErrorKind::Analysis, &["is missing"]);
    });
}

#[test]
fn a_folder_has_no_rows_before_its_first_commit_whatever_its_name() {
    spec(async |flow| {
        let clicks = flow.source::<Click>().await;
        flow.run("out", &clicks).await.unwrap();
        write_parquet(&flow.at("out/part-whole.parquet"), &[click(-7, 0)]);
        for reader in readers().await {
            let rows = reader.read().parquet::<Click>(flow.at("out")).await.unwrap();
            assert_eq!(rows.count().await.unwrap(), 0);
        }
        flow.feed(&[click(1, 1)]);
        flow.run("out [1]", &clicks).await.unwrap();
        write_parquet(&flow.at("out [1]/part-whole.parquet"), &[click(-7, 0)]);
        assert_eq!(flow.rows::<Click>("out [1]").await, [click(1, 1)]);
        let rows = flow.session.from_rows([click(2, 2)]).await.unwrap();
        let appended = rows.write().mode(SaveMode::Append).parquet(flow.at("out")).await;
        assert_fails(appended, ErrorKind::Write, &["stream"]);
    });
}
