use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.aggregate(|rows| { let mut n = 0; for s in rows { n = n * 2 + s.quantity; } n }));
}

fn main() {}
