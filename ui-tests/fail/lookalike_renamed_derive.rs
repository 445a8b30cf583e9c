use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

use colure::Row as Stored;

#[derive(Stored)]
struct Own(i32);

impl PartialEq for Own {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.filter(|o| Own(1) == Own(o.quantity)));
}

fn main() {}
