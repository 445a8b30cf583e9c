use colure::prelude::*;

#[derive(Row)]
struct Channels {
    web: i64,
    store: f64,
}

fn job(sales: TypedDataset<(i32, Channels)>) {
    let _ = query!(sales.unpivot(|sale| sale));
}

fn main() {}
