//! Column lineage.

use std::collections::HashMap;

use colure::{AsOf, Engine, Influence, Lineage};

use super::*;

#[derive(Row, Clone, Default)]
struct Address {
    city: String,
    street: String,
}

#[derive(Row, Clone, Default)]
struct Customer {
    id: i64,
    address: Address,
    age: Option<i32>,
}

#[derive(Row, Clone, Default)]
struct Order {
    buyer: i64,
    price: i64,
    quantity: i32,
    day: NaiveDate,
    tags: Vec<String>,
}

/// Runs `spec` with the same datasets on each engine, since lineage must not differ between them.
fn with_sources(spec: impl Fn(&TypedDataset<Order>, &TypedDataset<Customer>)) {
    let files = (Table::of(&[Order::default()]), Table::of(&[Customer::default()]));
    on_both(async |session| spec(&files.0.read(&session).await, &files.1.read(&session).await));
}

/// One line for each column's influences, then one for the influences on the rows as a whole.
fn shown<T: Row>(dataset: &TypedDataset<T>) -> Vec<String> {
    let Lineage { columns, rows, .. } = dataset.lineage().unwrap();
    let line = |all: &Vec<Influence>| {
        let mut texts = Vec::from_iter(all.iter().map(|it| format!("{} {:?}", it.column, it.role)));
        texts.sort();
        texts.join(", ")
    };
    columns.iter().map(|column| &column.influences).chain([&rows]).map(line).collect()
}

#[test]
fn a_column_is_fed_by_some_and_filtered_by_others() {
    with_sources(|orders, customers| {
        let (large, first) = (query!(orders.filter(|o| o.quantity > 3)), line!());
        let joined = query!(large.left_join(customers, |o| o.buyer, |c| c.id));
        let cities = query!(joined.map(|(o, c)| (c.map(|c| c.address.city), o.price * 2, o.day)));
        let totals = query!(cities.group_by(|c| c.0.clone()).map_groups(|city, rows| (
            city,
            rows.iter().map(|c| c.1).sum::<i64>(),
            rows.len()
        )));
        let rows = "address.city Group, buyer Join, id Join, price Sort, quantity Filter";
        let sorted = query!(totals.sort_by_key(|t| t.1).take(3));
        assert_eq!(shown(&sorted)[1..], ["price Aggregated", "", rows]);

        let lineage = cities.lineage().unwrap();
        let place = |offset| format!("tests/warehouse/lineage.rs:{}", first + offset);
        assert_eq!(lineage.columns[1].influences[0].closures, [place(2)]);
        let filter = lineage.rows.iter().find(|it| it.column == "quantity").unwrap();
        assert_eq!(filter.closures, [place(0)]);
        assert!(
            filter.source.starts_with('/')
                && filter.source != lineage.columns[0].influences[0].source
        );
    });
}

#[test]
fn every_kind_of_step_is_traced() {
    let rates: HashMap<i64, i32> = (0..3000).map(|n| (n, 1)).collect();
    with_sources(|orders, customers| {
        assert_eq!(
            shown(customers),
            ["id Copied", "address.city Copied, address.street Copied", "age Copied", ""]
        );
        assert_eq!(shown(&query!(orders.flat_map(|o| o.tags))), ["tags Copied", ""]);
        let both = query!(
            orders.map(|o| o.buyer).union(&customers.map(|c| c.id)).union(&orders.map(|o| o.price))
        );
        assert_eq!(shown(&both), ["buyer Copied, id Copied, price Copied", ""]);
        assert_eq!(
            shown(&query!(orders.map(|o| rates.get(&o.buyer).copied()))),
            ["buyer Computed", ""]
        );
        let running = query!(
            orders
                .window(|o| o.buyer, |o| o.day)
                .map(|o, w| (o.quantity, w.lag(1).map(|o| o.price)))
        );
        assert_eq!(
            shown(&running),
            ["quantity Copied", "buyer Window, day Window, price Computed", ""]
        );
        let top = query!(orders.group_by(|o| o.buyer).top_by_key(2, |o| o.price).map(|o| o.day));
        assert_eq!(shown(&top), ["day Copied", "buyer Filter, price Filter"]);
        let counts = query!(
            orders
                .group_by(|o| o.buyer)
                .pivot_map(|o| o.day, |rows| rows.iter().map(|o| o.price).max())
        );
        assert_eq!(
            shown(&counts),
            ["buyer Copied", "day Aggregated, price Aggregated", "buyer Group, day Group"]
        );
        let nearest = query!(orders.join_as_of(
            customers,
            |o| ((), o.buyer),
            |c| ((), c.id),
            AsOf::backward()
        ));
        let cities = query!(nearest.map(|(o, c)| (o.price, c.map(|c| c.address.city))));
        assert_eq!(
            shown(&cities),
            ["price Copied", "address.city Copied", "buyer Join, id Filter, id Join"]
        );
    });
}

#[test]
fn a_dataset_that_doubles_is_traced_once() {
    with_sources(|orders, _| {
        let doubled = (0..200)
            .fold(query!(orders.map(|o| o.price)), |all, _| all.union(&query!(all.map(|n| n / 2))));
        assert_eq!(shown(&doubled), ["price Computed", ""]);
    });
}

#[test]
fn a_checkpoint_is_a_source_and_a_cache_is_not() {
    let file = Table::of(&[Order::default()]);
    on_both(async |session| {
        let prices = file.read::<Order>(&session).await.map(expr!(|o| o.price));
        assert_eq!(shown(&*prices.cache().await.unwrap()), ["price Copied", ""]);
        let lineage = prices.checkpoint().await.unwrap().lineage().unwrap();
        assert_eq!(lineage.columns[0].influences[0].source, "checkpoint");
    });
}

fn example() -> Lineage {
    #[derive(Row)]
    struct Total {
        #[row(rename = "a \"total\"]")]
        total: i64,
    }
    colure_tests::block_on(async {
        let orders =
            colure_tests::session(Engine::Sail).from_rows([Order::default()]).await.unwrap();
        query!(orders.filter(|o| o.quantity > 3).map(|o| Total { total: o.price * 2 }))
            .lineage()
            .unwrap()
    })
}

#[test]
fn mermaid_takes_no_name_for_syntax() {
    let lineage = example();
    let places = [&lineage.columns[0].influences[0], &lineage.rows[0]].map(|it| &it.closures[0]);
    let expected = format!(
        r#"flowchart LR
  subgraph s0["from_rows"]
    i0["price"]
    i1["quantity"]
  end
  subgraph output
    o0["a #34;total#34;#93;"]
  end
  i0 -->|"Computed {}"| o0
  i1 -.->|"Filter {}"| output
"#,
        places[0], places[1]
    );
    assert_eq!(lineage.to_mermaid(), expected);
}
