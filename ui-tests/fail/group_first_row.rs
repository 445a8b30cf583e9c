use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.aggregate(|rows| rows.first().map(|s| s.quantity)));
}

fn main() {}
