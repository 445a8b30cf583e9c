use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn double(n: i32) -> i32 {
    n * 2
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| double(s.quantity)));
}

fn main() {}
