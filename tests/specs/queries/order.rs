use std::cmp::Reverse;

use colure::Engine;
use colure::prelude::*;
use colure_tests::edges::{Edges, Pair, pairs};
use colure_tests::{Table, on_both, pipeline};

use super::{Order, orders};

#[derive(Row, Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Zero,
    Low(Option<i32>),
    High,
}

#[test]
fn keys_sort_as_in_rust() {
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| (r.customer, Reverse(r.shop.clone()), r.id))
    );
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| Reverse((r.customer.map(Reverse), r.day, r.id)))
    );
    pipeline!(Sorted, [o = orders()], o.sort_by_key(|r| (r.tags.clone(), 3, r.id)).map(|r| r.id));
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| Reverse(r.id))
            .sort_by_key(|r| r.customer.map(|c| (c > 2).then_some(r.quantity)))
    );
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| (
            match r.quantity {
                0 => Level::Zero,
                4 => Level::High,
                q => Level::Low((q > 0).then_some(q)),
            },
            r.id
        ))
    );
    pipeline!(Sorted, [t = String::edges()], t.sort_by_key(|t| t.clone()));
}

#[test]
fn floats_sort_and_group_as_ordered() {
    let rows: Vec<Pair<f64, bool>> = pairs();
    pipeline!(Sorted, [p = rows], p.sort_by_key(|r| (Ordered(r.a), r.b)));
    pipeline!(
        Sorted,
        [p = rows],
        p.sort_by_key(|r| (Reverse(Ordered(r.a as f32)), r.b)).map(|r| (r.a as f32, r.b)).take(9)
    );
    pipeline!(
        Rows,
        [p = rows],
        p.group_by(|r| Ordered(r.a)).map_groups(|key, rows| (key.0, rows.len()))
    );
}

#[test]
fn limits_follow_the_order() {
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| (r.amount, r.id))
            .skip(5)
            .take(10)
            .filter(|r| r.quantity > 0)
            .skip(1)
            .map(|r| r.id)
    );
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| (r.amount, r.id))
            .take(20)
            .sort_by_key(|r| r.shop.clone())
            .take(usize::MAX)
    );
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| Reverse(r.id)).flat_map(|r| r.tags).take(12)
    );
    pipeline!(Empty, [o = orders()], o.take(0));
    pipeline!(Rows, [o = orders()], o.skip(30).take(4).aggregate(|rows| rows.len()));
}

#[test]
fn a_large_order_survives_later_steps() {
    let rows: Vec<(i64, i32)> = (0..200_000).map(|n| (n * 7919 % 200_003, n as i32)).collect();
    pipeline!(
        Sorted,
        [r = rows],
        r.repartition(4).sort_by_key(|r| r.0).map(|r| r.1 / 2).filter(|n| n % 3 != 0)
    );
    pipeline!(
        Sorted,
        [r = rows],
        r.sort_by_key(|r| Reverse(r.0)).take(50_000).flat_map(|r| [r.1, -1]).skip(7)
    );
}

/// Long enough to get a projection of its own where it is used twice. It panics on 7.
#[colure::function]
fn shuffled(id: i64) -> i64 {
    let share = 1000 / (id - 7);
    (share * share + id) % 97 + share * 3
}

#[test]
fn a_row_that_take_or_skip_drops_fails_no_later_closure() {
    on_both(async |session| {
        let fresh = colure_tests::fresh_session(session.engine()).await;
        if fresh.engine() == Engine::Spark {
            // The few rows would otherwise end in one partition, where each limit is the whole one.
            fresh.set_config("spark.sql.adaptive.enabled", "false").await.unwrap();
        }
        let ids = fresh.from_rows(0..12i64).await.unwrap().repartition(4);
        let sorted = query!(ids.sort_by_key(|id| *id));
        for (kept, expected) in [(sorted.take(5), 0..5), (sorted.skip(8), 8..12)] {
            let found = query!(kept.map(|id| (shuffled(id), shuffled(id) + 1))).collect().await;
            let expected = expected.map(|id| (shuffled(id), shuffled(id) + 1));
            assert_eq!(found.unwrap(), Vec::from_iter(expected));
        }
    });
}

#[test]
fn sort_then_take_is_a_top_k() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let top = query!(
            table
                .read::<Order>(&session)
                .await
                .sort_by_key(|r| Reverse(r.amount))
                .map(|r| r.id)
                .take(3)
                .map(|id| (shuffled(id.into()), shuffled(id.into()) + 1))
        );
        let explain = top.explain().await.unwrap();
        let operator = if session.engine() == Engine::Spark {
            "TakeOrderedAndProject"
        } else {
            "TopK(fetch=3)"
        };
        assert!(explain.engine_plan().contains(operator), "{}", explain.engine_plan());
    });
}

#[test]
fn a_sort_decides_what_is_skipped_under_a_union() {
    pipeline!(
        Rows,
        [a = orders()],
        a.sort_by_key(|r| (r.day, -r.id)).skip(35).union(&a.take(0)).map(|r| r.id)
    );
}
