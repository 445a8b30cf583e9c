use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[colure::function]
fn name(sale: &Sale) -> i32 {
    sale.branch.len()
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| name(&s)));
}

fn main() {}
