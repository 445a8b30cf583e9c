use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

fn called(orders: TypedDataset<Order>, test: impl Fn(&Order) -> bool) {
    let _ = query!(orders.filter(|o| test(o)));
}

fn passed(orders: TypedDataset<Order>, test: impl Fn(&Order) -> bool) {
    let _ = query!(orders.filter(test));
}

fn main() {}
