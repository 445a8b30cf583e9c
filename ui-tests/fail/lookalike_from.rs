use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[derive(Row)]
struct Cents(i32);

impl From<i32> for Cents {
    fn from(euros: i32) -> Self {
        Self(euros * 100)
    }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| Cents::from(s.quantity)));
}

fn main() {}
