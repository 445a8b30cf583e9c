use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

macro_rules! twice {
    ($n:expr) => { $n * 2 };
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| twice!(s.quantity)));
}

fn main() {}
