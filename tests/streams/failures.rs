//! Rows that stop a stream, and how to resume past them.

use colure::prelude::*;
use colure::{ErrorKind, Quarantined, Reject, TypedStream, Watermarked};

use crate::harness::*;

const DIVISION: u32 = line!() + 4;

fn shares(clicks: &TypedStream<Click>) -> TypedStream<(DateTime<Utc>, i64), Watermarked> {
    let timed = query!(clicks.watermark(|c| c.at, DELAY));
    let shares = query!(timed.map(|c| 600 / c.cents));
    let hourly = query!(shares.group_by(|_| ()).tumbling(TimeDelta::hours(1)));
    query!(hourly.map_groups(|_, hour, rows| (hour.start, rows.iter().sum::<i64>())))
}

#[test]
fn a_rule_moves_past_a_panic_and_keeps_the_state_and_the_row() {
    spec(async |flow| {
        let clicks = flow.source::<Click>().await;
        let paying = |id, cents| Click { cents, ..click(id, id) };
        flow.feed(&[paying(1, 2)]);
        flow.run("out", &shares(&clicks)).await.unwrap();
        flow.feed(&[paying(2, 0), paying(3, 3), last_click()]);
        let place = format!("{}:{DIVISION}", file!());
        for _ in 0..2 {
            let failed = flow.run("out", &shares(&clicks)).await;
            assert_fails(failed, ErrorKind::Panic, &["attempt to divide by zero", &place]);
        }

        let (valid, aside) = query!(clicks.rules().rule("paid", |c| c.cents != 0)).split();
        assert_eq!(flow.output("out", &shares(&valid)).await, [(second(0), 300 + 200)]);
        flow.run("aside", &aside).await.unwrap();
        let aside = flow
            .session
            .read()
            .parquet::<Quarantined<Click>>(flow.at("aside"))
            .await
            .unwrap()
            .collect()
            .await;
        assert_eq!(
            aside.unwrap(),
            [Quarantined { row: paying(2, 0), broken: vec!["paid".into()] }]
        );
    });
}

#[test]
fn records_move_past_a_malformed_line_and_keep_the_state_and_the_line() {
    spec(async |flow| {
        let line = |cents: &str, at: &str| {
            format!(r#"{{"id":1,"page":"","cents":{cents},"at":"2024-{at}:00Z"}}"#) + "\n"
        };
        flow.put("in/1.json", line("2", "03-10T06:01"));
        let reader = flow.session.read_stream();
        let clicks = reader.json::<Click>(flow.at("in")).await.unwrap();
        flow.run("out", &shares(&clicks)).await.unwrap();
        let bad = line("2.5", "03-10T06:02");
        flow.put("in/2.json", bad.clone() + &line("3", "03-10T06:03") + &line("1", "05-01T00:00"));
        let failed = flow.run("out", &shares(&clicks)).await;
        assert_fails(failed, ErrorKind::Value, &["`cents`", "2.5", "in/2.json"]);

        let (rows, rejects) = reader.json_records::<Click>(flow.at("in")).await.unwrap().split();
        assert_eq!(flow.output("out", &shares(&rows)).await, [(second(0), 300 + 200)]);
        let texts = query!(rejects.map(|reject: Reject| reject.text));
        assert_eq!(flow.output("aside", &texts).await, [bad.trim()]);
    });
}

#[test]
fn a_null_stops_a_stream_before_it_is_stored_and_is_a_reject_among_records() {
    #[derive(Row)]
    struct Loose {
        id: i64,
        cents: Option<i64>,
        at: DateTime<Utc>,
    }
    #[derive(Row)]
    struct Strict {
        id: i64,
        cents: i64,
        at: DateTime<Utc>,
    }
    let pairs = |rows: &TypedStream<Strict>| {
        let (rows, bound) = (query!(rows.watermark(|r| r.at, DELAY)), TimeDelta::zero()..=DELAY);
        query!(
            rows.join_within(&rows, |r| r.id + 1, |r| r.id, bound).map(|(a, b)| a.cents + b.cents)
        )
    };
    spec(async |flow| {
        let row = |id, cents| Loose { id, cents, at: second(id) };
        // The row with the NULL matches nothing yet. Once stored, it would fail every later batch.
        flow.feed(&[row(1, None), row(5, Some(10))]);
        let failed = flow.run("out", &pairs(&flow.source().await)).await;
        assert_fails(failed, ErrorKind::UnexpectedNull, &["`cents`"]);

        flow.feed(&[row(2, Some(1)), row(6, Some(20))]);
        let records = flow.session.read_stream().parquet_records(flow.at("in")).await.unwrap();
        let (rows, rejects) = records.split();
        assert_eq!(flow.output("out", &pairs(&rows)).await, [30]);
        let rejects = flow.output("aside", &query!(rejects.map(|r| (r.text, r.reason)))).await;
        assert!(
            matches!(&rejects[..], [(text, why)] if text.contains(r#""id":1"#) && why.contains("NULL")),
            "{rejects:?}"
        );
    });
}

#[test]
fn a_panic_on_a_windows_totals_is_mended_in_the_closure() {
    spec(async |flow| {
        flow.feed(&[click(1, 1), Click { cents: -1, ..click(2, 2) }, last_click()]);
        let hourly = query!(flow.timed().await.group_by(|_| ()).tumbling(TimeDelta::hours(1)));
        let failing = query!(
            hourly.map_groups(|_, _, rows| Some(600 / rows.iter().map(|c| c.cents).sum::<i64>()))
        );
        assert_fails(flow.run("out", &failing).await, ErrorKind::Panic, &["by zero", file!()]);
        let mended = query!(
            hourly.map_groups(|_, _, rows| 600i64.checked_div(rows.iter().map(|c| c.cents).sum()))
        );
        assert_eq!(flow.output("out", &mended).await, [None]);
    });
}

#[test]
fn a_row_that_a_filter_or_a_join_drops_never_fails_a_later_step() {
    spec(async |flow| {
        let paying = |id, cents| Click { cents, ..click(id, id) };
        flow.feed(&[paying(1, 0), paying(2, 1), paying(3, 5), last_click()]);
        let allowed = flow.session.from_rows([1i64, 3, -1]).await.unwrap();
        let safe = query!(
            flow.source::<Click>()
                .await
                .filter(|c| c.cents != 0)
                .semi_join(&allowed, |c| c.id, |id| *id)
                .watermark(|c| c.at + TimeDelta::seconds(5 / c.cents), DELAY)
                .filter(|c| c.id > 0)
        );
        let bound = TimeDelta::zero()..=TimeDelta::zero();
        let joined = query!(
            safe.join_within(&safe, |c| 100 / (c.cents * (c.cents - 1)), |c| c.cents, bound)
                .map(|(c, _)| c.id)
        );
        assert_eq!(flow.output("out", &joined).await, [3]);
    });
}
