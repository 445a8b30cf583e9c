//! The as-of join, against a search of every pair.

use colure::AsOf;

use super::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Tick {
    id: i32,
    share: Option<String>,
    at: i64,
    price: Option<f64>,
}

/// Ticks at distinct times, so that the nearest match is never a tie.
fn ticks(count: i32, step: i64) -> Vec<Tick> {
    let tick = |id: i32| Tick {
        id,
        share: [None, Some("a"), Some("b"), Some("c")][id as usize % (3 + step as usize % 2)]
            .map(String::from),
        at: i64::from(id * 37 % count) * step - 50,
        price: (id % 4 != 0).then_some(f64::from(id) / 2.0),
    };
    (0..count).map(tick).collect()
}

fn nearest(
    left: &[Tick],
    right: &[Tick],
    is_forward: bool,
    gap: Option<u64>,
) -> Vec<(Tick, Option<Tick>)> {
    let with_match = |own: &Tick| {
        let distance =
            |other: &&Tick| if is_forward { other.at - own.at } else { own.at - other.at };
        let is_near = |other: &&Tick| {
            distance(other) >= 0 && gap.is_none_or(|gap| distance(other) as u64 <= gap)
        };
        (
            own.clone(),
            right
                .iter()
                .filter(|it| it.share == own.share)
                .filter(is_near)
                .min_by_key(distance)
                .cloned(),
        )
    };
    left.iter().map(with_match).collect()
}

#[test]
fn each_row_gets_the_nearest_of_its_key() {
    let (trades, quotes) = (ticks(300, 3), ticks(200, 4));
    let files = [&trades, &quotes].map(|rows| Table::scattered(rows));
    on_both(async |session| {
        let (left, right) =
            (files[0].read::<Tick>(&session).await, files[1].read::<Tick>(&session).await);
        for (is_forward, gap) in [(false, None), (true, None), (false, Some(5)), (true, Some(0))] {
            let which = if is_forward { AsOf::forward() } else { AsOf::backward() };
            let which = gap.map_or(which, |gap| which.within(gap));
            let joined = query!(left.join_as_of(
                &right,
                |t| (t.share.clone(), t.at),
                |q| (q.share.clone(), q.at),
                which
            ));
            assert_same(
                &joined.collect().await.unwrap(),
                &nearest(&trades, &quotes, is_forward, gap),
            );
        }
    });
}

#[test]
fn dates_and_times_have_gaps_in_their_own_units() {
    on_both(async |session| {
        let (left, right) = (
            session.from_rows([0, 47, 48, 49, 100]).await.unwrap(),
            session.from_rows([0_i64]).await.unwrap(),
        );
        let (start, within) =
            (hour(0), AsOf::backward().within(TimeDelta::hours(48) + TimeDelta::nanoseconds(999)));
        let [left, right] =
            [left, right].map(|hours| query!(hours.map(|n| (n, start + TimeDelta::hours(n)))));
        let joins = [
            query!(left.join_as_of(&right, |l| ((), l.1), |r| ((), r.1), within)),
            query!(left.join_as_of(
                &right,
                |l| ((), l.1.naive_utc()),
                |r| ((), r.1.naive_utc()),
                within
            )),
            query!(left.join_as_of(
                &right,
                |l| ((), l.1.date_naive()),
                |r| ((), r.1.date_naive()),
                within
            )),
        ];
        for (joined, found) in joins.iter().zip([&[0, 47, 48][..], &[0, 47, 48], &[0, 47, 48, 49]])
        {
            assert_same(
                &query!(joined.filter_map(|(l, r)| r.map(|_| l.0))).collect().await.unwrap(),
                found,
            );
        }
    });
}

#[test]
fn the_ends_of_the_integers_are_far_apart() {
    on_both(async |session| {
        let (left, right) = (
            session.from_rows([i64::MAX]).await.unwrap(),
            session.from_rows([i64::MIN]).await.unwrap(),
        );
        for (gap, found) in [(u64::MAX, Some(i64::MIN)), (u64::MAX - 1, None)] {
            let joined = query!(left.join_as_of(
                &right,
                |l| ((), *l),
                |r| ((), *r),
                AsOf::backward().within(gap)
            ));
            assert_eq!(joined.collect().await.unwrap(), [(i64::MAX, found)]);
        }
    });
}

#[test]
fn only_a_match_brings_its_panic() {
    on_both(async |session| {
        let numbers = session.from_rows([0, 5, 10]).await.unwrap();
        let quotients = query!(numbers.map(|n| (n, 10 / n)));
        let joined = |first: i32| {
            query!(numbers.filter(|n| *n >= first).join_as_of(
                &quotients,
                |n| ((), *n),
                |q| ((), q.0),
                AsOf::backward()
            ))
        };
        assert_same(&joined(5).collect().await.unwrap(), &[(5, Some((5, 2))), (10, Some((10, 1)))]);
        assert_fails(joined(0).collect().await, ErrorKind::Panic, &["divide by zero"]);
    });
}

#[test]
fn a_tie_is_settled_whatever_the_partitions() {
    on_both(async |session| {
        let (left, right) =
            (session.from_rows([1]).await.unwrap(), session.from_rows(0..50).await.unwrap());
        let mut picks = Vec::new();
        for right in
            [right.clone(), right.repartition(5), query!(right.sort_by_key(|n| -n)).repartition(2)]
        {
            let joined =
                query!(left.join_as_of(&right, |l| ((), *l), |_| ((), 0), AsOf::backward()));
            picks.extend(joined.collect().await.unwrap());
        }
        assert!(picks[0].1.is_some() && picks == [picks[0]; 3], "{picks:?}");
    });
}
