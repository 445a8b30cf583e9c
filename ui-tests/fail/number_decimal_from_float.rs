use colure::prelude::*;

#[derive(Row)]
struct Sale {
    score: f64,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| Decimal::from_f64_retain(r.score)));
}

fn main() {}
