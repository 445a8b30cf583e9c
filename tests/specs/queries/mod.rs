mod aggregates;
mod failures;
mod growth;
mod joins;
mod limits;
mod order;
mod pushdown;
mod quality;
mod reuse;
mod rows;
mod skipping;
mod statistics;
mod windows;

use colure::prelude::*;

#[derive(Row, Debug, Clone, PartialEq)]
struct Order {
    id: i32,
    shop: String,
    customer: Option<i64>,
    quantity: i32,
    #[row(decimal(18, 2))]
    amount: Decimal,
    weight: f64,
    day: NaiveDate,
    tags: Vec<Option<String>>,
}

#[derive(Row, Debug, Clone, PartialEq, Eq, Hash)]
struct Customer {
    id: Option<i64>,
    shop: Option<String>,
}

/// Some quantities are zero, and the weights add up exactly in any order.
fn orders() -> Vec<Order> {
    let order = |id: i32| Order {
        id,
        shop: ["north", "south", "North", ""][id as usize % 4].into(),
        customer: (id % 5 != 0).then_some(i64::from(id % 7)),
        quantity: id * 7 % 6 - 1,
        amount: Decimal::new(i64::from(id * 3719 % 10_000 - 1500), 2),
        weight: f64::from(id * 5 % 13) / 4.0 - 1.0,
        day: NaiveDate::default() + Days::new(19_800 + id as u64 * 3 % 17),
        tags: (0..id % 3)
            .map(|tag| (tag + id % 4 != 1).then(|| format!("t{}", tag + id % 2)))
            .collect(),
    };
    (0..40).map(order).collect()
}

fn customers() -> Vec<Customer> {
    let rows = [
        (None, None),
        (Some(1), Some("south")),
        (Some(1), None),
        (Some(2), Some("North")),
        (Some(4), Some("north")),
        (Some(99), Some("")),
    ];
    rows.map(|(id, shop)| Customer { id, shop: shop.map(String::from) }).to_vec()
}
