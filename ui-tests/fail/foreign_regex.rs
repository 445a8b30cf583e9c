use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let digits = regex::Regex::new("[0-9]").unwrap();
    let _ = query!(orders.filter(|o| digits.is_match(&o.name)));
}

fn main() {}
