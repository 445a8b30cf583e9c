use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

impl Sale {
    fn is_large(&self) -> bool {
        self.quantity > 9
    }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.filter(|s| s.is_large()));
}

fn main() {}
