use colure::prelude::*;

#[derive(Row)]
struct Sku(String);

impl PartialEq for Sku {
    fn eq(&self, other: &Self) -> bool {
        self.0.eq_ignore_ascii_case(&other.0)
    }
}

#[derive(Row)]
struct Order {
    skus: Vec<Sku>,
}

fn refused(orders: TypedDataset<Order>) {
    let _ = query!(orders.map(|r| r.skus.contains(&r.skus[0])));
}

fn main() {}
