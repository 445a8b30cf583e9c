use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.take(1)).filter(|s: &Sale| s.quantity > 0);
}

fn main() {}
