use colure::prelude::*;

#[derive(Row)]
struct Sale {
    score: f64,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| format!("{:.2}", s.score)));
}

fn main() {}
