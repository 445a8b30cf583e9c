use std::collections::HashMap;

use colure::prelude::*;

#[derive(Row)]
struct Order {
    stock: HashMap<String, i32>,
}

fn refused(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|r| r.stock.into_keys().collect::<Vec<_>>()));
}

fn main() {}
