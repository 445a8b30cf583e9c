use colure::prelude::*;

#[derive(Row)]
struct Sale {
    score: f64,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.score.mul_add(2.0, 1.0)));
}

fn main() {}
