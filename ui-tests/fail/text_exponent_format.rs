use colure::prelude::*;

#[derive(Row)]
struct Sale {
    id: i64,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| format!("{:e}", s.id)));
}

fn main() {}
