use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl AsRef<Own> for Vec<i32> {
    fn as_ref(&self) -> &Own {
        &Own(0)
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { let own: &Own = o.sizes.as_ref(); own.0 }));
}

fn main() {}
