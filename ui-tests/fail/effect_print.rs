use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.filter(|s| {
        println!("{}", s.branch);
        true
    }));
}

fn main() {}
