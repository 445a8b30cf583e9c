use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[colure::function]
fn digits(n: i32) -> i32 {
    if n < 10 { 1 } else { 1 + digits(n / 10) }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| digits(s.quantity)));
}

fn main() {}
