use colure::prelude::*;

#[derive(Row)]
struct Sale {
    amount: Decimal,
    count: u64,
}

fn refused(sales: TypedDataset<Sale>) {
    let _ = query!(sales.map(|r| r.amount.round_dp(r.count as u32)));
}

fn main() {}
