use std::collections::HashMap;

use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { let mut seen = HashMap::new(); seen.insert(Some(o.quantity), 1); seen.len() }));
}

fn main() {}
