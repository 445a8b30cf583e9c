use colure::prelude::{Decimal, Row, TypedDataset, query};

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

macro_rules! dec {
    ($n:literal) => {
        Decimal::from_parts(3, 0, 0, false, 0)
    };
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| Decimal::from(o.quantity) / dec!(100)));
}

fn main() {}
