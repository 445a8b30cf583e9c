use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

trait Shorten {
    fn trim(&self) -> &str;
}

impl Shorten for String {
    fn trim(&self) -> &str {
        &self[..1]
    }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| s.branch.trim().to_string()));
}

fn main() {}
