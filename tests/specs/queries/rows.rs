use colure::prelude::*;
use colure::{Engine, ErrorKind};
use colure_tests::{Table, on_both, pipeline};
use futures::TryStreamExt;

use super::{Customer, Order, customers, orders};

#[test]
fn maps_filters_and_flattening() {
    pipeline!(
        Rows,
        [o = orders()],
        o.filter(|r| r.quantity > 0)
            .map(|r| (r.id, r.amount * dec!(2)))
            .filter(|r| r.1 > dec!(20))
            .map(|r| r.0)
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.filter_map(|r| Some((r.id, 12 / r.customer.filter(|c| *c > 0)?)))
    );
    pipeline!(Rows, [o = orders()], o.flat_map(|r| r.tags));
    pipeline!(
        Rows,
        [o = orders()],
        o.flat_map(|r| [(r.id, 0), (r.id, r.quantity)]).filter(|r| r.1 > 0)
    );
    pipeline!(Rows, [o = orders()], o.flat_map(|r| r.customer));
    pipeline!(Rows, [o = orders()], o.partition(|r| r.customer > Some(3)).1);
    pipeline!(Rows, [o = orders()], o.repartition(3).map(|r| r.id).coalesce(1));
    pipeline!(Empty, [o = orders()], o.filter(|_| false));
}

#[test]
fn duplicates_and_sets() {
    pipeline!(Rows, [o = orders()], o.map(|r| (r.shop, r.customer, r.tags)).distinct());
    pipeline!(
        Rows,
        [o = orders()],
        o.map(|r| r.customer.map(|c| Customer { id: (c > 3).then_some(c), shop: None })).distinct()
    );
    pipeline!(Rows, [o = orders()], o.map(|_| 1).distinct());
    pipeline!(Rows, [o = orders()], o.distinct_by_key(|r| r.customer).map(|r| r.customer));
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| (r.amount, r.id)).distinct_by_key(|r| r.shop.clone())
    );
    pipeline!(
        Sorted,
        [o = orders()],
        o.sort_by_key(|r| (r.amount, r.id)).map(|r| r.customer).distinct()
    );
    pipeline!(
        Rows,
        [o = orders()],
        o.union(&o.filter(|r| r.id < 5)).union(&o.map(|r| Order {
            amount: r.amount * dec!(0.001),
            tags: vec![],
            ..r
        }))
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.map(|r| Customer { id: r.customer, shop: (r.id > 9).then_some(r.shop) }).intersect(&c)
    );
    pipeline!(
        Rows,
        [o = orders(), c = customers()],
        o.map(|r| Customer { id: r.customer, shop: (r.id > 9).then_some(r.shop) }).except(&c)
    );
}

#[test]
fn a_union_matches_columns_by_name() {
    #[derive(Row)]
    struct Swapped {
        shop: Option<String>,
        id: i32,
    }
    let (plain, swapped) =
        (Table::of(&customers()), Table::of(&[Swapped { shop: Some("x".into()), id: 7 }]));
    on_both(async |session| {
        let both = plain
            .read::<Customer>(&session)
            .await
            .union(&swapped.read(&session).await)
            .collect()
            .await
            .unwrap();
        assert_eq!(both.len(), 7);
        assert!(both.contains(&Customer { id: Some(7), shop: Some("x".into()) }));
    });
}

#[test]
fn actions() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let sorted = query!(table.read::<Order>(&session).await.sort_by_key(|r| r.id));
        assert_eq!(sorted.count().await.unwrap(), 40);
        assert_eq!(sorted.skip(3).first().await.unwrap().as_ref(), orders().get(3));
        assert_eq!(sorted.skip(40).first().await.unwrap(), None);
        assert_eq!(sorted.stream().try_collect::<Vec<_>>().await.unwrap(), orders());
        let text = query!(sorted.map(|r| (r.id, r.shop))).to_table(2).await.unwrap();
        assert!(text.contains("_2") && text.contains("south") && !text.contains("North"), "{text}");
        sorted.show(1).await.unwrap();
    });
}

#[test]
fn a_sample_is_a_repeatable_share() {
    let table = Table::of(&(0..4000).collect::<Vec<i32>>());
    on_both(async |session| {
        let numbers = table.read::<i32>(&session).await;
        let sample = query!(numbers.sample(0.25, 7).sort_by_key(|n| *n));
        let rows = sample.collect().await.unwrap();
        assert!((800..1200).contains(&rows.len()), "{}", rows.len());
        assert_eq!(sample.collect().await.unwrap(), rows);
        assert_eq!(numbers.sample(1.5, 7).count().await.unwrap_err().kind(), ErrorKind::Limit);
    });
}

#[test]
fn a_cache_keeps_rows_order_and_faults() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let ratios = query!(
            table
                .read::<Order>(&session)
                .await
                .sort_by_key(|r| -r.id)
                .map(|r| (r.id, 12 / r.quantity))
        );
        let cached = ratios.cache().await.unwrap();
        let ids = query!(cached.map(|r| r.0));
        assert_eq!(ids.collect().await.unwrap(), (0..40).rev().collect::<Vec<_>>());
        assert_eq!(cached.collect().await.unwrap_err().kind(), ErrorKind::Panic);
        let plan_has_cache =
            async || ids.explain().await.unwrap().engine_plan().contains("InMemoryRelation");
        assert_eq!(plan_has_cache().await, session.engine() == Engine::Spark);
        cached.release().await.unwrap();
        assert!(!plan_has_cache().await);
    });
}

#[test]
fn datasets_and_their_futures_can_cross_threads() {
    let table = Table::of(&orders());
    on_both(async |session| {
        let orders = table.read::<Order>(&session).await;
        let task = tokio::spawn(async move { query!(orders.filter(|r| r.id < 3)).collect().await });
        assert_eq!(task.await.unwrap().unwrap().len(), 3);
    });
}
