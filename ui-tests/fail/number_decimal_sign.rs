use colure::prelude::*;

#[derive(Row)]
struct Sale {
    amount: Decimal,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.amount.is_sign_negative()));
}

fn main() {}
