use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| { let mut seen = Vec::new(); s.branch.chars().any(|c| { seen.push(c); false }) }));
}

fn main() {}
