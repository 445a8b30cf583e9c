use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn is_large(order: &Order) -> bool {
    order.quantity > 9
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.filter(is_large));
}

fn main() {}
