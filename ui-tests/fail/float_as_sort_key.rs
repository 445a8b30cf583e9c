use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    price: f64,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.sort_by_key(|s| s.price));
}

fn main() {}
