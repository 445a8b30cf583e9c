use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl std::fmt::LowerHex for Own {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| format!("{:x}", Own(o.quantity))));
}

fn main() {}
