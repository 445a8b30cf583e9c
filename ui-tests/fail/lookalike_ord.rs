use colure::prelude::*;

#[derive(Row, Clone)]
struct Sale {
    branch: String,
    quantity: i32,
}

#[derive(Row, Clone, PartialEq, Eq, PartialOrd)]
struct Rank(i32);

impl Ord for Rank {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        other.0.cmp(&self.0)
    }
}

fn job(sales: TypedDataset<Sale>) {
    let _ = query!(sales.sort_by_key(|s| Rank(s.quantity)));
}

fn main() {}
