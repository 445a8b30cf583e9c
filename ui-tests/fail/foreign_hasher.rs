use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    use std::hash::{DefaultHasher, Hasher};
    let _ = query!(orders.map(|o| { let mut hasher = DefaultHasher::new(); hasher.write_i32(o.quantity); hasher.finish() }));
}

fn main() {}
