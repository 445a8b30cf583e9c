use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[colure::function]
fn size(sales: &[Sale]) -> usize {
    sales.len()
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.aggregate(|rows| size(rows)));
}

fn main() {}
