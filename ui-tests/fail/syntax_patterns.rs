use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

macro_rules! one {
    () => {
        1
    };
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { let mut n = o.quantity; let ref mut m = n; *m }));
    let _ = query!(orders.map(|o| match o.quantity { one!() => 1, _ => 0 }));
    let _ = query!(orders.map(|o| match (o.quantity, 1) { ((n, 1) | (1, n)) if n > 0 => n, _ => 0 }));
}

fn main() {}
