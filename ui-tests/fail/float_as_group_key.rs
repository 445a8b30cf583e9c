use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    price: f64,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.group_by(|s| s.price).map_groups(|_, rows| rows.len()));
}

fn main() {}
