use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.aggregate(|rows| rows.iter().fold(0, |n, s| n * 2 + s.quantity)));
}

fn main() {}
