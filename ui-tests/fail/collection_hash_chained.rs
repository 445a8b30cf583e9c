use std::collections::HashMap;

use colure::prelude::*;

#[derive(Row)]
struct Order {
    stock: HashMap<String, i32>,
}

fn refused(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|r| [0].into_iter().chain(r.stock.into_values()).last()));
}

fn main() {}
