//! The handle, and the triggers.

use std::time::Duration;

use colure::prelude::*;
use colure::{ErrorKind, Trigger};

use crate::harness::*;

#[test]
fn a_stream_runs_until_it_is_stopped_and_goes_on_from_there() {
    spec(async |flow| {
        let ids = query!(flow.source::<Click>().await.map(|c| 60 / c.id));
        let start =
            async || ids.write(flow.at("checkpoint")).parquet(flow.at("out")).await.unwrap();
        let running = start().await;
        for id in [1, 2] {
            flow.feed(&[click(id, 0)]);
            // Retry, since Spark may answer from a listing that began before the file arrived.
            while running.caught_up().await.unwrap().rows_read < id as u64 {}
        }
        let (finished, stopped) = tokio::join!(running.finished(), running.stop());
        let progress = stopped.unwrap();
        assert_eq!((progress.rows_read, progress.watermark), (2, None));
        // A file that only the folder's guard has seen yet makes a batch without rows.
        assert!((2..=4).contains(&progress.batches), "{progress:?}");
        assert_eq!(finished.unwrap(), progress);

        flow.feed(&[click(3, 0)]);
        let running = start().await;
        assert_eq!(running.caught_up().await.unwrap().rows_read, 1);
        flow.feed(&[click(0, 0)]);
        for outcome in [running.finished().await, running.caught_up().await, running.stop().await] {
            assert_fails(outcome, ErrorKind::Panic, &["divide by zero", file!()]);
        }
        assert_eq!(running.progress().await.unwrap().rows_read, 1);
        assert_eq!(flow.rows::<i64>("out").await, [20, 30, 60]);
    });
}

#[test]
fn an_interval_holds_the_next_batch_back() {
    spec(async |flow| {
        flow.feed_clicks();
        // Batches run at the multiples of the interval since 1970.
        let century = Trigger::Every(Duration::from_secs(100 * 365 * 86_400));
        let writer = flow.source::<Click>().await.write(flow.at("checkpoint")).trigger(century);
        let running = writer.parquet(flow.at("out")).await.unwrap();
        while running.progress().await.unwrap().batches == 0 {
            tokio::time::timeout(Duration::from_millis(200), running.finished()).await.unwrap_err();
        }
        assert!(tokio::time::timeout(Duration::from_secs(3), running.caught_up()).await.is_err());
        assert_eq!(running.stop().await.unwrap().rows_read, 4 * 86);
    });
}

#[test]
fn the_rate_source_counts_and_a_dropped_handle_stops_it() {
    spec(async |flow| {
        let ticks = flow.session.read_stream().rate(5).await.unwrap();
        let ticks = query!(ticks.watermark(|tick| tick.at, DELAY));
        let pairs = query!(
            ticks
                .join_within(&ticks, |a| a.number + 1, |b| b.number, -DELAY..=DELAY)
                .map(|(a, b)| (a.number, b.at > a.at))
        );
        let running = pairs.write(flow.at("checkpoint")).parquet(flow.at("out")).await.unwrap();
        while running.progress().await.unwrap().rows_read < 20 {
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        drop(running);
        let batches = || std::fs::read_dir(flow.at("checkpoint/offsets")).unwrap().count();
        let mut counts = vec![0, batches()];
        while counts[counts.len() - 2] != counts[counts.len() - 1] {
            assert!(counts.len() < 8, "it still runs: {counts:?}");
            tokio::time::sleep(Duration::from_secs(4)).await;
            counts.push(batches());
        }
        let rows = flow.rows::<(i64, bool)>("out").await;
        assert_rows(rows.clone(), (0..rows.len() as i64).map(|number| (number, true)));
    });
}
