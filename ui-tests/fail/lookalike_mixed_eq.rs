use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, PartialEq)]
struct Own(i32);

impl PartialEq<i32> for Own {
    fn eq(&self, _: &i32) -> bool {
        true
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.filter(|o| Own(1) == o.quantity));
}

fn main() {}
