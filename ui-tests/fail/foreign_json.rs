use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.filter_map(|o| serde_json::from_str::<i64>(&o.name).ok()));
}

fn main() {}
