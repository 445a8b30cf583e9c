use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl std::ops::Index<Own> for String {
    type Output = str;

    fn index(&self, _: Own) -> &str {
        ""
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| o.name[Own(o.quantity)].len()));
}

fn main() {}
