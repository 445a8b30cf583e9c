use colure::prelude::*;

#[derive(Row)]
struct Sale {
    amount: Decimal,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.amount / dec!(3)));
}

fn main() {}
