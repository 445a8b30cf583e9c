use std::collections::HashMap;

use colure::prelude::*;

#[derive(Row)]
struct Order {
    sizes: Vec<Option<i32>>,
}

fn refused(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|r| r.sizes.iter().map(|s| (*s, 1)).collect::<HashMap<_, _>>().len()));
}

fn main() {}
