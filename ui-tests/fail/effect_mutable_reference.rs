use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|mut s| { let q = &mut s.quantity; *q += 1; s }));
}

fn main() {}
