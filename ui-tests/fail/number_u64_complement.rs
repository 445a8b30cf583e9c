use colure::prelude::*;

#[derive(Row)]
struct Sale {
    count: u64,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.count & !1));
}

fn main() {}
