use colure::prelude::*;

#[derive(Row)]
struct Sale {
    name: String,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| format!("{:?}", s.name)));
}

fn main() {}
