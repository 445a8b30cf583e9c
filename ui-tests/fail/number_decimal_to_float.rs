use colure::prelude::*;
use colure::rust_decimal::prelude::ToPrimitive;

#[derive(Row)]
struct Sale {
    amount: Decimal,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.amount.to_f64()));
}

fn main() {}
