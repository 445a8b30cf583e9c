use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.filter_map(|o| { let (_, [digit]) = colure::regex!("([0-9])").captures(&o.name)?.extract(); Some(digit.len()) }));
}

fn main() {}
