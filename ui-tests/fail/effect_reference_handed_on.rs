use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| o.sizes.iter().scan((0,), |s, n| { let mut t = s; t.0 += n; Some(1) }).count()));
    let _ = query!(orders.map(|mut o| { for n in o.sizes.iter_mut() { *n += 1; break; } o }));
}

fn main() {}
