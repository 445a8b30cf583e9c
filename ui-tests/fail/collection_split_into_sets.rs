use std::collections::BTreeSet;

use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| o.sizes.into_iter().partition::<BTreeSet<_>, _>(|n| *n > 0)));
    let _ = query!(orders.map(|o| o.sizes.iter().map(|n| (*n, 1)).unzip::<_, _, BTreeSet<_>, Vec<_>>()));
}

fn main() {}
