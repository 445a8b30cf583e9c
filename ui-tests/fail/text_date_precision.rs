use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| NaiveDate::from_yo_opt(o.quantity, 1).map(|day| format!("{day:.4}"))));
}

fn main() {}
