use colure::prelude::*;

#[derive(Row)]
struct Order {
    sizes: Vec<i32>,
}

fn refused(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|r| {
        let mut sizes = r.sizes.iter();
        (sizes.any(|size| *size > 0), sizes.count())
    }));
}

fn main() {}
