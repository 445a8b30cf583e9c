use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn first(a: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32, _: i32) -> i32 {
    a
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| first(o.quantity, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13)));
}

fn main() {}
