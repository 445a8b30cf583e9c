use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

impl IntoIterator for Sale {
    type Item = i32;
    type IntoIter = std::ops::Range<i32>;

    fn into_iter(self) -> Self::IntoIter {
        0..self.quantity
    }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.flat_map(|s| s));
}

fn main() {}
