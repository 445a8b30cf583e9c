use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| (o.quantity, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13).0));
}

fn main() {}
