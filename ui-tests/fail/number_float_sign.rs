use colure::prelude::*;

#[derive(Row)]
struct Sale {
    score: f64,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.score.is_sign_negative()));
}

fn main() {}
