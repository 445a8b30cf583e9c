use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl Extend<Own> for Vec<i32> {
    fn extend<I: IntoIterator<Item = Own>>(&mut self, _: I) {}
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { let mut all = o.sizes.clone(); all.extend([Own(1)]); all }));
}

fn main() {}
