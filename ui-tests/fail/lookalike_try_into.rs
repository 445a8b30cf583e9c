use colure::prelude::*;

#[derive(Row, Clone)]
struct Order {
    name: String,
    quantity: i32,
    sizes: Vec<i32>,
}

#[derive(Row, Clone, Copy)]
struct Own(i32);

impl TryFrom<i32> for Own {
    type Error = ();

    fn try_from(_: i32) -> Result<Self, ()> {
        Err(())
    }
}

fn job(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|o| { let own: Result<Own, ()> = o.quantity.try_into(); own.is_ok() }));
}

fn main() {}
