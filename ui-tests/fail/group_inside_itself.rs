use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.aggregate(|rows| rows.iter().filter(|a| rows.iter().any(|b| b.quantity > a.quantity)).count()));
}

fn main() {}
