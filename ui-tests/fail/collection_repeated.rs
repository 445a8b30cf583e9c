use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| vec![o.quantity; 3]));
    let _ = query!(orders.map(|o| [o.quantity; 3].len()));
}

fn main() {}
