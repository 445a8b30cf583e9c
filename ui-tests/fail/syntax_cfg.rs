use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { #[cfg(unix)] let _unused = 1; o.quantity }));
    let _ = query!(orders.map(|o| match o.quantity { #[cfg(unix)] 1 => 0, n => n }));
}

fn main() {}
