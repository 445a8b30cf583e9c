use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl std::ops::Index<Own> for Vec<i32> {
    type Output = i32;

    fn index(&self, _: Own) -> &i32 {
        &0
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| o.sizes[Own(o.quantity)]));
}

fn main() {}
