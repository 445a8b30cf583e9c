use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl std::iter::Sum for Own {
    fn sum<I: Iterator<Item = Self>>(_: I) -> Self {
        Own(0)
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.aggregate(|rows| rows.iter().map(|o| Own(o.quantity)).sum::<Own>()));
}

fn main() {}
