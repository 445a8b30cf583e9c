use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    price: f64,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| s.price.to_string()));
}

fn main() {}
