use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let file = std::fs::File::open("x").unwrap();
    let _ = query!(sales.filter(|_| file.metadata().is_ok()));
}

fn main() {}
