use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.aggregate(|rows| rows.iter().max_by_key(|o| std::cmp::Reverse(o.quantity)).map(|o| o.quantity)));
}

fn main() {}
