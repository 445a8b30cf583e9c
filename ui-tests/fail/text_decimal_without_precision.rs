use colure::prelude::*;

#[derive(Row)]
struct Sale {
    amount: Decimal,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|s| s.amount.to_string()));
}

fn main() {}
