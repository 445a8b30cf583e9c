use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row)]
enum Size {
    Small = 1,
    Large = 10,
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| if o.quantity > 9 { Size::Large } else { Size::Small } as i32));
}

fn main() {}
