use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[colure::function]
fn size(orders: &[Order]) -> usize {
    orders.len()
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.window(|o| o.quantity, |o| o.name.clone()).map(|_, w| size(&w.partition())));
}

fn main() {}
