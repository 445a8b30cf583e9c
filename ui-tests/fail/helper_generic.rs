use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[colure::function]
fn same<T>(value: T) -> T {
    value
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| same(s.quantity)));
}

fn main() {}
