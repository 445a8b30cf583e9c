use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.window(|_| (), |s| s.quantity).map(|s, w| w.rows(..0).iter().filter(|other| other.branch == s.branch).count()));
}

fn main() {}
