use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| { let mut total = 0; [1, 2].iter().map(|n| { total += n; s.quantity }).count() }));
}

fn main() {}
