//! Steps row by row, joins, and removing duplicates.

use std::collections::{BTreeSet, HashMap};

use colure::prelude::*;
use colure::{ErrorKind, Function, closure};

use crate::harness::*;

#[colure::function]
fn words(click: &Click) -> Vec<(i64, String)> {
    click.page.split(' ').map(|word| (click.id, word.to_uppercase())).collect()
}

#[test]
fn helpers_and_stored_closures_serve_a_vec_a_dataset_and_a_stream() {
    spec(async |flow| {
        let all = [flow.feed_clicks(), vec![last_click()]].concat();
        let rates = HashMap::<i32, i64>::from_iter((0..500).map(|user| (user * 2, user.into())));
        let is_dear: Function<Click, bool> = closure!(|c: &Click| c.cents > -300);
        let rated: Function<Click, Option<(i64, String)>> =
            closure!(|c: &Click| Some((c.cents / 7 * rates.get(&c.user?)?, c.page.clone())));
        macro_rules! steps {
            ($rows:expr) => {{
                let dear = query!($rows.filter(&is_dear).map(|c| Click { id: c.id * 2, ..c }));
                query!(dear.flat_map(|c| words(&c)).union(&dear.filter_map(|c| rated(&c))))
            }};
        }
        let dear = all.iter().filter(|c| is_dear(c)).map(|c| Click { id: c.id * 2, ..c.clone() });
        let expected = dear.clone().flat_map(|c| words(&c)).chain(dear.filter_map(|c| rated(&c)));
        let (stream, dataset) = (flow.source::<Click>().await, flow.session.read());
        let dataset = dataset.parquet::<Click>(flow.at("in")).await.unwrap();
        assert_rows(sorted(steps!(dataset).collect().await.unwrap()), expected.clone());
        assert_rows(flow.output("out", &steps!(stream)).await, expected);
    });
}

#[test]
fn joins_with_a_dataset_match_none_with_none() {
    spec(async |flow| {
        let all = [flow.feed_clicks(), vec![last_click()]].concat();
        let known = [(None, 10), (Some(1), 11), (Some(1), 12), (Some(2), 13)];
        let users = flow.session.from_rows(known).await.unwrap();
        let clicks = flow.source::<Click>().await;
        let joined = query!(
            clicks
                .join(&users, |c| c.user, |u| u.0)
                .map(|(c, u)| (0, c.id, Some(u.1)))
                .union(
                    &clicks
                        .left_join_if(&users, |c| c.user, |u| u.0, |c, u| c.cents > u.1)
                        .map(|(c, u)| (1, c.id, u.map(|u| u.1)))
                )
                .union(&clicks.semi_join(&users, |c| c.user, |u| u.0).map(|c| (2, c.id, None)))
                .union(&clicks.anti_join(&users, |c| c.user, |u| u.0).map(|c| (3, c.id, None)))
        );
        let mut expected = Vec::new();
        for c in &all {
            let same = Vec::from_iter(known.iter().filter(|u| u.0 == c.user).map(|u| Some(u.1)));
            let below = Vec::from_iter(same.iter().copied().filter(|it| Some(c.cents) > *it));
            let below = if below.is_empty() { vec![None] } else { below };
            expected.extend(same.iter().map(|it| (0, c.id, *it)));
            expected.extend(below.into_iter().map(|it| (1, c.id, it)));
            expected.push((if same.is_empty() { 3 } else { 2 }, c.id, None));
        }
        assert_rows(flow.output("out", &joined).await, expected);
    });
}

#[test]
fn a_joined_delta_table_is_read_anew_for_each_batch() {
    spec(async |flow| {
        let add = async |id: i64| {
            let ids = flow.session.from_rows([id]).await.unwrap();
            ids.write().mode(SaveMode::Append).format("delta", flow.at("ids")).await.unwrap();
        };
        add(1).await;
        let ids = flow.session.read().format::<i64>("delta", flow.at("ids")).await.unwrap();
        let known = query!(flow.source::<i64>().await.semi_join(&ids, |id| *id, |id| *id));
        let running = known.write(flow.at("checkpoint")).parquet(flow.at("out")).await.unwrap();
        flow.feed(&[1i64, 2]);
        running.caught_up().await.unwrap();
        add(2).await;
        flow.feed(&[2i64, 3]);
        running.caught_up().await.unwrap();
        assert_rows(flow.rows("out").await, [1i64, 2]);
    });
}

#[test]
fn rules_split_a_stream() {
    spec(async |flow| {
        let all = [flow.feed_clicks(), vec![last_click()]].concat();
        let pages = flow.session.from_rows(["home".to_owned(), "née".into()]).await.unwrap();
        let (valid, quarantined) =
            query!(flow.timed().await.rules().rule("paid", |c| c.cents > 0).exists_in(
                "known",
                &pages,
                |c| c.page.clone(),
                |page| page.clone()
            ))
            .split();
        let both = query!(
            valid.map(|c| (c.id, Vec::new())).union(&quarantined.map(|q| (q.row.id, q.broken)))
        );
        let broken = |c: &Click| {
            let rules = [("paid", c.cents > 0), ("known", ["home", "née"].contains(&&*c.page))];
            Vec::from_iter(rules.iter().filter(|it| !it.1).map(|it| it.0.to_owned()))
        };
        assert_rows(flow.output("out", &both).await, all.iter().map(|c| (c.id, broken(c))));
    });
}

#[test]
fn duplicates_within_the_watermark_go_and_their_keys_are_forgotten() {
    spec(async |flow| {
        let all = clicks();
        // Each file repeats the end of the one before.
        for start in (0..600).step_by(75) {
            flow.feed(&all[start.max(1) - 1..start + 75]);
        }
        flow.feed(&[last_click()]);
        let once = query!(flow.timed().await.distinct_within_watermark(|c| (c.id, c.user)));
        let progress = flow.run("out", &once).await.unwrap();
        assert_eq!((progress.rows_read, progress.late_rows, progress.rows_in_state), (608, 0, 1));
        assert_rows(flow.rows("out").await, all.into_iter().chain([last_click()]));
    });
}

#[test]
fn two_streams_join_within_a_bound() {
    spec(async |flow| {
        let all = flow.feed_clicks();
        let clicks = flow.timed().await;
        let (carts, others) = query!(clicks.partition(|c| c.page == "cart"));
        let bound = TimeDelta::seconds(-30)..=TimeDelta::minutes(4);
        let matches = |cart: &Click| {
            let is_near = |c: &&Click| c.user == cart.user && bound.contains(&(c.at - cart.at));
            Vec::from_iter(all.iter().filter(|c| c.page != "cart").filter(is_near).map(|c| c.id))
        };
        let each = || all.iter().filter(|c| c.page == "cart").map(|c| (c.id, matches(c)));

        let left = query!(
            carts
                .left_join_within(&others, |c| c.user, |c| c.user, bound.clone())
                .map(|(cart, other)| (cart.id, other.map(|c| c.id)))
        );
        let expected = each().flat_map(|(id, found)| {
            let none = found.is_empty().then_some((id, None));
            found.into_iter().map(move |other| (id, Some(other))).chain(none)
        });
        assert_rows(flow.output("left", &left).await, expected);

        let semi = query!(
            carts.semi_join_within(&others, |c| c.user, |c| c.user, bound.clone()).map(|c| c.id)
        );
        let expected = each().filter(|(_, found)| !found.is_empty()).map(|(id, _)| id);
        assert_rows(flow.output("semi", &semi).await, expected);
    });
}

#[test]
fn a_bound_of_a_day_is_24_hours_to_the_microsecond_and_its_pairs_go_into_windows() {
    spec(async |flow| {
        // The session's time zone skips an hour during this day.
        let around = [-3_600_000_000, -1, 0, 1].map(|micros| Click {
            at: second(86_400) + TimeDelta::microseconds(micros),
            ..click(micros, 0)
        });
        flow.feed(&[&around[..], &[click(7, 0), last_click()]].concat());
        let clicks = flow.timed().await;
        let day = TimeDelta::days(1);
        let pairs = query!(
            clicks
                .join_within(&clicks, |_| (), |_| (), day - TimeDelta::microseconds(1)..=day)
                .group_by(|(first, _)| first.id)
                .tumbling(TimeDelta::hours(1))
                .map_groups(|id, hour, rows| {
                    let ids: Vec<i64> = rows.iter().map(|(_, other)| other.id).collect();
                    (id, hour.start, ids.into_iter().collect::<BTreeSet<_>>())
                })
        );
        assert_rows(flow.output("out", &pairs).await, [(7, second(0), BTreeSet::from([-1, 0]))]);
    });
}

#[test]
fn a_wrong_argument_fails_the_start() {
    spec(async |flow| {
        let (plain, clicks) = (flow.source::<Click>().await, flow.timed().await);
        let (zero, hour) = (TimeDelta::zero(), TimeDelta::hours(1));
        let by_user = query!(clicks.group_by(|c| c.user));
        for (windows, what) in [
            (by_user.tumbling(zero), "size"),
            (by_user.tumbling(TimeDelta::nanoseconds(1500)), "size"),
            (by_user.sliding(hour, hour * 2), "step"),
            (by_user.sliding(hour, TimeDelta::seconds(1)), "step"),
            (by_user.sessions(-hour), "gap"),
        ] {
            let counts = query!(windows.map_groups(|_, _, rows| rows.len()));
            assert_fails(flow.run("out", &counts).await, ErrorKind::Limit, &[what]);
        }
        let early = query!(plain.watermark(|c| c.at, -hour));
        assert_fails(flow.run("out", &early).await, ErrorKind::Limit, &["delay"]);
        let never = query!(clicks.join_within(&clicks, |c| c.id, |c| c.id, hour..=zero));
        assert_fails(flow.run("out", &never).await, ErrorKind::Limit, &["range"]);
        let foreign = Flow::new(remote_spark().await);
        let both = plain.union(&foreign.source::<Click>().await);
        assert_fails(flow.run("out", &both).await, ErrorKind::Analysis, &["same session"]);
        assert!(!flow.at("out").exists() && !flow.at("out.checkpoint").exists());
    });
}

#[test]
fn a_table_of_plain_files_is_joined_through_a_cache() {
    spec(async |flow| {
        let ids = flow.session.from_rows([1_i64, 3]).await.unwrap();
        ids.write().table("known_ids").await.unwrap();
        let ids = flow.session.read().table::<i64>("known_ids").await.unwrap();
        let arriving = flow.source::<i64>().await;
        flow.feed(&[1_i64, 2]);
        let known = query!(arriving.semi_join(&ids, |id| *id, |id| *id));
        assert_fails(flow.run("out", &known).await, colure::ErrorKind::Analysis, &["`cache()`"]);
        let ids = ids.cache().await.unwrap();
        let known = query!(arriving.semi_join(&ids, |id| *id, |id| *id));
        assert_eq!(flow.output("out", &known).await, [1]);
        flow.session.execute("DROP TABLE known_ids").await.unwrap();
    });
}
