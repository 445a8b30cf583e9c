use colure::prelude::*;

#[derive(Row, Debug)]
struct Sale {
    name: String,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| format!("{:?}", s)));
}

fn main() {}
