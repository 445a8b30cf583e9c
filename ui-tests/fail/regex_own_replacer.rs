use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row)]
struct Own(i32);

impl colure::regex::Replacer for Own {
    fn replace_append(&mut self, _: &colure::regex::Captures<'_>, _: &mut String) {}
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| colure::regex!("a").replace(&o.name, Own(1)).len()));
}

fn main() {}
