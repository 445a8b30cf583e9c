use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl std::borrow::Borrow<str> for Own {
    fn borrow(&self) -> &str {
        ""
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| [Own(o.quantity)].concat::<str>()));
}

fn main() {}
