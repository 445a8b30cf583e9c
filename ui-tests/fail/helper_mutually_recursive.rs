use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[colure::function]
fn is_even(n: i32) -> bool {
    n == 0 || is_odd(n - 1)
}

#[colure::function]
fn is_odd(n: i32) -> bool {
    n != 0 && is_even(n - 1)
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.filter(|s| is_even(s.quantity)));
}

fn main() {}
