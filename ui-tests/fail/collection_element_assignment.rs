use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { let (mut a, mut b) = (0, 0); (a, b) = (o.quantity, a + b); a + b }));
}

fn main() {}
