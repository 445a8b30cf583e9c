use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, PartialEq)]
struct Own(i32);

impl PartialOrd for Own {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        other.0.partial_cmp(&self.0)
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.filter(|o| Own(1) < Own(o.quantity)));
}

fn main() {}
