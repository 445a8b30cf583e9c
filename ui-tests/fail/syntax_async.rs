use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { let _later = async |n: i32| n; o.quantity }));
    let _ = query!(orders.map(|o| { let _later = async {}; o.quantity }));
}

fn main() {}
