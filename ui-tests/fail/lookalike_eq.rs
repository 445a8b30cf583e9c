use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

impl PartialEq for Sale {
    fn eq(&self, other: &Self) -> bool {
        self.branch == other.branch
    }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.cross_join(&sales).filter(|(a, b)| a == b));
}

fn main() {}
