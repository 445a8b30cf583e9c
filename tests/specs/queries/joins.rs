use colure::prelude::*;
use colure::{Engine, Explain};
use colure_tests::{Table, on_both, pipeline};

use super::{Customer, Order, customers, orders};

#[test]
fn every_kind_matches_none_with_none() {
    pipeline!(Rows, [o = orders(), c = customers()], o.join(&c, |o| o.customer, |c| c.id));
    pipeline!(Rows, [o = orders(), c = customers()], o.left_join(&c, |o| o.customer, |c| c.id));
    pipeline!(Rows, [o = orders(), c = customers()], o.right_join(&c, |o| o.customer, |c| c.id));
    pipeline!(Rows, [o = orders(), c = customers()], o.full_join(&c, |o| o.customer, |c| c.id));
    pipeline!(Rows, [o = orders(), c = customers()], o.semi_join(&c, |o| o.customer, |c| c.id));
    pipeline!(Rows, [o = orders(), c = customers()], o.anti_join(&c, |o| o.customer, |c| c.id));
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.cross_join(&c).filter(|(o, c)| o.customer < c.id).map(|(o, c)| (o.id, c.shop))
    );
}

#[test]
fn composite_keys_and_self_joins() {
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.join(
            &c.broadcast(),
            |o| (o.customer, o.shop.clone()),
            |c| (c.id, c.shop.clone().unwrap_or_default())
        )
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.join(&o, |a| a.id, |b| b.quantity).map(|(a, b)| (a.id, b.id, a.shop == b.shop))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.left_join(&o, |a| a.amount * dec!(2.000), |b| b.amount + a_cent())
            .map(|(a, b)| (a.id, b.map(|b| b.id)))
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.join(&o.filter(|b| b.id < 9), |a| a.tags.clone(), |b| b.tags.clone())
            .map(|(a, b)| (a.id, b.id))
    );
    pipeline!(
        Rows,
        [c = customers()],
        c.join(&c, |a| a.clone(), |b| b.clone()).left_join(&c.map(|_| 7), |_| (), |_| ())
    );
}

#[colure::function]
fn a_cent() -> Decimal {
    dec!(0.01)
}

#[test]
fn a_missing_side_has_no_values_and_no_faults() {
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        c.left_join(&o.map(|o| (o.customer, 1, o.id / 2)), |c| c.id, |o| o.0)
            .map(|(c, o)| (c.id, o.map(|o| o.1 + o.2)))
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        c.left_join(&o, |c| c.id, |o| o.customer).filter(|(_, o)| o.is_none())
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        c.full_join(&o.filter(|o| o.id < 0), |c| c.id, |o| o.customer)
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        c.left_join(&o, |c| c.id, |o| o.customer).group_by(|(c, _)| c.clone()).map_groups(
            |c, rows| {
                (c, rows.iter().filter_map(|(_, o)| o.as_ref()).map(|o| o.amount).sum::<Decimal>())
            }
        )
    );
}

#[test]
fn a_further_condition_decides_the_match() {
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.join_if(&c, |o| o.customer, |c| c.id, |o, c| c.shop.as_ref() != Some(&o.shop))
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.left_join_if(&c, |o| o.customer, |c| c.id, |o, c| o.quantity > 0 && c.shop.is_some())
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.right_join_if(
            &c,
            |o| o.customer,
            |c| c.id,
            |o, c| o.quantity != 0 && c.id > Some(i64::from(4 / o.quantity))
        )
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.full_join_if(&c, |o| o.customer, |c| c.id, |o, _| o.weight > 0.0)
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.semi_join_if(&o, |a| a.day, |b| b.day, |a, b| a.amount < b.amount)
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.anti_join_if(&o, |a| a.day, |b| b.day, |a, b| a.tags < b.tags)
    );
}

#[test]
fn key_joins_hash_and_push_into_both_scans() {
    let (orders, customers) = (Table::of(&orders()), Table::of(&customers()));
    on_both(async |session| {
        let (o, c) =
            (orders.read::<Order>(&session).await, customers.read::<Customer>(&session).await);
        let is_keyed = |explain: Explain| {
            let plan = explain.engine_plan();
            assert!(
                (plan.contains("HashJoin") || plan.contains("SortMergeJoin"))
                    && !plan.contains("NestedLoop"),
                "{plan}"
            );
            explain
        };
        let joined = query!(
            o.join(&c, |o| (o.customer, o.id), |c| (c.id, 1))
                .filter(|(o, c)| o.amount > dec!(5) && c.shop.as_deref() == Some("south"))
                .map(|(o, _)| o.day)
        );
        let explain = is_keyed(joined.explain().await.unwrap());
        let mut scans = explain.scans().to_vec();
        scans.sort_by_key(|scan| scan.columns.len());
        assert_eq!(scans[0].columns, ["id", "shop"]);
        assert_eq!(scans[1].columns, ["id", "customer", "amount", "day"]);
        assert!(
            scans[0].pushed_filters.concat().contains("south")
                && scans[1].pushed_filters.concat().contains("5.00"),
            "{explain}"
        );

        is_keyed(query!(o.full_join(&c, |o| o.customer, |c| c.id)).explain().await.unwrap());
        is_keyed(
            query!(o.left_join_if(&o, |a| a.id, |b| b.quantity, |a, b| a.day < b.day))
                .explain()
                .await
                .unwrap(),
        );
        is_keyed(query!(o.anti_join(&c, |o| o.customer, |c| c.id)).explain().await.unwrap());
        is_keyed(c.intersect(&c).explain().await.unwrap());
    });
}

#[test]
fn a_broadcast_hint_reaches_spark() {
    let table = Table::of(&orders());
    colure_tests::block_on(async {
        let session = colure_tests::fresh_session(Engine::Spark).await;
        session.set_config("spark.sql.autoBroadcastJoinThreshold", "-1").await.unwrap();
        let o = table.read::<Order>(&session).await;
        for (other, is_broadcast) in [(o.clone(), false), (o.broadcast(), true)] {
            let explain = query!(o.join(&other, |a| a.id, |b| b.id)).explain().await.unwrap();
            assert_eq!(explain.engine_plan().contains("BroadcastHashJoin"), is_broadcast);
        }
        let elsewhere = table.read::<Order>(&colure_tests::session(Engine::Spark)).await;
        assert!(
            o.union(&elsewhere).count().await.unwrap_err().to_string().contains("same session")
        );
    });
}
