//! Which changes to a stream can resume from its checkpoint, and which are refused.

use std::collections::{HashMap, HashSet};
use std::fs;

use colure::prelude::*;
use colure::{Appends, ErrorKind, Trigger, TypedStream, Watermarked};

use crate::harness::*;

type Timed = TypedStream<Click, Watermarked>;
type Sums = TypedStream<(Option<i32>, i64, i64), Watermarked>;

/// The same query at each use, except for its line numbers and the iteration order of its captured
/// collections. Neither may affect the checkpoint.
macro_rules! job {
    ($clicks:expr) => {{
        let rates = HashMap::<i64, i64>::from_iter((0..500).map(|id| (id, id * 10)));
        let pages = HashSet::<String>::from_iter("home a b c d e f".split(' ').map(String::from));
        query!(
            $clicks
                .filter(|c| pages.contains(&c.page) && c.page.chars().all(|it| it != '?'))
                .map(|c| Click { cents: c.cents * rates[&c.id.abs()], ..c })
                .group_by(|c| c.user)
                .tumbling(TimeDelta::hours(1))
                .map_groups(|user, _, rows| {
                    let is_odd = rows.iter().any(|c| 10 / c.cents == 1);
                    (user, rows.iter().map(|c| c.cents).sum::<i64>(), i64::from(is_odd))
                })
        )
    }};
}

#[test]
fn a_program_whose_lines_have_moved_resumes() {
    spec(async |flow| {
        flow.feed(&[click(1, 1)]);
        let first = flow.timed().await;
        assert_eq!(flow.output("out", &job!(first)).await, []);
        flow.feed(&[click(2, 2), last_click()]);
        // Resume from a remote session, like another program that does not share the engine's disk.
        let reader = remote_spark().await.read_stream();
        let second = reader.parquet::<Click>(flow.at("in")).await.unwrap();
        let second = query!(second.watermark(|click| click.at, DELAY * 2));
        assert_eq!(flow.output("out", &job!(second)).await, [(Some(1), 30, 1)]);
    });
}

fn sums(clicks: &Timed, hours: i64) -> Sums {
    query!(clicks.group_by(|c| c.user).tumbling(TimeDelta::hours(hours)).map_groups(
        |user, _, rows| (user, rows.iter().map(|c| c.cents).sum(), rows.iter().map(|c| c.id).sum())
    ))
}

#[test]
fn state_that_would_mean_something_else_is_refused() {
    spec(async |flow| {
        flow.feed(&[Click { cents: 7, ..click(100, 1) }]);
        let (plain, clicks) = (flow.source::<Click>().await, flow.timed().await);
        // Left to its optimiser, Spark would store only the first sum, and only for this user.
        let first = query!(sums(&clicks, 1).filter(|s| s.0 == Some(2)).map(|s| (s.0, s.1, 0i64)));
        flow.run("out", &first).await.unwrap();

        let hourly = query!(clicks.group_by(|c| c.user).tumbling(TimeDelta::hours(1)));
        let swapped = query!(hourly.map_groups(|user, _, rows| {
            (user, rows.iter().map(|c| c.id).sum(), rows.iter().map(|c| c.cents).sum())
        }));
        for changed in [
            swapped,
            sums(&clicks, 2),
            sums(&query!(clicks.map(|c| Click { cents: c.cents * 100, ..c })), 1),
            sums(&query!(clicks.map(|c| Click { user: c.user.map(|it| it + 1), ..c })), 1),
            sums(&query!(clicks.filter(|c| c.page == "cart")), 1),
            sums(&query!(clicks.distinct_within_watermark(|c| c.id)), 1),
            sums(&query!(plain.watermark(|c| c.at + TimeDelta::hours(1), DELAY)), 1),
            query!(clicks.map(|c| (c.user, c.cents, c.id))),
        ] {
            assert_fails(flow.run("out", &changed).await, ErrorKind::Write, &["other steps"]);
        }

        flow.feed(&[click(200, 2), last_click()]);
        assert_eq!(flow.output("out", &sums(&clicks, 1)).await, [(Some(1), 8, 300)]);
    });
}

#[test]
fn a_join_keeps_only_the_fields_in_use_and_refuses_to_find_others() {
    spec(async |flow| {
        flow.feed(&[Click { cents: 7, ..click(1, 1) }]);
        let (clicks, bound) = (flow.timed().await, TimeDelta::seconds(1)..=DELAY);
        let pairs = query!(clicks.join_within(&clicks, |c| c.user, |c| c.user, bound));
        // Left to its optimiser, Spark would filter this row out before the join stores it.
        let first = query!(pairs.map(|(a, _)| a.cents).filter(|cents| *cents > 100));
        flow.run("out", &first).await.unwrap();

        flow.feed(&[click(2, 2)]);
        for other in [query!(pairs.map(|(a, _)| a.id)), query!(pairs.map(|(_, b)| b.cents))] {
            assert_fails(flow.run("out", &other).await, ErrorKind::Write, &["other fields"]);
        }
        assert_eq!(flow.output("out", &query!(pairs.map(|(a, _)| a.cents * 2))).await, [14]);
    });
}

#[test]
fn a_checkpoint_and_its_folder_belong_together() {
    #[derive(Row, Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Wider {
        value: i64,
        page: Option<String>,
    }
    let check = async |flow: &Flow| {
        flow.feed(&[click(1, 1)]);
        let clicks = flow.source::<Click>().await;
        let ids = query!(clicks.map(|c| c.id));
        flow.run("out", &ids).await.unwrap();
        let refused = async |checkpoint: &str, folder: &str, why: &str| {
            let started = ids.write(flow.at(checkpoint)).parquet(flow.at(folder)).await;
            assert_fails(started, ErrorKind::Write, &[why]);
        };
        refused("new", "out", "not this checkpoint's").await;
        refused("new", "in", "has not written").await;
        refused("out.checkpoint", "elsewhere", "has the sink").await;
        flow.put("foreign/offsets/0", "v1");
        refused("foreign", "elsewhere", "not made by Colure").await;
        flow.put("newer/colure/record.txt", r#"{"format":2}"#);
        refused("newer", "elsewhere", "newer Colure").await;
        assert!(!flow.at("new").exists() && !flow.at("elsewhere").exists());

        assert_fails(flow.run("out", &ids.union(&ids)).await, ErrorKind::Write, &["the sources"]);
        let pages = query!(clicks.map(|c| c.page));
        assert_fails(flow.run("out", &pages).await, ErrorKind::Write, &["\"value\"", "bigint"]);
        flow.feed(&[click(2, 2)]);
        let wider = query!(clicks.map(|c| Wider { value: c.id * 10, page: Some(c.page) }));
        let expected = [(1, None), (20, Some("home".into()))];
        assert_rows(
            flow.output("out", &wider).await,
            expected.map(|(value, page)| Wider { value, page }),
        );

        fs::remove_dir_all(flow.at("out")).unwrap();
        assert_fails(flow.run("out", &wider).await, ErrorKind::Write, &["no longer the folder"]);
    };
    spec(async |flow| {
        check(flow).await;
        check(&Flow::new(remote_spark().await)).await;
    });
}

/// The checkpoint's record, without what differs from run to run.
async fn record<T: Row, S: Appends>(flow: &Flow, name: &str, stream: &TypedStream<T, S>) -> String {
    let writer = stream.write(flow.at(name)).trigger(Trigger::AvailableNow);
    writer.json(flow.at(&format!("{name}.out"))).await.unwrap().finished().await.unwrap();
    let files = Vec::from_iter(fs::read_dir(flow.at(name).join("colure")).unwrap());
    let [Ok(file)] = &files[..] else { panic!("{files:?}") };
    let text = fs::read_to_string(file.path()).unwrap();
    let id = fs::read_dir(flow.at(&format!("{name}.out/_colure-stream"))).unwrap().next().unwrap();
    let id = fs::read_to_string(id.unwrap().path()).unwrap();
    text.replace(&id, "ID").replace(flow.at("").to_str().unwrap(), "") + "\n"
}

/// Pins the records that users' checkpoints contain. If a change to the translation alters a
/// fingerprint, those checkpoints are refused after an upgrade, and the changelog must say so.
#[test]
fn the_format_of_a_checkpoint_is_pinned() {
    spec(async |flow| {
        let clicks = flow.timed().await;
        let by_page = query!(clicks.group_by(|c| c.page.clone()));
        let visits = query!(by_page.sessions(DELAY).map_groups(|_, _, rows| rows.len()));
        let joined = query!(
            clicks
                .distinct_within_watermark(|c| c.id)
                .left_join_within(&clicks, |c| c.user, |c| c.user, -DELAY..=DELAY)
                .map(|(a, b)| (a.id, b.map(|b| b.page)))
        );
        let records = [
            record(flow, "plain", &flow.source::<Click>().await).await,
            record(flow, "sums", &sums(&clicks, 1)).await,
            record(flow, "job", &job!(clicks)).await,
            record(flow, "visits", &visits).await,
            record(flow, "joined", &joined).await,
        ];
        let pinned = concat!(env!("CARGO_MANIFEST_DIR"), "/streams/checkpoints.jsonl");
        if std::env::var_os("COLURE_UPDATE_SNAPSHOTS").is_some() {
            fs::write(pinned, records.concat()).unwrap();
        }
        assert_eq!(records.concat(), fs::read_to_string(pinned).unwrap());
    });
}
