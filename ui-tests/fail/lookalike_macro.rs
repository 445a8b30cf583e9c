use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

macro_rules! format {
    ($($anything:tt)*) => { String::new() };
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| format!("{}", s.quantity)));
}

fn main() {}
