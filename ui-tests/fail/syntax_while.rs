use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| { let mut n = s.quantity; while n > 9 { n /= 10; } n }));
}

fn main() {}
