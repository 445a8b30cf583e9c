//! Windows, totals, and the rows that come too late for them.

use std::collections::BTreeMap;
use std::ops::Range;

use colure::prelude::*;
use colure::{ErrorKind, Trigger};

use crate::harness::*;

type Summary = (usize, i64, Option<i64>, bool, Option<i64>);

#[colure::function]
fn summary(rows: &[Click]) -> Summary {
    (
        rows.len(),
        rows.iter().filter(|c| c.page != "home").map(|c| c.cents).sum(),
        rows.iter().map(|c| c.cents).min(),
        rows.iter().any(|c| c.cents > 900),
        rows.iter().max_by_key(|c| (c.at, c.id)).map(|c| c.id),
    )
}

/// The rows of each key in each window of `size` seconds that starts at a multiple of `step`.
fn sliding<K: Ord>(
    rows: &[Click],
    key: impl Fn(&Click) -> K,
    size: i64,
    step: i64,
) -> BTreeMap<(K, DateTime<Utc>), Vec<Click>> {
    let mut windows = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        let now = row.at.timestamp();
        for start in (now - size + 1..=now).filter(|start| start % step == 0) {
            let start = DateTime::from_timestamp(start, 0).unwrap();
            windows.entry((key(row), start)).or_default().push(row.clone());
        }
    }
    windows
}

#[test]
fn tumbling_and_sliding_windows_give_what_a_vec_gives() {
    spec(async |flow| {
        let all = flow.feed_clicks();
        let by_user = query!(flow.timed().await.group_by(|c| c.user));
        let [size, step] = [420, 180].map(TimeDelta::seconds);
        for (name, windows, step) in [
            ("tumbling", by_user.tumbling(size), 420),
            ("sliding", by_user.sliding(size, step), 180),
        ] {
            let totals =
                query!(windows.map_groups(|user, w, rows| (user, w.start, w.end, summary(rows))));
            let expected = sliding(&all, |c| c.user, 420, step).into_iter();
            let expected =
                expected.map(|((user, start), rows)| (user, start, start + size, summary(&rows)));
            assert_rows(flow.output(name, &totals).await, expected);
        }
    });
}

fn sessions(mut rows: Vec<Click>, gap: TimeDelta) -> Vec<(Range<DateTime<Utc>>, Vec<Click>)> {
    rows.sort_by_key(|c| c.at);
    let runs = rows.chunk_by(|a, b| b.at - a.at <= gap);
    runs.map(|run| (run[0].at..run[run.len() - 1].at + gap, run.to_vec())).collect()
}

#[test]
fn sessions_give_what_a_vec_gives() {
    spec(async |flow| {
        // The second click is exactly one gap after the first. The third is just too late to join
        // their session.
        let edges = [0, 90_000_000, 180_000_001].map(|micros| Click {
            user: Some(9),
            at: second(-5000) + TimeDelta::microseconds(micros),
            ..click(micros, 0)
        });
        flow.feed(&edges);
        let all = [&edges[..], &flow.feed_clicks()].concat();
        let (clicks, gap) = (flow.timed().await, TimeDelta::seconds(90));
        let of_each =
            query!(clicks.group_by(|c| c.user).sessions(gap).map_groups(|user, w, rows| (
                user,
                w.start,
                w.end,
                summary(rows)
            )));
        let of_all = query!(clicks.group_by(|_| ()).sessions(gap).map_groups(|_, w, rows| (
            Some(99),
            w.start,
            w.end,
            summary(rows)
        )));
        let mut users = BTreeMap::from([(Some(99), all.clone())]);
        all.iter().for_each(|c| users.entry(c.user).or_default().push(c.clone()));
        let expected = users.into_iter().flat_map(|(user, rows)| {
            let runs = sessions(rows, gap).into_iter();
            runs.map(move |(w, rows)| (user, w.start, w.end, summary(&rows)))
        });
        assert_rows(flow.output("out", &of_each.union(&of_all)).await, expected);
    });
}

#[test]
fn a_row_keeps_its_time_through_every_step_and_windows_go_into_larger_ones() {
    spec(async |flow| {
        let all = flow.feed_clicks();
        let pages = flow.session.from_rows(["cart".to_owned(), "a b".into()]).await.unwrap();
        let clicks = flow.timed().await;
        let busiest = query!(
            clicks
                .semi_join(&pages, |c| c.page.clone(), |page| page.clone())
                .flat_map(|c| vec![c.cents, 1])
                .union(&clicks.filter_map(|c| c.user).map(|user| i64::from(user) * 1000))
                .group_by(|_| ())
                .tumbling(TimeDelta::minutes(5))
                .map_groups(|_, _, rows| rows.iter().sum::<i64>())
                .group_by(|_| 0)
                .tumbling(TimeDelta::hours(1))
                .map_groups(|_, hour, sums| (hour.start, sums.iter().copied().max()))
        );
        let worth = |c: &Click| {
            let own = if ["cart", "a b"].contains(&&*c.page) { c.cents + 1 } else { 0 };
            own + i64::from(c.user.unwrap_or(0)) * 1000
        };
        let expected = sliding(&all, |_| (), 3600, 3600).into_iter().map(|(((), start), rows)| {
            let parts = sliding(&rows, |_| (), 300, 300).into_values();
            (start, parts.map(|rows| rows.iter().map(worth).sum::<i64>()).max())
        });
        assert_rows(flow.output("out", &busiest).await, expected);
    });
}

#[test]
fn totals_without_a_window_replace_a_table() {
    spec(async |flow| {
        let all = clicks();
        let totals = query!(
            flow.source::<Click>()
                .await
                .group_by(|c| c.user)
                .map_groups(|user, rows| (user, summary(rows)))
                .filter(|(user, _)| *user != Some(3))
        );
        for end in [300, 600] {
            flow.feed(&all[end - 300..end]);
            let writer = totals.write(flow.at("checkpoint")).trigger(Trigger::AvailableNow);
            writer.complete().delta(flow.at("out")).await.unwrap().finished().await.unwrap();
        }
        let mut users = BTreeMap::<_, Vec<_>>::new();
        all.iter().for_each(|c| users.entry(c.user).or_default().push(c.clone()));
        users.remove(&Some(3));
        let table = flow.session.read().format("delta", flow.at("out")).await.unwrap();
        let expected = users.iter().map(|(user, rows)| (*user, summary(rows)));
        assert_rows(sorted(table.collect().await.unwrap()), expected);
    });
}

#[test]
fn each_late_row_is_counted() {
    spec(async |flow| {
        let clicks = flow.timed().await;
        let by_user = query!(clicks.group_by(|c| c.user));
        let (minute, zero) = (TimeDelta::minutes(1), TimeDelta::zero());
        let [tumbling, sliding, sessions] = [
            by_user.tumbling(minute),
            by_user.sliding(minute * 3, minute),
            by_user.sessions(minute),
        ]
        .map(|windows| query!(windows.map_groups(|_, _, rows| rows.len())));
        let once = query!(clicks.distinct_within_watermark(|c| c.id).map(|_| 1usize));
        let others = flow.session.read_stream().parquet::<Click>(flow.at("in")).await.unwrap();
        let others = query!(others.watermark(|c| c.at, DELAY).filter(|c| c.id == 0));
        let joined =
            query!(clicks.join_within(&others, |c| c.id, |c| c.id, zero..=zero).map(|_| 1usize));
        let streams = [tumbling, sliding, sessions, once, joined];
        let late_rows = async || {
            let runs = streams.iter().enumerate().map(async |(name, stream)| {
                let progress = flow.run(&name.to_string(), stream).await.unwrap();
                (progress.late_rows, progress.watermark)
            });
            futures::future::join_all(runs).await
        };

        flow.feed(&[click(0, 3630)]);
        assert_eq!(late_rows().await, [(0, Some(second(3030))); 5]);
        // The first five clicks are late, and in one group. The sixth is behind the watermark too,
        // but its windows are still open, so only the distinct and the join drop it.
        let late = [1, 2, 3, 4, 5, 3010, 3040].map(|seconds| click(seconds, seconds));
        flow.feed(&[&late[..], &[last_click()]].concat());
        assert_eq!(Vec::from_iter(late_rows().await.into_iter().map(|it| it.0)), [5, 5, 5, 6, 6]);
        assert_eq!(flow.rows::<usize>("0").await, [1, 2]);
    });
}

#[test]
fn state_stays_flat_over_ten_times_the_rows() {
    spec(async |flow| {
        let reader = flow.session.read_stream();
        let clicks = reader.parquet::<Click>(flow.at("in")).await.unwrap();
        let once = query!(clicks.watermark(|c| c.at, DELAY).distinct_within_watermark(|c| c.id));
        let counts = query!(
            once.join_within(&once, |c| c.id + 1, |c| c.id, TimeDelta::zero()..=DELAY)
                .group_by(|(c, _)| c.id)
                .tumbling(DELAY)
                .map_groups(|_, _, rows| rows.len())
        );
        let mut held = Vec::new();
        for minutes in [0..120, 120..1200] {
            flow.feed(&Vec::from_iter(minutes.map(|minute| click(minute, minute * 60))));
            held.push(flow.run("out", &counts).await.unwrap().rows_in_state);
        }
        assert!(held[0] == held[1] && (1..120).contains(&held[0]), "{held:?}");
    });
}

#[colure::function]
fn above_the_least(rows: &[Click]) -> usize {
    let least = rows.iter().map(|c| c.cents).min();
    rows.iter().filter(|c| Some(c.cents) > least).count()
}

#[test]
fn a_helper_that_needs_two_passes_takes_the_rows_as_a_list() {
    spec(async |flow| {
        let all = flow.feed_clicks();
        let hourly = query!(flow.timed().await.group_by(|_| ()).tumbling(TimeDelta::hours(1)));
        let twice = query!(hourly.map_groups(|_, _, rows| above_the_least(rows)));
        assert_fails(flow.run("out", &twice).await, ErrorKind::Analysis, &["to_vec", file!()]);
        let listed = query!(hourly.map_groups(|_, _, rows| above_the_least(&rows.to_vec())));
        let expected = sliding(&all, |_| (), 3600, 3600).into_values();
        assert_rows(flow.output("out", &listed).await, expected.map(|it| above_the_least(&it)));
    });
}
